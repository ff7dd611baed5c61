import { posix } from "node:path";
import { EVERY_NAME } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import { fileKey, segmentsKey } from "../code/module-keys.ts";
import { CRATES } from "./manifests.ts";

const CALLEE =
  "[(identifier) @name (scoped_identifier) @name (field_expression value: (_) @receiver field: (_) @name)]";

const UNWRAPPED =
  "(tuple_struct_pattern type: (identifier) @_variant [(identifier) @local (ref_pattern (identifier) @local)])";

const query = `
(function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @definition.function
(function_signature_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @definition.function
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @definition.constant
(trait_item name: (_) @name) @definition.trait
(source_file (type_item name: (_) @name type: (_) @type) @definition.type)
(mod_item body: (declaration_list (type_item name: (_) @name type: (_) @type) @definition.type))
(mod_item name: (_) @name body: (_)) @definition.module
(macro_definition name: (_) @name) @definition.macro
(const_item name: (_) @name type: (_) @type) @definition.constant
(static_item name: (_) @name type: (_) @type) @definition.constant
(impl_item trait: (_)? @base type: (_) @owner) @extension
((line_comment) @doc (#not-match? @doc "^//!"))
[(block_comment) (attribute_item)] @doc
(raw_string_literal) @quotation
[(closure_expression) (block) (match_arm)] @scope

(parameter pattern: (identifier) @local type: (_) @type)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
; An Option or a Result is taken for what it holds.
([(let_condition pattern: ${UNWRAPPED} value: (_) @value) (let_declaration pattern: ${UNWRAPPED} value: (_) @value)
  (match_expression value: (_) @value body: (_ (match_arm pattern: (_ . ${UNWRAPPED}))))]
  (#any-of? @_variant "Some" "Ok") (#match? @local "^[a-z_]"))
(closure_parameters (identifier) @local)
; In a pattern, a name with a capital is a constant or a variant.
((let_condition pattern: (tuple_struct_pattern type: (_) (identifier) @local) value: (_) @whole) (#match? @local "^[a-z_]"))
((let_declaration pattern: [
  (tuple_pattern [(identifier) @local (mut_pattern (identifier) @local)]) (tuple_struct_pattern type: (_) (identifier) @local)
] value: (_) @whole) (#match? @local "^[a-z_]"))
([(tuple_pattern (identifier) @local) (tuple_struct_pattern type: (_) (identifier) @local) (slice_pattern (identifier) @local)
  (match_pattern . (identifier) @local) (captured_pattern . (identifier) @local)] (#match? @local "^[a-z_]"))
(for_expression pattern: (identifier) @local value: (_) @each)
[(ref_pattern (identifier) @local) (reference_pattern (identifier) @local) (mut_pattern (identifier) @local)]
(field_pattern [(shorthand_field_identifier) (identifier)] @local)
(type_parameter name: (_) @local.type bounds: (trait_bounds . (_) @type)?)
(field_declaration name: (_) @field type: (_) @type)
(struct_expression name: (_) @type body: (_ (field_initializer field: (_) @name value: (identifier) @slot)))

(call_expression function: ${CALLEE}) @call
(call_expression function: (generic_function function: ${CALLEE})) @call
(call_expression function: (parenthesized_expression (field_expression value: (_) @receiver field: (_) @name))) @call
(struct_expression name: (_) @name) @call
(macro_invocation macro: (_) @name) @call
(macro_invocation (token_tree) @tokens)
(macro_rule right: (_) @tokens)
(impl_item trait: (_) @implements)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @extends))
(scoped_type_identifier) @reference.type
(type_identifier) @reference.type
(struct_expression name: (_) @receiver body: (_ (field_initializer field: (field_identifier) @name @reference)))
(identifier) @reference
(attribute . (identifier) @reference.not)
(lifetime (identifier) @reference.not)

(mod_item name: (_) @import @alias !body)
(extern_crate_declaration name: (_) @import @alias !alias)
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

/** Attributes and comments, and then the first words of an item. `lazy_static!` and `bitflags!` have their own syntax. */
const ITEM = String.raw`(?: *(?:(?:#\[|//).*)?\n){0,200} *(?:pub(?:\([^)]*\))? )?(?:async |unsafe |const )*(?:fn|impl|mod|use|enum|trait|type|struct(?! \w+:))\b`;
const WRAPPED_ITEMS = new RegExp(String.raw`^( {0,8})([\w:]+!) \{(?=\n${ITEM})((?:\n\1 .*|\n){1,5000}\n\1)\}$`, "gm");

/** A macro such as `cfg_net! { … }` only wraps items. They are read as if they stood after it. */
function withItemsUnwrapped(text: string): string {
  return text.replace(WRAPPED_ITEMS, (whole, indent: string, macro: string, items: string) =>
    /[#$]\w/.test(items.replace(/\/\/.*/g, "")) ? whole : `${indent}${macro}{}${withItemsUnwrapped(items)} `,
  );
}

export const rust = codeParser({
  language: "rust",
  grammar: "rust",
  query,
  prepare: withItemsUnwrapped,
  lookups: [
    "submodules",
    "transitive-imports",
    "global-macros",
    "methods-apart",
    "imported-members",
    "extension-methods",
    "rival-definitions",
  ],
  parameterStyle: "name: type",
  builtins: `Some Ok Err drop size_of size_of_val align_of align_of_val Fn FnMut FnOnce
    bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 Box String Vec Option Result None
    AsMut AsRef Clone Copy Default Drop Eq Ord PartialEq PartialOrd Extend From Into TryFrom TryInto ToOwned ToString
    Iterator IntoIterator FromIterator DoubleEndedIterator ExactSizeIterator Future Send Sized Sync Unpin
    default from try_from try_into into_iter to_owned eq ne cmp partial_cmp hash borrow borrow_mut as_mut as_deref
    expect expect_err unwrap_err unwrap_or unwrap_or_else unwrap_or_default is_ok is_err is_some is_none is_some_and
    ok err ok_or ok_or_else map_err map_or map_or_else and_then or or_else take replace cloned copied filter transpose
    assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env
    eprint eprintln file format format_args include include_bytes include_str line matches module_path option_env panic
    print println stringify thread_local todo try unimplemented unreachable vec write writeln`,
  commonMembers: "clone len is_empty iter next map get insert push into as_ref as_str to_string fmt unwrap",
  transparentMethods: "unwrap expect clone map_err ok_or ok_or_else unwrap_or unwrap_or_else unwrap_or_default",
  hasCapitalGlobals: true,
  selfNames: ["self", "Self"],
  wrapperTypes: ["Box", "Rc", "Arc", "Pin", "Result", "Option", "Cow"],
  modules: ({ path }) => [moduleKey(path)],
  locate(specifier, { path }) {
    const [first = "", ...rest] = segmentsKey(specifier).split("/");
    if (first === "crate") return [posix.join(crateKey(path), ...rest)];
    if (STANDARD_CRATES.includes(first)) return [`/${first}`];
    const steps = [first, ...rest].map((step) => (step === "super" ? ".." : step === "self" ? "." : step));
    const nested = posix.join(moduleKey(path), ...steps);
    if (first === "self" || first === "super") return [nested];
    // Another crate of the workspace: by its manifest, or else by its folder, which may be spelt with hyphens.
    const folders = new Set([first, first.replaceAll("_", "-")]);
    return [
      nested,
      posix.join(CRATES, first, ...rest),
      ...[...folders].map((folder) => posix.join(folder, "src", ...rest)),
    ];
  },
  implicitImports: ({ path }) => [
    { module: [crateKey(path)], alias: "crate" },
    { module: [posix.dirname(moduleKey(path))], alias: "super" },
    { module: [CRATES], name: EVERY_NAME },
  ],
});
