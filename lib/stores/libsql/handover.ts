/** Takes over a database file that other processes may have open, and merges one file into another. */
import Sqlite from "libsql";
import { Database } from "./database.ts";
import { BUSY_TIMEOUT, openEmbedded } from "./embedded.ts";
import { migrate, SCHEMA_VERSION } from "./schema.ts";

function withFile<Result>(file: string, use: (connection: Sqlite.Database) => Result): Result {
  const connection = new Sqlite(file, { timeout: BUSY_TIMEOUT });
  try {
    return use(connection);
  } finally {
    if (connection.inTransaction) connection.exec("ROLLBACK");
    connection.close();
  }
}

function column(connection: Sqlite.Database, query: string): string[] {
  return (connection.prepare(query).raw().all() as string[][]).flat();
}

const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/**
 * Copies a database to `copy`, calls `keep`, and leaves the original refusing every write. Writers
 * wait meanwhile, so each write is either in the copy or refused. It does nothing to a file that
 * has no board, as one that was handed over already.
 */
export function handOver(file: string, copy: string, keep: () => void): void {
  withFile(file, (lock) => {
    lock.exec("BEGIN IMMEDIATE");
    if (column(lock, "SELECT name FROM sqlite_master WHERE name = 'board_records'").length === 0) return;
    withFile(file, (reader) => reader.exec(`VACUUM INTO ${quoted(copy)}`));
    keep();
    // The version tells an older process to upgrade. The names stop a write that it has begun.
    lock.exec(`
      INSERT OR IGNORE INTO schema_migrations VALUES (${SCHEMA_VERSION});
      ALTER TABLE board_records RENAME TO moved_board_records;
      ALTER TABLE activity RENAME TO moved_activity;
      COMMIT`);
  });
}

export async function migrateFile(url: string): Promise<void> {
  const driver = openEmbedded(url);
  await migrate(new Database(driver)).finally(() => driver.close());
}

export function projectsIn(file: string): string[] {
  return withFile(file, (connection) => column(connection, "SELECT id FROM projects"));
}

/**
 * Adds to a database all of another's that no ingest can rebuild. Both have today's schema. Of a
 * record that both have, the later revision wins. The project `from` becomes `to`.
 */
export function mergeBoards(file: string, other: string, { from, to }: { from: string; to: string }): void {
  const renamed = (id: string): string => `iif(${id} = ${quoted(from)}, ${quoted(to)}, ${id})`;
  const withNewKey = (table: string): string => `
    other.${table} t
    JOIN other.projects theirs ON theirs.key = t.project
    JOIN main.projects ours ON ours.id = ${renamed("theirs.id")}`;

  withFile(file, (connection) => {
    // A row's number and its baseline mean nothing in another file.
    const fields = column(connection, "SELECT name FROM pragma_table_info('board_records')").filter(
      (name) => !["sequence", "project", "baseline"].includes(name),
    );
    connection.exec(`ATTACH ${quoted(other)} AS other`);
    connection.exec(`
      BEGIN IMMEDIATE;
      INSERT OR IGNORE INTO main.projects (id, created_at)
      SELECT ${renamed("id")}, created_at FROM other.projects;

      INSERT INTO main.board_records (project, ${fields})
      SELECT ${renamed("project")}, ${fields} FROM other.board_records WHERE true ORDER BY sequence
      ON CONFLICT (project, id) DO UPDATE SET (${fields}) = (${fields.map((name) => `excluded.${name}`)})
      WHERE excluded.revision > revision;

      INSERT OR IGNORE INTO main.board_settings SELECT ${renamed("project")}, settings FROM other.board_settings;
      INSERT OR IGNORE INTO main.wells SELECT ours.key, t.name, t.purpose, t.created_at FROM ${withNewKey("wells")};
      INSERT OR IGNORE INTO main.well_members
      SELECT ours.key, t.well, t.id, t.kind, t.label FROM ${withNewKey("well_members")};
      INSERT OR IGNORE INTO main.accounts SELECT * FROM other.accounts;
      COMMIT`);
  });
}
