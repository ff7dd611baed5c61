import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Bytes as text: UTF-8, or UTF-16 when a byte-order mark says so. What is neither becomes U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}
