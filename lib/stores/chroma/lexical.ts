/** Vectors made from words alone, which lie close together when two texts share words. */
import { entryWords } from "../../board/entries.ts";
import { wordsOf } from "../../board/words.ts";
import type { Entry, Note } from "../../model/board.ts";
import { quickHash } from "../../model/ids.ts";

/** Fixed for the board's collection by its first record. */
const DIMENSIONS = 384;
/** With one component a word, any two words in 384 would be the same. With this many they only graze each other. */
const COMPONENTS_A_WORD = 16;

export function unitVector(vector: number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((component) => component / length);
}

/** Each word adds to or takes from a few components that its hash picks. A repeated word counts again. */
export function lexicalVector(words: string[]): number[] {
  const vector = Array<number>(DIMENSIONS).fill(0);
  for (const word of words) {
    for (let turn = 0, hash = quickHash(word); turn < COMPONENTS_A_WORD; turn++) {
      hash = quickHash(`${hash} ${word}`);
      // The lowest bits of this hash are its weakest.
      const index = (hash >>> 8) % DIMENSIONS;
      vector[index] = (vector[index] ?? 0) + (hash & 0x80 ? 1 : -1);
    }
  }
  return unitVector(vector);
}

/** A task's title counts twice, since that is what similar tasks are told by. */
export function vectorOf(record: Entry | Note): number[] {
  const words = record.kind === "note" ? wordsOf(record.text) : entryWords(record);
  return lexicalVector(
    words.length > 0 ? [...words, ...(record.kind === "task" ? wordsOf(record.title) : [])] : [record.id],
  );
}
