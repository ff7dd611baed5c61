import { codeParser } from "../code/engine.ts";
import { relativeKey } from "../code/module-keys.ts";
import { yaml } from "../documents/yaml.ts";
import type { Parser } from "../parser.ts";

/** This grammar has no node for a whole function or call, only siblings. One capture takes in each run of them. */
const TYPE = "(type_identifier) @type . (type_arguments)? @type";
const SIGNATURE = `[
  (function_signature . ${TYPE} name: (_) @name)
  (function_signature name: (_) @name)
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (operator_signature "operator" . _ @name)
  (setter_signature name: (_) @name)]`;
const GETTER = `(getter_signature (type_identifier)? @type name: (_) @name)`;
const LISTS = ["initialized_identifier", "static_final_declaration"];
const MEMBER = `(selector (_ ["." "?."] (identifier) @name))`;
const ARGUMENTS = "(selector (argument_part))";
const START = "[(identifier) (this)] @receiver";

const variables = LISTS.map(
  (list) => `
(declaration . (_)? . ${TYPE} (${list}_list (${list} . (identifier) @name))) @definition.variable
(declaration (${list}_list (${list} . (identifier) @name))) @definition.variable
(program ${TYPE} . (${list}_list (${list} . (identifier) @name) @definition.variable))
(program (${list}_list (${list} . (identifier) @name . (_)* @value) @definition.variable))`,
);

const query = `
(class_definition name: (_) @name) @definition.class
(extension_type_declaration name: (_) @name) @definition.class
(mixin_declaration (identifier) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.constant
(type_alias (type_identifier) @name . [(type_parameters) "=" (formal_parameter_list)]) @definition.type
(extension_declaration class: (type_identifier) @owner) @extension
((method_signature ${SIGNATURE}) @definition.method . (function_body) @definition.method)
((method_signature ${GETTER}) @definition.property . (function_body) @definition.property)
(declaration ${SIGNATURE}) @definition.method
(declaration ${GETTER}) @definition.property
(program ${SIGNATURE} @definition.function . (function_body) @definition.function)
(program ${GETTER} @definition.function . (function_body) @definition.function)
(local_function_declaration (lambda_expression (function_signature name: (_) @name))) @definition.function
${variables.join("")}
((identifier) @_word @definition.test . (selector (argument_part (arguments . (argument (string_literal) @name))))
  @definition.test (#any-of? @_word "group" "test" "testWidgets"))
(string_literal) @quotation
[(documentation_comment) (comment) (annotation)] @doc
(function_expression) @scope

(initialized_variable_definition ${TYPE} name: (_) @local)
(initialized_variable_definition name: (_) @local value: (_)+ @value)
(initialized_variable_definition name: (_) @local)
(formal_parameter . (_)? . ${TYPE} name: (_) @local)
(formal_parameter (identifier) @local)
(for_loop_parts name: (_) @local)
(type_parameter . (type_identifier) @local.type)

((identifier) @name @call . ${ARGUMENTS} @call)
(${START} @call . ${MEMBER} . ${ARGUMENTS} @call)
(${START} @call . (selector) @receiver . ${MEMBER} . ${ARGUMENTS} @call)
(${START} @call . (selector) . (selector) @receiver . ${MEMBER} . ${ARGUMENTS} @call)
((super) @receiver @call . (_ (identifier) @name) . ${ARGUMENTS} @call)
((selector (_ ["." "?."] @receiver (identifier) @name)) @call . ${ARGUMENTS} @call)
(cascade_section [".." "?.."] @receiver (cascade_selector (identifier) @name) . (argument_part)) @call
((dot_shorthand (identifier) @name) @call.inferred . ${ARGUMENTS} @call.inferred)
(new_expression (type_identifier) @name) @call
(const_object_expression (type_identifier) @name) @call
(superclass (type_identifier) @extends)
(mixins (type_identifier) @extends)
(interfaces (type_identifier) @implements)
(type_identifier) @reference.type
(label (identifier) @reference.not)
(identifier) @reference

(import_specification (configurable_uri (uri) @import) "as" . (identifier) @alias)
(import_specification (configurable_uri (uri) @import.all) . [";" (combinator)])
(library_export (configurable_uri (uri) @import.all)) @exported
(part_directive (uri) @import.all) @exported
(part_of_directive (uri) @import.all)
`;

/** `package:shop/cart.dart` means nothing until a pubspec.yaml places it, so it gets a key that no file has. */
const packageKey = (path: string): string => `/pubspec.yaml/${path}`;

export const dart = codeParser({
  language: "dart",
  grammar: "dart",
  query,
  quoting: `// /* """ ''' " '`,
  lookups: ["implicit-self", "extension-methods"],
  selfNames: ["this"],
  baseNames: ["super"],
  wrapperTypes: ["Future", "FutureOr"],
  locate(uri, { path }) {
    const [, scheme, rest = ""] = /^(\w+:)?(.*?)(?:\.dart)?$/s.exec(uri) ?? [];
    if (scheme === "package:") return [packageKey(rest)];
    return scheme ? [] : [relativeKey(path, rest)];
  },
});

/** Says under which name the files of its `lib` folder are imported. */
export const pubspec: Parser = {
  async parse(text, path) {
    const name = /^name: *["']?(\w{1,100})/m.exec(text)?.[1];
    const mounts: [string, string][] = name ? [[packageKey(name), relativeKey(path, "lib")]] : [];
    return { ...(await yaml.parse(text, path)), references: { mounts } };
  },
};
