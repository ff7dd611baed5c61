import sql, { raw, type Sql } from "sql-template-tag";
import type { SweepCutoffs } from "../../model/upload-store.ts";
import { type Database, list } from "./database.ts";
import { mergeFullText } from "./full-text.ts";
import { visible } from "./rows.ts";
import { deleteVersions } from "./versions.ts";

/** One step must stay within the database's 5 seconds and 10 MB. */
const SNAPSHOTS_PER_STEP = 20;
const VERSIONS_PER_STEP = 200;
const BYTES_PER_STEP = 2_000_000;
const PROJECTS_PER_STEP = 10;

/** The snapshots that someone may still read or publish, and their forks. A draft has no base until it is published. */
function liveSnapshots({ drafts, retired }: SweepCutoffs): Sql {
  return sql`
    held AS MATERIALIZED (
      SELECT id, fork
      FROM snapshots s
      WHERE touched_at >= iif(state = 'published', ${retired}, ${drafts})
         OR EXISTS (SELECT 1 FROM refs WHERE snapshot = s.id)
         OR id IN (SELECT parent FROM snapshots WHERE state != 'published' AND touched_at >= ${drafts})),
    live AS MATERIALIZED (
      SELECT id, base, project FROM snapshots WHERE id IN (SELECT id FROM held UNION SELECT fork FROM held))`;
}

export async function sweepSnapshots(db: Database, cutoffs: SweepCutoffs): Promise<number> {
  const dead = sql`
    WITH ${liveSnapshots(cutoffs)}
    SELECT id FROM snapshots
    WHERE id NOT IN (SELECT id FROM live UNION SELECT coalesce(base, id) FROM live)
    ORDER BY state = 'published', id
    LIMIT ${SNAPSHOTS_PER_STEP}`;
  if ((await db.read(dead)).length === 0) return 0;
  const [, deleted = []] = await db.write([
    sql`DELETE FROM snapshot_files WHERE snapshot IN (${dead})`,
    sql`DELETE FROM snapshots WHERE id IN (${dead}) RETURNING id`,
  ]);
  return deleted.length;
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
  const found = await db.read<{ version: number; project: number; path: string; bytes: number }>(sql`
    WITH ${liveSnapshots(cutoffs)}
    SELECT v.id AS version, v.project, v.path, iif(v.line_count > 0, v.size_bytes, 0) AS bytes
    FROM versions v
    WHERE ${isDead}
    LIMIT ${VERSIONS_PER_STEP}`);
  const project = found[0]?.project;
  if (project === undefined) return 0;

  let bytes = 0;
  const doomed = found.filter((row, index) => {
    bytes += row.bytes;
    return index === 0 || (row.project === project && bytes <= BYTES_PER_STEP);
  });
  // An upload may take up one of them again, or another sweep remove it, while their text is being read.
  const stillDead = sql`(
    WITH ${liveSnapshots(cutoffs)}
    SELECT count(*) FROM versions v WHERE v.id IN ${list(doomed.map((row) => row.version))} AND ${isDead}
  ) = ${doomed.length}`;
  return (await db.writeIf(stillDead, await deleteVersions(db, project, doomed))) ? doomed.length : 0;
}

export async function sweepSegments(db: Database, since: number): Promise<number> {
  const written = await db.read<{ project: number }>(sql`
    SELECT project FROM refs
    WHERE updated_at >= ${since} AND snapshot IS NOT NULL
    GROUP BY project
    ORDER BY max(updated_at) DESC
    LIMIT ${PROJECTS_PER_STEP}`);
  let removed = 0;
  for (const { project } of written) removed += await mergeFullText(db, project);
  return removed;
}
