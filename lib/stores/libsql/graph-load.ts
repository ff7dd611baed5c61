/** The one query by which lib/code/graph gets files. Each row is a file: what found it, and its content if that is wanted. */
import sql, { join, raw, type Sql } from "sql-template-tag";
import type { FileLookup, FoundFile, GraphFile, LoadRequest, LoadResult, Term } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import type { View } from "../../model/view.ts";
import { type Compressed, decompress } from "./compression.ts";
import { type Database, json, list } from "./database.ts";
import { unpackOutline, unpackUses } from "./graph-rows.ts";
import { prefixed, termPrefix } from "./indexes/index.ts";
import { visible } from "./rows.ts";

/** How far, and for how many bytes and files, a reply follows re-exports and bases that nobody has asked for yet. */
const PREFETCH_HOPS = 4;
const PREFETCH_BYTES = 1_000_000;
const PREFETCH_FILES = 300;

/** Whether `spans s` is one of the definitions of `versions v`, which are its first spans. */
const DEFINITION_OF_VERSION = raw("s.id BETWEEN v.id << 16 AND (v.id << 16) + v.definition_count - 1");

interface FileRow {
  version: number;
  id: string;
  path: string;
  sha256: string;
  line_count: number;
  parse_status: string;
  bytes: number;
  /** JSON: `[lookup, term]` for each way in which the file was found. At most one of the two is set. */
  found_by: string;
  /** These four are JSON, and null together. */
  declarations: string | null;
  uses: Compressed | null;
  /** Plain JSON where it is read from `spans`. */
  outline: Compressed | string | null;
  prefetched: string | null;
}

/** Whether the row `t` of the names index is in the view and matches an FTS5 query. */
function matches(view: View, query: Sql): Sql {
  return sql`t.names_terms MATCH ${query} AND ${visible(view, "+t.rowid")}`;
}

export function hasTerm(view: View, term: Sql): Sql {
  return matches(view, sql`${termPrefix(view.project)} || ${term}`);
}

export async function loadFiles(db: Database, view: View, request: LoadRequest): Promise<LoadResult> {
  // Prefetching saves round trips, at the price of files that may not be needed.
  const hops = db.driver.isLocal ? 0 : PREFETCH_HOPS;
  const rows = await db.read<FileRow>(sql`
    WITH RECURSIVE
      known AS MATERIALIZED ${list(request.known)},
      answers (lookup, versions, is_wanted) AS MATERIALIZED (${selectAnswers(view, request)}),
      found (lookup, version, is_wanted) AS MATERIALIZED (
        SELECT lookup, value, is_wanted FROM answers, json_each(answers.versions)),
      ${filesToSend(view, request.maxBytes, hops)},
      prefetched (term, version) AS (
        SELECT terms.value, t.rowid
        FROM (SELECT DISTINCT value FROM sent, json_each(sent.prefetched)) terms
        CROSS JOIN names_terms t ON ${hasTerm(view, raw("terms.value"))}),
      listed AS (
        SELECT version, max(prefetched) AS prefetched,
               json_group_array(json_array(lookup, term)) AS found_by
        FROM (SELECT version, lookup, NULL AS term, NULL AS prefetched FROM found
              UNION ALL SELECT version, NULL, term, NULL FROM prefetched
              UNION ALL SELECT version, NULL, NULL, prefetched FROM sent)
        GROUP BY version)
    SELECT v.id AS version, v.artifact_id AS id, v.path, v.sha256, v.line_count, v.parse_status, g.weight AS bytes,
           listed.found_by, listed.prefetched,
           iif(listed.prefetched IS NULL, NULL, g.declarations) AS declarations,
           iif(listed.prefetched IS NULL, NULL, g.uses) AS uses,
           iif(listed.prefetched IS NULL, NULL, coalesce(g.outline, ${OUTLINE_FROM_SPANS})) AS outline
    FROM listed
    CROSS JOIN graph_files g ON g.version = listed.version
    CROSS JOIN versions v ON v.id = listed.version`);
  return {
    files: rows.map(toFoundFile).sort((a, b) => a.version - b.version),
    prefetched: [...new Set(rows.flatMap(({ prefetched }) => JSON.parse(prefetched ?? "[]") as Term[]))],
  };
}

const OUTLINE_FROM_SPANS = sql`(
  SELECT json_group_array(json_array(
    s.key, s.kind, s.name, s.qualified_name, s.parent, s.start_line, s.end_line, s.name_line, s.page))
  FROM spans s WHERE ${DEFINITION_OF_VERSION})`;

/**
 * Selects, for each lookup, its versions and whether their content is wanted. A subquery's LIMIT cannot come from a
 * row, so the lookups of one limit share a SELECT. The versions that are asked for by number belong to no lookup.
 */
function selectAnswers(view: View, { lookups, versions }: LoadRequest): Sql {
  const queryOf = ({ terms }: FileLookup): string => prefixed(view.project, terms.join(" "));
  const byLimit = [...groupBy(lookups.entries(), ([, { limit }]) => limit)].sort(([a], [b]) => a - b);
  const selects = byLimit.map(([limit, same]) => {
    const asked = same.map(([index, lookup]) => [index, queryOf(lookup), lookup.contentUpTo ?? limit + 1]);
    return sql`
      SELECT lookup, versions, json_array_length(versions) <= content_up_to
      FROM (
        SELECT asked.value ->> 0 AS lookup, asked.value ->> 2 AS content_up_to,
               (SELECT json_group_array(version) FROM (
                  SELECT t.rowid AS version FROM names_terms t
                  WHERE ${matches(view, raw("(asked.value ->> 1)"))}
                  LIMIT ${limit + 1})) AS versions
        FROM json_each(${json(asked)}) asked
        LIMIT ${same.length})`;
  });
  return join([sql`SELECT NULL, ${json(versions)}, 1`, ...selects], " UNION ALL ");
}

/** Defines `sent`: the versions whose content fits the reply, the wanted ones first, with the terms to prefetch. */
function filesToSend(view: View, maxBytes: number, hops: number): Sql {
  return sql`
    reached (version, hops) AS (
      SELECT version, 0 FROM found WHERE is_wanted AND version NOT IN known
      UNION
      SELECT t.rowid, r.hops + 1
      FROM reached r
      CROSS JOIN graph_files g ON g.version = r.version
      CROSS JOIN json_each(g.onward) term
      CROSS JOIN names_terms t ON ${hasTerm(view, raw("term.value"))}
      WHERE r.hops < ${hops} AND t.rowid NOT IN known
      LIMIT (SELECT count(*) FROM found WHERE is_wanted) + ${PREFETCH_FILES}),
    weighed AS (
      SELECT version,
             iif(hops < ${hops} AND sum(json_array_length(onward)) OVER nearest <= ${PREFETCH_FILES}, onward, '[]')
             AS prefetched,
             sum(weight) OVER nearest AS bytes, sum(weight * (hops > 0)) OVER nearest AS unasked_bytes
      FROM (SELECT version, min(hops) AS hops FROM reached GROUP BY version) JOIN graph_files USING (version)
      WHERE weight <= ${maxBytes}
      WINDOW nearest AS (ORDER BY hops, version)),
    sent AS MATERIALIZED (
      SELECT version, prefetched FROM weighed WHERE bytes <= ${maxBytes} AND unasked_bytes <= ${PREFETCH_BYTES})`;
}

function toFoundFile(row: FileRow): FoundFile {
  const { version, id, path, sha256, bytes } = row;
  const foundBy = JSON.parse(row.found_by) as [lookup: number | null, term: Term | null][];
  return {
    version,
    path,
    bytes,
    fingerprint: `${id} ${sha256} ${bytes}`,
    lookups: foundBy.flatMap(([lookup]) => lookup ?? []),
    terms: foundBy.flatMap(([, term]) => term ?? []),
    content: toContent(row),
  };
}

function toContent({
  version,
  id,
  path,
  line_count,
  parse_status,
  declarations,
  uses,
  outline,
}: FileRow): GraphFile | undefined {
  if (declarations === null || uses === null || outline === null) return undefined;
  let packed: string | undefined;
  return {
    version,
    id,
    path,
    line_count,
    partial: parse_status === "partial",
    definitions: unpackOutline(id, typeof outline === "string" ? outline : decompress(outline)),
    references: JSON.parse(declarations) as GraphFile["references"],
    uses(filter) {
      packed ??= decompress(uses);
      return unpackUses(packed, filter);
    },
  };
}
