/** The blocks that grep and search read last. Inflating one takes several times as long as searching it. */
import { LRUCache } from "lru-cache";
import { type Compressed, inflate } from "./compression.ts";

/** Of a Worker's heap this is 8 MB. */
const SHARE_OF_HEAP = 1 / 16;
const MAX_BYTES = 64_000_000;
const BYTES_PER_ENTRY = 300;

/** By block id. All databases share it and its bound, so an entry counts only for the same bytes. */
let blocks: LRUCache<number, { compressed: Uint8Array; text: string }> | undefined;

function areSame(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

export function inflatedBlock(id: number, cell: Compressed | Uint8Array, heapBytes: number): string {
  blocks ??= new LRUCache({ maxSize: Math.min(MAX_BYTES, Math.floor(heapBytes * SHARE_OF_HEAP)) });
  const compressed = new Uint8Array(cell);
  const known = blocks.get(id);
  if (known && areSame(known.compressed, compressed)) return known.text;
  const bytes = inflate(cell, "text_blocks");
  const text = bytes.toString();
  // V8 keeps ASCII in one byte a character, and may take two for any other text.
  const textBytes = text.length === bytes.length ? text.length : 2 * text.length;
  blocks.set(id, { compressed, text }, { size: BYTES_PER_ENTRY + compressed.length + textBytes });
  return text;
}
