import { messageOf } from "../../model/errors.ts";
import type { Environment } from "../../model/services.ts";
import { SECOND } from "../../model/time.ts";
import { Database } from "./database.ts";
import { rebuildStep } from "./indexes/rebuild.ts";
import { migrate } from "./schema.ts";

/** A command waits this long for a rebuild, so that even a workspace that only ever runs commands gets to its end. */
const REBUILD_AT_OPENING = 1.5 * SECOND;
/** Leaves the file to the requests that are waiting, and to other processes. */
const PAUSE_BETWEEN_STEPS = 20;

/** Rebuilds stale indexes for a moment, then goes on between other work without keeping the process alive. */
async function rebuildIndexes(db: Database, until: number): Promise<void> {
  try {
    do {
      if (!(await rebuildStep(db))) return;
    } while (Date.now() < until);
    setTimeout(() => rebuildIndexes(db, 0), PAUSE_BETWEEN_STEPS).unref();
  } catch (error) {
    // Reads say that the index is not whole, and the sweep tries again.
    console.error(JSON.stringify({ level: "error", event: "rebuild_failed", cause: messageOf(error) }));
  }
}

/** The database that `LIBSQL_URL` names, on a runtime with files. A file migrates by itself; a shared one never does. */
export async function openDatabase(env: Environment): Promise<Database> {
  if (!env.LIBSQL_URL?.startsWith("file:")) return new Database((await import("./remote.ts")).openRemote(env));
  const db = new Database((await import("./embedded.ts")).openEmbedded(env.LIBSQL_URL));
  await migrate(db);
  await rebuildIndexes(db, Date.now() + REBUILD_AT_OPENING);
  return db;
}
