import { codeParser } from "../code/engine.ts";
import type { Parser } from "../parser.ts";
import { C_FAMILY, COMMON_QUERY, pointerTo } from "./c.ts";

const NAME = "(identifier) @name (field_identifier) @name (destructor_name) @name (operator_name) @name";
const MEMBER = `(qualified_identifier scope: (_) @owner name: [(identifier) (destructor_name) (operator_name)] @name)`;
const DECLARATOR = `(function_declarator
  declarator: [${NAME} (template_function name: (_) @name) ${MEMBER} (qualified_identifier name: ${MEMBER})]
  parameters: (_) @signature)`;
const FUNCTION = `declarator: [${pointerTo(DECLARATOR)} (reference_declarator ${DECLARATOR})]`;
const CLASS = `name: [
  (type_identifier) @name
  (template_type name: (_) @name arguments: (_) @signature)
  (qualified_identifier name: [(type_identifier) @name (template_type name: (_) @name arguments: (_) @signature)])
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
(for_range_loop declarator: [(identifier) @local (reference_declarator (identifier) @local)] right: (_) @each)
(type_parameter_declaration (type_identifier) @local.type)
(optional_type_parameter_declaration name: (_) @local.type)

(call_expression function: [(qualified_identifier) @name (template_function name: (_) @name)]) @call
[(namespace_identifier) (this)] @reference
(new_expression type: (_) @name) @call
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @extends)
`;

export const cpp = codeParser({
  ...C_FAMILY,
  language: "cpp",
  grammar: "cpp",
  query: query + COMMON_QUERY,
  lookups: ["implicit-self", "globals", "transitive-imports", "overloads", "reopened-types"],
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
