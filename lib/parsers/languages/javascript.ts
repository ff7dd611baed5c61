import { posix } from "node:path";
import { codeParser } from "../code/engine.ts";
import type { Language } from "../code/language.ts";
import { relativeKey } from "../code/module-keys.ts";

export const FUNCTION = "[(arrow_function) (function_expression) (generator_function)]";
const NAMED = "[(identifier) (member_expression)] @reference";
const LOADED = `(call_expression function: (_) @_loader arguments: (arguments . (string) @import))`;
const MODULE = `[${LOADED} (await_expression ${LOADED})]`;
const IS_LOADER = `(#any-of? @_loader "require" "import")`;

/** What JavaScript and TypeScript have in common. */
export const COMMON_QUERY = `
(class_declaration name: (_) @name) @definition.class
(variable_declarator name: (identifier) @name value: (class)) @definition.class
(class name: (_) @name) @definition.class
(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(variable_declarator name: (identifier) @name value: ${FUNCTION}) @definition.function
(export_statement "default" @name @export.default value: ${FUNCTION}) @definition.function
(export_statement "default" @name @export.default value: (class !name)) @definition.class
(method_definition name: (_) @name) @definition.method
(pair key: [(property_identifier) (string)] @name value: ${FUNCTION}) @definition.method
((assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name) right: ${FUNCTION}) @definition.function
  (#any-of? @_object "exports" "module.exports"))
((assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_prototype) property: (_) @name)
  right: ${FUNCTION}) @definition.method
  (#eq? @_prototype "prototype"))
((assignment_expression left: (_) @_target
  right: (function_expression name: (_) @name @export.default)) @definition.function
  (#eq? @_target "module.exports"))
((assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name) right: ${FUNCTION}) @definition.method
  (#not-eq? @owner "module"))
(lexical_declaration "const" (variable_declarator name: (identifier) @name value: (_) @value) @definition.constant)
(variable_declarator name: (identifier) @name value: (_)? @value) @definition.variable
[(comment) (decorator)] @doc
[${FUNCTION} (for_statement) (for_in_statement) (catch_clause)] @scope

(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @local @member) value: (_) @value)
(shorthand_property_identifier_pattern) @local
(pair_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(rest_pattern (identifier) @local)
(assignment_pattern left: (identifier) @local)
(arrow_function parameter: (_) @local)
(for_in_statement left: (identifier) @local)
(catch_clause parameter: (identifier) @local)
(assignment_expression left: (member_expression object: (this) property: (_) @field) right: (_) @value)
(return_statement (_) @return)
(arrow_function body: [(call_expression) (new_expression)] @return)

(call_expression function: [(identifier) @name (member_expression object: (_) @receiver property: (_) @name)]) @call
(new_expression constructor: [(identifier) (member_expression) (this)] @name) @call
(decorator (identifier) @call)
(arguments ${NAMED})
(pair value: ${NAMED})
(binary_expression ${NAMED})
(variable_declarator value: ${NAMED})
(assignment_expression right: ${NAMED})
(return_statement ${NAMED})
(parenthesized_expression ${NAMED})
(subscript_expression object: ${NAMED})
(switch_case value: ${NAMED})
(array ${NAMED})
(template_substitution ${NAMED})
(shorthand_property_identifier) @reference

(import_statement source: (_) @import)
(import_statement (import_clause (identifier) @alias) source: (_) @import.default)
(import_statement (import_clause (namespace_import (_) @alias)) source: (_) @import)
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias))) source: (_) @import)
(export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @alias)) source: (_) @import @exported)
(export_statement (namespace_export (_) @alias) source: (_) @import @exported)
(export_statement "*" source: (_) @import.all @exported)
(${LOADED} ${IS_LOADER})
((variable_declarator name: (identifier) @alias value: ${MODULE}) ${IS_LOADER})
((variable_declarator name: (object_pattern [
  (shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @alias)
]) value: ${MODULE}) ${IS_LOADER})

((assignment_expression left: (_) @_target right: (call_expression
  function: (_) @_loader arguments: (arguments . (string) @import.all @import.default @exported)))
  (#eq? @_target "module.exports") ${IS_LOADER})

(export_statement) @public
(export_statement (export_clause (export_specifier name: (_) @export alias: (_)? @alias)) !source)
(export_statement "default" declaration: (_ name: (_) @export.default))
(export_statement value: [(identifier) (member_expression) (new_expression) (call_expression)] @export.default)
((assignment_expression left: (_) @_target right: [
  (identifier) @export.default
  (class name: (_) @export.default)
  (object [(shorthand_property_identifier) @export (pair key: (_) @alias value: (identifier) @export)])
]) (#eq? @_target "module.exports"))
((assignment_expression left: (member_expression object: (_) @_object property: (_) @alias) right: (identifier) @export)
  (#any-of? @_object "exports" "module.exports"))
`;

export const JSX_QUERY = `
((jsx_opening_element name: (_) @call) (#match? @call "^[A-Z]|[.]"))
((jsx_self_closing_element name: (_) @call) (#match? @call "^[A-Z]|[.]"))
(jsx_expression ${NAMED})
`;

const query = `
(field_definition property: (_) @name value: ${FUNCTION}) @definition.method
(field_definition property: (_) @name value: (_)? @value) @definition.property
(formal_parameters (identifier) @local)
(class_heritage (_) @extends)
`;

/** An import of `./cart.js` can mean `cart.ts`, so keys have no extension. */
const EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;

/** No indexed file has such a key, so it leads somewhere only if a manifest mounts it. */
export function packageKey(name: string): string {
  return posix.resolve("/node_modules", `./${name}`);
}

export const ECMASCRIPT = {
  family: "javascript",
  selfNames: ["this"],
  baseNames: ["super"],
  modules({ path }) {
    const key = `/${path.replace(EXTENSION, "")}`;
    return key.endsWith("/index") ? [key, relativeKey(path, ".")] : [key];
  },
  locate(specifier, { path }) {
    const key = specifier.replace(EXTENSION, "");
    if (key.startsWith(".")) return [relativeKey(path, key)];
    // By custom, `@/` and `~/` stand for a source folder, even where no manifest says so.
    return /^[@~]\/./.test(key) ? [packageKey(key), key.slice(2)] : [packageKey(key)];
  },
} satisfies Partial<Language>;

export const javascript = codeParser({
  ...ECMASCRIPT,
  language: "javascript",
  grammar: "tree-sitter-wasm/javascript/tree-sitter-javascript.wasm",
  query: query + COMMON_QUERY + JSX_QUERY,
});
