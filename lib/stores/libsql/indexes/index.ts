/** What an index is: something derived from the stored facts, which can be thrown away and built again. */
import sql, { raw, type Sql } from "sql-template-tag";
import type { IndexedSpan } from "../../../code/rank/indexed-words.ts";
import type { Span } from "../../../model/code.ts";
import type { FileReferences } from "../../../model/references.ts";
import { json } from "../database.ts";
import type { TextBlock } from "../text.ts";

export type Named = Pick<Span, "name" | "qualified_name">;

/** A whole file, or a run of lines of one that is too large to hold at once. */
export interface Piece {
  project: number;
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
  /** These are known only of a file that is one piece. */
  language?: string;
  kind?: string;
  parse_status?: string;
  /** What is said of the file as a whole. It comes with the last piece. */
  outline?: { definitions: Named[]; references: FileReferences };
}

/**
 * All projects share an index's tables, since sqld reads the whole schema for every batch. Their
 * names start with the index's own and an underscore.
 */
export interface Index {
  name: string;
  /** Raise it whenever the tables or what `add` writes change. The index is then made anew. */
  version: number;
  /** Its FTS5 tables, whose segments the sweep merges. */
  fullText: string[];
  create(): Sql[];
  /** The pieces are in order of version, and may be of several projects. */
  add(pieces: Piece[]): Sql[];
  /** Deletes all that it holds of these versions, by their numbers alone. */
  remove(versions: number[]): Sql[];
}

/** What each of a project's terms starts with, so that a look-up reads no other project's rows. */
export const termPrefix = (project: number): string => `${project}x`;

/** Tokens with single spaces between them, as a project's terms. */
export function prefixed(project: number, tokens: string): string {
  const prefix = termPrefix(project);
  return tokens && prefix + tokens.replaceAll(" ", ` ${prefix}`);
}

/**
 * An FTS5 table that keeps no text and can delete by row id. That spoils its own BM25, which
 * nothing here uses. An upload merges little, and leaves the rest to the sweep.
 *
 * `deletemerge` must stay 0: SQLite 3.45 may start such a merge while another is under way, which
 * corrupts the table. The sweep gives the room back.
 */
export function createFullText(name: string, definition: string): Sql[] {
  const table = raw(name);
  return [
    sql`CREATE VIRTUAL TABLE ${table} USING fts5(${raw(definition)}, content = '', contentless_delete = 1)`,
    sql`
      INSERT INTO ${table} (${table}, rank)
      VALUES ('automerge', 8), ('usermerge', 2), ('hashsize', 4194304), ('deletemerge', 0)`,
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
