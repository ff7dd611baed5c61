import sql, { type Sql } from "sql-template-tag";
import type { IndexStore } from "../../../model/indexes.ts";
import type { Database } from "../database.ts";
import { INDEXES, indexOf, isGeneration, type StoredGeneration } from "./generations.ts";
import { rebuildStep } from "./rebuild.ts";

/** FTS5 frees the pages that it has merged only between steps, so small steps keep the file from growing. */
const MERGE_PAGES = 500;
const MERGE_STEPS = 12;
const GENERATIONS_PER_STEP = 6;

/**
 * Every upload adds segments, and a search looks for each word in all of them. Merging also frees the rows that were
 * deleted. Says whether there was anything to merge.
 */
async function merge(db: Database, generation: StoredGeneration): Promise<boolean> {
  const tables = indexOf(generation).fullTextTables(generation);
  // FTS5 keeps its list of segments in row 10.
  const segments = tables.map((table) => sql`SELECT hex(block) AS segments FROM ${table}_data WHERE id = 10`);
  const steps = tables.flatMap((table) =>
    Array<Sql>(MERGE_STEPS).fill(sql`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${MERGE_PAGES})`),
  );
  const mark = (isMerged: boolean): Sql =>
    sql`UPDATE indexes SET is_merged = ${isMerged} WHERE ${isGeneration(generation)}`;
  const results = await db.write([...segments, ...steps, mark(true), ...segments]);
  const hasChanged = JSON.stringify(results.slice(0, tables.length)) !== JSON.stringify(results.slice(-tables.length));
  if (hasChanged) await db.write([mark(false)]);
  return hasChanged;
}

async function dropWhere(db: Database, condition: Sql): Promise<number> {
  const unused = await db.read<StoredGeneration>(sql`SELECT project, name, version FROM indexes WHERE ${condition}`);
  for (const generation of unused) {
    await db.write([
      ...indexOf(generation).drop(generation),
      sql`DELETE FROM indexes WHERE ${isGeneration(generation)}`,
    ]);
  }
  return unused.length;
}

export function indexStore(db: Database): IndexStore {
  return {
    stale: (view) => INDEXES.filter(({ name, version }) => view.indexes[name] !== version).map(({ name }) => name),

    rebuild: (now) => rebuildStep(db, now),

    dropRetired: (before) => dropWhere(db, sql`retired_at <= ${before} LIMIT ${GENERATIONS_PER_STEP}`),

    async dropDeleted() {
      // A project's key is never reused, so a generation without its project is a deleted project's.
      const emptied = sql`
        SELECT project FROM indexes i
        WHERE project NOT IN (SELECT key FROM projects) AND NOT EXISTS (SELECT 1 FROM versions WHERE project = i.project)`;
      return Math.sign(await dropWhere(db, sql`project = (${emptied})`));
    },

    async merge() {
      // At random, so that one that always fails does not keep the others waiting.
      const changed = await db.read<StoredGeneration>(sql`
        SELECT project, name, version FROM indexes
        WHERE NOT is_merged AND state != 'retired'
        ORDER BY random()
        LIMIT ${GENERATIONS_PER_STEP}`);
      let merged = 0;
      for (const generation of changed) merged += Number(await merge(db, generation));
      // A full page that needed nothing says nothing about the next.
      return Math.max(merged, Number(changed.length === GENERATIONS_PER_STEP));
    },
  };
}
