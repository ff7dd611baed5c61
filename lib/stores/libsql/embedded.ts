import { statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import Sqlite from "libsql";
import { HiveError, messageOf } from "../../model/errors.ts";
import { SECOND } from "../../model/time.ts";
import type { Driver, Rows } from "./database.ts";
import { fileUpkeep } from "./file-upkeep.ts";

/** How long a write waits for another process, such as the CLI beside `kairos serve`, to finish its own. */
export const BUSY_TIMEOUT = 15 * SECOND;

/** A search reads more pages than SQLite's own cache holds. Mapped pages need no system call. */
const MAPPED_BYTES = 128 * 1024 * 1024;
/** Several times what one project needs. */
const MAX_PREPARED_READS = 200;

/** A statement's program and its copy of each value take about this much beyond the values' own bytes. */
const BYTES_PER_VALUE = 300;
const LEAST_BALLAST = 100_000;

/**
 * A statement's memory is freed only when V8 collects it, and V8 cannot see that memory: an ingest
 * left hundreds of megabytes. A buffer of the same size, whose pages are never touched, tells it.
 */
function withBallast<Statement extends object>(statement: Statement, args: unknown[]): Statement {
  const sizeOf = (value: unknown): number =>
    typeof value === "string" || value instanceof Uint8Array ? value.length : 0;
  // The binding copies each value, and SQLite copies it again.
  const bytes = args.reduce((sum: number, value) => sum + 2 * sizeOf(value) + BYTES_PER_VALUE, 0);
  return bytes < LEAST_BALLAST ? statement : Object.assign(statement, { ballast: new ArrayBuffer(bytes) });
}

function connect(url: string, setUp: string): Sqlite.Database {
  // SQLite takes no host, so a Windows share goes in the path.
  const connection = new Sqlite(url.replace(/^file:\/\/(?!\/|localhost\/)/, "file:////"), { timeout: BUSY_TIMEOUT });
  try {
    connection.exec(`PRAGMA mmap_size = ${MAPPED_BYTES}; ${setUp}`);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** In a sandbox the folder may be read-only. Without its log's index, the file is read as if nobody wrote it. */
function connectSomehow(url: string): { connection: Sqlite.Database; isFrozen: boolean } {
  // With a write-ahead log, readers and the writer do not block each other. A deleted row is zeroed within its page,
  // which is being written anyway.
  const forWriting = "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 4194304; PRAGMA secure_delete = FAST";
  try {
    return { connection: connect(url, `${forWriting}; PRAGMA schema_version`), isFrozen: false };
  } catch (error) {
    // The binding gives no reason when it cannot reach the file at all.
    const reason = error instanceof Sqlite.SqliteError ? error.message : "its folder must exist and be writable";
    if (/readonly|unable to open|writable/.test(reason) && statOf(url)) {
      return { connection: connect(`${url.replace(/\?.*/, "")}?immutable=1`, ""), isFrozen: true };
    }
    throw new HiveError("unavailable", `The database ${url} cannot be opened: ${reason}.`);
  }
}

function statOf(url: string): { ino: bigint; mtimeNs: bigint } | undefined {
  const file = fileURLToPath(new URL(url, pathToFileURL("./")));
  return statSync(file, { bigint: true, throwIfNoEntry: false });
}

/**
 * Opens a `file:` URL. This module loads native code, so a Worker never imports it. It uses the binding that
 * `@libsql/client` wraps, because that client compiles each statement anew, which would be a quarter of a search.
 */
export function openEmbedded(url: string): Driver & { close(): void } {
  const { connection, isFrozen } = connectSomehow(url);
  const opened = statOf(url);
  const isReplaced = (): boolean => {
    const now = statOf(url);
    return now?.ino !== opened?.ino || (isFrozen && now?.mtimeNs !== opened?.mtimeNs);
  };
  // Only reads are kept: a statement holds on to its last arguments, and those of a write may be megabytes.
  const reads = new Map<string, Sqlite.Statement<unknown[]>>();

  function read(sql: string, args: unknown[]): Rows {
    const statement = reads.get(sql) ?? connection.prepare(sql);
    if (reads.size >= MAX_PREPARED_READS) reads.clear();
    reads.set(sql, statement);
    return statement.all(args) as Rows;
  }

  function write(sql: string, args: unknown[]): Rows {
    const statement = withBallast(connection.prepare(sql), args);
    if (statement.columns().length > 0) return statement.all(args) as Rows;
    statement.run(args);
    return [];
  }

  return {
    isLocal: true,
    isReplaced,
    file: fileUpkeep(connection),
    async batch(statements, mode) {
      try {
        connection.exec(mode === "read" ? "BEGIN TRANSACTION READONLY" : "BEGIN IMMEDIATE");
        const results = statements.map(({ sql, args }) => ({ rows: (mode === "read" ? read : write)(sql, args) }));
        connection.exec("COMMIT");
        // A deleted file still takes writes, which no other process would ever see.
        if (mode === "write" && isReplaced()) {
          throw new HiveError(
            "unavailable",
            `${url} was deleted or moved, so nothing was saved. Start Kairos Hive again.`,
          );
        }
        return results;
      } catch (cause) {
        if (connection.open && connection.inTransaction) connection.exec("ROLLBACK");
        throw cause instanceof Sqlite.SqliteError ? new Error(`${cause.code}: ${messageOf(cause)}`, { cause }) : cause;
      }
    },
    close: () => void connection.close(),
  };
}
