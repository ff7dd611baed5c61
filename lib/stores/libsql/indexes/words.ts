/**
 * The index of words, which ranks nothing. lib/code/rank says what is in it.
 *
 * - `words_terms` lists the pieces of files that have a token. Its row ids are their entries.
 * - `words_records` has each piece's word record, by `version << 8 | piece`.
 */
import sql, { join, type Sql } from "sql-template-tag";
import { type IndexedText, indexWords } from "../../../code/rank/indexed-words.ts";
import { LIMITS } from "../../../model/limits.ts";
import { chunks, groupBy } from "../../../model/lists.ts";
import type { ImportingFile, ListRequest, PieceKey } from "../../../model/search.ts";
import type { View } from "../../../model/view.ts";
import { type Compressed, compress, inflate } from "../compression.ts";
import { type Database, json, list } from "../database.ts";
import { createFullText, type Index, prefixed } from "./index.ts";
import { toFullTextQuery } from "./match-syntax.ts";

/** A statement may have only so many values. */
const ROWS_PER_INSERT = 500;
/** So that one statement's reply stays far below what a server may send. */
const RECORDS_PER_READ = 50;

/** What is written for a piece, but for its version and project. Any thread may compute it. */
export interface PackedWords {
  entryBase: number;
  terms: string;
  record: Uint8Array;
  imports: string;
}

export function packWords(text: IndexedText): PackedWords {
  const { record, ...rest } = indexWords(text);
  return { ...rest, record: compress(record) };
}

const idOf = ({ version, piece }: PieceKey): number => version * LIMITS.partsPerFile + piece;

function recordsOf(versions: number[]): Sql {
  return sql`
    json_each(${json(versions)}) CROSS JOIN words_records r
    ON r.id >= value * ${LIMITS.partsPerFile} AND r.id < (value + 1) * ${LIMITS.partsPerFile}`;
}

export const words: Index = {
  name: "words",
  version: 4,
  fullText: ["words_terms"],

  create: () => [
    ...createFullText("words_terms", "terms, detail = none, tokenize = 'ascii'"),
    sql`
      CREATE TABLE words_records (
        id      INTEGER PRIMARY KEY,
        entry   INTEGER NOT NULL,
        imports TEXT NOT NULL,
        record  BLOB NOT NULL
      )`,
  ],

  add(pieces) {
    const rows = pieces
      .filter(({ spans }) => spans.length > 0)
      .map((piece) => {
        const { entryBase, terms, imports, record } = packWords(piece);
        const { project, version, number } = piece;
        const entry = entryBase + version;
        return {
          entry,
          terms: sql`(${entry}, ${prefixed(project, terms)})`,
          record: sql`(${idOf({ version, piece: number })}, ${entry}, ${imports}, ${record})`,
        };
      });
    // Out of order, FTS5 would write a segment for every file.
    const terms = rows.toSorted((a, b) => a.entry - b.entry).map((row) => row.terms);
    const records = rows.map((row) => row.record);
    return [
      ...chunks(terms, ROWS_PER_INSERT).map((some) => sql`INSERT INTO words_terms (rowid, terms) VALUES ${join(some)}`),
      ...chunks(records, ROWS_PER_INSERT).map((some) => sql`INSERT INTO words_records VALUES ${join(some)}`),
    ];
  },

  remove: (versions) => [
    sql`DELETE FROM words_terms WHERE rowid IN (SELECT entry FROM ${recordsOf(versions)})`,
    sql`DELETE FROM words_records WHERE id IN (SELECT r.id FROM ${recordsOf(versions)})`,
  ],
};

export async function readEntries(db: Database, { project }: View, requests: ListRequest[]): Promise<number[][]> {
  const lists = new Map<ListRequest, number[]>();
  // A LIMIT cannot differ from row to row.
  const reads = [...groupBy(requests, ({ limit }) => limit)].map(async ([limit, alike]) => {
    const wanted = alike.map(({ match, after }) => [toFullTextQuery(project, match), after]);
    const [row] = await db.read<{ lists: string }>(sql`
      SELECT group_concat('[' || coalesce((
               SELECT group_concat(rowid)
               FROM (SELECT rowid FROM words_terms(wanted.value ->> 0)
                     WHERE rowid > wanted.value ->> 1
                     LIMIT ${limit})
             ), '') || ']') AS lists
      FROM json_each(${json(wanted)}) wanted`);
    const found = JSON.parse(`[${row?.lists}]`) as number[][];
    for (const [at, request] of alike.entries()) lists.set(request, found[at] ?? []);
  });
  await Promise.all(reads);
  return requests.map((request) => lists.get(request) ?? []);
}

export async function readRecords(db: Database, keys: PieceKey[]): Promise<(Uint8Array | undefined)[]> {
  const pages = await Promise.all(
    chunks(keys.map(idOf), RECORDS_PER_READ).map((ids) =>
      db.read<{ id: number; record: Compressed }>(sql`SELECT id, record FROM words_records WHERE id IN ${list(ids)}`),
    ),
  );
  const records = new Map(pages.flat().map(({ id, record }) => [id, inflate(record, "words_records")]));
  return keys.map((key) => records.get(idOf(key)));
}

export async function readImports(db: Database, versions: number[]): Promise<ImportingFile[]> {
  const [row] = await db.read<{ files: string }>(sql`
    SELECT json_group_array(json_array(v.path, r.imports)) AS files
    FROM json_each(${json(versions)})
    CROSS JOIN versions v ON v.id = value
    CROSS JOIN words_records r ON r.id = value * ${LIMITS.partsPerFile}`);
  const files = JSON.parse(row?.files ?? "[]") as [path: string, imports: string][];
  return files.map(([path, imports]) => ({ path, imports: imports.split("\n").filter(Boolean) }));
}
