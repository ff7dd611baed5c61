/** All projects share one set of tables for each index, and a snapshot has a summary. */
import sql from "sql-template-tag";
import { chunks } from "../../../model/lists.ts";
import type { Use, UsePredicate } from "../../../model/references.ts";
import { compress } from "../compression.ts";
import type { Database } from "../database.ts";
import { packUses } from "../graph-rows.ts";
import { dropTables } from "../indexes/rebuild.ts";

const FILES_PER_WRITE = 50;
/** In the order by which schema 1 numbered them. */
const PREDICATES: UsePredicate[] = ["calls", "extends", "implements", "references", "links_to", "mentions"];

/** Schema 1 stored each distinct target once, and then four numbers a use, as plain text. */
function usesOfSchema1(packed: string): Use[] {
  const [targets, numbers] = JSON.parse(packed) as [string[], number[]];
  let [user, line] = [0, 0];
  return chunks(numbers, 4).map(([userStep = 0, predicate = 0, target = 0, lineStep = 0]) => {
    user += userStep;
    line += lineStep;
    return [user, PREDICATES[predicate] ?? "references", targets[target] ?? "", line];
  });
}

async function repackUses(db: Database): Promise<void> {
  const files = await db.read<{ version: number }>(sql`SELECT version FROM graph_files WHERE typeof(uses) = 'text'`);
  for (const some of chunks(files, FILES_PER_WRITE)) {
    const rows = await Promise.all(
      some.map(({ version }) =>
        db.read<{ version: number; uses: string }>(sql`
          SELECT version, uses FROM graph_files WHERE version = ${version} AND typeof(uses) = 'text'`),
      ),
    );
    await db.write(
      rows.flat().map(
        ({ version, uses }) => sql`
          UPDATE graph_files SET uses = ${compress(packUses(usesOfSchema1(uses)))} WHERE version = ${version}`,
      ),
    );
  }
}

const DELETIONS = {
  version_deleted: "DELETE ON versions",
  board_record_deleted: "DELETE ON board_records",
  board_record_changed: "UPDATE OF body ON board_records",
  project_deleted: "DELETE ON projects",
};

export const SHARED_INDEXES = [
  repackUses,
  // The tables of schema 2 are named for their indexes, and go when those are found outdated.
  (db: Database) => dropTables(db, "????_text_[0-9]*"),
  (db: Database) => dropTables(db, "graph_terms*"),
  "DROP TABLE indexes",

  // While last_version is set, the index lacks the versions up to it, from next_line of next_version on.
  `CREATE TABLE indexes (
     name         TEXT PRIMARY KEY,
     version      INTEGER NOT NULL,
     last_version INTEGER,
     next_version INTEGER NOT NULL DEFAULT 0,
     next_line    INTEGER NOT NULL DEFAULT 1,
     next_piece   INTEGER NOT NULL DEFAULT 0,
     is_merged    INTEGER NOT NULL DEFAULT 0
   ) WITHOUT ROWID`,

  "CREATE TABLE snapshot_summaries (snapshot INTEGER PRIMARY KEY, totals TEXT NOT NULL, files TEXT NOT NULL)",
  `CREATE TABLE snapshot_pages (
     snapshot   INTEGER NOT NULL,
     first_path TEXT NOT NULL,
     last_path  TEXT NOT NULL,
     files      TEXT NOT NULL,
     UNIQUE (snapshot, last_path)
   )`,

  // The last segment of the path, in lower case and with a dot after it: "cart.py.".
  `ALTER TABLE versions ADD COLUMN file_name TEXT
     GENERATED ALWAYS AS (lower(substr(path, length(rtrim(path, replace(path, '/', ''))) + 1)) || '.')`,
  "CREATE INDEX versions_by_name ON versions (project, file_name)",
  "CREATE INDEX versions_by_content ON versions (project, substr(sha256, 1, 8))",
  `CREATE INDEX versions_not_whole ON versions (project, parse_status, path)
   WHERE parse_status IN ('skipped', 'partial')`,

  // One row, which counts the deletions whose bytes may remain. Earlier releases erased none of theirs.
  "CREATE TABLE erasure (deletions INTEGER NOT NULL, erased_at INTEGER NOT NULL)",
  "INSERT INTO erasure SELECT count(*), 0 FROM sqlite_sequence",
  ...Object.entries(DELETIONS).map(
    ([name, event]) => `CREATE TRIGGER ${name} AFTER ${event} BEGIN UPDATE erasure SET deletions = deletions + 1; END`,
  ),
];
