import { codeParser } from "../code/engine.ts";
import { fileKey, relativeKey, segmentsKey } from "../code/module-keys.ts";

const NAMED = "[(identifier) (attribute)] @reference";

const query = `
(decorated_definition definition: (class_definition name: (_) @name)) @definition.class
(decorated_definition definition: (function_definition name: (_) @name return_type: (_)? @type)) @definition.function
(class_definition name: (_) @name) @definition.class
(function_definition name: (_) @name return_type: (_)? @type) @definition.function
(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
(type_alias_statement left: (type (identifier) @name)) @definition.type
(comment) @doc
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_parameter . (identifier) @local type: (_) @type)
(typed_default_parameter name: (_) @local type: (_) @type)
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(named_expression name: (_) @local value: (_) @value)
(as_pattern_target (identifier) @local)
(assignment left: (attribute object: (identifier) @receiver attribute: (_) @field) type: (_)? @type right: (_) @value)
(return_statement (_) @return)

(call function: [(identifier) @name (attribute object: (_) @receiver attribute: (_) @name)]) @call
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @extends))
(decorator [(identifier) (attribute)] @call)
(type ${NAMED})
(argument_list ${NAMED})
(keyword_argument value: ${NAMED})
(default_parameter value: ${NAMED})
(assignment right: ${NAMED})
(return_statement ${NAMED})
(comparison_operator ${NAMED})
(binary_operator ${NAMED})
(subscript value: ${NAMED})
(if_statement condition: ${NAMED})
(for_statement right: ${NAMED})
(raise_statement ${NAMED})
(except_clause [${NAMED} (as_pattern . ${NAMED})])

(import_statement name: (dotted_name . (identifier) @import @alias))
(import_statement name: (dotted_name) @import)
(import_statement name: (aliased_import name: (_) @import alias: (_) @alias))
(import_from_statement module_name: (_) @import name: (dotted_name) @name)
(import_from_statement module_name: (_) @import name: (aliased_import name: (_) @name alias: (_) @alias))
(import_from_statement module_name: (_) @import.all (wildcard_import))
`;

export const python = codeParser({
  language: "python",
  grammar: "tree-sitter-wasm/python/tree-sitter-python.wasm",
  query,
  lookups: ["transitive-imports", "submodules", "top-level-modules"],
  selfNames: ["self", "cls", "Self"],
  baseNames: ["super"],
  wrapperTypes: ["Optional", "Final", "ClassVar", "Annotated", "Awaitable", "Type", "type"],
  modules: ({ path }) => [fileKey(path).replace(/\/__init__$/, "") || "/"],
  locate(specifier, { path }) {
    const dots = specifier.search(/[^.]|$/);
    const key = segmentsKey(specifier);
    return [dots === 0 ? key : relativeKey(path, "../".repeat(dots - 1) + key)];
  },
});
