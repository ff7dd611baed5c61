import { codeParser } from "../code/engine.ts";
import { DECLARED_PACKAGES } from "../code/module-keys.ts";
import { JVM_MEMBERS } from "./java.ts";

const FUNCTION = "name: (_) @name parameters: (parameters)* @signature return_type: (_)? @type";
const VARIABLE = "pattern: (identifier) @name type: (_)? @type value: (_) @value";
const CALLEE = "[(identifier) @name (field_expression value: (_) @receiver field: (_) @name)]";

const query = `
(package_clause name: (_) @package)
(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.class
(package_object name: (_) @name) @definition.module
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(type_definition name: (_) @name type: (_)? @type) @definition.type
(function_definition ${FUNCTION}) @definition.function
(function_declaration ${FUNCTION}) @definition.function
(val_definition ${VARIABLE}) @definition.variable
(var_definition ${VARIABLE}) @definition.variable
(val_declaration name: (_) @name type: (_) @type) @definition.variable
(class_parameter name: (_) @name type: (_) @type) @definition.property
(given_definition name: (_) @name) @definition.constant
(simple_enum_case name: (_) @name) @definition.constant
(full_enum_case name: (_) @name) @definition.class
((call_expression function: (call_expression function: (identifier) @_word arguments: (arguments . (string) @name)))
  @definition.test (#any-of? @_word "describe" "it" "test" "property"))
[(block_comment) (comment)] @doc
[(lambda_expression) (case_clause) (block)] @scope

(parameter name: (_) @local type: (_) @type)
(lambda_expression parameters: (identifier) @local)
(binding name: (_) @local)
(case_class_pattern pattern: (identifier) @local)
(typed_pattern pattern: (identifier) @local type: (_) @type)
(tuple_pattern (identifier) @local)
(enumerator . (identifier) @local)
(type_parameters name: (_) @local.type)

(call_expression function: ${CALLEE}) @call
(call_expression function: (generic_function function: ${CALLEE})) @call
(instance_expression . [(type_identifier) (stable_type_identifier) (generic_type)] @name) @call
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @extends)
(stable_type_identifier) @reference.type
(type_identifier) @reference.type
(field_expression value: (_) @receiver field: (_) @name) @reference
(identifier) @reference
(arguments (assignment_expression left: (identifier) @reference.not))

(import_declaration) @import.tree
`;

export const scala = codeParser({
  ...DECLARED_PACKAGES,
  language: "scala",
  family: "jvm",
  grammar: "scala",
  query,
  lookups: ["implicit-self", "qualified-names", "overloads"],
  parameterStyle: "name: type",
  argumentNameMark: "=",
  respell: { write: (setter) => [setter.replace(/=$/, "_=")] },
  respelt: ["method"],
  callOperator: "apply",
  commonMembers: JVM_MEMBERS,
  selfNames: ["this"],
  baseNames: ["super"],
});
