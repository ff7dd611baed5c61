import sql, { type Sql } from "sql-template-tag";
import { prefetchTerms, TERMS } from "../../code/graph/terms.ts";
import type { GraphCacheScope, GraphStore, Mount } from "../../model/graph.ts";
import type { FileReferences } from "../../model/references.ts";
import type { Definition } from "../../model/structure.ts";
import { compress } from "./compression.ts";
import { type Database, json } from "./database.ts";
import { hasTerm, loadFiles } from "./graph-load.ts";
import { type KeyedSpan, packOutline, packUses } from "./graph-rows.ts";

/** What a definition's numbers and key add to its names in a reply. */
const BYTES_PER_DEFINITION = 50;
const MAX_MOUNTS = 5000;
/**
 * Decoded, content takes about six times its bytes, and half as much again stays cached. This
 * leaves the rest of a request 40% of the heap.
 */
const SHARE_OF_HEAP = 0.065;
const MAX_BYTES = 64_000_000;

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

export function graphCacheFor(heapBytes: number): GraphCacheScope {
  return { maxBytes: Math.min(MAX_BYTES, Math.floor(heapBytes * SHARE_OF_HEAP)) };
}

function scopeOf(db: Database): GraphCacheScope {
  const scope = scopes.get(db) ?? graphCacheFor(db.heapBytes);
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
  };
}
