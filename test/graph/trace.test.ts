import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { kairos } from "../support/cli.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";
import { edgeLines, filesOf } from "./fixture.ts";

const SHOP = filesOf(`
  //- web/view.py
  from core.cart import total
  def view():
      total()
  //- core/cart.py
  from util.money import round_cents
  def total():
      round_cents()
  def clear():
      pass
  //- util/money.py
  from core.log import record
  def round_cents():
      record()
  //- core/log.py
  def record():
      pass`);

const CALLS = { predicates: ["calls"] };
const labels = ({ nodes }) => nodes.map(({ depth, label }) => `${depth} ${label}`);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Every page of a trace. */
async function pagesOf(hive, args) {
  const pages = [await hive.ok("kairos_trace", args)];
  while (pages.at(-1).cursor) pages.push(await hive.ok("kairos_trace", { ...args, cursor: pages.at(-1).cursor }));
  return pages;
}

describe("a walk", () => {
  it("goes as far and as the arguments say", async () => {
    const hive = await hiveWith(SHOP);
    const walk = async (args) => labels(await hive.ok("kairos_trace", { term: "total", ...CALLS, ...args }));
    expect(await walk({})).toEqual(["0 total", "1 view", "1 round_cents", "2 record"]);
    expect(await walk({ depth: 1, direction: "OUT" })).toEqual(["0 total", "1 round_cents"]);
    expect(await walk({ direction: "in" })).toEqual(["0 total", "1 view"]);
    expect(await walk({ predicates: ["contains"] })).toEqual(["0 total", "1 core/cart.py", "2 clear"]);
  });

  it("starts from a name, an id or a path, and links every node to its source", async () => {
    const hive = await hiveWith(SHOP);
    const start = async (term) => (await hive.ok("kairos_trace", { term, directory: "/home/ann/shop" })).nodes[0];
    const total = await start("total");
    expect(total).toMatchObject({
      kind: "function",
      source_link: "vscode://file/home/ann/shop/core/cart.py:2",
      provenance: { source_path: "core/cart.py", start_line: 2, end_line: 3 },
    });
    for (const term of [total.id, "cart.total", "core/cart.py:total", "total()"])
      expect(await start(term)).toEqual(total);
    const file = await start("/home/ann/shop/core/cart.py");
    expect(file).toMatchObject({ kind: "file", label: "core/cart.py" });
    expect(await start(file.id)).toEqual(file);
    expect((await hive.ok("kairos_source_content", { span_id: total.id, ctx_lines: 0 })).content).toContain(
      "def total",
    );
  });

  it("takes a hit inside a long function for the function, and one outside any for the file", async () => {
    const hive = await hiveWith({ "a.py": `import walrus\ndef long():\n${"    pass\n".repeat(150)}    needle()\n` });
    for (const [query, span_kind, label] of [
      ["needle", "part", "0 long"],
      ["walrus", "lines", "0 a.py"],
    ]) {
      const [hit] = (await hive.ok("kairos_search", { query })).hits;
      expect(hit.span_kind).toBe(span_kind);
      expect(labels(await hive.ok("kairos_trace", { term: hit.span_id, depth: 0 }))).toEqual([label]);
    }
  });

  it("answers an unknown term with suggestions, never with another symbol's graph", async () => {
    const hive = await hiveWith(SHOP);
    for (const [term, suggestions] of [
      ["round_cnets", ["round_cents"]],
      ["Total", ["total"]],
      ["Basket.total", ["total"]],
      ["money.py", ["util/money.py"]],
      ["zebra", []],
      ["%'\"", []],
    ]) {
      expect(await hive.call("kairos_trace", { term })).toMatchObject({ code: "not_found", suggestions });
    }
  });

  it("takes at most 2 × depth + 3 round trips, and says when they did not suffice", async () => {
    const chain = times(30, (n) => [`m${n}.py`, `from m${n + 1} import f${n + 1}\ndef f${n}(): f${n + 1}()\n`]);
    const relay = times(40, (n) => [`r${n}.ts`, n < 39 ? `export * from "./r${n + 1}";` : "export function far() {}"]);
    const user = ["user.ts", `import { far } from "./r0";\nfunction near() { far(); }`];
    const hive = await hiveWith(Object.fromEntries([...chain, ...relay, user]), { isLocal: false });
    const counted = async (args) => {
      hive.roundTrips = 0;
      const result = await hive.call("kairos_trace", { ...CALLS, ...args });
      expect(hive.roundTrips).toBeLessThanOrEqual(2 * args.depth + 3);
      return result;
    };
    for (const depth of [0, 1, 2, 5]) {
      const { nodes, truncated } = await counted({ term: "f15", depth });
      expect([nodes.length, truncated]).toEqual([2 * depth + 1, false]);
      expect((await counted({ term: "nothing", depth })).code).toBe("not_found");
    }
    expect(await counted({ term: "near", depth: 1 })).toMatchObject({
      truncated: true,
      warnings: [expect.stringContaining("not followed")],
    });
  });

  it("finds on any call graph the nodes and depths that a plain breadth-first search does", async () => {
    const SIZE = 7;
    const pairs = fc.array(fc.tuple(fc.nat(SIZE - 1), fc.nat(SIZE - 1)), { maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(pairs, fc.constantFrom("in", "out", "both"), async (calls, direction) => {
        const body = (n) =>
          calls.filter(([from]) => from === n).map(([, to]) => `    import m${to}; m${to}.f${to}()\n`);
        const files = times(SIZE, (n) => [`m${n}.py`, `def f${n}():\n    pass\n${body(n).join("")}`]);
        const links = [
          ...(direction === "in" ? [] : calls),
          ...(direction === "out" ? [] : calls.map(([a, b]) => [b, a])),
        ];
        const depths = new Map([[0, 0]]);
        for (const [node, depth] of depths) {
          for (const [from, to] of links) if (from === node && depth < 3 && !depths.has(to)) depths.set(to, depth + 1);
        }
        const hive = await hiveWith(Object.fromEntries(files));
        const found = await hive.ok("kairos_trace", { term: "f0", depth: 3, direction, ...CALLS });
        expect(labels(found).sort()).toEqual([...depths].map(([node, depth]) => `${depth} f${node}`).sort());
      }),
      { seed: 4, numRuns: 15 },
    );
  });
});

describe("a hub", () => {
  const hub = (count) => ({
    "hub.py": "def log(): pass\n",
    ...Object.fromEntries(
      times(count, (n) => [`app/u${n}.py`, `from hub import log\nclass U${n}:\n    def __init__(self): log()\n`]),
    ),
  });

  it("is cut at the limit, and its cursor gives each remaining edge once", async () => {
    const pages = await pagesOf(await hiveWith(hub(25)), { term: "log", depth: 1, limit: 10, ...CALLS });
    expect(pages.map(({ nodes, truncated }) => [nodes.length, truncated])).toEqual([
      [10, true],
      [10, true],
      [8, false],
    ]);
    expect(new Set(pages.flatMap(edgeLines)).size).toBe(25);
  });

  it("keeps the reply small, and says when it did not read every user", async () => {
    const hive = await hiveWith(hub(320));
    for (const [term, warning] of [
      ["log", "Too many files may use hub.py"],
      ["__init__", "Many definitions"],
    ]) {
      const result = await hive.ok("kairos_trace", { term, limit: 1000 });
      expect(JSON.stringify(result).length).toBeLessThanOrEqual(40_000);
      expect(result.truncated).toBe(true);
      expect(result.warnings.join()).toContain(warning);
    }
    const last = await hive.ok("kairos_trace", { term: "U99.__init__", depth: 1, ...CALLS });
    expect(labels(last)).toEqual(["0 U99.__init__", "1 log"]);

    await hive.ok("kairos_well_create", { name: "last", purpose: "Past the cut" });
    for (const id of ["hub.py", "app/u99.py"]) await hive.ok("kairos_well_add_member", { name: "last", id });
    const inWell = await hive.ok("kairos_trace", { term: "log", well: "last", ...CALLS });
    expect([labels(inWell), inWell.truncated]).toEqual([["0 log", "1 U99.__init__"], false]);
  });
});

describe("a well", () => {
  async function shopWith(...members) {
    const hive = await hiveWith(SHOP);
    await hive.ok("kairos_well_create", { name: "task", purpose: "A test" });
    for (const id of members) await hive.ok("kairos_well_add_member", { name: "task", id });
    return hive;
  }

  it("holds the whole walk, which does not leave it and come back", async () => {
    const hive = await shopWith("core/**", "web/view.py");
    await hive.ok("kairos_well_use", { name: "task" });
    const held = await hive.ok("kairos_trace", { term: "view", depth: 5, ...CALLS });
    expect([held.well, labels(held)]).toEqual(["task", ["0 view", "1 total"]]);
    expect(labels(await hive.ok("kairos_trace", { term: "view", depth: 5, well: "", ...CALLS }))).toContain("3 record");
  });

  it("admits a span without the rest of its file", async () => {
    const hive = await shopWith("web/view.py");
    const [total] = (await hive.ok("kairos_trace", { term: "total" })).nodes;
    await hive.ok("kairos_well_add_member", { name: "task", id: total.id });
    const found = labels(await hive.ok("kairos_trace", { term: "total", depth: 3, well: "task" }));
    expect(found.sort()).toEqual(["0 total", "1 view", "1 web/view.py"]);
  });

  it("says when it is unknown, is empty, or lacks the term", async () => {
    const hive = await shopWith();
    const ask = (well) => hive.call("kairos_trace", { term: "total", well });
    expect((await ask("other")).code).toBe("not_found");
    expect(await ask("task")).toMatchObject({ nodes: [], warnings: [expect.stringContaining("empty")] });
    await hive.ok("kairos_well_add_member", { name: "task", id: "web" });
    expect(await ask("task")).toMatchObject({ nodes: [], warnings: [expect.stringContaining("outside the well")] });
  });
});

it("follows an edit in one file from the files that were not sent again, on each ref", async () => {
  const hive = await hiveWith({
    "app.ts": `import { pay } from "./api";\nfunction buy() { pay(); }\n`,
    "api.ts": `export { pay } from "./card";\n`,
    "card.ts": "export function pay() {}\n",
    "cash.ts": "export function pay() {}\n",
  });
  const calls = async (ref) => edgeLines(await hive.ok("kairos_trace", { term: "buy", ref, ...CALLS }));
  writeFiles(hive.root, { "api.ts": `export { pay } from "./cash";\n` });
  expect((await hive.ingest(hive.root, { ref: "cash" })).uploaded).toBe(1);
  expect(await calls("cash")).toEqual(["app.ts:2 buy calls cash.ts pay (import)"]);
  expect(await calls("main")).toEqual(["app.ts:2 buy calls card.ts pay (import)"]);

  // A call, two imports, and three definitions that their files contain.
  const relations = async () => (await hive.ok("kairos_status")).counts.relations;
  expect(await relations()).toBe(6);
  writeFiles(hive.root, { "api.ts": null });
  await hive.ingest(hive.root);
  expect([await calls("main"), await relations()]).toEqual([[], 5]);
});

describe("the command line", () => {
  async function draw(files, ...args) {
    const root = folderWith(files);
    await kairos(root, ["ingest"]);
    const { stdout } = await kairos(root, ["trace", ...args]);
    return stdout
      .replaceAll(root, "")
      .replace(/\b[sa]_\w{9,}/g, "ID")
      .trimEnd()
      .split("\n");
  }

  it("draws a tree", async () => {
    expect(await draw(SHOP, "total", "--predicates", "calls")).toEqual([
      "4 nodes, 3 edges in shop@main",
      "function total [ID] core/cart.py:2-3",
      "├ called by function view (line 3) [ID] web/view.py:2-3",
      "└ calls function round_cents (line 3) [ID] util/money.py:2-3",
      "  └ calls function record (line 3) [ID] core/log.py:1-2",
      "Links are like vscode://file/core/cart.py:2",
    ]);
  });

  it("draws Mermaid in which a heading stays text, and a cut is a comment", async () => {
    const files = { ...SHOP, "a.md": '# "] --> x\n`clear`\n' };
    expect(await draw(files, "clear", "--format", "mermaid", "--predicates", "mentions")).toEqual([
      "flowchart LR",
      '  ID["clear<br>core/cart.py:4"]',
      '  ID["#34;#93; --#62; x<br>a.md:1"]',
      "  ID -.->|mentions| ID",
      "  style ID stroke-width:3px",
    ]);
    expect((await draw(SHOP, "total", "--format", "mermaid", "--limit", "2")).at(-1)).toMatch(/^%% Truncated/);
  });
});

it("starts from a section's qualified name", async () => {
  const hive = await hiveWith({ "a.md": "# Guide\n## Step 1: a.b\n# Other\n## Step 1: a.b\n" });
  const { nodes } = await hive.ok("kairos_trace", { term: "Other > Step 1: a.b", depth: 0 });
  expect(nodes).toMatchObject([{ provenance: { start_line: 4 } }]);
});
