import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import sql from "sql-template-tag";
import { expect, onTestFinished, test, vi } from "vitest";
import { HOUR } from "../../lib/model/time.ts";
import { Database } from "../../lib/stores/libsql/database.ts";
import { openEmbedded } from "../../lib/stores/libsql/embedded.ts";
import { rebuildStep } from "../../lib/stores/libsql/indexes/rebuild.ts";
import { INDEXES } from "../../lib/stores/libsql/indexes/registry.ts";
import { migrate } from "../../lib/stores/libsql/schema.ts";
import { kairosJson } from "../support/cli.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";
import { startHrana } from "../support/hrana.ts";

// A tokenizer that no release has had: it takes "levy" and "amount" for one word.
vi.mock("stemmer", async (original) => {
  const { stemmer } = await original();
  return { stemmer: (word) => (["levy", "amount"].includes(word) ? "owed" : stemmer(word)) };
});

const REBUILDING = expect.stringContaining("being rebuilt");

function pinnedFile() {
  const stored = gunzipSync(readFileSync(join(import.meta.dirname, "../releases/0.1.0/index.db.gz")));
  return join(folderWith({ "index.db": stored }), "index.db");
}

/** As in a large project, which no read can wait for. */
function withoutHelp(hive) {
  hive.services.indexes.rebuildForAMoment = async () => {};
  return hive;
}

/** As a shared database is: migrated, and rebuilt only when told. */
async function openStale(file) {
  const database = new Database(openEmbedded(pathToFileURL(file).href));
  await migrate(database);
  return withoutHelp(await openHive({ database }));
}

/** The database of a process that dies at its `fatal`th write, before or after that lands. */
function dying({ driver }, fatal, lands) {
  let writes = 0;
  return new Database({
    async batch(statements, mode) {
      if (mode === "write" && ++writes === fatal && lands) await driver.batch(statements, mode);
      if (writes >= fatal) throw new Error("Killed");
      return driver.batch(statements, mode);
    },
  });
}

async function rebuild(db) {
  let steps = 0;
  while (await rebuildStep(db)) steps++;
  return steps;
}

/** As a later release would. */
function raiseVersions() {
  for (const index of INDEXES) index.version++;
  onTestFinished(() => {
    for (const index of INDEXES) index.version--;
  });
}

const search = (hive, query, args) => hive.ok("kairos_search", { query, explain: true, ...args });
const namesOf = ({ hits }) => hits.map((hit) => hit.name);
const answersOf = async (hive) => [
  await search(hive, "levy"),
  await search(hive, "levy", { ref: "pr/1" }),
  await search(hive, '"def tax"'),
  await hive.ok("kairos_trace", { term: "tax" }),
];

test("a new tokenizer reaches the workspace of 0.1.0 with no upload, wherever the rebuild is killed", async () => {
  const undisturbed = await openStale(pinnedFile());
  expect(await search(undisturbed, "levy")).toMatchObject({ hits: [], warnings: [REBUILDING] });
  const steps = await rebuild(undisturbed.db);
  const expected = await answersOf(undisturbed);
  expect(namesOf(expected[0])).toEqual(["tax"]);
  expect(expected[0].warnings).toBeUndefined();

  for (let fatal = 1; fatal <= steps; fatal++) {
    for (const lands of [false, true]) {
      const hive = await openStale(pinnedFile());
      await expect(rebuild(dying(hive.db, fatal, lands))).rejects.toThrow("Killed");
      const meanwhile = await search(hive, "Cart.total");
      expect(meanwhile.warnings).toEqual(fatal === steps && lands ? undefined : [REBUILDING]);
      await rebuild(hive.db);
      expect(await answersOf(hive)).toEqual(expected);
    }
  }
});

test("files that come and go during a rebuild are indexed once", async () => {
  const hive = await openStale(pinnedFile());
  const root = folderWith({ "src/tax.py": "def duty(): pass\n" });
  for (let step = 0; await rebuildStep(hive.db); step++) {
    writeFiles(root, { "src/fee.py": `def fee${"x".repeat(step)}(): duty()\n` });
    await hive.ingest(root, { force: true });
    hive.now += HOUR;
    await hive.services.uploads.sweepSnapshots({ drafts: hive.now, retired: hive.now });
    await hive.services.uploads.sweepVersions({ drafts: hive.now, retired: hive.now });
    expect(namesOf(await search(hive, "duty"))).toEqual(["duty", `fee${"x".repeat(step)}`]);
    // Each upload gives the rebuild more to do, so it gets a second step.
    await rebuildStep(hive.db);
  }
  const fresh = await openHive();
  await fresh.ingest(root);
  expect(await search(hive, "duty")).toEqual(await search(fresh, "duty"));
});

test("a large file is rebuilt in pieces, by two processes at once, to the same answers", async () => {
  const body = Array.from({ length: 6000 }, (_, n) => `def step_${n}(crate):\n    return step_${n + 1}(crate)\n`);
  const hive = await hiveWith({ "big.py": body.join(""), "small.py": "from big import step_7\nstep_7(0)\n" });
  const answers = async () => [
    (await search(hive, "crate step 5999")).hits[0].provenance,
    (await search(hive, '"return step_3000"')).hits.map(({ provenance }) => provenance),
    await hive.ok("kairos_trace", { term: "step_7", depth: 1 }),
  ];
  const before = await answers();
  raiseVersions();
  await migrate(hive.db);
  const steps = await Promise.all([rebuild(hive.db), rebuild(new Database(hive.db.driver))]);
  expect(Math.max(...steps)).toBeGreaterThan(3);
  expect(await answers()).toEqual(before);
});

test("an outdated index is rebuilt by the first read, by the sweep or by kairos migrate", async () => {
  const embedded = await openHive({ env: { LIBSQL_URL: pathToFileURL(pinnedFile()).href } });
  expect(namesOf(await search(embedded, "levy"))).toEqual(["tax"]);

  const [first, second] = [await startHrana(pinnedFile()), await startHrana(pinnedFile())];
  onTestFinished(() => Promise.all([first.close(), second.close()]));
  const swept = withoutHelp(await openHive({ env: { LIBSQL_URL: first.url } }));
  await migrate(swept.db);
  expect((await search(swept, "levy")).warnings).toEqual([REBUILDING]);
  await swept.ok("kairos_sweep");
  expect(namesOf(await search(swept, "levy"))).toEqual(["tax"]);

  const env = { LIBSQL_URL: second.url };
  expect(await kairosJson(folderWith(), ["migrate"], env)).toMatchObject({ from: 1, rebuilt: true });
  expect((await search(await openHive({ env }), "tax")).warnings).toBeUndefined();
});

test("an index that a later release built is not written to", async () => {
  const hive = await hiveWith({ "a.py": "x = 1" });
  await hive.db.write([sql`UPDATE indexes SET version = version + 1`]);
  writeFiles(hive.root, { "a.py": "x = 2" });
  await expect(hive.ingest(hive.root)).rejects.toThrow(/ahead of this release.*Upgrade/);
});
