import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";

const ANN = { name: "ann", role: "member" };
const WORDS = ["invoice", "ledger", "refund", "cart", "total", "tax"];
const QUERIES = ["invoice ledger", "refund", "cartTotal", '"tax cart"', "led* NOT tax", "total tax refund cart"];

/** With every signal, and without the links, which name the ref. */
async function rankings(hive, ref) {
  const replies = QUERIES.map((query) => hive.ok("kairos_search", { query, ref, explain: true, limit: 100 }));
  return (await Promise.all(replies)).map(({ hits }) => hits.map(({ source_link: _link, ...hit }) => hit));
}

test("a ref answers as a fresh ingest of its files does, whatever other refs hold", async () => {
  const text = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 12 }).map((words) => words.join(" "));
  const path = fc.tuple(fc.constantFrom(...WORDS), fc.nat(9)).map(([word, number]) => `${word}/${number}.txt`);
  const tree = fc.dictionary(path, text, { minKeys: 1, maxKeys: 25 });
  const property = fc.asyncProperty(tree, fc.array(tree, { minLength: 1, maxLength: 2 }), async (main, changes) => {
    const hive = await hiveWith(main);
    const alone = await rankings(hive, "main");
    const branches = changes.map((changed) => ({ ...main, ...changed }));
    for (const [number, files] of branches.entries()) await hive.ingest(folderWith(files), { ref: `pr/${number + 1}` });
    expect(await rankings(hive, "main")).toEqual(alone);
    expect(await rankings(hive, "pr/1")).toEqual(await rankings(await hiveWith(branches[0]), "main"));
  });
  await fc.assert(property, { seed: 11, numRuns: 8 });
});

test("thousands of files on a personal ref take no hit from the default ref", async () => {
  const many = (count, folder, text) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/${n}.txt`, `${text} n${n}`]));
  const hive = await hiveWith(many(600, "main", "invoice"));
  const before = await hive.ok("kairos_search", { query: "invoice ledger" });
  await hive.ingest(folderWith({ ...many(600, "a", "ledger"), ...many(3000, "b", "other") }), { caller: ANN });
  expect(before.hits).toHaveLength(10);
  expect(await hive.ok("kairos_search", { query: "invoice ledger" })).toEqual(before);
});

test("a search across projects ranks them as one, within the caller's, in the same round trips", async () => {
  const hive = await openHive();
  await hive.ingest(folderWith({ "pay.py": "def refund(): pass\n" }, "billing"));
  await hive.ingest(folderWith({ "a.py": "# a refund is made elsewhere\n" }, "app"));
  await hive.ingest(folderWith({ "b.py": "def refund(): pass\n" }, "secret"));
  const { token } = await hive.ok("kairos_token_create", { name: "two", role: "reader", project: ["app", "billing"] });
  hive.roundTrips = 0;
  const { hits, project } = await hive.ok("kairos_search", { query: "refund", project: "*" }, token);
  expect({ project, roundTrips: hive.roundTrips }).toEqual({ project: "*", roundTrips: 4 });
  expect(hits).toMatchObject([
    { project: "billing", ref: "main", name: "refund", source_link: expect.stringContaining("/p/billing/") },
    { project: "app" },
  ]);
  expect(await hive.call("kairos_status", { project: "*" })).toMatchObject({ code: "invalid" });
  expect(await hive.call("kairos_well_create", { name: "w", project: "*" })).toMatchObject({ code: "invalid" });
  expect(await hive.call("kairos_search", { query: "a", project: "*", ref: "main" })).toMatchObject({
    code: "invalid",
  });
});
