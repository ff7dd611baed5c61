import { closeSync, existsSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import sql, { raw } from "sql-template-tag";
import { expect, test } from "vitest";
import { HOUR } from "../../lib/model/time.ts";
import { Database } from "../../lib/stores/libsql/database.ts";
import { openEmbedded } from "../../lib/stores/libsql/embedded.ts";
import { INDEXES } from "../../lib/stores/libsql/indexes/registry.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";

const PAGE_BYTES = 4096;
const FULL_TEXT = INDEXES.flatMap(({ fullText }) => fullText);

const modules = (count, word, from = 0) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `m${from + n}.py`,
      `from m${from + n + 1} import *\ndef ${word}_${from + n}(crate):\n    return ${word}_${from + n + 1}(crate)\n`,
    ]),
  );

async function shopWithATask() {
  const hive = await hiveWith(modules(150, "step"));
  await hive.ok("mcp_mem_kanban_create", { title: "Count the crates" });
  return hive;
}

/** Zeroes the pages of the tables that a GLOB names, and opens the file as the next process would. */
async function zeroed(hive, tables) {
  hive.db.driver.file.erase();
  const pages = await hive.db.read(sql`SELECT pageno FROM dbstat WHERE name GLOB ${tables}`);
  const file = openSync(hive.file, "r+");
  for (const { pageno } of pages) writeSync(file, Buffer.alloc(PAGE_BYTES), 0, PAGE_BYTES, (pageno - 1) * PAGE_BYTES);
  closeSync(file);
  return openHive({ env: { LIBSQL_URL: hive.env.LIBSQL_URL } });
}

const verdictOf = async ({ db }) => (await db.read(sql`SELECT * FROM pragma_integrity_check`))[0].integrity_check;
const firstHit = async (hive, query) => (await hive.ok("kairos_search", { query })).hits[0]?.name;
const tasksOf = async (hive) => (await hive.ok("mcp_mem_kanban_list_slim")).tasks.map(({ title }) => title);

test("a read that meets a damaged index rebuilds it, answers, and says so", async () => {
  const hive = await zeroed(await shopWithATask(), "names_*");
  const { nodes, warnings } = await hive.ok("kairos_trace", { term: "step_7", direction: "in", depth: 1 });
  expect(nodes.map(({ label }) => label)).toContain("step_6");
  expect(warnings).toEqual([expect.stringContaining("Damaged indexes (names) are rebuilt")]);
  expect(await verdictOf(hive)).toBe("ok");
});

test("the check of the stores finds damage that no read has met", async () => {
  const hive = await zeroed(await shopWithATask(), "trigrams_*");
  expect((await hive.ok("kairos_check_stores")).damage).toContain("Damaged indexes (trigrams)");
  expect((await hive.ok("kairos_check_stores")).damage).toBeNull();
  expect((await hive.ok("kairos_grep", { pattern: "step_77(" })).total).toBe(2);
});

test("when the stored files are damaged, the board stays whole and an ingest restores the code", async () => {
  const sound = await shopWithATask();
  const hive = await zeroed(sound, "text_blocks");
  expect(await hive.call("kairos_grep", { pattern: "step_77" })).toMatchObject({
    code: "not_found",
    error: expect.stringMatching(/damaged.*kairos ingest/),
  });
  expect(await tasksOf(hive)).toEqual(["Count the crates"]);
  await hive.ingest(sound.root);
  expect(await firstHit(hive, "step_77")).toBe("step_77");
  expect(await verdictOf(hive)).toBe("ok");
});

test("a cell that no longer inflates counts as damage to the stored files", async () => {
  const hive = await shopWithATask();
  await hive.db.write([sql`UPDATE graph_files SET uses = zeroblob(length(uses))`]);
  expect((await hive.call("kairos_trace", { term: "step_7" })).error).toMatch(/damaged.*kairos ingest/);
});

test("a workspace of 0.2.0 whose indexes are damaged opens, and answers", async () => {
  const stored = gunzipSync(readFileSync(join(import.meta.dirname, "../releases/0.2.0/index.db.gz")));
  const file = join(folderWith({ "index.db": stored }), "index.db");
  const LIBSQL_URL = pathToFileURL(file).href;
  const old = { file, env: { LIBSQL_URL }, db: new Database(openEmbedded(LIBSQL_URL)) };
  const hive = await zeroed(old, "words_*");
  expect(await firstHit(hive, "tax")).toBe("tax");
  expect(await tasksOf(hive)).not.toEqual([]);
  await hive.ok("kairos_sweep");
  expect(await verdictOf(hive)).toBe("ok");
});

test("a damaged board is named and left as it is, and the code is still read", async () => {
  const hive = await zeroed(await shopWithATask(), "board_records");
  expect((await hive.ok("kairos_check_stores")).damage).toContain("cannot be mended: board_records");
  expect(await firstHit(hive, "step_77")).toBe("step_77");
});

test.each([
  [
    "an edit",
    (hive) =>
      hive.ingest(folderWith(modules(150, "step")), { ref: "topic", force: true }).then(() => (hive.now += HOUR)),
  ],
  ["dropping the ref", (hive) => hive.ok("kairos_ref_drop", { name: "topic" })],
  ["deleting the project", (hive) => hive.ok("kairos_project_delete", { name: "shop", confirm: true })],
])("after %s and a sweep, no byte of the text is in the file or its log", async (_how, remove) => {
  const hive = await shopWithATask();
  const onDisk = () =>
    [hive.file, `${hive.file}-wal`].some((file) => existsSync(file) && /quokkaz/i.test(readFileSync(file, "latin1")));
  writeFiles(hive.root, { "m70.py": "def aquokkaz():\n    return 'zquokkaz'\n" });
  await hive.ingest(hive.root, { ref: "topic" });
  await hive.ok("kairos_sweep");
  expect(onDisk(), "before it is removed").toBe(true);
  await remove(hive);
  expect(await hive.ok("kairos_sweep")).toMatchObject({ failed: [], unfinished: [] });
  expect(onDisk(), "after the sweep").toBe(false);
});

/** The database of a process that dies after so many writes. */
function dyingAfter(writes, { driver }) {
  let left = writes;
  const batch = async (statements, mode) => {
    if (mode === "write" && left-- <= 0) throw new Error("Killed");
    // Merges of a few pages stay under way from one write to the next, as they do in a large index.
    const shorten = ({ sql, args }) => ({ sql, args: sql.includes("'merge'") ? [args[0] < 0 ? -1n : 1n] : args });
    return driver.batch(statements.map(shorten), mode);
  };
  return new Database({ ...driver, batch });
}

test("uploads and sweeps that are killed at any point leave every table sound, and the answers right", async () => {
  const hive = await shopWithATask();
  await hive.db.write(FULL_TEXT.map((table) => raw(`INSERT INTO ${table} (${table}, rank) VALUES ('pgsz', 64)`)));
  const step = fc.record({
    from: fc.nat(120),
    count: fc.nat(40),
    writes: fc.nat(24),
    act: fc.constantFrom("upload", "upload", "sweep", "erase"),
  });
  const steps = fc.sample(step, { seed: Number(process.env.SOAK_SEED ?? 22), numRuns: Number(process.env.SOAK ?? 16) });
  for (const [round, { from, count, writes, act }] of steps.entries()) {
    const doomed = await openHive({ database: dyingAfter(writes, hive.db) });
    doomed.now = hive.now += HOUR;
    if (act === "upload") {
      writeFiles(hive.root, modules(count, `round${round}`, from));
      await doomed.ingest(hive.root).catch((error) => expect(error.message).toContain("Killed"));
    } else await sweep(doomed.services, 1 + (count % 4), act === "erase");
    expect(await verdictOf(hive), `after round ${round}, an ${act}`).toBe("ok");
  }

  await hive.ingest(hive.root);
  const fresh = await openHive();
  await fresh.ingest(hive.root);
  for (const [tool, args] of [
    ["kairos_search", { query: "return crate 70", explain: true }],
    ["kairos_grep", { pattern: "_7" }],
  ]) {
    expect(await hive.ok(tool, args)).toEqual(await fresh.ok(tool, args));
  }
  expect(await tasksOf(hive)).toEqual(["Count the crates"]);
});
