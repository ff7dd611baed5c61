import { EVERY_NAME } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import { DECLARED_PACKAGES, fileKey } from "../code/module-keys.ts";

const query = `
(package (full_ident) @package)
(message (message_name) @name) @definition.struct
(enum (enum_name) @name) @definition.enum
(service (service_name) @name) @definition.interface
(rpc (rpc_name) @name) @definition.method
(field (identifier) @name) @definition.property
(map_field (identifier) @name) @definition.property
(oneof_field (identifier) @name) @definition.property
(enum_field . (identifier) @name) @definition.constant
(comment) @doc

(message_or_enum_type) @reference.type
(import path: (_) @import)
`;

/** A type is found by its package, and an import names a file from a root that only the build knows. */
export const protobuf = codeParser({
  language: "protobuf",
  grammar: "proto",
  query,
  lookups: ["implicit-self", "qualified-names"],
  modules: (place) => [...DECLARED_PACKAGES.modules(place), fileKey(place.path)],
  locate: (specifier) => [fileKey(specifier).slice(1)],
  implicitImports: (place) => [{ module: DECLARED_PACKAGES.modules(place), name: EVERY_NAME }],
});
