import sql, { raw, type Sql } from "sql-template-tag";
import { FileSet, type Run } from "../../model/file-set.ts";
import type { SweepCutoffs } from "../../model/upload-store.ts";
import { baselinesInUse } from "./board-rows.ts";
import { type Database, json, list } from "./database.ts";
import { readPage } from "./pages.ts";
import { visible } from "./rows.ts";
import { unpackFiles } from "./summaries.ts";
import { deleteVersions } from "./versions.ts";

/** One step must stay within the database's 5 seconds. */
const SNAPSHOTS_PER_STEP = 200;
/** Most snapshots are an edit's few rows, and some list a whole project. */
const SNAPSHOT_ROWS_PER_STEP = 200_000;
const SUMMARIES_PER_PAGE = 1000;
const VERSIONS_PER_STEP = 256;
/** Of text blocks, spans and their rows in the indexes. */
const ROWS_PER_STEP = 20_000;
const BYTES_PER_ROW = 2000;

/** Whether the ref for which `snapshots s` was published has been dropped. */
const IS_DROPPED = raw(`s.state = 'published' AND EXISTS (
  SELECT 1 FROM refs WHERE project = s.project AND name = s.plan ->> 'ref' AND snapshot IS NULL)`);

/** The snapshots that someone may still read or publish, and their forks. A draft has no base until it is published. */
function liveSnapshots({ drafts, retired, hurries = false }: SweepCutoffs): Sql {
  return sql`
    held AS MATERIALIZED (
      SELECT id, fork
      FROM snapshots s
      WHERE (touched_at >= iif(state = 'published', ${retired}, ${drafts}) AND NOT (${hurries} AND ${IS_DROPPED}))
         OR EXISTS (SELECT 1 FROM refs WHERE snapshot = s.id)
         OR id IN ${baselinesInUse(retired)}
         OR id IN (SELECT parent FROM snapshots WHERE state != 'published' AND touched_at >= ${drafts})),
    live AS MATERIALIZED (
      SELECT id, base, project FROM snapshots WHERE id IN (SELECT id FROM held UNION SELECT fork FROM held))`;
}

export async function sweepSnapshots(db: Database, cutoffs: SweepCutoffs): Promise<number> {
  const dead = sql`
    WITH ${liveSnapshots(cutoffs)}
    SELECT id FROM snapshots
    WHERE id NOT IN (SELECT id FROM live UNION SELECT coalesce(base, id) FROM live)`;
  const found = await db.read<{ id: number; rows: number }>(sql`
    SELECT id, (SELECT count(*) FROM snapshot_files WHERE snapshot = s.id) AS "rows"
    FROM (${dead} ORDER BY state = 'published', id LIMIT ${SNAPSHOTS_PER_STEP}) s`);
  if (found.length === 0) return 0;
  let rows = 0;
  const doomed = found.filter((snapshot, index) => {
    rows += snapshot.rows;
    return index === 0 || rows <= SNAPSHOT_ROWS_PER_STEP;
  });
  const stillDead = sql`${dead} AND id IN ${list(doomed.map(({ id }) => id))}`;
  const [, , , deleted = []] = await db.write([
    sql`DELETE FROM snapshot_pages WHERE snapshot IN (${stillDead})`,
    sql`DELETE FROM snapshot_summaries WHERE snapshot IN (${stillDead})`,
    sql`DELETE FROM snapshot_files WHERE snapshot IN (${stillDead})`,
    sql`DELETE FROM snapshots WHERE id IN (${stillDead}) RETURNING id`,
  ]);
  return deleted.length;
}

/** The version numbers that no live snapshot has, as runs. Only these need a look. */
async function unheldVersions(db: Database, cutoffs: SweepCutoffs): Promise<Run[]> {
  let unheld = new FileSet([[1, Number.MAX_SAFE_INTEGER]]);
  for (let after = 0; ; ) {
    const { items, isLast } = await readPage<[snapshot: number, files: number[]]>(
      db,
      SUMMARIES_PER_PAGE,
      (limit) => sql`
        WITH ${liveSnapshots(cutoffs)}
        SELECT '[' || snapshot || ',' || files || ']' AS item
        FROM snapshot_summaries
        WHERE snapshot > ${after} AND snapshot IN (SELECT id FROM live)
        ORDER BY snapshot
        LIMIT ${limit}`,
    );
    for (const [snapshot, files] of items) [after, unheld] = [snapshot, unheld.minus(unpackFiles(files))];
    if (isLast) return unheld.runs;
  }
}

/** A version that only a base still lists, hidden by every delta on it, is dead too. */
export async function sweepVersions(db: Database, cutoffs: SweepCutoffs): Promise<number> {
  const isDead = sql`
    NOT EXISTS (
      SELECT 1 FROM live
      WHERE live.project = v.project AND ${visible({ snapshot: raw("live.id"), base: raw("live.base") }, "v.id")})
    AND NOT EXISTS (
      SELECT 1 FROM snapshots draft CROSS JOIN snapshot_files f ON f.snapshot = draft.id AND f.version = v.id
      WHERE draft.project = v.project AND draft.state != 'published')`;
  const found = await db.read<{ version: number; project: number; rows: number; failures: number }>(sql`
    WITH ${liveSnapshots(cutoffs)}
    SELECT v.id AS version, v.project, v.sweep_failures AS failures,
           coalesce(v.span_count, 0) + iif(v.line_count > 0, v.size_bytes, 0) / ${BYTES_PER_ROW} AS "rows"
    FROM json_each(${json(await unheldVersions(db, cutoffs))}) unheld
    CROSS JOIN versions v ON v.id BETWEEN unheld.value ->> 0 AND unheld.value ->> 1
    WHERE ${isDead}
    ORDER BY v.sweep_failures, v.id
    LIMIT ${VERSIONS_PER_STEP}`);
  const [first] = found;
  if (!first) return 0;

  // Versions that have failed go last, and in ever smaller steps, until the one that cannot be removed is alone.
  let rows = 0;
  const doomed = found
    .filter(({ project, failures }) => project === first.project && failures === first.failures)
    .slice(0, Math.max(1, VERSIONS_PER_STEP / 16 ** first.failures))
    .filter((version) => {
      rows += version.rows;
      return version === first || rows <= ROWS_PER_STEP;
    })
    .map(({ version }) => version);
  // An upload may have taken up one of them again, or another sweep removed it.
  const stillDead = sql`(
    WITH ${liveSnapshots(cutoffs)}
    SELECT count(*) FROM versions v WHERE v.id IN ${list(doomed)} AND ${isDead}
  ) = ${doomed.length}`;
  try {
    const written = await db.writeIf(stillDead, deleteVersions(first.project, doomed));
    return written ? doomed.length : 0;
  } catch (error) {
    await db.write([sql`UPDATE versions SET sweep_failures = sweep_failures + 1 WHERE id IN ${list(doomed)}`]);
    throw error;
  }
}
