import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import sql from "sql-template-tag";
import { expect, onTestFinished, test } from "vitest";
import { openEmbedded } from "../../lib/stores/libsql/embedded.ts";
import { MIGRATIONS } from "../../lib/stores/libsql/migrations/index.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { migrate, SCHEMA_VERSION, schemaVersion } from "../../lib/stores/libsql/schema.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { kairosJson } from "../support/cli.ts";
import { folderWith } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";
import { startHrana } from "../support/hrana.ts";

test("a shared database is not migrated by a request, but by kairos migrate, once", async () => {
  const hrana = await startHrana();
  onTestFinished(hrana.close);
  const env = { LIBSQL_URL: hrana.url };
  const hive = await openHive({ env });
  expect(await hive.call("kairos_status")).toMatchObject({
    code: "unavailable",
    error: expect.stringContaining("kairos migrate"),
  });
  expect(await schemaVersion(hive.db)).toBe(0);
  expect(await kairosJson(folderWith(), ["migrate"], env)).toMatchObject({ from: 0, to: SCHEMA_VERSION });
  expect(await migrate(await openDatabase(env))).toEqual({ from: SCHEMA_VERSION, to: SCHEMA_VERSION });
  expect(await hive.call("kairos_well_list", { project: "shop" })).toMatchObject({ status: "ok" });
});

test("a migration is all or nothing, and two may run at once", async () => {
  const { db } = await hiveWith({ "a.py": "x = 1" });
  await expect(migrate(db, [...MIGRATIONS, ["CREATE TABLE next (x)", "NOT SQL"]])).rejects.toThrow();
  const next = [...MIGRATIONS, ["CREATE TABLE next (x)"]];
  await Promise.all([migrate(db, next), migrate(db, next)]);
  expect(await schemaVersion(db)).toBe(SCHEMA_VERSION + 1);
});

test("a schema from a later release is refused, and nothing in it changes", async () => {
  const hive = await hiveWith({ "a.py": "x = 1" });
  await hive.db.write([sql`INSERT INTO schema_migrations VALUES (${SCHEMA_VERSION + 1})`]);
  const refusal = { code: "unavailable", message: expect.stringContaining("ahead") };
  expect(await hive.call("kairos_well_create", { name: "w" })).toMatchObject({
    code: refusal.code,
    error: refusal.message,
  });
  await expect(migrate(hive.db)).rejects.toMatchObject(refusal);
  await expect(sweep(hive.services, 1)).rejects.toMatchObject(refusal);
  expect(await hive.db.read(sql`SELECT * FROM wells`)).toEqual([]);
});

test("a closed database refuses a read, and the process lives", async () => {
  const driver = openEmbedded(":memory:");
  driver.close();
  await expect(driver.batch([{ sql: "SELECT 1", args: [] }], "read")).rejects.toThrow(/not open/);
});

test("a file that cannot be opened is named with the cause, and left as it is", async () => {
  const folder = folderWith({ "notes.db": "These are somebody's notes." });
  const open = (path) => openDatabase({ LIBSQL_URL: pathToFileURL(join(folder, path)).href });
  await expect(open("missing/index.db")).rejects.toThrow(/missing\/index.db cannot be opened: its folder must exist/);
  await expect(open("notes.db")).rejects.toThrow(/notes.db cannot be opened: file is not a database/);
  expect(readFileSync(join(folder, "notes.db"), "utf8")).toBe("These are somebody's notes.");
});
