import type { AnchoredLines } from "../model/board.ts";
import { quickHash, sha256Hex } from "../model/ids.ts";

type Fingerprint = Pick<AnchoredLines, "sha256" | "checksum">;

/** Bounds the work on a file that holds the same lines in many orders. */
const PLACES_VERIFIED = 20;

export function fingerprint(lines: string[]): Fingerprint {
  return { sha256: sha256Hex(lines.join("\n")), checksum: lines.reduce((sum, line) => sum + quickHash(line), 0) };
}

/** The index in `text` at which the anchored lines now stand: of several, the nearest to `expected`. */
export function findLines(anchored: AnchoredLines, text: string[], expected: number): number | undefined {
  const length = anchored.end - anchored.start + 1;
  const hashes = text.map(quickHash);
  const places: number[] = [];
  let checksum = 0;
  for (const [index, hash] of hashes.entries()) {
    checksum += hash - (hashes[index - length] ?? 0);
    if (index >= length - 1 && checksum === anchored.checksum) places.push(index - length + 1);
  }
  return places
    .sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected))
    .slice(0, PLACES_VERIFIED)
    .find((start) => fingerprint(text.slice(start, start + length)).sha256 === anchored.sha256);
}
