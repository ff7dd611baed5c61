/** What agents are told without asking, and what each has heard. */
export const NOTICE_TABLES = [
  // A null token or agent_id stands for any. An unnamed caller's agent_id is empty.
  `CREATE TABLE notices (
     id       INTEGER PRIMARY KEY,
     project  TEXT NOT NULL,
     key      TEXT NOT NULL,
     token    TEXT COLLATE NOCASE,
     agent_id TEXT COLLATE NOCASE,
     body     TEXT NOT NULL,
     until    INTEGER NOT NULL
   )`,
  "CREATE INDEX notices_by_agent ON notices (agent_id)",
  `CREATE UNIQUE INDEX notices_by_key
   ON notices (project, key, coalesce(token, '/'), coalesce(agent_id, '/'))`,

  `CREATE TABLE notices_heard (
     project  TEXT NOT NULL,
     agent_id TEXT NOT NULL COLLATE NOCASE,
     key      TEXT NOT NULL,
     token    TEXT NOT NULL COLLATE NOCASE,
     until    INTEGER NOT NULL,
     PRIMARY KEY (project, agent_id, key, token)
   ) WITHOUT ROWID`,
  "CREATE INDEX notices_heard_by_age ON notices_heard (until)",
];
