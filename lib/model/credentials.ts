import { sha256Hex } from "./ids.ts";

/** `khv_` and 256 random bits. The prefix lets secret scanners, ours included, recognise one. */
export function newToken(): string {
  const random = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))));
  return `khv_${random.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** All that is stored of a token. It has too many bits to guess, so its hash needs no salt and no stretching. */
export function tokenCredential(token: string): string {
  return `sha256:${sha256Hex(token)}`;
}

/** What a member is recognised by: the issuer's own id for them, or an address that the issuer has verified. */
export function memberCredential(claim: "subject" | "email", value: string): string {
  return `${claim}:${claim === "email" ? value.toLowerCase() : value}`;
}
