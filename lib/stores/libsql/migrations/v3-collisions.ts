/** The changes of other refs that a default ref has had. A key is a hash, so no row tells of a file. */
export const COLLISION_TABLES = [
  `CREATE TABLE merged_changes (
     project INTEGER NOT NULL,
     key     TEXT NOT NULL,
     until   INTEGER NOT NULL,
     PRIMARY KEY (project, key)
   ) WITHOUT ROWID`,
  "CREATE INDEX merged_changes_by_age ON merged_changes (until)",
];
