import sql, { empty, type Sql } from "sql-template-tag";
import { artifactId } from "../../model/ids.ts";
import { type ManifestPage, TRUSTED, type Upload, type UploadPlan } from "../../model/upload-store.ts";
import { type Database, json, list } from "./database.ts";
import { below, visible } from "./rows.ts";

/** Whether `v.path` is among the paths that an upload replaces. */
export function inSubtree({ subtree, recursive }: UploadPlan): Sql {
  const rest = sql`substr(v.path, ${subtree === "" ? 1 : [...subtree].length + 2})`;
  return sql`(v.path = ${subtree} OR (${below(subtree)} AND (${recursive} OR instr(${rest}, '/') = 0)))`;
}

/** Whether `v.path` is one that a page lists, or removes by leaving it out. */
function spokenFor({ after, through, last, files, removed, kept }: ManifestPage): Sql {
  if (removed) return sql`v.path IN ${list([...files.map(([path]) => path), ...removed])}`;
  return sql`
    v.path > ${after} ${last ? empty : sql`AND v.path <= ${through}`}
    ${kept ? sql`AND v.path NOT IN ${list(kept)}` : empty}`;
}

/**
 * Records how a page differs from the upload's parent, and nothing about the files that are the same. So an upload's
 * rows grow with the change and not with the project.
 */
export async function listPage(db: Database, upload: Upload, page: ManifestPage, now: number): Promise<string[]> {
  const { id, project, parent, plan } = upload;
  const inPage = sql`v.project = ${project} AND ${spokenFor(page)}`;
  const inParent = parent ? visible(parent, "v.id") : sql`0`;
  const entries = page.files.map(([path, sha256, parsedBy]) => [path, sha256, parsedBy, artifactId(path)]);
  const listed = sql`
    listed AS MATERIALIZED (
      SELECT value ->> 0 AS path, value ->> 1 AS sha256, value ->> 2 AS parsed_by, value ->> 3 AS artifact_id
      FROM json_each(${json(entries)}))`;
  const worthAnotherTry = sql`(v.provisional OR (${plan.force} AND v.parse_status IS 'partial'))`;
  // The server cannot parse a file again, so it trusts a version by who sent it.
  const reusable = sql`
    NOT ${worthAnotherTry}
    AND (v.origin = ${plan.origin} OR (v.origin = ${TRUSTED} AND v.parse_status IS NOT NULL))`;
  const matching = sql`
    v.project = ${project} AND v.path = listed.path AND v.sha256 = listed.sha256
    AND v.parsed_by = listed.parsed_by AND ${reusable}`;

  const isNextPage = sql`(SELECT state = 'listing' AND listed_to = ${page.after} FROM snapshots WHERE id = ${id})`;
  await db.writeIf(isNextPage, [
    sql`
      WITH ${listed}
      INSERT INTO versions (project, path, artifact_id, sha256, parsed_by, origin)
      SELECT ${project}, path, artifact_id, sha256, parsed_by, ${plan.origin}
      FROM listed
      WHERE NOT EXISTS (SELECT 1 FROM versions v WHERE ${matching})`,
    sql`
      WITH ${listed}
      INSERT INTO snapshot_files
      SELECT ${id}, (SELECT v.id FROM versions v WHERE ${matching} ORDER BY v.parse_status IS NULL, v.id DESC LIMIT 1), 1
      FROM listed
      WHERE NOT EXISTS (SELECT 1 FROM versions v WHERE ${matching} AND ${inParent})`,
    sql`
      WITH ${listed}
      INSERT INTO snapshot_files
      SELECT ${id}, v.id, 0
      FROM versions v
      WHERE ${inPage} AND ${inSubtree(plan)} AND ${inParent}
        AND NOT (${reusable} AND v.parsed_by || char(10) || v.sha256 || v.path IN (
          SELECT parsed_by || char(10) || sha256 || path FROM listed))`,
    sql`
      UPDATE snapshots
      SET listed_to = ${page.through}, listed = listed + ${page.files.length}, touched_at = ${now},
          state = ${page.last ? "listed" : "listing"}
      WHERE id = ${id}`,
  ]);

  const missing = await db.read<{ path: string }>(sql`
    SELECT v.path
    FROM versions v CROSS JOIN snapshot_files f ON f.snapshot = ${id} AND f.version = v.id
    WHERE ${inPage} AND v.parse_status IS NULL`);
  return missing.map((row) => row.path);
}
