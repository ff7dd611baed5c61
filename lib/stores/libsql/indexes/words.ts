/**
 * The index of words. It has two FTS5 tables, and ranks with neither.
 *
 * - `spans` has a row for each span, with its tokens in order. It answers phrases, prefixes and operators.
 * - `postings` has a row for each piece of a file. Each of its terms is a token with all that a ranking asks about it:
 *   `cart:7,2,3` says that `cart` occurs seven times, in the spans 2 and 2 + 3. Reading the terms that start with
 *   `cart:` then costs one row a file, however many spans have the word.
 */
import sql, { type Sql } from "sql-template-tag";
import { documentsOf } from "../../../code/search/document.ts";
import type { SpanKind } from "../../../model/code.ts";
import { chunks } from "../../../model/lists.ts";
import { comparePaths } from "../../../model/paths.ts";
import type { Match, NamedDefinition, Posting, Postings } from "../../../model/search.ts";
import type { View } from "../../../model/view.ts";
import { type Database, json, list } from "../database.ts";
import { readPages } from "../pages.ts";
import { SPANS_PER_VERSION } from "../rows.ts";
import { createFullText, deleteRows, type Index, prefixed, termPrefix } from "./index.ts";
import { toFullTextQuery } from "./match-syntax.ts";

const PIECE_BITS = 8;
const SPAN_BITS = 16;
/** FTS5 cuts a term at 32 kB, so a longer list of spans goes on in another. */
const SPANS_PER_TERM = 4000;
/** About 2 MB. */
const POSTINGS_PER_PAGE = 100_000;
const DEFINITIONS_PER_PAGE = 10_000;

function termOf(token: string, count: number, spans: number[]): string {
  let term = `${token}:${count}`;
  let previous = 0;
  for (const ordinal of spans) {
    term += `,${ordinal - previous}`;
    previous = ordinal;
  }
  return term;
}

function termsOf(postings: Map<string, Posting>): string {
  const terms: string[] = [];
  for (const [token, { count, spans }] of postings) {
    if (spans.length <= SPANS_PER_TERM) terms.push(termOf(token, count, spans));
    else terms.push(...chunks(spans, SPANS_PER_TERM).map((some, at) => termOf(token, at === 0 ? count : 0, some)));
  }
  return terms.join(" ");
}

export const words: Index = {
  name: "words",
  version: 3,
  fullText: ["words_spans", "words_postings"],

  create: () => [
    ...createFullText("words_spans", "words, extras, tokenize = 'ascii'"),
    ...createFullText("words_postings", `terms, detail = none, tokenize = "ascii tokenchars ':,'"`),
    sql`CREATE VIRTUAL TABLE words_terms USING fts5vocab(words_postings, 'instance')`,
  ],

  add(pieces) {
    const spanRows: [id: number, words: string, extras: string][] = [];
    const postingRows: [id: number, terms: string][] = [];
    for (const piece of pieces.filter((each) => each.spans.length > 0)) {
      const { project, version, number } = piece;
      const documents = documentsOf(piece);
      for (const { ordinal, words, extras } of documents.spans) {
        spanRows.push([version * SPANS_PER_VERSION + ordinal, prefixed(project, words), prefixed(project, extras)]);
      }
      postingRows.push([version * 2 ** PIECE_BITS + number, prefixed(project, termsOf(documents.postings))]);
    }
    return [
      sql`
        INSERT INTO words_spans (rowid, words, extras)
        SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(${json(spanRows)})`,
      sql`
        INSERT INTO words_postings (rowid, terms)
        SELECT value ->> 0, value ->> 1 FROM json_each(${json(postingRows)})`,
    ];
  },

  remove: (versions) => [
    deleteRows(sql`words_spans`, SPAN_BITS, versions),
    deleteRows(sql`words_postings`, PIECE_BITS, versions),
  ],
};

function postingOf(postings: Postings | undefined, version: number): Posting {
  const posting = postings?.get(version) ?? { count: 0, spans: [] };
  postings?.set(version, posting);
  return posting;
}

async function tokenPostings(db: Database, view: View, tokens: string[]): Promise<Map<string, Postings>> {
  if (tokens.length === 0) return new Map();
  // In the order of the terms, so that one term tells where a page ended.
  const prefix = termPrefix(view.project);
  const starts = [...new Set(tokens)].map((token) => `${prefix}${token}:`).sort(comparePaths);
  type Row = [start: number, piece: number, count: number, ...steps: number[]];
  const rows = await readPages<Row>(db, POSTINGS_PER_PAGE, (last, limit) => {
    const after = last ? starts[last[0]] + last.slice(2).join() : "";
    return sql`
      SELECT '[' || start.key || ',' || t.doc || ',' || substr(t.term, length(start.value) + 1) || ']' AS item
      FROM json_each(${json(starts)}) start CROSS JOIN words_terms t
      WHERE t.term >= max(start.value, ${after}) AND t.term <= start.value || ':'
        AND (t.doc > ${last?.[1] ?? 0} OR t.term != ${after})
      LIMIT ${limit}`;
  });
  const found = starts.map((): Postings => new Map());
  for (const row of rows) {
    const posting = postingOf(found[row[0]], Math.floor(row[1] / 2 ** PIECE_BITS));
    posting.count += row[2];
    for (let at = 3, ordinal = 0; at < row.length; at++) {
      ordinal += row[at] ?? 0;
      posting.spans.push(ordinal);
    }
  }
  return new Map(starts.map((start, at) => [start.slice(prefix.length, -1), found[at] ?? new Map()]));
}

/** Here a posting's count is that of its spans. */
async function spanPostings(db: Database, queries: string[], kind?: SpanKind): Promise<Map<string, Postings>> {
  if (queries.length === 0) return new Map();
  const distinct = [...new Set(queries)];
  const rows = await readPages<[query: number, span: number]>(
    db,
    POSTINGS_PER_PAGE,
    ([query, span] = [0, 0], limit) => sql`
      SELECT '[' || q.key || ',' || f.rowid || ']' AS item
      FROM json_each(${json(distinct)}) q CROSS JOIN words_spans(q.value) f
      WHERE q.key >= ${query} AND f.rowid > iif(q.key = ${query}, ${span}, 0)
        AND ${kind ? sql`(SELECT kind FROM spans WHERE id = f.rowid) = ${kind}` : true}
      LIMIT ${limit}`,
  );
  const found = distinct.map((): Postings => new Map());
  for (const [query, span] of rows) {
    const posting = postingOf(found[query], Math.floor(span / SPANS_PER_VERSION));
    posting.count = posting.spans.push(span % SPANS_PER_VERSION);
  }
  return new Map(distinct.map((query, at) => [query, found[at] ?? new Map()]));
}

export async function readPostings(db: Database, view: View, matches: Match[], kind?: SpanKind): Promise<Postings[]> {
  const ways = matches.map((match) => {
    const isToken = match.type === "tokens" && match.tokens.length === 1 && !match.isPrefix;
    return isToken && !kind ? { token: match.tokens[0] } : { query: toFullTextQuery(view.project, match) };
  });
  const [tokens, queries] = [ways.flatMap((way) => way.token ?? []), ways.flatMap((way) => way.query ?? [])];
  const [byToken, byQuery] = await Promise.all([tokenPostings(db, view, tokens), spanPostings(db, queries, kind)]);
  return ways.map(({ token = "", query }) => (query ? byQuery.get(query) : byToken.get(token)) ?? new Map());
}

function selectDefinitions(view: View, match: Match, condition: Sql | true, limit: number): Sql {
  return sql`
    SELECT json_object(
      'version', s.id >> 16, 'ordinal', s.id & 65535, 'kind', s.kind, 'name', s.name,
      'qualified_name', s.qualified_name, 'lines', s.end_line - s.start_line + 1) AS item
    FROM words_spans(${toFullTextQuery(view.project, match)}) f CROSS JOIN spans s ON s.id = f.rowid
    WHERE ${condition}
    LIMIT ${limit}`;
}

export async function readFewDefinitions(
  db: Database,
  view: View,
  match: Match,
  most: number,
): Promise<NamedDefinition[] | undefined> {
  const [row] = await db.read<{ items: string | null }>(
    sql`SELECT group_concat(item) AS items FROM (${selectDefinitions(view, match, true, most + 1)})`,
  );
  const definitions = JSON.parse(`[${row?.items ?? ""}]`) as NamedDefinition[];
  return definitions.length > most ? undefined : definitions;
}

export function readDefinitionsIn(
  db: Database,
  view: View,
  match: Match,
  versions: number[],
): Promise<NamedDefinition[]> {
  return readPages<NamedDefinition>(db, DEFINITIONS_PER_PAGE, (last, limit) => {
    const after = last ? last.version * SPANS_PER_VERSION + last.ordinal : 0;
    return selectDefinitions(view, match, sql`f.rowid > ${after} AND f.rowid >> 16 IN ${list(versions)}`, limit);
  });
}
