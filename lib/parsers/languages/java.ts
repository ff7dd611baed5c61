import { codeParser } from "../code/engine.ts";
import { DECLARED_PACKAGES } from "../code/module-keys.ts";

const VARIABLE = "type: (_) @type declarator: (variable_declarator name: (_) @name)";

const query = `
(package_declaration [(identifier) (scoped_identifier)] @package)
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(method_declaration type: (_) @type name: (_) @name parameters: (_) @signature) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @signature) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(field_declaration (modifiers "static" "final") ${VARIABLE}) @definition.constant
(field_declaration ${VARIABLE}) @definition.property
(constant_declaration ${VARIABLE}) @definition.constant
(enum_constant name: (_) @name) @definition.constant
[(block_comment) (line_comment)] @doc
(lambda_expression) @scope

((local_variable_declaration type: (_) @_var declarator: (variable_declarator name: (_) @local value: (_) @value))
  (#eq? @_var "var"))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local))
(formal_parameter type: (_) @type name: (_) @local)
(enhanced_for_statement type: (_) @type name: (_) @local)
(resource type: (_) @type name: (_) @local)
(catch_formal_parameter name: (_) @local)
(lambda_expression parameters: [(identifier) @local (inferred_parameters (identifier) @local)])
(type_parameter (type_identifier) @local.type)

(method_invocation object: (_)? @receiver name: (_) @name) @call
(object_creation_expression type: (_) @name) @call
(superclass (_) @extends)
(extends_interfaces (type_list (_) @extends))
(super_interfaces (type_list (_) @implements))
(method_reference . (_) @receiver (identifier) @name .) @reference
(scoped_type_identifier) @reference.type
(type_identifier) @reference.type
(marker_annotation name: (_) @reference.type)
(annotation name: (_) @reference.type)
(argument_list [(identifier) (field_access)] @reference)

(import_declaration (scoped_identifier) @import.member . ";")
(import_declaration [(identifier) (scoped_identifier)] @import.all (asterisk))
`;

export const java = codeParser({
  ...DECLARED_PACKAGES,
  language: "java",
  family: "jvm",
  grammar: "tree-sitter-wasm/java/tree-sitter-java.wasm",
  query,
  lookups: ["implicit-self", "qualified-names", "overloads"],
  selfNames: ["this"],
  baseNames: ["super"],
});
