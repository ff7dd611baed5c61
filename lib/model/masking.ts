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
