import Sqlite from "libsql";
import { HiveError, messageOf } from "../../model/errors.ts";
import { SECOND } from "../../model/time.ts";
import type { Driver, Rows } from "./database.ts";
import { fileUpkeep } from "./file-upkeep.ts";

/** How long a write waits for another process, such as the CLI beside `kairos serve`, to finish its own. */
const BUSY_TIMEOUT = 15 * SECOND;

/** A search reads more pages than SQLite's own cache holds. Mapped pages need no system call. */
const MAPPED_BYTES = 128 * 1024 * 1024;
/** Several times what one project needs. */
const MAX_PREPARED_READS = 200;

function connect(url: string): Sqlite.Database {
  try {
    const connection = new Sqlite(url, { timeout: BUSY_TIMEOUT });
    // With a write-ahead log, readers and the writer do not block each other.
    connection.exec("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 4194304");
    connection.exec(`PRAGMA mmap_size = ${MAPPED_BYTES}`);
    // Zeroes a deleted row within its page, which is being written anyway.
    connection.exec("PRAGMA secure_delete = FAST");
    return connection;
  } catch (error) {
    // The binding gives no reason when it cannot reach the file at all.
    const reason = error instanceof Sqlite.SqliteError ? error.message : "its folder must exist and be writable";
    throw new HiveError("unavailable", `The database ${url} cannot be opened: ${reason}.`);
  }
}

/**
 * Opens a `file:` URL. This module loads native code, so a Worker never imports it. It uses the binding that
 * `@libsql/client` wraps, because that client compiles each statement anew, which would be a quarter of a search.
 */
export function openEmbedded(url: string): Driver & { close(): void } {
  const connection = connect(url);
  // Only reads are kept: a statement holds on to its last arguments, and those of a write may be megabytes.
  const reads = new Map<string, Sqlite.Statement<unknown[]>>();

  function read(sql: string, args: unknown[]): Rows {
    const statement = reads.get(sql) ?? connection.prepare(sql);
    if (reads.size >= MAX_PREPARED_READS) reads.clear();
    reads.set(sql, statement);
    return statement.all(args) as Rows;
  }

  function write(sql: string, args: unknown[]): Rows {
    const statement = connection.prepare(sql);
    if (statement.columns().length > 0) return statement.all(args) as Rows;
    statement.run(args);
    return [];
  }

  return {
    isLocal: true,
    file: fileUpkeep(connection),
    async batch(statements, mode) {
      try {
        connection.exec(mode === "read" ? "BEGIN TRANSACTION READONLY" : "BEGIN IMMEDIATE");
        const results = statements.map(({ sql, args }) => ({ rows: (mode === "read" ? read : write)(sql, args) }));
        connection.exec("COMMIT");
        return results;
      } catch (cause) {
        if (connection.open && connection.inTransaction) connection.exec("ROLLBACK");
        throw cause instanceof Sqlite.SqliteError ? new Error(`${cause.code}: ${messageOf(cause)}`, { cause }) : cause;
      }
    },
    close: () => void connection.close(),
  };
}
