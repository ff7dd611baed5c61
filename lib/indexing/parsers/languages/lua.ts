import { codeParser } from "../code/engine.ts";
import { fileKey } from "../code/module-keys.ts";

const MEMBER = "(dot_index_expression table: (_) @owner field: (_) @name)";
const METHOD = "(method_index_expression table: (_) @owner method: (_) @name)";
const REQUIRED = "(function_call name: (identifier) @_loader arguments: (arguments . (string) @import))";

const query = `
(function_declaration name: [(identifier) @name ${MEMBER} ${METHOD}]) @definition.function
(assignment_statement
  (variable_list . [(identifier) @name ${MEMBER}]) (expression_list . (function_definition))) @definition.function
(field name: (identifier) @name value: (function_definition)) @definition.method
(variable_declaration
  (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value))) @definition.variable
(chunk (assignment_statement
  (variable_list . [(identifier) @name ${MEMBER}]) (expression_list . (_) @value)) @definition.variable)
((function_call name: (identifier) @_word arguments: (arguments . (string) @name (function_definition))) @definition.test
  (#any-of? @_word "describe" "context" "it" "test"))
(comment) @doc
[(function_definition) (for_statement)] @scope

(parameters (identifier) @local)
(variable_declaration (assignment_statement (variable_list (identifier) @local)))
(variable_declaration (variable_list (identifier) @local))
(for_numeric_clause name: (_) @local)
(for_generic_clause (variable_list (identifier) @local))

(function_call name: [
  (identifier) @name
  (dot_index_expression table: (_) @receiver field: (_) @name)
  (method_index_expression table: (_) @receiver method: (_) @name)
]) @call
(identifier) @reference
(field . name: (identifier) @reference.not . "=")

(${REQUIRED} (#eq? @_loader "require"))
((assignment_statement (variable_list . (identifier) @alias) (expression_list . ${REQUIRED})) (#eq? @_loader "require"))
(chunk (return_statement (expression_list . [
  (identifier) @export.default
  (table_constructor (field name: (identifier) @alias value: (identifier) @export))
])))
`;

export const lua = codeParser({
  language: "lua",
  grammar: "lua",
  query,
  quoting: `-- " '`,
  lookups: ["globals"],
  selfNames: ["self"],
  modules: ({ path }) => [fileKey(path).replace(/\/init$/, "") || "/"],
});
