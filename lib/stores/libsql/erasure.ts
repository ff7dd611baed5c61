/**
 * Deleting a row leaves its bytes behind: FTS5 only notes that the row is gone, and SQLite keeps
 * free pages and a log. Erasing them rewrites the indexes, so a large database does it less often.
 */
import sql, { join, raw, type Sql } from "sql-template-tag";
import { DAY, MINUTE } from "../../model/time.ts";
import type { Database } from "./database.ts";
import { INDEXES } from "./indexes/registry.ts";
import { mergeSegments } from "./indexes/segments.ts";

/** A little under the time between two scheduled sweeps. */
const LEAST_PAUSE = 9 * MINUTE;
/** Erasing then takes about a thousandth of the time. */
const PAUSE_PER_BYTE = MINUTE / 500_000;

const fullTextTables = (): string[] => INDEXES.flatMap(({ fullText }) => fullText);

/** FTS5 keeps its lists of deleted rows from this row id on, until their segments are rewritten. */
function hasDeletedRows(table: string): Sql {
  return sql`EXISTS (SELECT 1 FROM ${raw(table)}_data WHERE id >= 1 << 53)`;
}

/** The number of deletions that wait to be erased, if it is time for that. */
async function due(db: Database, now: number, atOnce: boolean): Promise<number> {
  const [row] = await db.read<{ deletions: number; erased_at: number; bytes: number }>(sql`
    SELECT deletions, erased_at, (
      SELECT total(bytes)
      FROM (
        SELECT max(totals ->> 'text_bytes') AS bytes
        FROM snapshot_summaries JOIN snapshots ON id = snapshot
        GROUP BY project)) AS bytes
    FROM erasure
    WHERE deletions > 0`);
  if (!row) return 0;
  const pause = Math.min(DAY, Math.max(LEAST_PAUSE, row.bytes * PAUSE_PER_BYTE));
  return atOnce || now >= row.erased_at + pause ? row.deletions : 0;
}

/** One bounded step of rewriting the indexes without their deleted rows. Zero when none is left, or it is not time. */
export async function compactIndexes(db: Database, now: number, atOnce: boolean): Promise<number> {
  if (!(await due(db, now, atOnce))) return 0;
  let compacted = 0;
  for (const table of fullTextTables()) {
    if ((await db.read(sql`SELECT 1 WHERE ${hasDeletedRows(table)}`)).length === 0) continue;
    // To begin a merge of everything would undo one that is under way.
    if ((await mergeSegments(db, table, "some")) || (await mergeSegments(db, table, "all"))) compacted++;
  }
  return compacted;
}

/** Erases the free pages and the log. A server's are its own affair. Says whether it was time to. */
export async function eraseDeleted(db: Database, now: number, atOnce: boolean): Promise<boolean> {
  const deletions = await due(db, now, atOnce);
  if (deletions === 0) return false;
  db.onFile((file) => file.erase());
  const isUnfinished = join(fullTextTables().map(hasDeletedRows), " OR ");
  await db.write([
    sql`UPDATE erasure SET erased_at = ${now}, deletions = max(deletions - ${deletions}, ${isUnfinished})`,
  ]);
  return true;
}
