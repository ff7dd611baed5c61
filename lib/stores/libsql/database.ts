import sql, { type Sql } from "sql-template-tag";
import { DamagedDatabase } from "../../model/damage.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { chunks } from "../../model/lists.ts";

export type Rows = Record<string, unknown>[];

type Mode = "read" | "write";
type Value = string | number | bigint | Uint8Array | null;

interface Statement {
  sql: string;
  args: Value[];
}

/** What can be done to a file of our own, and not to a server's database. */
export interface FileUpkeep {
  /** Removes tables without reading their pages, which stay lost until the file is rewritten. */
  cutOut(tables: string[], options: { keepsThemEmpty: boolean }): void;
  rewrite(): void;
  /** Leaves no deleted byte in the file or its log. */
  erase(): void;
}

/** Runs statements as one transaction, in a file or on a server. */
export interface Driver {
  /** Set for a file, where a round trip costs next to nothing. */
  isLocal?: boolean;
  file?: FileUpkeep;
  /** Whether the file that it has open is no longer the one at its path. */
  isReplaced?(): boolean;
  batch(statements: Statement[], mode: Mode): Promise<{ rows: Rows }[]>;
  /** What its disk has left, where that can be known. */
  freeBytes?(): number;
}

/** sqld refuses to send more than 10 MB at once, or to make a value of more than 5 MB. */
export class ReplyTooLarge extends HiveError {
  constructor() {
    super("too_large", "The answer is larger than the database may send at once. Ask for less.");
  }
}

export const WORKER_HEAP_BYTES = 128_000_000;

interface WaitingRead {
  statement: Sql;
  resolve(rows: Rows): void;
  reject(error: unknown): void;
}

/**
 * The way to libSQL. From a Worker each call is a network round trip, so there are only whole batches here, each a
 * transaction of its own.
 */
export class Database {
  #waiting: WaitingRead[] = [];

  constructor(
    readonly driver: Driver,
    /** The memory of the process that reads it, by which caches are sized. */
    readonly heapBytes = WORKER_HEAP_BYTES,
  ) {}

  /** Reads that are issued in the same tick share one round trip and see one state. */
  read<Row>(statement: Sql): Promise<Row[]> {
    return new Promise<Rows>((resolve, reject) => {
      if (this.#waiting.push({ statement, resolve, reject }) === 1)
        queueMicrotask(() => this.#sendReads(this.#waiting.splice(0)));
    }) as Promise<Row[]>;
  }

  /** All of the statements or none. Gives the rows of each. */
  write<Results extends unknown[][] = Rows[]>(statements: Sql[]): Promise<Results> {
    return this.#batch(statements, "write") as Promise<Results>;
  }

  /** Compare-and-set: as `write`, but changes nothing and gives undefined unless `condition` holds at the start. */
  async writeIf<Results extends unknown[][] = Rows[]>(condition: Sql, statements: Sql[]): Promise<Results | undefined> {
    const guard = sql`INSERT INTO guard SELECT 1 WHERE (${condition}) IS NOT TRUE`;
    try {
      return (await this.write([guard, ...statements])).slice(1) as Results;
    } catch (error) {
      if (messageOf(error).includes("guard_refused")) return undefined;
      throw error;
    }
  }

  /** Does nothing to a server's database. */
  onFile(change: (file: FileUpkeep) => void): void {
    try {
      if (this.driver.file) change(this.driver.file);
    } catch (error) {
      throw explain(error);
    }
  }

  async #sendReads(reads: WaitingRead[]): Promise<void> {
    try {
      const results = await this.#batch(
        reads.map((read) => read.statement),
        "read",
      );
      for (const [index, read] of reads.entries()) read.resolve(results[index] ?? []);
    } catch (error) {
      if (error instanceof ReplyTooLarge && reads.length > 1) {
        // Apart they may fit, and one that does not fails alone.
        for (const half of chunks(reads, Math.ceil(reads.length / 2))) await this.#sendReads(half);
      } else for (const read of reads) read.reject(error);
    }
  }

  async #batch(statements: Sql[], mode: Mode): Promise<Rows[]> {
    const bound = statements.map(bind);
    try {
      return (await this.driver.batch(bound, mode)).map((result) => result.rows);
    } catch (error) {
      throw explain(error, bound);
    }
  }
}

/** A value for `json_each`, the fast way to pass many rows. */
export function json(value: unknown): string {
  const text = JSON.stringify(value);
  // Half of a surrogate pair would be stored as broken UTF-8.
  if (!/\\ud[89a-f]/.test(text)) return text;
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === "string" ? item.toWellFormed() : item));
}

/** The right-hand side of `IN`, for a list of any length. */
export function list(values: readonly (string | number)[]): Sql {
  return sql`(SELECT value FROM json_each(${json(values)}))`;
}

function bind(statement: Sql): Statement {
  return { sql: statement.sql, args: statement.values.map(bindValue) };
}

function bindValue(value: unknown): Value {
  // libSQL binds every number as REAL, which is no use as a row id or a LIMIT.
  if (Number.isSafeInteger(value) || typeof value === "boolean") return BigInt(value as number | boolean);
  return typeof value === "string" ? value.toWellFormed() : ((value ?? null) as Value);
}

/** A fault in a statement is ours and stays as it is. Any other means that the database cannot serve just now. */
function explain(error: unknown, statements: Statement[] = []): unknown {
  if (error instanceof HiveError) return error;
  const message = messageOf(error);
  if (/RESPONSE_TOO_LARGE|response is too large|SQLITE_TOOBIG|string or blob too big/i.test(message))
    return new ReplyTooLarge();
  if (/SQLITE_CORRUPT_VTAB|fts5: corrupt|invalid fts5 file format|vtable constructor failed/.test(message)) {
    return new DamagedDatabase(statements.flatMap((statement) => statement.sql.match(/\w+/g) ?? []));
  }
  if (/SQLITE_CORRUPT|disk image is malformed/.test(message)) return new DamagedDatabase();
  if (/SQLITE_FULL|disk is full/.test(message)) {
    return new HiveError("unavailable", "The database's disk is full, so nothing was written. Make room there.");
  }
  if (/SQLITE_READONLY|readonly database/.test(message)) {
    return new HiveError("unavailable", "The database is read-only here, as in a sandbox, so nothing was written.");
  }
  const [missing] = /no such (table|column): \S+/.exec(message) ?? [];
  if (missing) {
    return new HiveError(
      "unavailable",
      `The database's schema is missing or out of date (${missing}). Run \`kairos migrate\`.`,
    );
  }
  if (/SQLITE_(ERROR|CONSTRAINT|MISUSE|RANGE|MISMATCH|UNKNOWN)|SQL_(PARSE|INPUT)_ERROR|guard_refused/.test(message)) {
    return error;
  }
  return new HiveError("unavailable", `The index database is not answering (${message}). Try again shortly.`);
}
