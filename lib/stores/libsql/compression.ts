/** For cells that SQL never looks into. Workers and Deno have this Node module too, and it is native there. */
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { DamagedDatabase } from "../../model/damage.ts";

/** Within a twelfth of the default's size, in half the time. */
const LEVEL = 1;
/** Most cells are small, and zlib's usual buffer of 16 kB would take longer to make than to fill. */
const SMALLEST_BUFFER = 2048;
/** Source shrinks to about a quarter. */
const USUAL_RATIO = 4;

/** A cell as the drivers give it. */
export type Compressed = ArrayBuffer;

export function compress(text: string): Uint8Array {
  const chunkSize = Math.max(SMALLEST_BUFFER, Math.ceil(text.length / USUAL_RATIO));
  // A copy, since a thread would pass on the whole buffer that the result lies in.
  return new Uint8Array(deflateRawSync(text, { level: LEVEL, chunkSize }));
}

export function decompress(cell: Compressed | Uint8Array): string {
  return inflate(cell, "text_blocks").toString();
}

/** `table` is the one to blame if the cell is damaged. */
export function inflate(cell: Compressed | Uint8Array, table: string): ReturnType<typeof inflateRawSync> {
  const chunkSize = Math.max(SMALLEST_BUFFER, cell.byteLength * USUAL_RATIO);
  try {
    return inflateRawSync(new Uint8Array(cell), { chunkSize });
  } catch (error) {
    // SQLite does not notice when only the last page of a long cell is lost.
    const isMalformed = error instanceof Error && "code" in error && /^Z_(DATA|BUF)_ERROR$/.test(String(error.code));
    throw isMalformed ? new DamagedDatabase([table]) : error;
  }
}
