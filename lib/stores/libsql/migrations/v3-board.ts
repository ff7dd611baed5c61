/** The id of the task that stands for records which only Chroma has. It goes once they are back. */
export const LOSS_TASK_ID = "t_lost_records";

/** Org tags were kept as `:a:b:`. `path` leads to a task in a record's JSON. */
function tagsFromOrg(path: string): string[] {
  const written = `trim(body ->> '${path}.org.tags', ':')`;
  return [
    `UPDATE board_records SET body = json_insert(body, '${path}.tags', json('[]'))
     WHERE body ->> '${path}.kind' = 'task'`,
    `UPDATE board_records
     SET body = json_set(body, '${path}.tags', json((
           SELECT json_group_array(DISTINCT value)
           FROM json_each('["' || replace(${written}, ':', '","') || '"]')
           WHERE value != ''))),
         labels = labels || 'tag:' || replace(${written}, ':', char(10) || 'tag:') || char(10),
         index_version = ''
     WHERE ${written} != '' AND json_array_length(body, '${path}.tags') = 0`,
  ];
}

/** The task above one in an Org file becomes its parent. Where that could close a loop, it stays as a property. */
function parentFromOrg(path: string): string[] {
  const above = `board_records.body ->> '${path}.org.parent'`;
  return [
    `UPDATE board_records SET body = json_set(body, '${path}.parent', ${above})
     WHERE ${above} IS NOT NULL AND body ->> '${path}.parent' IS NULL
       AND ${above} NOT IN (SELECT value FROM json_each(board_records.body, '${path}.depends_on'))
       AND EXISTS (
         SELECT 1 FROM board_records above
         WHERE above.project = board_records.project AND above.id = ${above}
           AND above.sequence < board_records.sequence AND above.parent IS NULL)`,
    `UPDATE board_records
     SET body = json_insert(json_insert(body, '${path}.org.properties', json('[]')),
                            '${path}.org.properties[#]', ':PARENT: ' || (${above}))
     WHERE ${above} IS NOT NULL AND body ->> '${path}.parent' IS NULL`,
    `UPDATE board_records SET body = json_remove(body, '${path}.org.parent', '${path}.org.tags')
     WHERE body ->> '${path}.org' IS NOT NULL`,
  ];
}

/** Release 0.1.0 dropped a record's text once Chroma had it. Such a row is `lost` until Chroma is read in. */
const TEXT_LEFT_TO_CHROMA = [
  "DELETE FROM board_copies WHERE EXISTS (SELECT 1 FROM board_records WHERE body IS NULL)",
  `INSERT INTO board_records (project, id, revision, kind, created_at, state, written_at, labels, words, body)
   SELECT project, '${LOSS_TASK_ID}', 1, 'task', max(created_at), 'libsql', 0,
          char(10) || 'tag:review' || char(10), '',
          json_object(
            'kind', 'task', 'id', '${LOSS_TASK_ID}', 'status', 'review', 'priority', 'high',
            'title', 'This board lacks ' || count(*) || ' of its records, which only Chroma has',
            'context', 'Set the CHROMA_ variables as they were, and the records come back. ' ||
                       'Or run \`kairos import\` on an export. To go on without them, finish this task.',
            'duration', 'permanent', 'expires_at', NULL, 'updated_at', NULL, 'claim', NULL,
            'created_at', max(created_at), 'created_by', 'kairos', 'position', 0,
            'tags', json('[]'), 'anchors', json('[]'), 'depends_on', json('[]'))
   FROM board_records WHERE body IS NULL GROUP BY project`,
  `UPDATE board_records
   SET kind = 'ending', key = NULL, task_id = NULL, expires_at = NULL,
       body = json_object('kind', 'ending', 'id', id, 'reason', 'lost', 'title', '',
                          'created_at', created_at, 'created_by', '', 'position', 0)
   WHERE body IS NULL`,
  "DROP INDEX board_in_chroma",
];

export const BOARD_UPGRADE = [
  ...TEXT_LEFT_TO_CHROMA,
  ...["$", "$.task"].flatMap((path) => [...tagsFromOrg(path), ...parentFromOrg(path)]),
  // An expired subtask now counts towards its parent, and a claim keeps its task.
  "UPDATE board_records SET parent = body ->> 'parent' WHERE body ->> 'parent' IS NOT NULL",
  `UPDATE board_records SET expires_at = body ->> '$.claim.until'
   WHERE kind = 'task' AND body ->> '$.claim.until' > expires_at`,
  `UPDATE activity SET action = 'memory.superseded', detail = substr(detail, length('superseded by ') + 1)
   WHERE action = 'memory.updated' AND detail LIKE 'superseded by %'`,

  // Every row has a body now, so no index need leave out those without.
  "DROP INDEX board_by_kind",
  "CREATE INDEX board_by_kind ON board_records (project, kind, created_at)",
  "DROP INDEX board_by_expiry",
  "CREATE INDEX board_by_expiry ON board_records (expires_at) WHERE expires_at IS NOT NULL",
  "DROP INDEX board_by_index_version",
  "CREATE INDEX board_by_index_version ON board_records (index_version) WHERE kind IN ('task', 'memory')",

  // The snapshot that a task's work will be compared with, which the sweep keeps.
  "ALTER TABLE board_records ADD COLUMN baseline INTEGER",
  "CREATE INDEX board_baselines ON board_records (baseline) WHERE baseline IS NOT NULL",

  // The files in which each finished task changed a definition. sequence is the task's row.
  `CREATE TABLE board_changed_files (
     project     TEXT NOT NULL,
     path        TEXT NOT NULL,
     finished_at INTEGER NOT NULL,
     sequence    INTEGER NOT NULL,
     PRIMARY KEY (project, path, finished_at, sequence)
   ) WITHOUT ROWID`,
  "CREATE INDEX board_changed_files_by_task ON board_changed_files (sequence)",

  // The id of the Chroma collection that has the vector, and the vectors that one should no longer have.
  "ALTER TABLE board_vectors ADD COLUMN copied_to TEXT NOT NULL DEFAULT ''",
  "CREATE INDEX board_vectors_by_copy ON board_vectors (copied_to, model)",
  `CREATE TABLE board_vector_removals (
     collection TEXT NOT NULL,
     project    TEXT NOT NULL,
     id         TEXT NOT NULL,
     PRIMARY KEY (collection, project, id)
   ) WITHOUT ROWID`,

  // The questions that a project's webhook has yet to accept.
  `CREATE TABLE board_deliveries (
     project     TEXT NOT NULL,
     question_id TEXT NOT NULL,
     task_id     TEXT NOT NULL,
     attempts    INTEGER NOT NULL,
     due_at      INTEGER NOT NULL,
     PRIMARY KEY (project, question_id)
   ) WITHOUT ROWID`,
];
