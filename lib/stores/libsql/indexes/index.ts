/** What an index is: something derived from the stored facts, which can be thrown away and built again. */
import sql, { raw, type Sql } from "sql-template-tag";
import type { Span } from "../../../model/code.ts";
import type { FileReferences } from "../../../model/references.ts";
import { json } from "../database.ts";
import type { TextBlock } from "../text.ts";

/** One version of one index, for one project. It has tables of its own. */
export interface Generation {
  project: number;
  version: number;
}

export type IndexedSpan = Pick<Span, "ordinal" | "kind" | "name" | "qualified_name" | "start_line" | "text_end">;

export type Named = Pick<Span, "name" | "qualified_name">;

/** A whole file, or a run of lines of one that is too large to hold at once. */
export interface Piece {
  version: number;
  path: string;
  /** Its place among the file's pieces, from 0. */
  number: number;
  /** Its text, as it is stored. */
  blocks: TextBlock[];
  /** The spans that start in those blocks. */
  spans: IndexedSpan[];
  /** The lines from `first_line` to the end of the blocks or of those spans' own text, whichever is later. */
  lines: string[];
  first_line: number;
  /** What is said of the file as a whole. It comes with the last piece. */
  outline?: { definitions: Named[]; references: FileReferences };
}

export interface Index {
  name: string;
  /** Raise it whenever `add` would write something else for the same piece. Every project then rebuilds the index. */
  version: number;
  /** Only ever asked of today's version. */
  create(generation: Generation): Sql[];
  /** The pieces are in order of version. An older generation gets them too, for as long as it serves. */
  add(generation: Generation, pieces: Piece[]): Sql[];
  /** By row id alone, so that it works whichever release wrote the rows. */
  remove(generation: Generation, versions: number[]): Sql[];
  drop(generation: Generation): Sql[];
  /** Its FTS5 tables, whose segments the sweep merges. */
  fullTextTables(generation: Generation): Sql[];
}

/**
 * An FTS5 table that keeps no text and can delete by row id. That spoils its own BM25, which nothing here uses. An
 * upload merges little, and leaves the rest to the sweep.
 */
export function createFullText(table: Sql, definition: string): Sql[] {
  return [
    sql`
      CREATE VIRTUAL TABLE IF NOT EXISTS ${table}
      USING fts5(${raw(definition)}, content = '', contentless_delete = 1)`,
    sql`INSERT INTO ${table} (${table}, rank) VALUES ('automerge', 8), ('usermerge', 2), ('hashsize', 4194304)`,
  ];
}

/** Deletes the rows of these versions from a table whose row ids are `version << bits | anything`. */
export function deleteRows(table: Sql, bits: number, versions: number[]): Sql {
  return sql`
    DELETE FROM ${table}
    WHERE rowid IN (
      SELECT t.rowid
      FROM json_each(${json(versions)}) CROSS JOIN ${table} t
      WHERE t.rowid >= value << ${bits} AND t.rowid < (value + 1) << ${bits})`;
}
