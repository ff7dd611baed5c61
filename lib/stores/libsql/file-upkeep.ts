/** What only a file of our own allows: cutting damaged tables out, and erasing what was deleted. */
import type Sqlite from "libsql";
import { HiveError } from "../../model/errors.ts";
import type { FileUpkeep } from "./database.ts";

/** Copying the file keeps other writers waiting, for about a second for each 100 MB. */
const MAX_BYTES_TO_COPY = 400_000_000;
/** Keeps the write-ahead log small while the free pages of a larger file are overwritten. */
const FILLER_BYTES = 32_000_000;

export function fileUpkeep(connection: Sqlite.Database): FileUpkeep {
  const pragma = (name: string): number =>
    Number((connection.prepare(`PRAGMA ${name}`).raw().all() as number[][]).flat()[0]);
  const freeBytes = (): number => pragma("freelist_count") * pragma("page_size");

  /** A page is written only while it is in use, so the free ones are filled with zeros and freed again. */
  function overwriteFreePages(): void {
    for (let left = freeBytes(); left > 0; left = freeBytes()) {
      connection.exec(`INSERT INTO write_probe (filler) VALUES (zeroblob(${Math.min(left, FILLER_BYTES)}))`);
    }
    connection.exec("DELETE FROM write_probe");
  }

  function rewrite(): void {
    // The copy would otherwise be made in memory.
    connection.exec("PRAGMA temp_store = FILE");
    try {
      connection.exec("VACUUM");
    } finally {
      connection.exec("PRAGMA temp_store = DEFAULT");
    }
  }

  function inTransaction(change: () => void): void {
    connection.exec("BEGIN IMMEDIATE");
    try {
      change();
      connection.exec("COMMIT");
    } finally {
      if (connection.inTransaction) connection.exec("ROLLBACK");
      connection.exec("PRAGMA writable_schema = RESET");
    }
  }

  return {
    cutOut(tables, { keepsThemEmpty }) {
      const theirs = "FROM sqlite_master WHERE tbl_name IN (SELECT value FROM json_each(?))";
      const names = [JSON.stringify(tables)];
      inTransaction(() => {
        const definitions = connection.prepare(`SELECT sql ${theirs} AND sql NOT NULL ORDER BY rowid`).raw().all(names);
        // DROP TABLE would read their pages, and fail. Other processes notice by the schema's version.
        connection.exec("PRAGMA writable_schema = ON");
        connection.prepare(`DELETE ${theirs}`).run(names);
        connection.exec(`PRAGMA schema_version = ${pragma("schema_version") + 1}; PRAGMA writable_schema = RESET`);
        if (keepsThemEmpty) for (const [definition] of definitions as [string][]) connection.exec(definition);
      });
    },

    rewrite,

    erase() {
      const usedBytes = pragma("page_count") * pragma("page_size") - freeBytes();
      if (usedBytes <= MAX_BYTES_TO_COPY) rewrite();
      else overwriteFreePages();
      const isLogInUse = pragma("wal_checkpoint(TRUNCATE)") !== 0;
      if (isLogInUse) throw new HiveError("unavailable", "Another process is reading the write-ahead log.");
    },
  };
}
