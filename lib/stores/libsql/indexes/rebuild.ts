/**
 * An index that is outdated or damaged is emptied, and filled again from the stored facts. Each
 * step is one write, so it may be killed at any point, and any number of processes may take steps
 * at once.
 */
import sql, { raw, type Sql } from "sql-template-tag";
import { DamagedDatabase } from "../../../model/damage.ts";
import { chunks } from "../../../model/lists.ts";
import type { Snapshot } from "../../../model/view.ts";
import { type Database, list } from "../database.ts";
import { insertPages } from "../file-pages.ts";
import { insertSummary, readSummary } from "../summaries.ts";
import type { Index } from "./index.ts";
import { type Cursor, readPieces } from "./pieces.ts";
import { addToIndexes, INDEXES, removeFromIndexes } from "./registry.ts";

/** Each has a server read its schema again, and a write has 5 seconds. */
const TABLES_DROPPED_AT_ONCE = 20;

/** Drops the tables whose names match a GLOB, for as long as a condition holds. */
export async function dropTables(db: Database, pattern: string, condition = sql`1`): Promise<void> {
  // A virtual table goes first, and takes the tables in which it keeps its data along.
  const tables = await db.read<{ name: string }>(sql`
    SELECT name FROM sqlite_master
    WHERE type = 'table' AND name GLOB ${pattern}
    ORDER BY rootpage > 0, rowid DESC`);
  const names = tables.map(({ name }) => name);
  for (const some of chunks(names, TABLES_DROPPED_AT_ONCE)) {
    try {
      await db.writeIf(
        condition,
        some.map((name) => raw(`DROP TABLE IF EXISTS "${name}"`)),
      );
    } catch (error) {
      if (!(error instanceof DamagedDatabase && db.driver.file)) throw error;
      return db.onFile((file) => file.cutOut(names, { keepsThemEmpty: false }));
    }
  }
}

/** The version of each index that the database has. */
export async function storedVersions(db: Database): Promise<Map<string, number>> {
  const rows = await db.read<{ name: string; version: number }>(sql`SELECT name, version FROM indexes`);
  return new Map(rows.map(({ name, version }) => [name, version]));
}

async function startAnew(db: Database, { name, version, create }: Index): Promise<void> {
  // Another process may be doing the same, and have made the new tables already.
  const isOutdated = sql`NOT EXISTS (SELECT 1 FROM indexes WHERE name = ${name} AND version >= ${version})`;
  await dropTables(db, `${name}_*`, isOutdated);
  await db.writeIf(isOutdated, [
    ...create(),
    sql`
      INSERT OR REPLACE INTO indexes (name, version, last_version)
      VALUES (${name}, ${version}, (SELECT max(id) FROM versions))`,
    // The new tables lack the parts that have come so far, so such a file must be sent again.
    sql`UPDATE versions SET received_parts = -1 WHERE parse_status IS NULL AND received_parts > 0`,
  ]);
}

/** Gives each index that is missing or outdated today's tables, for `rebuildStep` to fill. */
export async function replaceOutdated(db: Database): Promise<void> {
  const stored = await storedVersions(db);
  for (const index of INDEXES) {
    if ((stored.get(index.name) ?? 0) < index.version) await startAnew(db, index);
  }
}

/** Makes the summary and the pages of one snapshot that a ref needs and that lacks them. False when none does. */
export async function restoreSummary(db: Database): Promise<boolean> {
  const [lacking] = await db.read<Snapshot>(sql`
    SELECT s.project, s.id AS snapshot, s.base
    FROM refs r
    CROSS JOIN snapshots held ON held.id = r.snapshot
    CROSS JOIN snapshots s ON s.id IN (held.id, held.base, held.fork)
    WHERE s.id NOT IN (SELECT snapshot FROM snapshot_summaries)
    LIMIT 1`);
  if (!lacking) return false;
  await db.write([insertSummary(lacking.snapshot, await readSummary(db, lacking)), insertPages(lacking.snapshot)]);
  return true;
}

function isAt({ next_version, next_line, last_version }: Cursor): Sql {
  return sql`next_version = ${next_version} AND next_line = ${next_line} AND last_version = ${last_version}`;
}

/** Adds the next files to the indexes that are furthest behind. False when every index is whole. */
export async function rebuildStep(db: Database): Promise<boolean> {
  const [cursor] = await db.read<Cursor & { names: string }>(sql`
    SELECT json_group_array(name) AS names, next_version, next_line, next_piece, last_version
    FROM indexes
    WHERE last_version IS NOT NULL
    GROUP BY next_version, next_line, last_version
    ORDER BY next_version, next_line`);
  if (!cursor) return false;
  const names = JSON.parse(cursor.names) as string[];
  const these = sql`name IN ${list(names)} AND ${isAt(cursor)}`;

  const read = await readPieces(db, cursor);
  if (!read) {
    await db.write([sql`UPDATE indexes SET last_version = NULL WHERE ${these}`]);
    return true;
  }
  const { pieces, next } = read;
  const indexes = INDEXES.filter(({ name }) => names.includes(name));
  const versions = pieces.map(({ version }) => version);
  // An upload that was under way has put some of these into the new tables already.
  const begun = pieces.filter(({ number }) => number === 0).map(({ version }) => version);
  const isAsRead = sql`
    (SELECT count(*) FROM indexes WHERE ${these}) = ${names.length}
    AND (SELECT count(*) FROM versions WHERE id IN ${list(versions)}) = ${versions.length}`;
  await db.writeIf(isAsRead, [
    ...removeFromIndexes(begun, indexes),
    ...addToIndexes(pieces, indexes),
    sql`
      UPDATE indexes
      SET next_version = ${next.next_version}, next_line = ${next.next_line}, next_piece = ${next.next_piece}
      WHERE ${these}`,
  ]);
  return true;
}
