import { codeParser } from "../code/engine.ts";
import { DECLARED_PACKAGES } from "../code/module-keys.ts";

const NAME = "[(name) (qualified_name)]";

const query = `
(namespace_definition name: (_) @package)
(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @definition.function
(method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @definition.method
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name))) @definition.property
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @definition.property
(const_declaration (const_element . (name) @name)) @definition.constant
(enum_case name: (_) @name) @definition.constant
((function_call_expression function: (name) @_word
  arguments: (arguments . (_ [(string) (encapsed_string)] @name) (_ [(anonymous_function) (arrow_function)])))
  @definition.test (#any-of? @_word "describe" "it" "test"))
(comment) @doc
[(heredoc) (nowdoc)] @quotation
[(anonymous_function) (arrow_function)] @scope

(simple_parameter type: (_)? @type name: (_) @local)
(property_promotion_parameter type: (_)? @type name: (_) @local)
(assignment_expression left: (variable_name) @local right: (_) @value)
(assignment_expression left: (member_access_expression object: (_) @receiver name: (name) @field) right: (_) @value)
(return_statement (_) @return)

(function_call_expression function: ${NAME} @name) @call
(member_call_expression object: (_) @receiver name: (name) @name) @call
(nullsafe_member_call_expression object: (_) @receiver name: (name) @name) @call
(scoped_call_expression scope: (_) @receiver name: (name) @name) @call
(object_creation_expression ${NAME} @name) @call
(base_clause ${NAME} @extends)
(use_declaration ${NAME} @extends)
(class_interface_clause ${NAME} @implements)
(named_type ${NAME} @reference.type)
(class_constant_access_expression . (_) @receiver (name) @name .) @reference
(member_access_expression object: (_) @receiver name: (name) @name) @reference
(nullsafe_member_access_expression object: (_) @receiver name: (name) @name) @reference
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @name)) @reference
; [Desk::class, 'index'] and [$this, 'index'] name a method.
(array_creation_expression
  . (_ . [(class_constant_access_expression . (_) @receiver) (variable_name) @receiver] .)
  . (_ . [(string (string_content) @name) (encapsed_string (string_content) @name)] .) .) @reference.type
${NAME} @reference
(argument name: (_) @reference.not)

(namespace_use_declaration) @import.tree
`;

export const php = codeParser({
  ...DECLARED_PACKAGES,
  language: "php",
  grammar: "php",
  query,
  lookups: ["qualified-names", "globals", "methods-apart"],
  parameterStyle: "type name",
  argumentNameMark: ":",
  quoting: `// /* #_ " '`,
  lacksTypeArguments: true,
  constructors: ["__construct"],
  callOperator: "__invoke",
  selfNames: ["$this", "self", "static"],
  baseNames: ["parent"],
});
