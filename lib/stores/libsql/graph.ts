import sql, { raw, type Sql } from "sql-template-tag";
import { onwardTerms, TERMS } from "../../graph/terms.ts";
import type { View } from "../../model/catalog.ts";
import { pathFilter } from "../../model/globs.ts";
import type { GraphDefinition, GraphFile, GraphStore, LoadedFiles, Mount, Order } from "../../model/graph.ts";
import { spanId } from "../../model/ids.ts";
import type { FileReferences } from "../../model/references.ts";
import type { Definition } from "../../model/structure.ts";
import { spansWithin } from "./bounds.ts";
import { type Database, json, list } from "./database.ts";
import { listFiles } from "./file-lists.ts";
import { packUses, unpackUses } from "./graph-rows.ts";
import { namesTable } from "./indexes/names.ts";
import { visible } from "./rows.ts";

/** What a definition's numbers and key add to its names in a reply. */
const BYTES_PER_DEFINITION = 50;
/** How far, and for how many bytes, a reply follows re-exports and bases that nobody has asked for yet. */
const ONWARD_HOPS = 4;
const ONWARD_BYTES = 1_000_000;
const MAX_REACHED_FILES = 5000;
const MAX_MOUNTS = 5000;
const MAX_LOOKALIKES = 500;

/** Whether `spans s` is one of the definitions of `versions v`, which are its first spans. */
const DEFINITION_OF_VERSION = raw("s.id BETWEEN v.id << 16 AND (v.id << 16) + v.definition_count - 1");

/** A version whose content has arrived. */
export interface GraphSource {
  version: number;
  path: string;
  definitions: Pick<Definition, "name" | "qualified_name">[];
  references?: FileReferences;
}

/** The statements that store these versions' part of the graph. */
export function storeGraph(sources: GraphSource[]): Sql[] {
  return sources.map(({ version, definitions, references = {} }) => {
    const { uses = [], ...rest } = references;
    const [declarations, packed] = [json(rest), json(packUses(uses))];
    const outline = definitions.reduce((sum, each) => sum + each.name.length + each.qualified_name.length, 0);
    const weight = declarations.length + packed.length + outline + definitions.length * BYTES_PER_DEFINITION;
    const onward = json(onwardTerms(definitions.length, references));
    return sql`INSERT INTO graph_files VALUES (${version}, ${weight}, ${onward}, ${declarations}, ${packed})`;
  });
}

/** Whether the row `t` of the index of names is in the view, and has the term that the expression `term` gives. */
function hasTerm(view: View, term: string): Sql {
  return sql`t.${namesTable(view)} MATCH ${view.project} || 'x' || ${raw(term)} AND ${visible(view, "+t.rowid")}`;
}

/** Sorted here, because sqld's parser does not know `ORDER BY` inside an aggregate. */
function inPlaceOrder(pairs: string): number[] {
  return (JSON.parse(pairs) as [number, number][]).sort(([a], [b]) => a - b).map(([, version]) => version);
}

type FileFields = Pick<GraphFile, "version" | "id" | "path" | "line_count">;
type FileRow = FileFields & { weight: number; in_bounds: number; declarations: string; uses: string; outline: string };
type LoadedRow = ({ part: "file" } & FileRow) | { part: "answer" | "onward"; version: number; outline: string };

export function graphStore(db: Database): GraphStore {
  return {
    async load(view, order) {
      const loaded: LoadedFiles = { answers: [], onward: new Map(), files: [], bytes: 0 };
      const { bounds = [] } = order;
      const [files, spans] =
        bounds.length === 0 ? [] : await Promise.all([listFiles(db, view), spansWithin(db, view, bounds)]);
      const isWithin = pathFilter(bounds);
      const wholly = [...(files?.values() ?? [])].filter(({ path }) => isWithin(path)).map(({ version }) => version);
      const partly = [...new Set(spans?.map(({ version }) => version))];
      for (const row of await db.read<LoadedRow>(selectFiles(view, order, wholly, partly))) {
        if (row.part === "file") {
          loaded.files.push(toFile(row));
          loaded.bytes += row.weight;
        } else if (row.part === "answer") loaded.answers[row.version] = inPlaceOrder(row.outline);
        else loaded.onward.set(row.version, JSON.parse(row.outline) as number[]);
      }
      return loaded;
    },

    mounts: (view) =>
      db.read<Mount>(sql`
        SELECT mount.value ->> 0 AS prefix, mount.value ->> 1 AS key, v.path
        FROM ${namesTable(view)} t
        CROSS JOIN versions v ON v.id = t.rowid
        CROSS JOIN graph_files g ON g.version = t.rowid
        CROSS JOIN json_each(g.declarations, '$.mounts') mount
        WHERE ${hasTerm(view, String(TERMS.mounts))}
        LIMIT ${MAX_MOUNTS}`),

    async lookalikes(view, name, fileName) {
      const word = name.toLowerCase();
      const inView = sql`v.project = ${view.project} AND ${visible(view, "v.id")}`;
      const [names, paths] = await Promise.all([
        db.read<{ label: string }>(sql`
          SELECT s.qualified_name AS label, lower(s.name) AS word
          FROM versions v CROSS JOIN spans s ON ${DEFINITION_OF_VERSION}
          WHERE ${inView}
            AND (substr(word, 1, 2) = ${word.slice(0, 2)} OR substr(word, -3) = ${word.slice(-3)}
                 OR instr(word, ${word}))
          GROUP BY label
          ORDER BY abs(length(word) - ${word.length}) - (substr(word, 1, 4) = ${word.slice(0, 4)})
                   - (substr(word, -4) = ${word.slice(-4)}) - 4 * (instr(word, ${word}) > 0)
          LIMIT ${MAX_LOOKALIKES}`),
        db.read<{ path: string }>(sql`
          SELECT v.path FROM versions v
          WHERE instr('/' || lower(v.path) || '.', ${`/${fileName.toLowerCase()}.`}) AND ${inView}
          ORDER BY length(v.path), v.path
          LIMIT ${MAX_LOOKALIKES}`),
      ]);
      return { names: names.map(({ label }) => label), paths: paths.map(({ path }) => path) };
    },
  };
}

/** One statement, so that all three parts of the reply share the work of matching. */
function selectFiles(view: View, { requests, known, maxBytes }: Order, wholly: number[], partly: number[]): Sql {
  const asked = requests.map(({ term, limit, near, bounded, allOrNone }) => [
    term,
    limit,
    near,
    !!bounded,
    !!allOrNone,
  ]);
  return sql`
    WITH RECURSIVE
      known AS MATERIALIZED ${list(known)},
      wholly_within AS MATERIALIZED ${list(wholly)},
      partly_within AS MATERIALIZED ${list(partly)},
      asked AS MATERIALIZED (
        SELECT key AS request, value ->> 0 AS term, value ->> 1 AS most, value ->> 2 AS near, value ->> 3 AS bounded,
               value ->> 4 AS all_or_none
        FROM json_each(${json(asked)})),
      nearby AS MATERIALIZED (
        SELECT a.near, t.rowid
        FROM (SELECT DISTINCT near FROM asked WHERE near IS NOT NULL) a
        CROSS JOIN ${namesTable(view)} t ON ${hasTerm(view, "a.near")}),
      matches AS MATERIALIZED (
        SELECT a.request, a.most, a.all_or_none, t.rowid AS version, count(*) OVER (PARTITION BY a.request) AS total,
               row_number() OVER (
                 PARTITION BY a.request ORDER BY (coalesce(a.near, -1), +t.rowid) NOT IN nearby, t.rowid
               ) AS place
        FROM asked a CROSS JOIN ${namesTable(view)} t ON ${hasTerm(view, "a.term")}
        WHERE NOT a.bounded OR +t.rowid IN wholly_within OR +t.rowid IN partly_within),
      reached (version, hops) AS (
        SELECT version, 0 FROM matches
        WHERE place <= most AND NOT (all_or_none AND total > most) AND version NOT IN known
        UNION
        SELECT t.rowid, r.hops + 1
        FROM reached r
        CROSS JOIN graph_files g ON g.version = r.version
        CROSS JOIN json_each(g.onward) onward
        CROSS JOIN ${namesTable(view)} t ON ${hasTerm(view, "onward.value")}
        WHERE r.hops < ${ONWARD_HOPS} AND t.rowid NOT IN known
        LIMIT ${MAX_REACHED_FILES}),
      weighed AS (
        SELECT version, hops, sum(weight) OVER (ORDER BY hops, version) AS running,
               sum(weight * (hops > 0)) OVER (ORDER BY hops, version) AS unasked
        FROM (SELECT version, min(hops) AS hops FROM reached GROUP BY version) JOIN graph_files USING (version)
        WHERE weight <= ${maxBytes}),
      sent AS MATERIALIZED (SELECT version FROM weighed WHERE running <= ${maxBytes} AND unasked <= ${ONWARD_BYTES})
    SELECT 'file' AS part, v.id AS version, v.artifact_id AS id, v.path, v.line_count, g.weight, g.declarations, g.uses,
           v.id IN wholly_within AS in_bounds,
           (SELECT json_group_array(json_array(
                     s.key, s.kind, s.name, s.qualified_name, s.parent, s.start_line, s.end_line, s.name_line, s.page))
            FROM spans s WHERE ${DEFINITION_OF_VERSION}) AS outline
    FROM sent CROSS JOIN graph_files g USING (version) CROSS JOIN versions v ON v.id = sent.version
    UNION ALL
    SELECT 'answer', request, NULL, NULL, NULL, NULL, NULL, NULL, NULL, json_group_array(json_array(place, version))
    FROM matches WHERE place <= most + 1 GROUP BY request
    UNION ALL
    SELECT 'onward', term, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
           (SELECT json_group_array(t.rowid) FROM ${namesTable(view)} t WHERE ${hasTerm(view, "onward.term")})
    FROM (SELECT DISTINCT value AS term
          FROM sent CROSS JOIN graph_files g USING (version), json_each(g.onward)) onward`;
}

type Tuple<Keys extends (keyof GraphDefinition)[]> = { [At in keyof Keys]: GraphDefinition[Keys[At]] };
type DefinitionRow = Tuple<
  ["id", "kind", "name", "qualified_name", "parent", "start_line", "end_line", "name_line", "page"]
>;

function toFile({ version, id, path, line_count, in_bounds, declarations, uses, outline }: FileRow): GraphFile {
  const definitions = (JSON.parse(outline) as DefinitionRow[]).map(
    ([key, kind, name, qualified_name, parent, start_line, end_line, name_line, page]): GraphDefinition => ({
      id: spanId(id, key),
      kind,
      name,
      qualified_name,
      parent,
      start_line,
      end_line,
      name_line,
      page,
    }),
  );
  const references = JSON.parse(declarations) as GraphFile["references"];
  return {
    version,
    id,
    path,
    line_count,
    inBounds: in_bounds === 1,
    definitions,
    references,
    uses: () => unpackUses(uses),
  };
}
