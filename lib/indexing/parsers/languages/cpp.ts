import { codeParser } from "../code/engine.ts";
import type { Parser } from "../parser.ts";
import { C_FAMILY, COMMON_QUERY, pointerTo } from "./c.ts";

const NAME = "(identifier) @name (field_identifier) @name (destructor_name) @name (operator_name) @name";
const MEMBER = `(qualified_identifier scope: (_) @owner name: [(identifier) (destructor_name) (operator_name)] @name)`;
const DECLARATOR = `(function_declarator
  declarator: [${NAME} (template_function name: (_) @name) ${MEMBER} (qualified_identifier scope: (_) @owner name: ${MEMBER})]
  parameters: (_) @signature)`;
const FUNCTION = `declarator: [${pointerTo(DECLARATOR)} (reference_declarator ${DECLARATOR})]`;
const TYPE = "[(type_identifier) (qualified_identifier) (template_type)]";
const LOOP_VARIABLE = "[(identifier) @local (_ (identifier) @local)]";
const MAKER = "(template_function name: (_) @_maker arguments: (_ . (type_descriptor) @name))";
const CLASS = `name: [
  (type_identifier) @name
  (template_type name: (_) @name arguments: (_) @signature)
  (qualified_identifier scope: (_) @owner name: [(type_identifier) @name (template_type name: (_) @name arguments: (_) @signature)])
] body: (_)`;

const query = `
((function_definition declarator: (function_declarator declarator: (identifier) @_macro
  parameters: (parameter_list . (_) @signature (_) @name))) @definition.test (#match? @_macro "^(TYPED_)?TEST(_[FP])?$"))
(function_definition type: (_)? @type ${FUNCTION}) @definition.function
(function_definition declarator: (operator_cast "operator" @name type: (_) @name)) @definition.function
(field_declaration type: (_) @type ${FUNCTION} default_value: (_)) @definition.function
(class_specifier ${CLASS}) @definition.class
(struct_specifier ${CLASS}) @definition.struct
(namespace_definition name: (_) @name) @definition.module
(alias_declaration name: (_) @name type: (_) @type) @definition.type
(concept_definition name: (_) @name) @definition.type
(declaration type: (placeholder_type_specifier) declarator: (init_declarator
  declarator: [${pointerTo("(identifier) @name")} (reference_declarator (identifier) @name)]
  value: (_) @value)) @definition.variable
(raw_string_literal) @quotation
(template_declaration "template" @doc parameters: (_) @doc)

(parameter_declaration type: (_) @type declarator: (reference_declarator (identifier) @local))
(optional_parameter_declaration type: (_) @type declarator: (identifier) @local)
(for_range_loop type: (placeholder_type_specifier) declarator: ${LOOP_VARIABLE} right: (_) @each)
(for_range_loop type: (_) @type declarator: ${LOOP_VARIABLE})
(type_parameter_declaration (type_identifier) @local.type)
(optional_type_parameter_declaration name: (_) @local.type)

(call_expression function: [(qualified_identifier) @name (template_function name: (_) @name)]) @call
[(namespace_identifier) (this)] @reference
(new_expression type: (_) @name !declarator) @call
(compound_literal_expression type: ${TYPE} @name) @call
(declaration type: ${TYPE} @name
  declarator: (init_declarator declarator: (identifier) @before value: [(argument_list) (initializer_list)]) @call.constructs)
((declaration type: ${TYPE} @name declarator: (identifier) @before @call.constructs) (#match? @name "(^|::)[A-Z][A-Za-z0-9]*(<|$)"))
; In a function, what the grammar takes for a prototype is a variable with arguments.
(compound_statement (declaration type: ${TYPE} @name
  declarator: (function_declarator declarator: (identifier) @before) @call.constructs))
(compound_statement (declaration type: ${TYPE} @type declarator: (function_declarator declarator: (identifier) @local)))
((call_expression function: [${MAKER} (qualified_identifier name: ${MAKER})] @before) @call.constructs
  (#any-of? @_maker "make_unique" "make_shared"))
((field_initializer . (_) @name) @call (#match? @name "(^|::)[A-Z]"))
(base_class_clause ${TYPE} @extends)
`;

export const cpp = codeParser({
  ...C_FAMILY,
  language: "cpp",
  grammar: "cpp",
  query: query + COMMON_QUERY,
  lookups: ["implicit-self", "globals", "transitive-imports", "overloads", "reopened-types", "open-enums"],
  parameterStyle: "type name",
  callOperator: "operator()",
  selfNames: ["this"],
  wrapperTypes: ["unique_ptr", "shared_ptr", "optional"],
});

const ONLY_IN_CPP = /^[ \t]*(?:namespace\b[\w: ]*\{|template ?<|class \w[\w ]*[:{;])/m;

/** A `.h` file may be in either language, and the grammar of C++ reads both. */
export const header: Parser = {
  parse: async (text, path) => ({ ...(await cpp.parse(text, path)), language: ONLY_IN_CPP.test(text) ? "cpp" : "c" }),
};
