import { expect, test } from "vitest";
import { explore } from "../../lib/tools/code/explore.ts";
import { SHOP } from "../search/shop.ts";
import { hiveWith } from "../support/hive.ts";

const linesOf = (count, lineOf) => Array.from({ length: count }, (_, n) => lineOf(n)).join("\n");

test("the likeliest definition is whole, and dozens more have a line each under their file", async () => {
  const body = (n) => linesOf(35, (step) => `    amount = adjust_${n}(amount, ${step})`);
  const functions = (file) => linesOf(15, (n) => `def settle_${file}_${n}(amount):\n    # refund\n${body(n)}\n`);
  const hive = await hiveWith(Object.fromEntries(["a", "b", "c"].map((file) => [`${file}.py`, functions(file)])));
  const result = await hive.ok("kairos_explore", { query: "A refund is lost\n\nIt happens on Mondays." });
  const shown = result.hits.filter(({ content }) => content);
  expect(shown.length).toBeGreaterThan(1);
  for (const { content_ranges, provenance } of shown) {
    expect(content_ranges).toEqual([[provenance.start_line, provenance.end_line]]);
  }
  expect(result.hits.length + result.further.length, "definitions named").toBe(35);
  const text = explore.render(result);
  expect(text).toMatch(/\nAlso:\n[abc]\.py\n \d+ def settle_\w+\(amount\):\n.*\n \d+ settle_\w+\n/s);
  expect(text.length).toBeLessThan(5500);
});

test("a clear answer is not padded, and a weak one says so", async () => {
  const hive = await hiveWith(SHOP);
  const clear = await hive.ok("kairos_explore", { query: "Cart.apply_coupon" });
  expect(clear.hits.filter(({ content }) => content).map(({ name }) => name)).toEqual(["apply_coupon"]);
  expect(clear.warnings).toBeUndefined();
  const weak = await hive.ok("kairos_explore", { query: "kubernetes autoscaler drains the cart" });
  expect(weak.warnings).toEqual([expect.stringMatching(/^The match is weak: .*"kubernetes", "autoscaler"/)]);
});

test.each([
  ["warnings", (n) => `shop/storage.py:${n % 9}:1: warning: unused database engine session [-W${n}]\n  ${n} | engine`],
  ["progress", (n) => `2026-01-01T10:00:0${n % 9}Z [ ${n}%] Building shop/storage.py database engine session_${n}`],
  ["output of no known form", (n) => `>> database engine session factory item${n} of batch${n}`],
])("a pasted log of %s does not outvote the title", async (_kind, lineOf) => {
  const hive = await hiveWith(SHOP);
  const query = `A coupon lowers the total twice\n\n\`\`\`\n${linesOf(90, lineOf)}\n\`\`\``;
  const [first] = (await hive.ok("kairos_explore", { query })).hits;
  expect(first.qualified_name).toBe("Cart.apply_coupon");
});

test("a frame is read whatever its folders, its language, its wording or its colours", async () => {
  const three = (head, tail = "}") =>
    ["first", "second", "third"].map((name) => `${head(name)}\n  return v[1];\n${tail}\n`).join("");
  const hive = await hiveWith({
    "app/(shop)/[id]/page.js": three((name) => `export function ${name}(v) {`),
    "app/about/page.js": three((name) => `export function ${name}(v) {`),
    "src/oven.php": `<?php ${three((name) => `function ${name}($v) {`)}`,
    "src/Mill/Sieve.cs": `class Sieve { ${three((name) => `int ${name}() {`)}}`,
    "pkg/berth.py": three((name) => `def ${name}(v):`, ""),
  });
  for (const [frame, path] of [
    ["    at /srv/app/(shop)/[id]/page.js:5:16", "app/(shop)/[id]/page.js"],
    ["    at t (/srv/app/(shop)/[id]/page.js:5:16)", "app/(shop)/[id]/page.js"],
    ["   à Mill.Sieve.<second>d__4.MoveNext() dans C:\\build\\src\\Mill\\Sieve.cs:ligne 5", "src/Mill/Sieve.cs"],
    ["   場所 Mill.Sieve.second() 場所 C:\\build\\src\\Mill\\Sieve.cs:行 5", "src/Mill/Sieve.cs"],
    ["   bei Mill.Sieve.second()", "src/Mill/Sieve.cs"],
    ['PHP Warning:  Undefined array key "k" in /var/www/src/oven.php on line 5', "src/oven.php"],
    ["<b>Warning</b>: oops in <b>/var/www/src/oven.php</b> on line <b>5</b>", "src/oven.php"],
    ["\u001b[1m\u001b[31mpkg/berth.py\u001b[0m:5: IndexError", "pkg/berth.py"],
    ["^[[31mpkg/berth.py^[[0m:5: IndexError", "pkg/berth.py"],
  ]) {
    const [hit] = (await hive.ok("kairos_explore", { query: `Blank screen\n\n${frame}` })).hits;
    expect.soft(`${hit.provenance.source_path} ${hit.name}`, frame).toBe(`${path} second`);
  }
});
