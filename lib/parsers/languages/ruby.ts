import { codeParser } from "../code/engine.ts";
import { relativeKey } from "../code/module-keys.ts";

const NAME = "name: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]";
const CONSTANT = "[(constant) (scope_resolution)]";

const query = `
(class ${NAME}) @definition.class
(module ${NAME}) @definition.module
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.method
(assignment left: (constant) @name right: (_) @value) @definition.constant
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.property
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))
(comment) @doc
[(block) (do_block)] @scope

(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(optional_parameter name: (_) @local)
(keyword_parameter name: (_) @local)
(splat_parameter name: (_) @local)
(hash_splat_parameter name: (_) @local)
(block_parameter name: (_) @local)
(left_assignment_list (identifier) @local)
(assignment left: (identifier) @local right: (_) @value)
(assignment left: (instance_variable) @field right: (call) @value)

((call receiver: ${CONSTANT} @name method: (_) @_method) @call (#eq? @_method "new"))
((call receiver: (_)? @receiver method: (identifier) @name) @call.word (#not-eq? @name "new"))
; A bare word is a call unless it is a variable.
(body_statement (identifier) @call.word)
(then (identifier) @call.word)
(assignment right: (identifier) @call.word)
(argument_list (identifier) @call.word)
(call receiver: (identifier) @call.word)
(superclass ${CONSTANT} @extends)
((call !receiver method: (_) @_macro arguments: (argument_list ${CONSTANT} @extends))
  (#any-of? @_macro "include" "extend" "prepend"))
(scope_resolution) @reference
(constant) @reference

((call method: (_) @_loader arguments: (argument_list (string . (string_content) @import.all .)))
  (#any-of? @_loader "require" "require_relative" "load" "autoload"))
`;

export const ruby = codeParser({
  language: "ruby",
  grammar: "tree-sitter-wasm/ruby/tree-sitter-ruby.wasm",
  query,
  lookups: ["implicit-self", "globals", "transitive-imports", "reopened-types"],
  selfNames: ["self"],
  locate(specifier, { path }) {
    const name = specifier.replace(/\.rb$/, "");
    return name.startsWith(".") ? [relativeKey(path, name)] : [relativeKey(path, name), `lib/${name}`];
  },
});
