import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { excerptsOf, GAP } from "../../lib/code/explore/excerpts.ts";
import { explore } from "../../lib/tools/code/explore.ts";
import { SHOP } from "../search/shop.ts";
import { kairos, kairosJson } from "../support/cli.ts";
import { folderWith } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

const namesOf = ({ hits }) => hits.map((hit) => hit.qualified_name);
const firstFor = async (hive, query, args) => {
  const [hit] = (await hive.ok("kairos_explore", { query, ...args })).hits;
  return `${hit.provenance.source_path} ${hit.qualified_name}`;
};

const TILL = {
  "src/till.ts": `import { round } from "./money.ts";
export interface Priced {
  ring(amount: number): number;
}
export class Till implements Priced {
  ring(amount: number): number {
    return round(amount);
  }
}
export class TouristTill extends Till {
  ring(amount: number): number {
    return amount;
  }
}
`,
  "src/money.ts": "export function round(amount: number): number {\n  return Math.round(amount);\n}\n",
  "src/shop.ts": 'import { Till } from "./till.ts";\nexport function sell() {\n  return new Till().ring(1);\n}\n',
  "test/till.test.ts": 'import { Till } from "../src/till.ts";\nit("adds up", () => {\n  new Till().ring(2);\n});\n',
};

test("a question gives the definition with its code, and what explains it", async () => {
  const hive = await hiveWith(TILL);
  const result = await hive.ok("kairos_explore", { query: "How does Till.ring round an amount?" });
  const [hit] = result.hits;
  expect(hit).toMatchObject({
    qualified_name: "Till.ring",
    content: "  ring(amount: number): number {\n    return round(amount);\n  }",
    content_ranges: [[6, 8]],
  });
  const related = result.related.filter(({ of }) => of === hit.span_id);
  expect(related.map(({ relation, qualified_name }) => `${relation} ${qualified_name}`)).toEqual([
    "caller sell",
    "callee round",
    "implementation TouristTill.ring",
    "base Priced.ring",
    "test adds up",
  ]);
  expect(explore.render(result)).toContain(
    "src/till.ts:6-8 method Till.ring\n6   ring(amount: number): number {\n7     return round(amount);\n8   }\n" +
      "  used by sell src/shop.ts:3\n  calls round src/money.ts:1\n",
  );
});

describe("a stack trace from another machine", () => {
  const FILES = {
    "shop/cart.py": "def total(cart):\n    return 1\n\ndef weigh(cart):\n    return 2\n",
    "src/cart.ts": "export function total() {}\nexport function weigh() {}\n",
    "src/main/java/com/shop/Cart.java": "package com.shop;\nclass Cart {\n  void total() {}\n  void weigh() {}\n}\n",
    "till/cart.go": "package till\nfunc Total() {}\nfunc Weigh() {}\n",
    "src/cart.rs": "fn total() {}\nfn weigh() {}\n",
    "lib/shop/cart.rb": "class Cart\n  def total\n  end\n  def weigh\n  end\nend\n",
    "src/Shop/Cart.cs": "namespace Shop;\nclass Cart {\n  void Total() {}\n  void Weigh() {}\n}\n",
  };

  test("leads to its innermost frame in the project, though the lines have moved", async () => {
    const hive = await hiveWith(FILES);
    for (const [path, trace] of Object.entries({
      "shop/cart.py": `File "C:\\env\\site-packages\\shop\\cart.py", line 90, in total
File "C:\\env\\site-packages\\shop\\cart.py", line 1, in weigh\nFile "C:\\env\\lib\\json\\cart.py", line 2, in dumps`,
      "src/cart.ts":
        "at weigh (/app/node_modules/shop/dist/cart.js:1:1)\nat total (/app/node_modules/shop/dist/cart.js:7:1)",
      "src/main/java/com/shop/Cart.java": "at com.shop.Cart.weigh(Cart.java:70)\nat com.shop.Cart.total(Cart.java:9)",
      "till/cart.go":
        "x/till.Weigh()\n\t/go/mod/x@v1.0.0/till/cart.go:9 +0x1\nx/till.Total()\n\t/go/mod/x@v1.0.0/till/cart.go:2",
      "src/cart.rs":
        "0: shop::cart::weigh\n  at /cargo/shop-0.1.0/src/cart.rs:8:1\n1: shop::cart::total\n  at ./src/cart.rs:1:1",
      "lib/shop/cart.rb":
        "/gems/shop-1.0/lib/shop/cart.rb:30:in 'Cart#weigh'\nfrom /gems/shop-1.0/lib/shop/cart.rb:2:in `total'",
      "src/Shop/Cart.cs": "   at Shop.Cart.Weigh()\n   at Shop.Cart.Total() in D:\\a\\src\\Shop\\Cart.cs:line 3",
    })) {
      expect
        .soft((await firstFor(hive, `It crashes\n${trace}`)).toLowerCase())
        .toMatch(new RegExp(`^${path} .*weigh$`, "i"));
    }
  });

  test("or a bare place, leads to whatever is at its line", async () => {
    const hive = await hiveWith(FILES);
    expect(await firstFor(hive, "thread 'main' panicked at src/cart.rs:2:5")).toBe("src/cart.rs weigh");
  });
});

test.each([
  ["a.py", 'def check(a, b):\n    raise KeyError(f"no shelf holds {a} in aisle {b}")\n'],
  ["a.go", 'package a\nfunc check() error {\n\treturn fmt.Errorf("no shelf holds %q in aisle %d", a, b)\n}\n'],
  ["A.java", 'class A {\n  void check() {\n    throw new E("no shelf holds " + a + " in aisle " + b);\n  }\n}\n'],
])("a message is traced to its template in %s", async (path, text) => {
  const decoy = "def aisle_shelf(socks):\n    # A shelf in the aisle holds socks.\n    return socks.shelf.aisle\n";
  const hive = await hiveWith({ [path]: text, "stock.py": decoy });
  expect(await firstFor(hive, "Checkout stops\nError: no shelf holds socks in aisle 7")).toMatch(/check$/);
});

test("a long body is cut to its signature and the part that matters", async () => {
  const steps = Array.from({ length: 900 }, (_, n) => `    step_${n} = advance(the_state_so_far, ${n})`);
  steps[700] = "    copy_refunds(ledger)";
  const hive = await hiveWith({ "long.py": `def settle():\n${steps.join("\n")}\n` });
  const result = await hive.ok("kairos_explore", { query: "where are refunds copied", budget: 500 });
  const [{ content, provenance }] = result.hits;
  expect([namesOf(result), provenance.end_line]).toEqual([["settle"], 901]);
  expect(content).toMatch(/^def settle\(\):\n…\n.*step_699.*\n {4}copy_refunds\(ledger\)\n.*step_701/s);
  expect(content.length).toBeLessThanOrEqual(500);
  expect(explore.render(result)).toContain("\n702     copy_refunds(ledger)\n");
});

test("excerpts keep within the budget, are true to their lines, and have no line twice", () => {
  const file = Array.from({ length: 80 }, (_, at) => `${at + 1} ${'"x(\t'.repeat(at % 9)}`);
  const body = fc.tuple(
    fc.integer({ min: 1, max: 80 }),
    fc.integer({ min: 1, max: 80 }),
    fc.integer({ min: 1, max: 9 }),
  );
  fc.assert(
    fc.property(fc.array(body, { maxLength: 6 }), fc.nat(3000), (shapes, budget) => {
      const bodies = shapes.map(([start_line, length, weight]) => {
        const lines = file.slice(start_line - 1, start_line - 1 + length);
        return {
          version: 1,
          start_line,
          name_line: start_line,
          lines,
          likelihood: weight / 9,
          worthOf: (_text, line) => line % 7,
        };
      });
      const excerpts = excerptsOf(bodies, budget).filter(Boolean);
      for (const { content, content_ranges } of excerpts) {
        const stretches = content_ranges.map(([first, last]) => file.slice(first - 1, last).join("\n"));
        expect(content).toBe(stretches.join(`\n${GAP}\n`));
      }
      const lines = excerpts.flatMap(({ content }) => content.split("\n")).filter((line) => line !== GAP);
      expect(new Set(lines).size).toBe(lines.length);
      expect(excerpts.map(({ content }) => content).join("").length).toBeLessThanOrEqual(budget);
    }),
    { seed: 1 },
  );
});

test("a task is explored by its text and its anchors, with what else is anchored there", async () => {
  const hive = await hiveWith(SHOP);
  const create = async (title, anchors) => (await hive.ok("mcp_mem_kanban_create", { title, anchors })).task.id;
  const task_id = await create("Coupons lower the total twice", ["Invoice.load"]);
  const other = await create("Split the cart", ["shop/cart.py"]);
  await hive.ok("mcp_memory_add", { type: "decision", content: "Keep JSON", anchors: ["Invoice.load"] });
  const result = await hive.ok("kairos_explore", { task_id });
  expect(namesOf(result).slice(0, 2)).toEqual(["Invoice.load", "Cart.apply_coupon"]);
  expect([result.tasks.map(({ id }) => id), result.memory.map(({ content }) => content)]).toEqual([
    [other],
    ["Keep JSON"],
  ]);
  expect(await hive.call("kairos_explore", { task_id: "t_none" })).toMatchObject({ code: "not_found" });
});

test("filters, the budget and the limit are kept to, and an empty answer says why", async () => {
  const hive = await hiveWith(SHOP);
  const query = "how a coupon lowers the total";
  expect(await firstFor(hive, query)).toBe("shop/cart.py Cart.apply_coupon");
  expect(await firstFor(hive, `which test checks ${query}`)).toMatch(/test_coupon_lowers_total$/);
  expect(await firstFor(hive, query, { path: "shop/inv*" })).toBe("shop/invoice.py Invoice.total");
  expect(await firstFor(hive, query, { language: "markdown" })).toMatch(/^README.md .*Discounts$/);

  const { hits } = await hive.ok("kairos_explore", { query: "Cart.total", budget: 0, limit: 2 });
  expect(hits.map((hit) => hit.content)).toEqual([undefined, undefined]);
  await hive.ok("kairos_well_create", { name: "one", purpose: "One method" });
  await hive.ok("kairos_well_add_member", { name: "one", id: hits[0].span_id });
  expect(namesOf(await hive.ok("kairos_explore", { query, well: "one" }))).toEqual(["Cart.total"]);

  const { warnings } = await hive.ok("kairos_explore", { query, path: "shp" });
  expect(warnings).toEqual([expect.stringContaining("Did you mean shop?")]);
  for (const args of [{}, { query: " " }, { query: "?!" }]) {
    expect(await hive.call("kairos_explore", args)).toMatchObject({ code: "invalid" });
  }
  expect(await hive.call("kairos_explore", { query: "x".repeat(60_001) })).toMatchObject({ code: "too_large" });
  expect((await hive.call("kairos_search", { query: "x".repeat(2001) })).error).toContain("kairos_explore");
});

test("any text up to the limit is answered", async () => {
  const hive = await hiveWith(SHOP);
  const pieces = [
    "cart ",
    "a.",
    "a/",
    "at (",
    '"',
    "`",
    "<!--",
    "Error: ",
    "\n",
    "x_y",
    "/",
    "订单",
    "\0",
    "\ud800",
    "::",
    "1.2 ",
  ];
  const longest = `total ${pieces.map((piece) => piece.repeat(4000).slice(0, 3700)).join("")}`.padEnd(60_000, "/a");
  const repeated = [longest, ...pieces.map((piece) => `total ${piece.repeat(1000)}`)];
  const mixed = fc.sample(fc.string({ unit: fc.constantFrom(...pieces), size: "medium" }), { seed: 1, numRuns: 20 });
  for (const query of [...repeated, ...mixed.map((text) => `total ${text}`)]) {
    expect((await hive.ok("kairos_explore", { query })).hits, query.slice(0, 20)).not.toEqual([]);
  }
});

test("a reply that is too small for its hits goes on at a cursor", async () => {
  const folder = "a-long-name/".repeat(40);
  const files = Array.from({ length: 25 }, (_, n) => [`${folder}${n}.py`, "def refund(): 1\ndef refund_all(): 2\n"]);
  const hive = await hiveWith(Object.fromEntries(files));
  const ids = new Set();
  let cursor;
  do {
    const page = await hive.ok("kairos_explore", { query: "refund", limit: 50, budget: 100_000, cursor });
    expect(JSON.stringify(page).length).toBeLessThanOrEqual(40_000);
    expect(page.hits.length).toBeLessThan(50);
    for (const { span_id } of page.hits) ids.add(span_id);
    ({ cursor } = page);
  } while (cursor);
  expect(ids.size).toBe(50);
});

test("over a network it takes at most six round trips, with a task too", async () => {
  for (const byTask of [false, true]) {
    const hive = await hiveWith(TILL);
    Object.assign(hive.services.graph, { isLocal: false });
    const { token } = await hive.ok("kairos_token_create", { name: "ann", role: "reader" });
    const { task } = await hive.ok("mcp_mem_kanban_create", { title: "Till.ring rounds wrongly" });
    hive.roundTrips = 0;
    const { related } = await hive.ok("kairos_explore", byTask ? { task_id: task.id } : { query: task.title }, token);
    expect(hive.roundTrips).toBeLessThanOrEqual(6);
    expect(related.map(({ name }) => name)).toEqual(expect.arrayContaining(["sell", "round"]));
  }
});

test("the command reads a report from standard input, as Windows saves it too", async () => {
  const root = folderWith(SHOP);
  await kairosJson(root, ["ingest"]);
  const report = Buffer.from('\ufeffIt fails\r\n  File "/x/shop/auth.py", line 2, in check\r\n', "utf16le");
  const { stdout } = await kairos(root, ["explore", "-"], {}, report);
  expect(stdout).toContain("shop/auth.py:1-2 function check\n1 def check(password):");
});
