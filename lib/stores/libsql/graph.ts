import sql, { type Sql } from "sql-template-tag";
import { prefetchTerms, TERMS } from "../../code/graph/terms.ts";
import type { GraphCacheScope, GraphStore, Mount } from "../../model/graph.ts";
import type { FileReferences } from "../../model/references.ts";
import type { Definition } from "../../model/structure.ts";
import { compress } from "./compression.ts";
import { type Database, json } from "./database.ts";
import { DEFINITION_OF_VERSION, hasTerm, loadFiles } from "./graph-load.ts";
import { type KeyedSpan, packOutline, packUses } from "./graph-rows.ts";
import { visible } from "./rows.ts";

/** What a definition's numbers and key add to its names in a reply. */
const BYTES_PER_DEFINITION = 50;
const MAX_MOUNTS = 5000;
const MAX_LOOKALIKES = 500;
/** Decoded, content takes about five times its bytes. This suits a process with a few hundred megabytes. */
const DEFAULT_MAX_BYTES = 64_000_000;

/** A version whose content has arrived. */
export interface GraphSource {
  version: number;
  definitions: Pick<Definition, "name" | "qualified_name">[];
  /** Its spans, the definitions first, unless it came in parts. */
  spans?: KeyedSpan[];
  references?: FileReferences;
}

/** The statements that store these versions' part of the graph. */
export function storeGraph(sources: GraphSource[]): Sql[] {
  return sources.map(({ version, definitions, spans, references = {} }) => {
    const { uses = [], ...rest } = references;
    const [declarations, packed] = [json(rest), packUses(uses)];
    const outline = spans && compress(json(packOutline(spans.slice(0, definitions.length))));
    const names = definitions.reduce((sum, each) => sum + each.name.length + each.qualified_name.length, 0);
    const weight = declarations.length + packed.length + names + definitions.length * BYTES_PER_DEFINITION;
    const prefetch = json(prefetchTerms(definitions.length, references));
    return sql`
      INSERT INTO graph_files (version, weight, onward, declarations, uses, outline)
      VALUES (${version}, ${weight}, ${prefetch}, ${declarations}, ${compress(packed)}, ${outline})`;
  });
}

/** Services may be made anew for each call, over a database that stays open. */
const scopes = new WeakMap<Database, GraphCacheScope>();

function scopeOf(db: Database): GraphCacheScope {
  const scope = scopes.get(db) ?? { maxBytes: DEFAULT_MAX_BYTES };
  scopes.set(db, scope);
  return scope;
}

export function graphStore(db: Database, cacheScope = scopeOf(db)): GraphStore {
  return {
    cacheScope,
    isLocal: db.driver.isLocal ?? false,

    load: (view, request) => loadFiles(db, view, request),

    mounts: (view) =>
      db.read<Mount>(sql`
        SELECT mount.value ->> 0 AS prefix, mount.value ->> 1 AS key, v.path
        FROM names_terms t
        CROSS JOIN versions v ON v.id = t.rowid
        CROSS JOIN graph_files g ON g.version = t.rowid
        CROSS JOIN json_each(g.declarations, '$.mounts') mount
        WHERE ${hasTerm(view, sql`${TERMS.mounts}`)}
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
