import { codeParser } from "../code/engine.ts";
import { DECLARED_PACKAGES } from "../code/module-keys.ts";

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
(given_definition name: (_) @name) @definition.constant
(simple_enum_case name: (_) @name) @definition.constant
(full_enum_case name: (_) @name) @definition.class
[(block_comment) (comment)] @doc
[(lambda_expression) (case_clause) (block)] @scope

(parameter name: (_) @local type: (_) @type)
(class_parameter name: (_) @local @field type: (_) @type)
(lambda_expression parameters: (identifier) @local)
(binding name: (_) @local)
(case_class_pattern pattern: (identifier) @local)
(type_parameters name: (_) @local.type)

(call_expression function: ${CALLEE}) @call
(call_expression function: (generic_function function: ${CALLEE})) @call
(instance_expression . [(type_identifier) (stable_type_identifier) (generic_type)] @name) @call
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @extends)
(stable_type_identifier) @reference.type
(type_identifier) @reference.type
(field_expression value: (_) @receiver field: (_) @name) @reference
(arguments (identifier) @reference)

(import_declaration) @import.tree
`;

export const scala = codeParser({
  ...DECLARED_PACKAGES,
  language: "scala",
  family: "jvm",
  grammar: "tree-sitter-wasm/scala/tree-sitter-scala.wasm",
  query,
  lookups: ["implicit-self", "qualified-names", "overloads"],
  selfNames: ["this"],
  baseNames: ["super"],
});
