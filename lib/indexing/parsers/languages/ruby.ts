import { codeParser } from "../code/engine.ts";
import { relativeKey } from "../code/module-keys.ts";

const NAME = "name: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]";
const CONSTANT = "[(constant) (scope_resolution)]";

const TEST_BLOCKS = "describe context it specify feature scenario test shared_examples shared_context";
const TAKES_METHODS = "(^|_)(before|after|around)_|^(validate|helper_method|send|public_send|method|alias_method)$";

const words = (text: string): string => `"${text.replaceAll(" ", '" "')}"`;

const query = `
(class ${NAME}) @definition.class
(module ${NAME}) @definition.module
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.method
(assignment left: (constant) @name right: (_) @value) @definition.constant
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.property
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))
((call method: (_) @_word arguments: (argument_list . [(string) (constant) (scope_resolution)] @name) block: (_))
  @definition.test (#any-of? @_word ${words(TEST_BLOCKS)}))
(comment) @doc
(heredoc_body) @quotation
[(block) (do_block) (lambda)] @scope

(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(optional_parameter name: (_) @local)
(keyword_parameter name: (_) @local)
(splat_parameter name: (_) @local)
(hash_splat_parameter name: (_) @local)
(block_parameter name: (_) @local)
(left_assignment_list (identifier) @local)
(exception_variable (identifier) @local)
(destructured_parameter (identifier) @local)
(for pattern: (identifier) @local)
(assignment left: (identifier) @local right: (_) @value)
(operator_assignment left: (identifier) @local right: (_) @value)
(assignment left: (instance_variable) @field right: (call) @value)
(operator_assignment left: (instance_variable) @field right: (call) @value)

((call receiver: ${CONSTANT} @name method: (_) @_method) @call (#eq? @_method "new"))
((call receiver: (_)? @receiver method: (identifier) @name) @call.word (#not-eq? @name "new"))
(call receiver: (_) method: (identifier) @name) @call.not
(setter name: (_) @name) @call.not
; A bare word is a call unless it is a variable.
(identifier) @call.word
(superclass ${CONSTANT} @extends)
((call !receiver method: (_) @_macro arguments: (argument_list ${CONSTANT} @extends))
  (#any-of? @_macro "include" "extend" "prepend"))
(scope_resolution) @reference
(constant) @reference
; A symbol that names a method, as in before_action :load, if: :ready?
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @reference.word))
  (#match? @_macro "${TAKES_METHODS}"))
((pair key: (_) @_key value: (simple_symbol) @reference.word) (#any-of? @_key "if" "unless" "with" "to"))

((call method: (_) @_loader arguments: (argument_list (string . (string_content) @import.all .)))
  (#any-of? @_loader "require" "require_relative" "load" "autoload"))
`;

export const ruby = codeParser({
  language: "ruby",
  grammar: "ruby",
  query,
  quoting: `# " ' %w`,
  constructors: ["initialize"],
  lookups: ["implicit-self", "globals", "transitive-imports", "reopened-types"],
  fieldPrefix: "@",
  commonMembers: "to_s to_h to_a each map size length first last empty? include? merge fetch key? inspect",
  selfNames: ["self"],
  locate(specifier, { path }) {
    const name = specifier.replace(/\.rb$/, "");
    return name.startsWith(".") ? [relativeKey(path, name)] : [relativeKey(path, name), `lib/${name}`];
  },
});
