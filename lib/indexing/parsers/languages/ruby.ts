import { codeParser } from "../code/engine.ts";
import { relativeKey } from "../code/module-keys.ts";
import type { Parser } from "../parser.ts";
import { blank } from "./preprocessor.ts";

const NAME = "name: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]";
const CONSTANT = "[(constant) (scope_resolution)]";

const TEST_BLOCKS = "describe context it specify feature scenario test shared_examples shared_context";
const TAKES_METHODS = "(^|_)(before|after|around)_|^(validate|helper_method|send|public_send|method|alias_method)$";

const MAKES_CLASS = "^(::)?(Struct|Data|Class)$";
const WITH_FIELDS = "(call receiver: (_) @_maker arguments: (_ (simple_symbol) @name @definition.property))";

const words = (text: string): string => `"${text.replaceAll(" ", '" "')}"`;

const query = `
(class ${NAME}) @definition.class
(module ${NAME}) @definition.module
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.method
((assignment left: (constant) @name right: (call receiver: (_) @_maker)) @definition.class (#match? @_maker "${MAKES_CLASS}"))
((assignment left: (constant) @name right: (call receiver: (_) @_maker)) @definition.module (#eq? @_maker "Module"))
([(assignment left: (constant) right: ${WITH_FIELDS}) (superclass ${WITH_FIELDS})] (#match? @_maker "${MAKES_CLASS}"))
((assignment left: (constant) right: (call receiver: (_) @_maker block: (_) @scope.not))
  (#match? @_maker "${MAKES_CLASS}|^Module$"))
((assignment left: (constant) right: (call receiver: (_) @_maker arguments: (_ . ${CONSTANT} @extends))) (#eq? @_maker "Class"))
(assignment left: (constant) @name right: (_) @value) @definition.constant
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.property
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))
((call method: (_) @_word arguments: (argument_list . [(string) (constant) (scope_resolution)] @name) block: (_))
  @definition.test (#any-of? @_word ${words(TEST_BLOCKS)}))
(comment) @doc
[(heredoc_body) (symbol_array) (string_array)] @quotation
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
(block_argument (simple_symbol) @name) @call.member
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
  lookups: ["implicit-self", "globals", "transitive-imports", "reopened-types", "receiver-blocks"],
  // `loan.title = …` runs the method `title=`, which `attr_accessor :title` defines too.
  respell: { write: (setter) => [setter.slice(0, -1)] },
  respelt: ["property"],
  transparentMethods: "tap dup clone freeze",
  fieldPrefix: "@",
  commonMembers: "to_s to_h to_a each map size length first last empty? include? merge fetch key? inspect",
  selfNames: ["self"],
  locate(specifier, { path }) {
    const name = specifier.replace(/\.rb$/, "");
    return name.startsWith(".") ? [relativeKey(path, name)] : [relativeKey(path, name), `lib/${name}`];
  },
});

const TAG_OR_TEXT = /<%(?![#%])[=-]{0,2}([\s\S]*?)(?:-?%>|$)|[\s\S][^<]*/g;

/** A template is read as the Ruby between its tags, each piece on its own line. */
export const erb: Parser = {
  parse(text, path) {
    const code = text.replace(TAG_OR_TEXT, (whole, inside?: string) =>
      inside === undefined ? blank(whole) : `${inside};`,
    );
    return ruby.parse(code, path);
  },
};
