import sql from "sql-template-tag";
import { DamagedDatabase } from "../../../model/damage.ts";
import type { IndexStore } from "../../../model/indexes.ts";
import { SECOND } from "../../../model/time.ts";
import type { Database } from "../database.ts";
import { compactIndexes, eraseDeleted } from "../erasure.ts";
import { repair } from "../repair.ts";
import { rebuildStep, restoreSummary } from "./rebuild.ts";
import { INDEXES } from "./registry.ts";
import { mergeSegments } from "./segments.ts";

/** With its answer, a read stays within the 10 seconds after which some clients give up. */
const MOMENT = 6 * SECOND;
/** Each takes four of a Worker's subrequests. */
const REMOTE_STEPS = 5;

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

const rebuild = async (db: Database): Promise<boolean> => (await restoreSummary(db)) || rebuildStep(db);

async function rebuildForAMoment(db: Database): Promise<void> {
  const until = Date.now() + MOMENT;
  try {
    for (let steps = 0; Date.now() < until && (db.driver.isLocal || steps < REMOTE_STEPS); steps++) {
      if (!(await rebuild(db))) return;
      // The embedded database frees its statements only as the event loop turns.
      await new Promise((resolve) => setTimeout(resolve));
    }
  } catch (error) {
    // A store that cannot be written still answers, and the reply says that its index is not whole.
    if (error instanceof DamagedDatabase) throw error;
  }
}

export function indexStore(db: Database): IndexStore {
  return {
    rebuild: () => rebuild(db),
    rebuildForAMoment: () => rebuildForAMoment(db),
    repair: (suspects) => repair(db, suspects),
    merge: () => merge(db),
    compact: (now, atOnce) => compactIndexes(db, now, atOnce),
    erase: (now, atOnce) => eraseDeleted(db, now, atOnce),
  };
}
