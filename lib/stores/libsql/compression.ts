/** For cells that SQL never looks into. Workers and Deno have this Node module too, and it is native there. */
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** Nearly as small as the default, in half the time. */
const LEVEL = 3;

/** A cell as the drivers give it. */
export type Compressed = ArrayBuffer;

export function compress(text: string): Uint8Array {
  return deflateRawSync(text, { level: LEVEL });
}

export function decompress(cell: Compressed): string {
  return inflateRawSync(new Uint8Array(cell)).toString();
}
