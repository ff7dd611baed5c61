/**
 * The index of trigrams: finds the stretches of text that may have a substring.
 *
 * A row of the FTS5 table is one block of text. Longer stretches would make the index smaller, but
 * they have nearly every common trigram, and each that is read in vain must be inflated. Rows are
 * numbered by a table of their own, because FTS5 stores the steps between row ids: a small step
 * takes one byte, and one between ids made of a version and a line up to four.
 */
import sql, { join } from "sql-template-tag";
import { termsOf } from "../../../code/grep/trigrams.ts";
import type { GrepStore, Literals, Stretch } from "../../../model/grep.ts";
import { chunks } from "../../../model/lists.ts";
import type { ListedFile, View } from "../../../model/view.ts";
import { type Database, json, list, ReplyTooLarge } from "../database.ts";
import { FILE_ROW, type FileRow, toFile } from "../file-rows.ts";
import { createFullText, type Index, type Piece, termPrefix } from "./index.ts";

/** A statement may have only so many values. */
const ROWS_PER_INSERT = 5000;
/** Each term is a list to read. Past this many, another hardly narrows the search. */
const MAX_TERMS_PER_LITERAL = 16;

/** A term is written as four of these, five bits each. */
const DIGITS = Uint8Array.from("abcdefghijklmnopqrstuvwxyz012345", (digit) => digit.charCodeAt(0));
const TOKEN_CHARS = 4;
const SPACE = 0x20;
const decoder = new TextDecoder();

/** Terms as tokens with spaces between them. An ingest writes millions, so they go straight into bytes. */
function tokensOf(project: number, terms: number[]): string {
  const prefix = Array.from(termPrefix(project), (char) => char.charCodeAt(0));
  const bytes = new Uint8Array(terms.length * (prefix.length + TOKEN_CHARS + 1));
  let at = 0;
  for (const term of terms) {
    for (const code of prefix) bytes[at++] = code;
    for (let shift = 5 * (TOKEN_CHARS - 1); shift >= 0; shift -= 5) bytes[at++] = DIGITS[(term >> shift) & 31] ?? SPACE;
    bytes[at++] = SPACE;
  }
  return decoder.decode(bytes.subarray(0, -1));
}

function stretchesOf({ project, version, blocks }: Piece): (Stretch & { tokens: string })[] {
  return blocks.map(({ first_line, lines }) => {
    const text = lines.join("\n");
    const tokens = tokensOf(project, termsOf(text));
    return { version, start_line: first_line, end_line: first_line + lines.length - 1, bytes: text.length, tokens };
  });
}

export const trigrams: Index = {
  name: "trigrams",
  version: 3,
  fullText: ["trigrams_terms"],

  create() {
    return [
      ...createFullText("trigrams_terms", "terms, detail = none, tokenize = 'ascii'"),
      sql`
        CREATE TABLE trigrams_stretches (
          id         INTEGER PRIMARY KEY,
          version    INTEGER NOT NULL,
          start_line INTEGER NOT NULL,
          end_line   INTEGER NOT NULL,
          bytes      INTEGER NOT NULL,
          UNIQUE (version, start_line)
        )`,
    ];
  },

  add(pieces) {
    const added = pieces.flatMap(stretchesOf);
    const places = added.map(({ version, start_line, end_line, bytes }) => [version, start_line, end_line, bytes]);
    if (added.length === 0) return [];
    // The places are numbered in order, and end at the highest id.
    const rows = added.map(({ tokens }, index) => sql`(${added.length - 1 - index}, ${tokens})`);
    return [
      sql`
        INSERT INTO trigrams_stretches (version, start_line, end_line, bytes)
        SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(${json(places)})`,
      ...chunks(rows, ROWS_PER_INSERT).map(
        (some) => sql`
          INSERT INTO trigrams_terms (rowid, terms)
          SELECT (SELECT max(id) FROM trigrams_stretches) - column1, column2 FROM (VALUES ${join(some)})`,
      ),
    ];
  },

  remove(versions) {
    return [
      sql`DELETE FROM trigrams_terms WHERE rowid IN (SELECT id FROM trigrams_stretches WHERE version IN ${list(versions)})`,
      sql`DELETE FROM trigrams_stretches WHERE version IN ${list(versions)}`,
    ];
  },
};

/** The literals in FTS5's syntax. A clause with a literal that is too short to have a term is left out. */
function toTermQuery(project: number, literals: Literals): string {
  const spread = (terms: number[]): number[] => {
    const step = Math.ceil(terms.length / MAX_TERMS_PER_LITERAL);
    return terms.filter((_, index) => index % step === 0);
  };
  return literals
    .map((clause) => clause.map((literal) => tokensOf(project, spread(termsOf(literal)))))
    .filter((clause) => !clause.includes(""))
    .map((clause) => `(${clause.map((tokens) => `(${tokens})`).join(" OR ")})`)
    .join(" AND ");
}

type StretchRow = [file: FileRow, start_line: number, end_line: number, bytes: number];

/** See `GrepStore.candidates`. */
export async function findStretches(
  db: Database,
  view: View,
  literals: Literals,
  most: number,
): ReturnType<GrepStore["candidates"]> {
  const query = toTermQuery(view.project, literals);
  if (query === "" || view.unfinished.includes(trigrams.name)) return undefined;
  const reading = db.read<{ found: string | null }>(sql`
    WITH matched AS MATERIALIZED (SELECT rowid AS id FROM trigrams_terms(${query}) LIMIT ${most + 1})
    SELECT (
      SELECT json_group_array(json_array(${FILE_ROW}, s.start_line, s.end_line, s.bytes))
      FROM matched CROSS JOIN trigrams_stretches s USING (id) CROSS JOIN versions v ON v.id = s.version) AS found
    WHERE (SELECT count(*) FROM matched) <= ${most}`);
  const [row] = await reading.catch((error: unknown) => {
    if (error instanceof ReplyTooLarge) return [];
    throw error;
  });
  if (!row?.found) return undefined;
  const files = new Map<number, ListedFile>();
  return (JSON.parse(row.found) as StretchRow[]).map(([fileRow, start_line, end_line, bytes]) => {
    const [version] = fileRow;
    const file = files.get(version) ?? toFile(fileRow);
    files.set(version, file);
    return { version, start_line, end_line, bytes, file };
  });
}
