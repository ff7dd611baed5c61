import sql, { type Sql } from "sql-template-tag";
import { isPersonalRef } from "../../model/names.ts";
import type { Publication, Upload, UploadCounts } from "../../model/upload-store.ts";
import { insertActivity } from "./activity.ts";
import { type Database, json } from "./database.ts";
import { insertPages } from "./file-pages.ts";
import { attachFork, recordFork } from "./forks.ts";
import { inSubtree } from "./manifest.ts";
import { visible } from "./rows.ts";
import { readSummary, summarizeUpload } from "./summaries.ts";

/** A delta becomes a full snapshot once it has this many rows and is an eighth of its base, so copying it stays cheap. */
const MIN_ROWS_TO_REBASE = 256;

/** How many indexed files the parent has among those that an upload replaces. */
async function filesBefore(db: Database, { project, parent, plan }: Upload): Promise<number> {
  if (!parent) return 0;
  if (plan.subtree === "" && plan.recursive) return (await readSummary(db, parent)).totals.artifacts;
  const [row] = await db.read<{ files: number }>(sql`
    SELECT count(*) AS files FROM versions v
    WHERE v.project = ${project} AND ${inSubtree(plan)} AND v.parse_status != 'skipped'
      AND ${visible(parent, "v.id")}`);
  return row?.files ?? 0;
}

export async function reviewUpload(db: Database, upload: Upload): Promise<{ counts: UploadCounts; missing: number }> {
  const [[changes], before] = await Promise.all([
    db.read<{ new: number; changed: number; removed: number; missing: number }>(sql`
      SELECT total(added AND NOT dropped) AS new, total(added AND dropped) AS changed,
             total(dropped AND NOT added) AS removed, total(missing) AS missing
      FROM (
        SELECT max(f.present AND v.parse_status IS NOT 'skipped') AS added,
               max(NOT f.present AND v.parse_status IS NOT 'skipped') AS dropped,
               max(v.parse_status IS NULL) AS missing
        FROM snapshot_files f CROSS JOIN versions v ON v.id = f.version
        WHERE f.snapshot = ${upload.id}
        GROUP BY v.path)`),
    filesBefore(db, upload),
  ]);
  const { new: added = 0, changed = 0, removed = 0, missing = 0 } = changes ?? {};
  const total = before + added - removed;
  return { counts: { total, new: added, changed, removed, already_ingested: total - added - changed }, missing };
}

/** Turns the draft's changes from its parent into a delta on the parent's base, or into a full snapshot. */
function settleFiles({ id, parent }: Upload): Sql[] {
  if (!parent) return [sql`UPDATE snapshots SET base = id WHERE id = ${id}`];
  const rowsOf = (snapshot: number): Sql => sql`(SELECT count(*) FROM snapshot_files WHERE snapshot = ${snapshot})`;
  const isFull = sql`(SELECT base = id FROM snapshots WHERE id = ${id})`;
  const inherit = (from: number, condition: Sql | boolean): Sql => sql`
    INSERT OR IGNORE INTO snapshot_files
    SELECT ${id}, version, present FROM snapshot_files WHERE snapshot = ${from} AND ${condition}`;
  return [
    inherit(parent.snapshot, parent.snapshot !== parent.base),
    // A version that came and went again is no difference, so saving one file again and again adds no rows.
    sql`
      DELETE FROM snapshot_files
      WHERE snapshot = ${id} AND present = EXISTS (
        SELECT 1 FROM snapshot_files b WHERE b.snapshot = ${parent.base} AND b.version = snapshot_files.version)`,
    sql`
      UPDATE snapshots
      SET base = CASE WHEN ${rowsOf(id)} > ${MIN_ROWS_TO_REBASE} AND ${rowsOf(id)} > ${rowsOf(parent.base)} / 8
                 THEN id ELSE ${parent.base} END
      WHERE id = ${id}`,
    inherit(parent.base, isFull),
    sql`DELETE FROM snapshot_files WHERE snapshot = ${id} AND NOT present AND ${isFull}`,
  ];
}

/** Starts the grace period of the snapshot that a ref is leaving. */
export function retire(project: number, ref: string, now: number): Sql {
  return sql`
    UPDATE snapshots SET touched_at = ${now}
    WHERE id = (SELECT snapshot FROM refs WHERE project = ${project} AND name = ${ref})`;
}

function moveRef({ id, project, plan }: Upload, now: number): Sql[] {
  const hadChanges = sql`(SELECT fork IS NOT id FROM snapshots WHERE id = refs.snapshot)`;
  const folderKey = isPersonalRef(plan.ref)
    ? sql`(SELECT source ->> 'folder_key' FROM snapshots WHERE id = ${id})`
    : null;
  return [
    retire(project, plan.ref, now),
    sql`
      INSERT INTO refs (project, name, snapshot, sequence, updated_at, changed_since, folder_key)
      VALUES (${project}, ${plan.ref}, ${id}, ${plan.sequence}, ${now}, ${now}, ${folderKey})
      ON CONFLICT DO UPDATE
      SET snapshot = excluded.snapshot, sequence = coalesce(excluded.sequence, sequence), updated_at = ${now},
          changed_since = iif(${hadChanges}, changed_since, ${now}), folder_key = excluded.folder_key`,
    sql`
      UPDATE projects
      SET default_ref = coalesce(${plan.default_ref}, default_ref), remote = coalesce(remote, ${plan.remote})
      WHERE key = ${project}`,
  ];
}

export async function publishUpload(db: Database, upload: Upload, publication: Publication): Promise<boolean> {
  const { id, project, plan } = upload;
  const { counts, fork_commit, activity } = publication;
  const now = activity.at;
  const ref = sql`FROM refs WHERE project = ${project} AND name = ${plan.ref}`;
  const unchanged = sql`
    (SELECT state FROM snapshots WHERE id = ${id}) = 'listed'
    AND (SELECT snapshot ${ref}) IS ${plan.replaces}
    AND (${plan.force} OR (SELECT sequence ${ref}) > ${plan.sequence} IS NOT TRUE)`;
  // A line for each saved file would bury the rest of the activity.
  const isNews = !plan.fork && !(plan.sync && plan.replaces !== null);
  const written = await db.writeIf(unchanged, [
    await summarizeUpload(db, upload),
    ...settleFiles(upload),
    insertPages(id),
    sql`
      UPDATE snapshots SET state = 'published', parent = NULL, outcome = ${json(counts)}, touched_at = ${now}
      WHERE id = ${id}`,
    ...(plan.fork ? attachFork(upload, now) : [...recordFork(upload, fork_commit), ...moveRef(upload, now)]),
    ...(isNews ? [insertActivity([activity])] : []),
  ]);
  return written !== undefined;
}
