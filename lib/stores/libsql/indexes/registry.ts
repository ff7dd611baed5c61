/** The indexes, and the writes that keep all of them in step with the facts. */
import sql, { type Sql } from "sql-template-tag";
import type { Index, Piece } from "./index.ts";
import { names } from "./names.ts";
import { trigrams } from "./trigrams.ts";
import { words } from "./words.ts";

export const INDEXES: Index[] = [words, names, trigrams];

export function addToIndexes(pieces: Piece[], indexes = INDEXES): Sql[] {
  // Out of order, FTS5 would write a segment for every file.
  const ordered = pieces.toSorted((a, b) => a.version - b.version);
  return [...indexes.flatMap((index) => index.add(ordered)), sql`UPDATE indexes SET is_merged = 0`];
}

export function removeFromIndexes(versions: number[], indexes = INDEXES): Sql[] {
  return indexes.flatMap((index) => index.remove(versions));
}
