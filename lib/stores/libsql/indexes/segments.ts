import sql, { raw } from "sql-template-tag";
import type { Database } from "../database.ts";

/** FTS5 frees the pages that it has merged only between steps, so small steps keep the file from growing. */
const MERGE_PAGES = 64;
const MERGE_STEPS = 96;

/**
 * A bounded piece of merging an FTS5 table's segments: `some` goes on with a merge or joins those of
 * a like size, and `all` begins to make one of them all. Says whether there was anything to do.
 */
export async function mergeSegments(db: Database, name: string, which: "some" | "all"): Promise<boolean> {
  const table = raw(name);
  // FTS5 keeps its list of segments in row 10.
  const segments = sql`SELECT hex(block) AS segments FROM ${table}_data WHERE id = 10`;
  const step = sql`
    INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${which === "all" ? -MERGE_PAGES : MERGE_PAGES})`;
  const results = await db.write([segments, ...Array.from({ length: MERGE_STEPS }, () => step), segments]);
  return JSON.stringify(results[0]) !== JSON.stringify(results.at(-1));
}
