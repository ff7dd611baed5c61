import { posix } from "node:path";
import { type FileReferences, MAX_DECLARATIONS } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import type { Place } from "../code/language.ts";
import { DECLARED_PACKAGES } from "../code/module-keys.ts";
import { JVM_MEMBERS } from "./java.ts";
import { blank } from "./preprocessor.ts";

const TYPE = "[(user_type) (nullable_type)]";
const FUNCTION = `(simple_identifier) @name (function_value_parameters) @signature`;
const VARIABLE = `(variable_declaration (simple_identifier) @name ${TYPE}? @type)`;
const CALLEE = `[(simple_identifier) @name
  (navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @name))]`;

const query = `
(package_header (identifier) @package)
(class_declaration "interface" (type_identifier) @name) @definition.interface
(class_declaration "enum" (type_identifier) @name) @definition.enum
(class_declaration (type_identifier) @name) @definition.class
(object_declaration (type_identifier) @name) @definition.class
(type_alias (type_identifier) @name ${TYPE}? @type) @definition.type
(source_file (function_declaration ${TYPE} @owner ${FUNCTION} ${TYPE}? @type) @definition.function)
(function_declaration ${FUNCTION} ${TYPE}? @type) @definition.function
(secondary_constructor "constructor" @name (function_value_parameters) @signature) @definition.method
(_ (property_declaration ${VARIABLE}) @definition.variable . [(getter) (setter)] @definition.variable)
(property_declaration (modifiers (property_modifier)) ${VARIABLE}) @definition.constant
(property_declaration ${VARIABLE} "=" . (_) @value) @definition.variable
(property_declaration ${VARIABLE}) @definition.variable
(class_parameter (binding_pattern_kind) (simple_identifier) @name ${TYPE}? @type) @definition.property
(enum_entry (simple_identifier) @name) @definition.constant
[(multiline_comment) (line_comment) (annotation)] @doc
((call_expression (call_expression . (simple_identifier) @_word (call_suffix (value_arguments . (_ (string_literal) @name))))
  (call_suffix (annotated_lambda))) @definition.test (#any-of? @_word "describe" "context" "it" "test" "should"))
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope

(parameter (simple_identifier) @local ${TYPE}? @type)
(class_parameter (simple_identifier) @local ${TYPE}? @type)
(for_statement (variable_declaration (simple_identifier) @local) . (_) @each)
(catch_block . (simple_identifier) @local)
(variable_declaration (simple_identifier) @local)
(type_parameter (type_identifier) @local.type)
(call_expression . [
  (navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @name))
  (call_expression . (simple_identifier) @name (call_suffix (value_arguments . (_) @receiver .)))
] (call_suffix (annotated_lambda (lambda_literal (lambda_parameters . (_ . (simple_identifier) @parameter))?) @callback)))
(function_body "=" . (call_expression) @return)

(call_expression . ${CALLEE}) @call
(infix_expression . (_) @receiver . (simple_identifier) @name) @call
(delegation_specifier (constructor_invocation (user_type) @extends))
(delegation_specifier [(user_type) @implements (explicit_delegation (user_type) @implements)])
; The name of an argument may be that of a property.
(value_argument . (simple_identifier) @reference.member . "=")
(user_type) @reference.type
[(simple_identifier) (this_expression)] @reference
(navigation_expression . [(call_expression) (indexing_expression) (postfix_expression) (parenthesized_expression)] @receiver
  (navigation_suffix (simple_identifier) @name)) @reference
(callable_reference (type_identifier) @receiver (simple_identifier) @name) @reference.type
(interpolated_identifier) @reference.word

(import_header (identifier) @import.all (wildcard_import))
(import_header (identifier) @import.member (import_alias (_) @alias))
((import_header (identifier) @import.member) @_header (#not-match? @_header "^import +[^ *]+( +as |[*])"))
`;

const STRING = String.raw`"(?:\\.|[^"\\\n])*"`;
const ARGUMENTS = String.raw`\((?:${STRING}|[^()"]|\((?:${STRING}|[^()"]){0,500}\)){0,1000}\)`;
const ANNOTATION = new RegExp(String.raw`^([ \t]*@[\w.:]+)(${ARGUMENTS})`, "gm");

/** Steers the grammar around the common things at which it loses whole classes. */
function prepare(text: string): string {
  return (
    text
      .replace(/\bfun (?=interface )/g, blank)
      // It does not know the guards of `when` branches, as in `is String if strict ->`.
      .replace(/(?<=^ {1,40}(?:is [\w.<>*]{1,100}|else) )if [\s\S]{1,400}?(?= ->)/gm, blank)
      // It takes an annotation with arguments for the start of an expression.
      .replace(ANNOTATION, (_whole, name: string, values: string) => name + blank(values))
      // It ends a statement before an infix function that starts like `else`, as in `id eq 1`.
      .replace(/(?<=[\w)\]"] )e(?!lse\b|num\b|xpect\b|xternal\b)/g, "E")
  );
}

function capitalised(name: string): string {
  return name.replace(/^./u, (first) => first.toUpperCase());
}

/** A short name may be an acronym: `url` reads `getURL()`. */
function gettersOf(name: string): string[] {
  return [`get${capitalised(name)}`, ...(/^[a-z]{2,4}$/.test(name) ? [`get${name.toUpperCase()}`] : [])];
}

/** Java finds a file's top-level functions in a class that is named after the file: `SignalsKt.horn()`. */
function withFileClass(references: FileReferences, { path }: Place, text: string): FileReferences {
  const { modules = [], imports = [] } = references;
  const named = /^@file:\s*(?:kotlin\.jvm\.)?JvmName\("(\w{1,200})"\)/m.exec(text)?.[1];
  const alias = named ?? `${capitalised(posix.parse(path).name).replace(/[^\p{L}\p{N}]/gu, "_")}Kt`;
  return {
    ...references,
    imports: [{ module: modules, alias, exported: true }, ...imports].slice(0, MAX_DECLARATIONS),
  };
}

export const kotlin = codeParser({
  ...DECLARED_PACKAGES,
  language: "kotlin",
  family: "jvm",
  grammar: "kotlin",
  query,
  constructors: ["constructor"],
  prepare,
  lookups: ["implicit-self", "qualified-names", "overloads", "extension-methods", "receiver-blocks"],
  callbacks: { asSelf: ["apply", "run", "with"], asParameter: ["let", "also", "use", "takeIf", "takeUnless"] },
  implicitParameter: "it",
  transparentMethods: "apply also takeIf takeUnless",
  // A Java getter and setter are read and written as a property: `hull.draught`, `door.isOpen = true`.
  respell: {
    read: (name) => (/^\p{Ll}/u.test(name) ? gettersOf(name) : []),
    write: (name) => [`set${capitalised(name.slice(0, -1).replace(/^is(?=\p{Lu})/u, ""))}`],
  },
  respelt: ["property", "variable", "constant"],
  amend: withFileClass,
  parameterStyle: "name: type",
  argumentNameMark: "=",
  hasTrailingBlocks: true,
  callOperator: "invoke",
  commonMembers: JVM_MEMBERS,
  selfNames: ["this"],
  baseNames: ["super"],
});
