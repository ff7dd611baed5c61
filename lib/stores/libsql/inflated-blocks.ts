/** The blocks that grep read last. Inflating one takes several times as long as searching it. */
import { Buffer } from "node:buffer";
import { LRUCache } from "lru-cache";
import { type Compressed, inflate } from "./compression.ts";

/** Of a Worker's heap this is 8 MB. */
const SHARE_OF_HEAP = 1 / 16;
const MAX_BYTES = 64_000_000;
const BYTES_PER_ENTRY = 100;

/** By the compressed bytes themselves, so no entry can be stale, and all databases share one bound. */
let texts: LRUCache<string, string> | undefined;

export function inflatedBlock(cell: Compressed, heapBytes: number): string {
  texts ??= new LRUCache({ maxSize: Math.min(MAX_BYTES, Math.floor(heapBytes * SHARE_OF_HEAP)) });
  const key = Buffer.from(cell).toString("latin1");
  const known = texts.get(key);
  if (known !== undefined) return known;
  const bytes = inflate(cell, "text_blocks");
  const text = bytes.toString();
  // V8 keeps ASCII in one byte a character, and may take two for any other text.
  const textBytes = text.length === bytes.length ? text.length : 2 * text.length;
  texts.set(key, text, { size: BYTES_PER_ENTRY + key.length + textBytes });
  return text;
}
