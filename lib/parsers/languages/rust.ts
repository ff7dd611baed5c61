import { posix } from "node:path";
import { codeParser } from "../code/engine.ts";
import { fileKey, segmentsKey } from "../code/module-keys.ts";

const CALLEE =
  "[(identifier) @name (scoped_identifier) @name (field_expression value: (_) @receiver field: (_) @name)]";

const query = `
(function_item name: (_) @name return_type: (_)? @type) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @definition.function
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.trait
(source_file (type_item name: (_) @name type: (_) @type) @definition.type)
(mod_item body: (declaration_list (type_item name: (_) @name type: (_) @type) @definition.type))
(mod_item name: (_) @name body: (_)) @definition.module
(macro_definition name: (_) @name) @definition.macro
(const_item name: (_) @name type: (_) @type) @definition.constant
(static_item name: (_) @name type: (_) @type) @definition.constant
(impl_item type: (_) @owner) @extension
((line_comment) @doc (#not-match? @doc "^//!"))
[(block_comment) (attribute_item)] @doc
(closure_expression) @scope

(parameter pattern: (identifier) @local type: (_) @type)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(closure_parameters (identifier) @local)
(tuple_pattern (identifier) @local)
(tuple_struct_pattern type: (_) (identifier) @local)
(for_expression pattern: (identifier) @local)
(type_parameter name: (_) @local.type)
(field_declaration name: (_) @field type: (_) @type)

(call_expression function: ${CALLEE}) @call
(call_expression function: (generic_function function: ${CALLEE})) @call
(struct_expression name: (_) @name) @call
(macro_invocation macro: (_) @name) @call
; The arguments of a macro are bare tokens, in which a name before a bracket is a call.
((token_tree ["(" "," "[" "{"] . (identifier) @call . (token_tree . "(")))
(impl_item trait: (_) @implements)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @extends))
(scoped_type_identifier) @reference.type
(type_identifier) @reference.type
(arguments [(identifier) (scoped_identifier)] @reference)

(mod_item name: (_) @import @alias !body)
(source_file (use_declaration (visibility_modifier)? @exported argument: (_) @import.tree))
; Inside an inline module, super is this file.
((declaration_list (use_declaration argument: (_) @import.tree)) (#not-match? @import.tree "^super"))
(block (use_declaration argument: (_) @import.tree))
`;

const STANDARD_CRATES = ["std", "alloc"];

function moduleKey(path: string): string {
  return fileKey(path).replace(/\/(?:mod|lib|main)$/, "") || "/";
}

function crateKey(path: string): string {
  return /^(?:.*\/src|.*\/(?:tests|examples|benches))(?=\/)/.exec(`/${path}`)?.[0] ?? "/";
}

export const rust = codeParser({
  language: "rust",
  grammar: "tree-sitter-wasm/rust/tree-sitter-rust.wasm",
  query,
  lookups: ["submodules", "transitive-imports"],
  selfNames: ["self", "Self"],
  wrapperTypes: ["Box", "Rc", "Arc", "Pin", "Result", "Option"],
  modules: ({ path }) => [moduleKey(path)],
  locate(specifier, { path }) {
    const [first = "", ...rest] = segmentsKey(specifier).split("/");
    if (first === "crate") return [posix.join(crateKey(path), ...rest)];
    if (STANDARD_CRATES.includes(first)) return [`/${first}`];
    const steps = [first, ...rest].map((step) => (step === "super" ? ".." : step === "self" ? "." : step));
    const nested = posix.join(moduleKey(path), ...steps);
    if (first === "self" || first === "super") return [nested];
    // Another crate of the workspace, whose folder may be spelt with hyphens.
    const folders = new Set([first, first.replaceAll("_", "-")]);
    return [nested, ...[...folders].map((folder) => posix.join(folder, "src", ...rest))];
  },
  implicitImports: ({ path }) => [
    { module: [crateKey(path)], alias: "crate" },
    { module: [posix.dirname(moduleKey(path))], alias: "super" },
  ],
});
