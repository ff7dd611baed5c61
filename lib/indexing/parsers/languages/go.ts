import { DECLARED_NAME, EVERY_NAME, type Import, MAX_REFERENCE_LENGTH } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import type { Place } from "../code/language.ts";
import { folderKey } from "../code/module-keys.ts";
import type { Parser } from "../parser.ts";

/** Of several results, the first is the value and the rest are errors and flags. */
const RESULT = `result: [(parameter_list . (parameter_declaration type: (_) @type))
  (type_identifier) @type (pointer_type) @type (qualified_type) @type (generic_type) @type
  (slice_type) @type (map_type) @type]`;
const METHOD = "name: (_) @name parameters: (_) @parameters";
const CALLEE = "[(identifier) @name (selector_expression operand: (_) @receiver field: (_) @name)]";
const KEY = "(keyed_element . (literal_element (identifier) @reference.not))";
const RECEIVER = "receiver: (parameter_list (parameter_declaration type: (_) @owner))";

const query = `
(package_clause (package_identifier) @package)
(function_declaration ${METHOD} ${RESULT}) @definition.function
(function_declaration ${METHOD}) @definition.function
(method_declaration ${RECEIVER} ${METHOD} ${RESULT}) @definition.method
(method_declaration ${RECEIVER} ${METHOD}) @definition.method
(method_elem ${METHOD} ${RESULT}) @definition.method
(method_elem ${METHOD}) @definition.method
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name type: [(slice_type) (map_type) (array_type)] @type) @definition.type
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name type: (_) @type) @definition.type
(const_spec name: (identifier) @name type: (_)? @type) @definition.constant
(var_spec name: (identifier) @name type: (_)? @type value: (expression_list . (_) @value)?) @definition.variable
((call_expression function: (identifier) @_word
  arguments: (argument_list . (interpreted_string_literal) @name (func_literal))) @definition.test
  (#any-of? @_word "Describe" "Context" "When" "It"))
(comment) @doc
(raw_string_literal) @quotation
[(func_literal) (block) (function_type) (type_case) (expression_case)] @scope

(parameter_declaration name: (identifier) @local type: (_) @type)
(variadic_parameter_declaration name: (identifier) @local "..." @type type: (_) @type)
(short_var_declaration left: (expression_list . (identifier) @local) right: (expression_list . (_) @value))
(short_var_declaration left: (expression_list (identifier) @local) right: (_) @whole)
(range_clause left: (expression_list (_) (identifier) @local) right: (_) @each)
(range_clause left: (expression_list (identifier) @local))
(receive_statement left: (expression_list (identifier) @local))
(type_switch_statement alias: (expression_list (identifier) @local))
(type_parameter_declaration name: (identifier) @local.type type: (_) @type)
(field_declaration name: (field_identifier) @field type: (_) @type)
(field_declaration !name type: (type_identifier) @field @type)
(composite_literal type: [(type_identifier) (qualified_type)] @type
  body: (literal_value (keyed_element . (literal_element (identifier) @name) (literal_element (identifier) @slot))))
(assignment_statement left: (_ . (selector_expression operand: (_) @receiver field: (_) @name) .) right: (_ . (identifier) @slot .))

(call_expression function: ${CALLEE}) @call
; With type arguments, a call looks like an index or a conversion.
(call_expression function: (index_expression operand: ${CALLEE})) @call
(type_conversion_expression type: (generic_type type: (_) @name)) @call
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @name) @call
(field_declaration !name type: (_) @extends)
(interface_type (type_elem . (_) @extends .))
(qualified_type) @reference.type
(type_identifier) @reference.type
(identifier) @reference
(selector_expression operand: [(call_expression) (index_expression)] @receiver field: (_) @name) @reference
; Outside a map, a key is the name of a field.
(composite_literal type: [(type_identifier) (qualified_type)] @receiver
  body: (literal_value (keyed_element . (literal_element (identifier) @name @reference))))
(composite_literal type: [(generic_type) (struct_type)] body: (literal_value ${KEY}))
(literal_element (literal_value ${KEY}))

(import_spec name: (package_identifier) @alias path: (_) @import)
(import_spec name: (dot) path: (_) @import.all)
(import_spec name: (blank_identifier) path: (_) @import)
(import_spec !name path: (_) @import.last)
`;

/** An import path means nothing until a go.mod places it, so it gets a key that no file has. */
function importKey(importPath: string): string {
  return `/go.mod/${importPath}`;
}

/** A folder may hold a second package, of tests that see the first as any importer does. */
function packageKey({ path, package: name }: Place): string {
  return name?.endsWith("_test") ? `${folderKey(path)} test` : folderKey(path);
}

/** Go refuses an import that is not used. So if the last segment of its path is not, the package has another name. */
function isMisnamed({ alias }: Import, text: string): boolean {
  if (alias === undefined) return false;
  return !/^\w+$/.test(alias) || !new RegExp(`(?<![\\w./-])${alias}\\.`).test(text);
}

export const go = codeParser({
  language: "go",
  grammar: "go",
  query,
  lookups: ["structural-interfaces", "build-variants"],
  parameterStyle: "name type",
  builtins: `append cap clear close complex copy delete imag len make max min new panic print println real recover
    any bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string
    uint uint8 uint16 uint32 uint64 uintptr`,
  commonMembers: "String Error Len Read Write Close Lock Unlock",
  isPrivate: (name) => !/^\p{Lu}/u.test(name),
  modules: (place) => [packageKey(place)],
  locate: (specifier) => [importKey(specifier)],
  // A major version, as in `chi/v5` or `yaml.v3`, is no part of a package's name.
  lastSegment: (specifier) => /([^/]+?)(?:[/.]v\d+)?$/.exec(specifier)?.[1],
  implicitImports: (place) => [{ module: [packageKey(place)], name: EVERY_NAME }],
  amend: (references, place, text) => ({
    ...references,
    moduleName: place.package?.slice(0, MAX_REFERENCE_LENGTH),
    imports: references.imports?.map((stated) =>
      isMisnamed(stated, text) ? { ...stated, alias: DECLARED_NAME } : stated,
    ),
  }),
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
