import sql, { raw } from "sql-template-tag";
import { HiveError } from "../../model/errors.ts";
import type { Database } from "./database.ts";
import { replaceOutdated, storedVersions } from "./indexes/rebuild.ts";
import { INDEXES } from "./indexes/registry.ts";
import { MIGRATIONS } from "./migrations/index.ts";

export const SCHEMA_VERSION = MIGRATIONS.length;

/** The version lives in a table, since Turso does not let us set `user_version`. */
async function appliedVersion(db: Database): Promise<number> {
  const [row] = await db.read<{ version: number | null }>(sql`SELECT max(version) AS version FROM schema_migrations`);
  return row?.version ?? 0;
}

/** The version of the database's schema: 0 when it has none. */
export async function schemaVersion(db: Database): Promise<number> {
  const tables = await db.read(sql`SELECT 1 FROM sqlite_master WHERE name = 'schema_migrations'`);
  return tables.length === 0 ? 0 : appliedVersion(db);
}

/** An index's tables are part of the schema, so its version counts too. */
export async function requireCurrentSchema(db: Database): Promise<void> {
  const [schema, indexes] = await Promise.all([appliedVersion(db), storedVersions(db)]);
  if (schema !== SCHEMA_VERSION) throw mismatch("schema", schema, SCHEMA_VERSION);
  for (const { name, version } of INDEXES) {
    const found = indexes.get(name) ?? 0;
    if (found !== version) throw mismatch(`index of ${name}`, found, version);
  }
}

function mismatch(what: string, found: number, expected: number): HiveError {
  const advice = found < expected ? "Run `kairos migrate`." : "Upgrade Kairos Hive; nothing was changed.";
  const direction = found < expected ? "behind" : "ahead of";
  return new HiveError(
    "unavailable",
    `The database's ${what} (version ${found}) is ${direction} this release (version ${expected}). ${advice}`,
  );
}

/**
 * Brings the schema up to date, one transaction a version, and empties the indexes that are
 * outdated. Two processes may do so at once.
 */
export async function migrate(db: Database, migrations = MIGRATIONS): Promise<{ from: number; to: number }> {
  const from = await schemaVersion(db);
  if (from > migrations.length) throw mismatch("schema", from, migrations.length);
  for (const [offset, steps] of migrations.slice(from).entries()) {
    const version = from + offset + 1;
    try {
      for (const step of steps) if (typeof step === "function") await step(db);
      await db.write([
        sql`CREATE TABLE IF NOT EXISTS schema_migrations (version INTEGER PRIMARY KEY)`,
        sql`INSERT INTO schema_migrations VALUES (${version})`,
        ...steps.flatMap((step) => (typeof step === "string" ? raw(step) : [])),
      ]);
    } catch (error) {
      if ((await schemaVersion(db)) < version) throw error;
    }
  }
  await replaceOutdated(db);
  return { from, to: migrations.length };
}
