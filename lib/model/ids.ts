import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils";

/** In base 36: 46 bits tell a project's files apart, and 31 more the spans of one file. */
const FILE_DIGITS = 9;
const SPAN_DIGITS = 6;

const ARTIFACT_ID = new RegExp(`^a_[0-9a-z]{${FILE_DIGITS}}$`);
const SPAN_ID = new RegExp(`^s_[0-9a-z]{${FILE_DIGITS + SPAN_DIGITS}}$`);
export const SPAN_KEY = new RegExp(`^[0-9a-z]{${SPAN_DIGITS}}$`);

/** For short texts: unlike `crypto.subtle` it needs no waiting. */
export function sha256Hex(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

/** FNV-1a, cut to the 31 bits that SQLite stores in four bytes. For where a collision is noticed or harmless. */
export function quickHash(text: string): number {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return value >>> 1;
}

export function artifactId(path: string): string {
  const number = new DataView(sha256(utf8ToBytes(path)).buffer).getBigUint64(0);
  return `a_${number.toString(36).padStart(FILE_DIGITS, "0").slice(-FILE_DIGITS)}`;
}

/** The part of a span's id that is its own. `identity` is whatever about the span survives an edit of its file. */
export function spanKey(identity: string): string {
  return quickHash(identity).toString(36).padStart(SPAN_DIGITS, "0");
}

/** A span's id starts with its file's, so finding a span needs no index over all spans. */
export function spanId(artifact: string, key: string): string {
  return `s_${artifact.slice(2)}${key}`;
}

export function splitSpanId(id: string): [artifact: string, key: string] {
  return [`a_${id.slice(2, -SPAN_DIGITS)}`, id.slice(-SPAN_DIGITS)];
}

export function isArtifactId(text: string): boolean {
  return ARTIFACT_ID.test(text);
}

export function isSpanId(text: string): boolean {
  return SPAN_ID.test(text);
}
