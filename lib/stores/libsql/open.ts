import { getHeapStatistics } from "node:v8";
import { DamagedDatabase, describeDamage } from "../../model/damage.ts";
import type { Environment } from "../../model/services.ts";
import { SECOND } from "../../model/time.ts";
import { Database } from "./database.ts";
import { indexStore } from "./indexes/store.ts";
import { repair } from "./repair.ts";
import { migrate } from "./schema.ts";

/** A command that reads no code is over by then. */
const PAUSE_BEFORE_REBUILD = SECOND;
/** Leaves the file to the requests that are waiting, and to other processes. */
const PAUSE_BETWEEN_STEPS = 20;

/** V8 counts this room for new objects in its limit, though nothing can stay there. */
const YOUNG_HEAP_BYTES = 48 * 2 ** 20;

/** Fills unfinished indexes between other work, without keeping the process alive. */
function rebuildMeanwhile(db: Database, pause: number): void {
  const step = async (): Promise<void> => {
    // The next read or sweep meets the same failure, and has someone to tell.
    const hasMore = await indexStore(db)
      .rebuild()
      .catch(() => false);
    if (hasMore) rebuildMeanwhile(db, PAUSE_BETWEEN_STEPS);
  };
  setTimeout(step, pause).unref();
}

/** The database that `LIBSQL_URL` names, on a runtime with files. A file migrates by itself; a shared one never does. */
export async function openDatabase(env: Environment): Promise<Database> {
  const heapBytes = getHeapStatistics().heap_size_limit - YOUNG_HEAP_BYTES;
  if (!env.LIBSQL_URL?.startsWith("file:"))
    return new Database((await import("./remote.ts")).openRemote(env), heapBytes);
  const db = new Database((await import("./embedded.ts")).openEmbedded(env.LIBSQL_URL), heapBytes);
  await migrate(db).catch(async (error: unknown) => {
    const damage = error instanceof DamagedDatabase && (await repair(db));
    if (!damage) throw error;
    console.error(JSON.stringify({ level: "error", event: "database_damaged", cause: describeDamage(damage) }));
  });
  rebuildMeanwhile(db, PAUSE_BEFORE_REBUILD);
  return db;
}
