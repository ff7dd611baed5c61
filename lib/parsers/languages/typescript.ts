import { codeParser } from "../code/engine.ts";
import type { Language } from "../code/language.ts";
import { COMMON_QUERY, ECMASCRIPT, FUNCTION } from "./javascript.ts";

const RETURNING = "[(arrow_function return_type: (_) @type) (function_expression return_type: (_) @type)]";
const PARAMETER = "pattern: (identifier) @local type: (_)? @type";

const query = `
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name @typeonly) @definition.interface
(type_alias_declaration name: (_) @name @typeonly value: (_) @type) @definition.type
(enum_declaration name: (_) @name) @definition.enum
(enum_body [(property_identifier) @name @definition.constant (enum_assignment name: (_) @name) @definition.constant])
(internal_module name: (_) @name) @definition.module
(module name: (_) @name) @definition.module
(function_declaration name: (_) @name return_type: (_) @type) @definition.function
(ambient_declaration (function_signature name: (_) @name return_type: (_)? @type) @definition.function)
(variable_declarator name: (identifier) @name value: ${RETURNING}) @definition.function
(variable_declarator name: (identifier) @name value: ${FUNCTION}) @definition.function
(lexical_declaration "const" (variable_declarator name: (identifier) @name type: (_) @type) @definition.constant)
(variable_declarator name: (identifier) @name type: (_) @type) @definition.variable
(method_definition name: (_) @name return_type: (_) @type) @definition.method
(abstract_method_signature name: (_) @name return_type: (_)? @type) @definition.method
(public_field_definition name: (_) @name value: ${FUNCTION}) @definition.method
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.property
(interface_body (method_signature name: (_) @name return_type: (_)? @type) @definition.method)
(interface_body (property_signature name: (_) @name type: (_)? @type) @definition.property)
(type_alias_declaration value: (object_type [
  (method_signature name: (_) @name return_type: (_)? @type) @definition.method
  (property_signature name: (_) @name type: (_)? @type) @definition.property
]))
; A function's overloads belong to it as its comment does.
[(function_signature) (export_statement declaration: (function_signature))] @doc
(class_body (method_signature) @doc)
[(function_type) (function_signature) (method_signature) (call_signature) (construct_signature)] @scope

(required_parameter ${PARAMETER})
(optional_parameter ${PARAMETER})
(required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @local @member) type: (_) @type)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_) @type)
(type_parameter name: (_) @local.type)

(extends_clause value: (_) @extends)
(extends_type_clause type: (_) @extends)
(implements_clause (_) @implements)
(nested_type_identifier) @reference.type
(type_identifier) @reference.type
(type_query (_) @reference)
(import_require_clause (identifier) @alias source: (_) @import)
`;

export const TYPESCRIPT = {
  ...ECMASCRIPT,
  language: "typescript",
  query: query + COMMON_QUERY,
  wrapperTypes: ["Promise", "Readonly", "Partial", "Required", "NonNullable", "Awaited", "Omit", "Pick"],
} satisfies Partial<Language>;

export const typescript = codeParser({
  ...TYPESCRIPT,
  grammar: "tree-sitter-wasm/typescript/tree-sitter-typescript.wasm",
});
