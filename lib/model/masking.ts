import type { Artifact } from "./code.ts";
import { plural } from "./text.ts";

/** What stands in place of a secret. Letters alone, so that it fits a string, a URL and a bare YAML value. */
export const MASK = "MASKED";

/** Gives the mask for a secret, and takes note of it. One that `continues` is a further line of the last. */
export type Hide = (secret: string, options?: { continues?: boolean }) => string;

/** The diagnostic of a file in which secrets were masked. */
export function maskingDiagnostic(secrets: number): string {
  return `Masked ${plural(secrets, "secret")}.`;
}

export function wasMasked({ diagnostics }: { diagnostics: string[] }): boolean {
  return diagnostics.some((diagnostic) => /^Masked \d+ secrets?\.$/.test(diagnostic));
}

/** Enough to notice that a file has changed, and too little to confirm a guess at what it holds. */
const SHORT_HASH_CHARS = 4;

/** A file's hash as a reply gives it. The whole of it would let a reader test guesses at a hidden password. */
export function shownHash(file: Pick<Artifact, "sha256" | "diagnostics" | "parse_status">): string {
  const hidesText = file.parse_status === "skipped" || wasMasked(file);
  return hidesText ? file.sha256.slice(0, SHORT_HASH_CHARS) : file.sha256;
}

export function matchesShownHash(sha256: string, shown: string | undefined): boolean {
  return shown ? sha256.startsWith(shown) : sha256 === shown;
}
