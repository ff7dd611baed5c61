import sql from "sql-template-tag";
import type { IndexStore } from "../../../model/indexes.ts";
import type { Database } from "../database.ts";
import { compactIndexes, eraseDeleted } from "../erasure.ts";
import { restoreSummary } from "../summaries.ts";
import { rebuildStep } from "./rebuild.ts";
import { INDEXES } from "./registry.ts";
import { mergeSegments } from "./segments.ts";

/** Every upload adds segments, and a search looks for each word in all of them. */
async function merge(db: Database): Promise<number> {
  // An upload that comes meanwhile marks them again.
  const [changed] = await db.write<[{ name: string }[]]>([
    sql`UPDATE indexes SET is_merged = 1 WHERE NOT is_merged RETURNING name`,
  ]);
  let merged = 0;
  for (const { name, fullText } of INDEXES.filter((index) => changed.some(({ name }) => name === index.name))) {
    const before = merged;
    for (const table of fullText) merged += Number(await mergeSegments(db, table, "some"));
    if (merged > before) await db.write([sql`UPDATE indexes SET is_merged = 0 WHERE name = ${name}`]);
  }
  return merged;
}

export function indexStore(db: Database): IndexStore {
  return {
    rebuild: async () => (await restoreSummary(db)) || rebuildStep(db),
    merge: () => merge(db),
    compact: (now, atOnce) => compactIndexes(db, now, atOnce),
    erase: (now, atOnce) => eraseDeleted(db, now, atOnce),
  };
}
