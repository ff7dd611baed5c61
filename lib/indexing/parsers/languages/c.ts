import { posix } from "node:path";
import { EVERY_NAME, MAX_DECLARATIONS } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import type { Language } from "../code/language.ts";
import { fileKey, relativeKey } from "../code/module-keys.ts";
import { conditionalMacros, withoutConditionals, withoutMacros, withPlainArguments } from "./preprocessor.ts";

/** The alternatives `x`, `*x` and `**x`. They come without brackets, as a query misreads brackets within brackets. */
export function pointerTo(declarator: string): string {
  const pointer = `(pointer_declarator declarator: ${declarator})`;
  return `${declarator} ${pointer} (pointer_declarator declarator: ${pointer})`;
}

const FUNCTION = `[${pointerTo("(function_declarator declarator: (identifier) @name parameters: (_) @parameters)")}]`;
const TYPE_NAME = `[${pointerTo("(type_identifier) @name")}]`;
const CALLBACK = `[${pointerTo(`(function_declarator (parenthesized_declarator ${TYPE_NAME}))`)}]`;
const PROTOTYPE = `[${pointerTo("(function_declarator parameters: (_) @scope)")}]`;
const FILLER =
  "[(identifier) @slot (pointer_expression argument: (identifier) @slot) (cast_expression value: (identifier) @slot)]";
const MEMBER = "(field_expression argument: (_) @receiver field: (_) @name)";
const VARIABLE = `${pointerTo("(identifier) @name")} ${pointerTo("(array_declarator declarator: (identifier) @name)")}`;

/** What C and C++ have in common. A prototype is no definition: the function is where its body is. */
export const COMMON_QUERY = `
(type_definition type: (struct_specifier body: (_)) declarator: ${TYPE_NAME}) @definition.struct
(type_definition type: (enum_specifier body: (_)) declarator: ${TYPE_NAME}) @definition.enum
(type_definition type: (_) @type declarator: ${TYPE_NAME}) @definition.type
(type_definition declarator: ${CALLBACK}) @definition.type
(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(union_specifier name: (type_identifier) @name body: (_)) @definition.struct
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.constant
(preproc_function_def name: (_) @name) @definition.macro
(preproc_def name: (_) @name value: (_)) @definition.macro
(declaration type: (_) @type declarator: [${VARIABLE} (init_declarator declarator: [${VARIABLE}])]) @definition.variable
(comment) @doc
(compound_statement) @scope
(declaration declarator: ${PROTOTYPE})
(field_declaration declarator: ${PROTOTYPE})
(type_definition declarator: ${PROTOTYPE})

(parameter_declaration type: (_) @type declarator: [${pointerTo("(identifier) @local")}])
(preproc_params (identifier) @local)
(field_declaration type: (_) @type declarator: (_) @field.declarator)
(initializer_pair designator: (field_designator (_) @name) . value: ${FILLER})
(assignment_expression left: ${MEMBER} right: ${FILLER})
(initializer_list ${FILLER}) @list

(call_expression function: [(identifier) @name ${MEMBER} (parenthesized_expression (pointer_expression ${MEMBER}))]) @call
(type_identifier) @reference.type
(identifier) @reference
[(preproc_function_def value: (_) @tokens) (preproc_def value: (_) @tokens)]

(preproc_include path: (_) @import.all)
`;

const query = `
((function_definition (storage_class_specifier) @private type: (_) @type declarator: ${FUNCTION}) @definition.function
  (#eq? @private "static"))
(function_definition type: (_) @type declarator: ${FUNCTION}) @definition.function
; A macro that opens a function, as in TEST(name) { … }.
(function_definition declarator: (parenthesized_declarator (identifier) @name)) @definition.function
`;

const SOURCE_FILE = /\.(?:c|cc|cpp|cxx)$/;

export const C_FAMILY = {
  family: "c",
  prepare: (text) => withPlainArguments(withoutMacros(withoutConditionals(text))),
  amend(references, _place, text) {
    const conditional = conditionalMacros(text).slice(0, MAX_DECLARATIONS);
    return conditional.length > 0 ? { ...references, conditional } : references;
  },
  modules: ({ path }) => (SOURCE_FILE.test(path) ? [`/${path}`, fileKey(path)] : [`/${path}`]),
  // A header stands for the source file beside it, which has the bodies of what it declares.
  implicitImports: ({ path }) => (SOURCE_FILE.test(path) ? [] : [{ module: [fileKey(path)], name: EVERY_NAME }]),
  locate(specifier, { path }) {
    const key = posix.normalize(specifier);
    return key.startsWith(".") ? [relativeKey(path, key)] : [relativeKey(path, key), key];
  },
} satisfies Partial<Language>;

export const c = codeParser({
  ...C_FAMILY,
  language: "c",
  grammar: "c",
  query: query + COMMON_QUERY,
  lookups: ["globals", "transitive-imports", "open-enums", "rival-definitions"],
  parameterStyle: "type name",
});
