import { codeParser } from "../code/engine.ts";

const query = `
(object_type_definition (name) @name) @definition.class
(interface_type_definition (name) @name) @definition.interface
(input_object_type_definition (name) @name) @definition.struct
(enum_type_definition (name) @name) @definition.enum
(union_type_definition (name) @name) @definition.type
(scalar_type_definition (name) @name) @definition.type
(directive_definition (name) @name) @definition.macro
(operation_definition (name) @name) @definition.function
(fragment_definition (fragment_name) @name) @definition.function
(field_definition (name) @name) @definition.property
(input_fields_definition (input_value_definition (name) @name) @definition.property)
(enum_value_definition (enum_value) @name) @definition.constant
(type_extension (_ (name) @owner)) @extension
(comment) @doc

(implements_interfaces (named_type) @implements)
(named_type) @reference.type
(fragment_spread (fragment_name) @name) @call
(directive (name) @reference)
`;

/** A schema has no imports: a name means the same in all its files. */
export const graphql = codeParser({
  language: "graphql",
  grammar: "graphql",
  query,
  quoting: `# """ "`,
  lookups: ["globals"],
});
