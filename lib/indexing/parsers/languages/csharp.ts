import { EVERY_NAME } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import { DECLARED_PACKAGES, segmentsKey } from "../code/module-keys.ts";
import { withoutConditionals } from "./preprocessor.ts";

const VARIABLE = "(variable_declaration type: (_) @type (variable_declarator name: (_) @name))";
const NAME = "(identifier) @name (generic_name (identifier) @name)";
const TYPE = "[(identifier) (generic_name) (qualified_name) (nullable_type)]";

const query = `
(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)
(class_declaration (modifier "partial") @partial name: (_) @name) @definition.class
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration (modifier "partial") @partial name: (_) @name) @definition.struct
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
((method_declaration returns: (_) @type name: (_) @name
  parameters: (parameter_list . (parameter (modifier) @_this type: (_) @extended)) @signature) @definition.method
  (#eq? @_this "this"))
(method_declaration returns: (_) @type name: (_) @name parameters: (_) @signature) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @signature) @definition.method
(operator_declaration "operator" @name operator: _ @name parameters: (_) @signature) @definition.method
(local_function_statement type: (_) @type name: (_) @name) @definition.function
(indexer_declaration "this" @name parameters: (_) @signature) @definition.property
(property_declaration type: (_) @type name: (_) @name) @definition.property
(event_declaration type: (_) @type name: (_) @name) @definition.property
(event_field_declaration ${VARIABLE}) @definition.property
(field_declaration (modifier "const") ${VARIABLE}) @definition.constant
(field_declaration ${VARIABLE}) @definition.property
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.property))
(enum_member_declaration name: (_) @name) @definition.constant
(comment) @doc
[(verbatim_string_literal) (raw_string_literal)] @quotation
[(lambda_expression) (anonymous_method_expression) (block)] @scope

(variable_declaration type: (implicit_type) (variable_declarator name: (_) @local "=" (_) @value))
(variable_declaration type: (_) @type (variable_declarator name: (_) @local))
(parameter type: (_)? @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(foreach_statement type: (implicit_type) left: (identifier) @local right: (_) @each)
(foreach_statement type: (_) @type left: (identifier) @local)
(catch_declaration type: (_) @type name: (_) @local)
(declaration_expression type: (_) @type name: (_) @local)
(implicit_parameter) @local
(from_clause name: (_) @local "in" . (_) @each)
[(let_clause . (identifier) @local) (join_clause . (identifier) @local)]
(type_parameter name: (_) @local.type)
(invocation_expression function: (member_access_expression expression: _ @receiver name: (_) @name)
  arguments: (_ (argument (lambda_expression parameters: (implicit_parameter) @parameter) @callback)))

(invocation_expression function: [
  ${NAME}
  (member_access_expression expression: _ @receiver name: [${NAME}])
  (conditional_access_expression condition: (_) @receiver (member_binding_expression name: [${NAME}]))
]) @call
(object_creation_expression type: (_) @name) @call.type
(implicit_object_creation_expression "new" @name) @call.inferred
(constructor_initializer "this" @name) @call
(constructor_initializer "base" @name) @call.base
(attribute name: (_) @reference.annotation)
; The syntax does not tell a base class from an interface; the custom of naming interfaces IThing does.
((base_list ${TYPE} @implements) (#match? @implements "(^|[.])I[A-Z][^.]*($|<)"))
((base_list ${TYPE} @extends) (#not-match? @extends "(^|[.])I[A-Z][^.]*($|<)"))
(primary_constructor_base_type type: (_) @extends)
(parameter type: ${TYPE} @reference.type)
(variable_declaration type: ${TYPE} @reference.type)
(property_declaration type: ${TYPE} @reference.type)
(method_declaration returns: ${TYPE} @reference.type)
(type_argument_list ${TYPE} @reference.type)
[(identifier) "this"] @reference
(member_access_expression expression: [(invocation_expression) (element_access_expression)] @receiver name: (_) @name) @reference
(argument name: (_) @reference.not)
(initializer_expression (assignment_expression left: (identifier) @reference.not))

(using_directive "global"? @exported !name [(identifier) (qualified_name)] @import.all)
(using_directive "global"? @exported name: (_) @alias (qualified_name) @import.member)
`;

/** The module of the files that have a `global using`, which every file imports. */
const GLOBAL_USINGS = "/global using";

export const csharp = codeParser({
  ...DECLARED_PACKAGES,
  language: "csharp",
  grammar: "c_sharp",
  query,
  prepare: withoutConditionals,
  lookups: ["implicit-self", "qualified-names", "overloads", "overloaded-types", "reopened-types", "extension-methods"],
  parameterStyle: "type name",
  argumentNameMark: ":",
  amend: (references) =>
    references.imports?.some(({ exported }) => exported)
      ? { ...references, modules: [...(references.modules ?? []), GLOBAL_USINGS] }
      : references,
  commonMembers: "ToString Equals GetHashCode Add Remove Contains Clear Dispose",
  respell: { annotation: (name) => [`${name}Attribute`] },
  respelt: ["class"],
  selfNames: ["this"],
  baseNames: ["base"],
  wrapperTypes: ["Task", "ValueTask", "Nullable"],
  // Code sees its own namespace and each one around it, nearest first.
  implicitImports({ package: namespace = "" }) {
    const segments = segmentsKey(namespace).split("/").filter(Boolean);
    const keys = segments.map((_, index) => `/${segments.slice(0, index + 1).join("/")}`);
    return [GLOBAL_USINGS, "/", ...keys].reverse().map((key) => ({ module: [key], name: EVERY_NAME }));
  },
});
