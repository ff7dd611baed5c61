import { EVERY_NAME } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import { blank, withoutConditionals } from "./preprocessor.ts";

const TYPE = "[(user_type) (optional_type)]";
const PARAMETERS = `"(" @signature ")" @signature`;
const FUNCTION = `"func" . _ @name ${PARAMETERS} ${TYPE}? @type`;
const VARIABLE = "name: (pattern (simple_identifier) @name) (type_annotation (_) @type)?";

const query = `
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @definition.class
(class_declaration declaration_kind: "extension" name: (_) @owner) @extension
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration "typealias" . (_) @name) @definition.type
(function_declaration ${FUNCTION}) @definition.function
(protocol_function_declaration ${FUNCTION}) @definition.function
(init_declaration "init" @name ${PARAMETERS}) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name ${PARAMETERS}) @definition.method
(property_declaration ${VARIABLE} value: (_)? @value) @definition.variable
(protocol_property_declaration ${VARIABLE}) @definition.property
(enum_entry name: (_) @name) @definition.constant
[(comment) (multiline_comment)] @doc
((call_expression . (simple_identifier) @_word
  (call_suffix (value_arguments . (_ (line_string_literal) @name)) (lambda_literal))) @definition.test
  (#any-of? @_word "describe" "context" "it"))
(multi_line_string_literal) @quotation
[(lambda_literal) (computed_property)] @scope

(parameter (simple_identifier) @local . ":" ${TYPE}? @type)
(lambda_parameter (simple_identifier) @local)
(for_statement item: (pattern (simple_identifier) @local) collection: (_) @each)
[(if_statement bound_identifier: (_) @local) (guard_statement bound_identifier: (_) @local)]
(type_parameter . (type_identifier) @local.type)

(call_expression . [
  (simple_identifier) @name
  (navigation_expression target: (_) @receiver suffix: (navigation_suffix suffix: (simple_identifier) @name))
]) @call
(call_expression . (prefix_expression "." target: (simple_identifier) @name)) @call.inferred
(constructor_expression constructed_type: (_) @name) @call
; Only the first base of a class can be a class.
(class_declaration declaration_kind: "class" ":" . (inheritance_specifier) @extends)
(class_declaration "," . (inheritance_specifier) @implements)
(class_declaration declaration_kind: ["struct" "enum" "actor" "extension"] (inheritance_specifier) @implements)
(protocol_declaration (inheritance_specifier) @extends)
(user_type) @reference.type
(prefix_expression "." target: (simple_identifier) @name) @reference.inferred
(pattern . "." . (simple_identifier) @name) @reference.inferred
[(simple_identifier) (self_expression)] @reference
(value_argument_label (simple_identifier) @reference.not)
(parameter external_name: (_) @reference.not)

(import_declaration (identifier) @import.all)
`;

/** The files of one target see each other. A package keeps each target in a folder under Sources or Tests. */
function targetKey(path: string): string {
  return `/${/(?:^|\/)(?:Sources|Tests)\/([^/]+)\//.exec(path)?.[1] ?? /^[^/]+(?=\/)/.exec(path)?.[0] ?? ""}`;
}

/** The grammar stumbles at `#available(…)`, `#selector(…)` and their kin, so they become plain calls. */
function prepare(text: string): string {
  return withoutConditionals(text)
    .replace(/(?<=#(?:un)?available\()[^()]{1,200}/g, blank)
    .replace(/#(?=[A-Za-z])/g, "_");
}

export const swift = codeParser({
  language: "swift",
  grammar: "swift",
  query,
  constructors: ["init"],
  prepare,
  lookups: ["implicit-self", "globals", "overloads", "extension-methods"],
  parameterStyle: "name: type",
  hasTrailingBlocks: true,
  callOperator: "callAsFunction",
  selfNames: ["self", "Self"],
  baseNames: ["super"],
  modules: ({ path }) => [targetKey(path)],
  implicitImports: ({ path }) => [{ module: [targetKey(path)], name: EVERY_NAME }],
});
