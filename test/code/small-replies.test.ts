import { describe, expect, test } from "vitest";
import { search } from "../../lib/tools/code/search.ts";
import { show } from "../../lib/tools/code/show.ts";
import { sourceContent } from "../../lib/tools/code/source-content.ts";
import { renderEnvelope } from "../../lib/tools/render.ts";
import { SHOP } from "../search/shop.ts";
import { hiveWith } from "../support/hive.ts";

describe("source", () => {
  const placesOf = (result) =>
    [result, ...(result.more ?? [])].map(({ provenance, start_line }) => `${provenance.source_path}:${start_line}`);

  test("is read by name, and several at once however they are listed", async () => {
    const hive = await hiveWith(SHOP);
    const read = (span_id) => hive.call("kairos_source_content", { span_id, ctx_lines: 0 });
    expect((await read("Invoice.total")).content).toBe(
      "    def total(self):\n        return self.cart.total() + self.tax",
    );
    expect(placesOf(await read("total"))).toEqual(["shop/cart.py:11", "shop/invoice.py:4"]);
    expect(placesOf(await read("Shop > Discounts"))).toEqual(["README.md:5"]);
    const terms = ["check", "shop/cart.py#3,4", "stock::count"];
    for (const list of [terms, JSON.stringify(terms), terms.join(", "), terms.join(" ")]) {
      expect(placesOf(await read(list))).toEqual(["shop/auth.py:1", "shop/cart.py:3", "native/stock.cpp:2"]);
    }
    expect(sourceContent.render(await read(terms))).toContain("\n\nshop/cart.py:3-4\n3 class Cart:\n");
  });

  test("of an unknown name is not another's", async () => {
    const hive = await hiveWith(SHOP);
    const read = (span_id) => hive.call("kairos_source_content", { span_id });
    expect(await read("apply_cupon")).toMatchObject({ code: "not_found", suggestions: ["Cart.apply_coupon"] });
    expect(await read("no such check")).toMatchObject({ code: "not_found" });
    expect((await read(["check", "apply_cupon"])).warnings).toEqual([expect.stringContaining("apply_cupon")]);
  });

  test("of several long files comes in pages that miss nothing", async () => {
    const text = (name) => Array.from({ length: 900 }, (_, n) => `${name} has a line with the number ${n}`).join("\n");
    const names = ["a.txt", "b.txt", "c.txt"];
    const hive = await hiveWith(Object.fromEntries(names.map((name) => [name, text(name)])));
    const read = [];
    let cursor;
    do {
      const page = await hive.ok("kairos_source_content", { span_id: names, cursor });
      expect(JSON.stringify(page).length).toBeLessThanOrEqual(40_000);
      read.push(...[page, ...(page.more ?? [])].map(({ content }) => content));
      ({ cursor } = page);
    } while (cursor);
    expect(read.join("\n")).toBe(names.map(text).join("\n"));
  });
});

test("a folder's map has its subfolders, their sizes, and what other files use most", async () => {
  const users = Array.from({ length: 70 }, (_, n) => [
    `app/pages/p${n}.py`,
    `from app.core.money import add, fee\nadd(${n < 2 ? "fee()" : n})\n`,
  ]);
  const hive = await hiveWith({
    ...Object.fromEntries(users),
    "app/core/money.py": "def unused(): pass\ndef fee(): pass\ndef add(x): fee()\n",
    "tests/test_money.py": "from app.core.money import unused\nunused()\n",
    "README.md": "# Shop\n",
  });
  const shown = await hive.ok("kairos_show", { artifact_id: "." });
  expect(renderEnvelope(show, shown).replace(/^Links are like .*\n/m, "")).toBe(
    [
      "./ in shop@main: 73 files, 146 lines, mostly python",
      "app/ 71 files, 143 lines, mostly python",
      "app/core/ 1 file, 3 lines, mostly python",
      "app/pages/ 70 files, 140 lines, mostly python",
      "tests/ 1 file, 2 lines, mostly python (tests)",
      "Most used by other files:",
      "app/core/money.py:3-3 function add (70)",
      "app/core/money.py:2-2 function fee (2)",
      "app/core/money.py:1-1 function unused (1)",
      "Files (show a subfolder for its own):",
      "README.md 1 line",
    ].join("\n"),
  );
  const { map } = await hive.ok("kairos_show", { artifact_id: "app/core" });
  expect(map.most_used.map(({ qualified_name, users }) => `${qualified_name} ${users}`)).toEqual([
    "add 70",
    "fee 2",
    "unused 1",
  ]);
});

test("a text has one link, and an id only where no name would do", async () => {
  const hive = await hiveWith({ "a.py": "import refund\n\ndef refund_all(): pass\n", "b.py": "def refund(): pass\n" });
  const text = search.render(await hive.ok("kairos_search", { query: "refund", directory: "/home/ann/shop" }));
  expect(text.match(/vscode:\S+/g)).toEqual(["vscode://file/home/ann/shop/b.py:1"]);
  expect(text.match(/^.*\[s_\w+\]$/gm)).toEqual([expect.stringMatching(/^a\.py:1-1 lines/)]);
});
