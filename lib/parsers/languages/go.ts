import { EVERY_NAME } from "../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import { folderKey } from "../code/module-keys.ts";
import type { Parser } from "../parser.ts";

/** Of several results, the first is the value and the rest are errors and flags. */
const RESULT = `result: [(parameter_list . (parameter_declaration type: (_) @type))
  (type_identifier) @type (pointer_type) @type (qualified_type) @type (generic_type) @type]`;
const RECEIVER = "receiver: (parameter_list (parameter_declaration type: (_) @owner))";

const query = `
(package_clause (package_identifier) @package)
(function_declaration name: (_) @name ${RESULT}) @definition.function
(function_declaration name: (_) @name) @definition.function
(method_declaration ${RECEIVER} name: (_) @name ${RESULT}) @definition.method
(method_declaration ${RECEIVER} name: (_) @name) @definition.method
(method_elem name: (_) @name ${RESULT}) @definition.method
(method_elem name: (_) @name) @definition.method
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name type: (_) @type) @definition.type
(const_spec name: (identifier) @name) @definition.constant
(var_spec name: (identifier) @name type: (_)? @type value: (expression_list . (_) @value)?) @definition.variable
(comment) @doc
(func_literal) @scope

(parameter_declaration name: (identifier) @local type: (_) @type)
(short_var_declaration left: (expression_list . (identifier) @local) right: (expression_list . (_) @value))
(short_var_declaration left: (expression_list (identifier) @local))
(range_clause left: (expression_list (identifier) @local))
(type_parameter_declaration name: (identifier) @local.type)
(field_declaration name: (field_identifier) @field type: (_) @type)

(call_expression function: [(identifier) @name (selector_expression operand: (_) @receiver field: (_) @name)]) @call
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @name) @call
(field_declaration !name type: (_) @extends)
(interface_type (type_elem . (_) @extends .))
(qualified_type) @reference.type
(type_identifier) @reference.type
(argument_list [(identifier) (selector_expression)] @reference)

(import_spec name: (package_identifier) @alias path: (_) @import)
(import_spec name: (dot) path: (_) @import.all)
(import_spec name: (blank_identifier) path: (_) @import)
(import_spec !name path: (_) @import.last)
`;

/** An import path means nothing until a go.mod places it, so it gets a key that no file has. */
function importKey(importPath: string): string {
  return `/go.mod/${importPath}`;
}

export const go = codeParser({
  language: "go",
  grammar: "tree-sitter-wasm/go/tree-sitter-go.wasm",
  query,
  modules: ({ path }) => [folderKey(path)],
  locate: (specifier) => [importKey(specifier)],
  // A major version, as in `chi/v5` or `yaml.v3`, is no part of a package's name.
  lastSegment: (specifier) => /([^/]+?)(?:[/.]v\d+)?$/.exec(specifier)?.[1],
  implicitImports: ({ path }) => [{ module: [folderKey(path)], name: EVERY_NAME }],
});

/** Says under which import path the packages of its folder are known. */
export const goModule: Parser = {
  async parse(text, path) {
    const name = /^module[ \t]+"?([^\s"]{1,300})/m.exec(text)?.[1];
    return {
      definitions: [],
      references: { mounts: name ? [[importKey(name), folderKey(path)]] : [] },
      diagnostics: [],
    };
  },
};
