import { parserVersionOf } from "../parsers/registry.ts";

/** Raise it when decoding, the rules for skipping a file, or `cover` change what is sent. */
export const TEXT_VERSION = 3;
/** Raise it when `maskSecrets` changes what it masks. */
export const MASKING_VERSION = 3;

/**
 * The versions of all that turns this path's bytes into an upload: `python.2.1 text.2 masking.2`. A stored file is
 * reused only while its hash and this are the same. It reads no file and loads no parser.
 */
export function parsedBy(path: string): string {
  return `${parserVersionOf(path)} text.${TEXT_VERSION} masking.${MASKING_VERSION}`;
}
