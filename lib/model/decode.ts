import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";

/** A file's bytes as text: UTF-8, or UTF-16 behind its mark. What is neither becomes U+FFFD or, with `fatal`, throws. */
export function decode(bytes: Uint8Array, options?: { fatal: boolean }): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", options).decode(bytes);
}

/** For a file that will be written back: it throws unless writing the text gives the same bytes. */
export function decodeVerbatim(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
}
