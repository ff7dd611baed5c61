/** The versions that a personal ref has as uncommitted files, at paths that its fork lacks. */
const NEW_FILES_OF_PERSONAL_REFS = `
  SELECT v.id
  FROM refs r
  JOIN snapshots s ON s.id = r.snapshot
  JOIN versions v ON v.project = r.project AND v.origin = s.plan ->> 'origin'
  LEFT JOIN snapshots fork ON fork.id = s.fork
  WHERE r.name LIKE '~%'
    AND (s.source ->> 'uncommitted' = 'all'
         OR v.path IN (SELECT value FROM json_each(s.source, '$.uncommitted')))
    AND NOT EXISTS (
      SELECT 1
      FROM versions earlier CROSS JOIN snapshot_files f ON f.version = earlier.id
      WHERE earlier.project = v.project AND earlier.path = v.path
        AND f.snapshot IN (fork.id, fork.base) AND f.present)`;

/**
 * Earlier syncs sent every untracked file, and nothing records which files were untracked. So
 * all new ones leave their snapshots, the sweep erases them, and the next sync sends those that
 * it may.
 */
const PURGE_OF_UNTRACKED: string[] = [
  `CREATE TABLE unsent AS ${NEW_FILES_OF_PERSONAL_REFS}`,
  `UPDATE snapshots
   SET source = json_remove(source, '$.digest', '$.rules'),
       outcome = json_remove(outcome, '$.total'),
       stamp = hex(randomblob(8))
   WHERE EXISTS (
     SELECT 1
     FROM unsent CROSS JOIN snapshot_files f ON f.version = unsent.id
     WHERE f.snapshot IN (snapshots.id, snapshots.base))`,
  "DELETE FROM snapshot_files WHERE version IN (SELECT id FROM unsent)",
  "DROP TABLE unsent",
];

export const PRIVACY_CHANGES: string[] = [
  "ALTER TABLE projects ADD COLUMN shares_personal_refs INTEGER NOT NULL DEFAULT 0",

  // A first read indexes a project that is new, and must not bring back one of these.
  "CREATE TABLE deleted_projects (id TEXT PRIMARY KEY) WITHOUT ROWID",
  "INSERT INTO deleted_projects SELECT DISTINCT subject FROM activity WHERE action = 'project.deleted'",

  ...PURGE_OF_UNTRACKED,
];
