export const REF_CHANGES: string[] = [
  // The snapshot at which this one left the default ref, and whether that is known or a stand-in.
  "ALTER TABLE snapshots ADD COLUMN fork INTEGER",
  "ALTER TABLE snapshots ADD COLUMN fork_exact INTEGER NOT NULL DEFAULT 0",

  // When the ref was made, or last began to differ from its fork.
  "ALTER TABLE refs ADD COLUMN changed_since INTEGER",
  "UPDATE refs SET changed_since = updated_at",

  // A remote read finds its caller's personal ref by the folder that was uploaded, or by the branch.
  "ALTER TABLE refs ADD COLUMN folder_key INTEGER",
  `ALTER TABLE refs ADD COLUMN personal_branch TEXT
     GENERATED ALWAYS AS (iif(name LIKE '~%', substr(branch, instr(branch, '/') + 1), NULL))`,
  "CREATE INDEX refs_by_folder ON refs (folder_key)",
  "CREATE INDEX refs_by_personal_branch ON refs (personal_branch)",

  // A sync keeps to what was ingested. A ref that has nothing outside its last upload's folder covers only that.
  `UPDATE snapshots
   SET source = json_set(source, '$.covers', json_array(json_object(
     'subtree', plan ->> 'subtree', 'recursive', json(plan -> 'recursive'))))
   WHERE plan ->> 'subtree' != '' AND id IN (SELECT snapshot FROM refs) AND NOT EXISTS (
     SELECT 1
     FROM snapshot_files f JOIN versions v ON v.id = f.version
     WHERE f.snapshot IN (snapshots.id, snapshots.base)
       AND instr(v.path || '/', (snapshots.plan ->> 'subtree') || '/') != 1)`,
];
