import sql, { type Sql } from "sql-template-tag";
import { TRUSTED, type Upload } from "../../model/upload-store.ts";

/**
 * A snapshot with exactly the files of `commit`, listed and parsed as the upload's are. Only the
 * upload itself, the refs and their forks are tried, since the sweep may have taken files from any
 * other.
 */
function snapshotOfCommit({ id, project, plan }: Upload, commit: string | undefined): Sql {
  return sql`(
    SELECT s.id
    FROM snapshots s, snapshots own
    WHERE own.id = ${id}
      AND s.id IN (
        SELECT ${id}
        UNION SELECT snapshot FROM refs WHERE project = ${project}
        UNION SELECT held.fork FROM refs r JOIN snapshots held ON held.id = r.snapshot WHERE r.project = ${project})
      AND s.source ->> 'commit' = ${commit}
      AND coalesce(s.source ->> 'uncommitted', '[]') = '[]'
      AND s.source ->> 'rules' IS own.source ->> 'rules'
      AND s.source ->> 'covers' IS own.source ->> 'covers'
      AND s.plan ->> 'origin' IN (${TRUSTED}, ${plan.origin})
    ORDER BY s.id DESC
    LIMIT 1)`;
}

/**
 * The ref's earlier fork, else the default ref as it is now. The default ref itself has no
 * stand-in.
 */
function standIn({ project, plan }: Upload): Sql {
  return sql`(
    SELECT coalesce((SELECT fork FROM snapshots WHERE id = ${plan.replaces}), r.snapshot)
    FROM projects p JOIN refs r ON r.project = p.key AND r.name = p.default_ref
    WHERE p.key = ${project} AND r.name != ${plan.ref})`;
}

/**
 * Records where an upload left the default ref. It must run while the ref still points at its
 * earlier snapshot.
 */
export function recordFork(upload: Upload, commit: string | undefined): Sql[] {
  return [
    sql`UPDATE snapshots SET fork = ${snapshotOfCommit(upload, commit)} WHERE id = ${upload.id}`,
    sql`
      UPDATE snapshots SET fork_exact = fork IS NOT NULL, fork = coalesce(fork, ${standIn(upload)})
      WHERE id = ${upload.id}`,
  ];
}

/**
 * Makes an upload the fork of its ref's snapshot. The stand-in stays a while, for requests that are
 * reading it.
 */
export function attachFork({ id: fork, plan: { replaces: snapshot } }: Upload, now: number): Sql[] {
  return [
    sql`UPDATE snapshots SET touched_at = ${now} WHERE id = (SELECT fork FROM snapshots WHERE id = ${snapshot})`,
    sql`UPDATE snapshots SET fork = ${fork}, fork_exact = 1 WHERE id = ${snapshot}`,
  ];
}
