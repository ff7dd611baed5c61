import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CodeGraph } from "../../lib/code/graph/code-graph.ts";
import { findDefinitions, findEdges } from "../../lib/code/graph/questions.ts";
import { USE_PREDICATES } from "../../lib/model/references.ts";
import { graphStore } from "../../lib/stores/libsql/graph.ts";
import { packUses, unpackUses } from "../../lib/stores/libsql/graph-rows.ts";
import { writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";
import { edgeLines } from "./fixture.ts";

const CALLERS = { direction: "in", depth: 1, predicates: ["calls"] };
const shop = (caller) => ({
  "lib.py": "def load(): pass\n",
  "app.py": `from lib import load\ndef ${caller}(): load()\n`,
});
const callersOf = async (hive, term = "load") => edgeLines(await hive.ok("kairos_trace", { term, ...CALLERS }));

describe("the cache of decoded files", () => {
  it("answers a repeated question with no round trip but the caller's, and sees an edit at once", async () => {
    const hive = await hiveWith(shop("first"));
    await callersOf(hive);
    hive.roundTrips = 0;
    expect([await callersOf(hive), hive.roundTrips]).toEqual([["app.py:2 first calls lib.py load (import)"], 1]);
    writeFiles(hive.root, shop("second"));
    await hive.ingest(hive.root);
    expect(await callersOf(hive)).toEqual(["app.py:2 second calls lib.py load (import)"]);
  });

  it("never gives one database's file for another's of the same number, even in one scope", async () => {
    const [one, two] = [await hiveWith(shop("one")), await hiveWith(shop("two"))];
    await callersOf(one);
    expect(await callersOf(two)).toEqual(["app.py:2 two calls lib.py load (import)"]);
    // As after a restore from a backup, behind the same address.
    two.services.graph = graphStore(two.db, one.services.graph.cacheScope);
    expect(await callersOf(two)).toEqual(["app.py:2 two calls lib.py load (import)"]);
  });

  it("is dropped once it has outgrown its room", async () => {
    const big = Array.from({ length: 9000 }, (_, n) => `def function_number_${n}(): pass\n`).join("");
    const hive = await hiveWith({ ...shop("first"), "big.py": big });
    hive.services.graph = graphStore(hive.db, { maxBytes: 1_500_000 });
    await callersOf(hive);
    await callersOf(hive, "function_number_1");
    hive.roundTrips = 0;
    await callersOf(hive);
    expect(hive.roundTrips).toBeGreaterThan(1);
  });
});

it("finds the one user of a name that hundreds of files use for something else, in portions if need be", async () => {
  const others = Array.from({ length: 310 }, (_, n) => [`app/u${n}.py`, `import json\ndef f(): json.load(${n})\n`]);
  const hive = await hiveWith({ ...Object.fromEntries(others), "lib.py": "def load(): pass\n" });
  writeFiles(hive.root, { "z.py": "from lib import load\ndef mine(): load()\n" });
  await hive.ingest(hive.root);
  const whole = await hive.ok("kairos_trace", { term: "load", ...CALLERS });
  expect([edgeLines(whole), whole.truncated]).toEqual([["z.py:2 mine calls lib.py load (import)"], false]);

  hive.services.graph = graphStore(hive.db, { maxBytes: 300_000 });
  const pages = [await hive.ok("kairos_trace", { term: "load", ...CALLERS })];
  while (pages.at(-1).cursor)
    pages.push(await hive.ok("kairos_trace", { term: "load", ...CALLERS, cursor: pages.at(-1).cursor }));
  expect(pages.map(({ truncated }) => truncated)).toEqual([true, false]);
  expect(pages.flatMap(edgeLines)).toEqual(edgeLines(whole));
});

it("reads a file whose outline is not packed, as that of a file that came in parts", async () => {
  const hive = await hiveWith(shop("first"));
  await hive.db.driver.batch([{ sql: "UPDATE graph_files SET outline = NULL", args: [] }], "write");
  expect(await callersOf(hive)).toEqual(["app.py:2 first calls lib.py load (import)"]);
});

it("says that a name occurs in a file that was parsed in part, whether or not it is defined", async () => {
  const hive = await hiveWith({
    ...shop("first"),
    "broken.py": "x = = load(lost_name\n",
    "café.py": "def café(): pass\n",
  });
  expect((await hive.ok("kairos_trace", { term: "load" })).warnings).toEqual([expect.stringContaining("broken.py")]);
  expect((await hive.call("kairos_trace", { term: "lost_name" })).error).toContain("parsed only in part (broken.py)");
  for (const term of ["app.py:2", "café".normalize("NFD")]) {
    const { nodes, warnings = [] } = await hive.ok("kairos_trace", { term, depth: 0 });
    expect([nodes.map(({ kind }) => kind), warnings]).toEqual([["function"], []]);
  }
});

it("answers other operations' questions: definitions and edges", async () => {
  const hive = await hiveWith({
    ...shop("first"),
    "old.py": "import json\nfrom lib import gone\ngone()\njson.load()\n",
  });
  const { projects, refs } = await hive.services.catalog.lookup({
    projects: ["shop"],
    others: 0,
    refs: [],
    folders: [],
    holder: "",
    now: 0,
  });
  const graph = new CodeGraph(
    hive.services.graph,
    refs.find(({ project }) => project === projects[0].key),
  );

  const { result: named } = await findDefinitions(graph, ["lib.load", "nothing"]);
  expect(named.map(({ nodes }) => nodes.map(({ label }) => label))).toEqual([["load"], []]);
  const { result: around } = await findEdges(graph, [named[0].nodes[0].id], { incoming: ["calls"], outgoing: [] });
  expect(around.map(({ incoming, complete }) => [incoming.map(({ subject }) => subject.label), complete])).toEqual([
    [["first"], true],
  ]);
});

it("packs any uses so that all, or those of one word, come back", () => {
  const target = fc.oneof(
    fc.constantFrom("a", "a b", "ab", "#1 : a"),
    fc.string({ minLength: 1, unit: "binary-ascii" }),
  );
  const use = fc.tuple(fc.integer({ min: -1, max: 9 }), fc.constantFrom(...USE_PREDICATES), target, fc.nat(99));
  const sorted = (uses) => uses.map((each) => JSON.stringify(each)).sort();
  fc.assert(
    fc.property(fc.array(use), target, (uses, word) => {
      const packed = packUses(uses);
      expect(sorted(unpackUses(packed))).toEqual(sorted(uses));
      const hasWord = ([, , text]) => text.includes(word);
      expect(sorted(unpackUses(packed, { word }).filter(hasWord))).toEqual(sorted(uses.filter(hasWord)));
    }),
    { seed: 3 },
  );
});
