import { join } from "node:path";
import sql, { raw } from "sql-template-tag";
import { expect, onTestFinished, test } from "vitest";
import { pathFilter } from "../../lib/model/globs.ts";
import { DAY, HOUR } from "../../lib/model/time.ts";
import { Database } from "../../lib/stores/libsql/database.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { migrate } from "../../lib/stores/libsql/schema.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { kairos, kairosJson, REPOSITORY, startProcess } from "../support/cli.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN, hiveWith, openHive } from "../support/hive.ts";
import { startHrana } from "../support/hrana.ts";

const lines = (count, lineOf) => Array.from({ length: count }, (_, n) => `${lineOf(n)}\n`).join("");
const numbered = (count, textOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.txt`, textOf(n)]));
const pathsOf = async ({ db }) => (await db.read(sql`SELECT path FROM versions ORDER BY path`)).map(({ path }) => path);

test("large files reach a server with a 128 MB heap in parts, and are swept within the reply limit", async () => {
  const hrana = await startHrana();
  onTestFinished(hrana.close);
  const env = { KAIROS_ADMIN_TOKEN: ADMIN_TOKEN, LIBSQL_URL: hrana.url, HOST: "127.0.0.1", PORT: "0" };
  const hive = await openHive({ env });
  await migrate(hive.db);
  const server = await startProcess(process.execPath, ["--max-old-space-size=96", join(REPOSITORY, "dist/node.js")], {
    env,
  });
  onTestFinished(() => server.close());

  const root = folderWith({
    "constants.py": lines(45_000, (n) => `A_LONG_CONSTANT_${n} = ${n}`),
    "people.csv": lines(190_000, (n) => `${n},Zoë Müller,São Paulo,订单 ${n % 977}`),
  });
  const client = { KAIROS_URL: server.url, KAIROS_TOKEN: ADMIN_TOKEN };
  expect(await kairosJson(root, ["ingest"], client)).toMatchObject({ new: 2, skipped: [] });
  const first = async (query) => (await hive.ok("kairos_search", { query })).hits[0];
  expect(await first("A_LONG_CONSTANT_44999")).toMatchObject({ provenance: { start_line: 45_000 } });
  expect(await first("189999")).toMatchObject({ provenance: { end_line: 190_000 } });

  await hive.ingest(folderWith({ "a.txt": "small" }), { force: true });
  hive.now = Date.now() + HOUR;
  expect(await sweep(hive.services, 25)).toMatchObject({ failed: [], removed: { versions: 2 } });
});

test("a file in parts is stored as it would be whole, though parts are repeated, lost and out of order", async () => {
  const text = lines(4000, (n) => `class Shelf${n}:\n    def count(self): return Shelf${n + 1}().count()`);
  const root = folderWith({ "big.py": text });
  const hive = await openHive();
  let parts = 0;
  await hive.ingest(root, {
    async intercept(name, _args, send) {
      if (name !== "kairos_upload_part") return send();
      if (++parts === 2) return { stored: true };
      await send();
      return send();
    },
  });
  expect(parts).toBeGreaterThan(5);
  expect((await hive.ok("kairos_status")).counts).toMatchObject({ artifacts: 1, entities: 8000 });
  const { content } = await hive.ok("kairos_source_content", { span_id: "big.py#7901,8000", ctx_lines: 0 });
  expect(content).toBe(text.split("\n").slice(7900, 8000).join("\n"));
  const { nodes } = await hive.ok("kairos_trace", {
    term: "Shelf3999.count",
    direction: "in",
    predicates: ["calls"],
    depth: 1,
  });
  expect(nodes.map(({ label }) => label)).toEqual(["Shelf3999.count", "Shelf3998.count"]);

  const small = await hiveWith({ "big.py": text.slice(0, text.indexOf("class Shelf9:")) });
  const idOf = async (where) => (await where.ok("kairos_search", { query: "Shelf3.count" })).hits[0].span_id;
  expect(await idOf(hive)).toBe(await idOf(small));
});

test("a version that cannot be removed holds up no other, and the command says that the sweep failed", async () => {
  const hive = await hiveWith(numbered(40, String));
  await hive.ingest(folderWith({ "kept.txt": "kept" }), { force: true });
  await hive.db.write([
    raw(
      "CREATE TRIGGER stuck BEFORE DELETE ON versions WHEN old.path = '0.txt' BEGIN SELECT raise(ABORT, 'stuck'); END",
    ),
  ]);
  await hive.db.write([sql`UPDATE snapshots SET touched_at = 0`]);
  for (const _run of [1, 2]) expect((await sweep(hive.services, 25)).failed).toEqual(["versions"]);
  expect(await pathsOf(hive)).toEqual(["0.txt", "kept.txt"]);
  const { code, stdout } = await kairos(folderWith(), ["sweep"], { LIBSQL_URL: hive.env.LIBSQL_URL });
  expect([code, stdout]).toEqual([1, expect.stringContaining("failed")]);
});

test("the room that expired branches took comes back", async () => {
  const textOf = (branch) => (n) => lines(40, (line) => `entry b${branch}x${n}x${line} of the ledger`);
  const hive = await hiveWith(numbered(60, textOf(0)));
  const bytesInUse = async () => {
    for (const _run of [1, 2]) {
      hive.now += 31 * DAY;
      await sweep(hive.services, 25);
    }
    const [{ pages }] = await hive.db.read(sql`
      SELECT page_count - freelist_count AS pages FROM pragma_page_count, pragma_freelist_count`);
    return pages;
  };
  const fresh = await bytesInUse();
  for (let branch = 1; branch <= 5; branch++) {
    writeFiles(hive.root, numbered(60, textOf(branch)));
    await hive.ingest(hive.root, { ref: `pr/${branch}` });
  }
  expect(await bytesInUse()).toBeLessThan(fresh * 1.2);
});

test("a full disk is named, logged, and fails the check of the stores", async () => {
  const hive = await hiveWith({ "a.txt": "one" });
  expect(await hive.call("kairos_check_stores")).toMatchObject({ status: "ok" });
  const full = await openHive();
  await full.ingest(hive.root);
  await full.db.write([sql`PRAGMA max_page_count = 1`]);
  expect(await full.call("kairos_check_stores")).toMatchObject({
    code: "unavailable",
    error: expect.stringMatching(/full/),
  });
  expect(full.logs).toContainEqual(expect.objectContaining({ level: "error", cause: expect.stringMatching(/full/) }));
  expect((await full.ok("kairos_search", { query: "one" })).hits).toHaveLength(1);
});

test("what a request reads does not grow with the number of projects", async () => {
  const { driver } = await openDatabase({ LIBSQL_URL: `file://${folderWith()}/index.db` });
  let bytes = 0;
  async function batch(statements, mode) {
    const results = await driver.batch(statements, mode);
    bytes += JSON.stringify(results).length;
    return results;
  }
  const hive = await hiveWith({ "a.txt": "needle" }, { database: new Database({ batch }) });
  const bytesRead = async () => {
    bytes = 0;
    await hive.ok("kairos_search", { query: "needle", project: "shop" });
    await hive.ok("kairos_search", { query: "needle", directory: "/home/ann/shop" });
    await hive.call("kairos_status", { project: "shop" }, "khv_wrong");
    await hive.call("kairos_status", {}, "khv_wrong");
    return bytes;
  };
  const addProjects = async (from, to) => {
    for (let n = from; n < to; n++) await hive.services.catalog.ensureProject(`p${n}`, hive.now);
  };
  await addProjects(100, 102);
  await bytesRead();
  const few = await bytesRead();
  await addProjects(102, 300);
  expect(await bytesRead()).toBe(few);

  expect((await hive.ok("kairos_status", { project: "shop" })).projects).toHaveLength(201);
  expect(await hive.call("kairos_status")).toMatchObject({
    code: "ambiguous",
    error: expect.stringContaining("p149, and more"),
  });
  const { token } = await hive.ok("kairos_token_create", { name: "one", role: "reader", project: ["shop", "unmade"] });
  expect(await hive.call("kairos_status", {}, token)).toMatchObject({ project: "shop", projects: ["shop"] });
});

test("a project adds nothing to the schema, which sqld reads for every batch", async () => {
  const hive = await hiveWith({ "a.txt": "needle" });
  const objects = () => hive.db.read(sql`SELECT name FROM sqlite_master`);
  const before = await objects();
  await hive.ingest(folderWith({ "b.txt": "needle" }, "other"));
  expect(await objects()).toEqual(before);
  const { hits } = await hive.ok("kairos_search", { query: "needle", project: "other" });
  expect(hits.map(({ provenance }) => provenance.source_path)).toEqual(["b.txt"]);
});

test("paths that add up to more than the 5 MB of one of sqld's values are read", async () => {
  const hrana = await startHrana();
  onTestFinished(hrana.close);
  const hive = await openHive({ env: { LIBSQL_URL: hrana.url } });
  await migrate(hive.db);
  await hive.ingest(folderWith({ "a.py": "def needle(): pass\n" }));
  // Copies of the one file's row stand for an ingest of 6,000 empty files.
  hrana.db.exec(`
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 6000)
    INSERT INTO versions (project, path, artifact_id, sha256, origin, parse_status, kind, language, diagnostics,
                          size_bytes, line_count, span_count, definition_count, relation_count)
    SELECT project, 'deep/' || hex(zeroblob(490)) || n || '.py', 'a_' || n, sha256, origin, parse_status, kind,
           language, diagnostics, 0, 0, 0, 0, 0
    FROM versions, numbers;
    INSERT OR IGNORE INTO snapshot_files SELECT 1, id, 1 FROM versions;
    DELETE FROM snapshot_summaries;
    DELETE FROM snapshot_pages;
    UPDATE snapshots SET stamp = hex(randomblob(8))`);
  const { entries } = await hive.ok("kairos_browse");
  expect(entries).toMatchObject([{ name: "deep/", files: 6000 }, { name: "a.py" }]);
  await hive.ok("kairos_sweep");
  expect((await hive.ok("kairos_browse")).entries, "once the sweep has made the pages").toEqual(entries);
  expect((await hive.ok("kairos_status")).counts.artifacts).toBe(6001);
  expect((await hive.ok("kairos_search", { query: "needle", path: "*.py" })).hits).toHaveLength(1);
  expect(await hive.ok("kairos_grep", { pattern: "ne" })).toMatchObject({ total: 1, complete: true });
  expect((await hive.ok("kairos_references", { term: "needle" })).total).toBe(1);
  for (const path of [".", "deep"]) {
    await hive.ok("kairos_show", { artifact_id: path });
    await hive.ok("kairos_browse", { path });
  }
});

test("a glob that would backtrack for ever is answered", () => {
  const matches = (id, path) => pathFilter([{ kind: "glob", id }])(path);
  expect(matches(`${"*a".repeat(60)}*b`, `b${"a".repeat(250)}`)).toBe(false);
  expect(matches(`${"*a".repeat(60)}*b`, `${"a".repeat(250)}b`)).toBe(true);
  expect(matches("**/a/**/a/**/b?", `b/${"a/".repeat(400)}b`)).toBe(false);
  expect([matches("[]a]*", "]x"), matches("[z-a", "[z-a"), matches("a[!x]b", "a/b")]).toEqual([true, true, false]);
});
