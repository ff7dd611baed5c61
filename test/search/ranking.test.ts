import { expect, test } from "vitest";
import { WEIGHTS } from "../../lib/code/rank/signals.ts";
import { search } from "../../lib/tools/code/search.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";
import { SHOP } from "./shop.ts";

const place = (hit) => `${hit.provenance.source_path} ${hit.qualified_name}`.trim();
const places = async (hive, query, args) => (await hive.ok("kairos_search", { query, ...args })).hits.map(place);

test("the golden ranking", async () => {
  const hive = await hiveWith(SHOP);
  const queries = [
    "Cart",
    "total",
    "how a coupon lowers the total",
    "cart tests",
    "password authentication",
    "coupon docs",
  ];
  let golden = "";
  for (const query of queries) golden += `${[query, ...(await places(hive, query, { limit: 5 }))].join("\n  ")}\n`;
  await expect(golden).toMatchFileSnapshot("golden.txt");
});

test("an exact name gives its definition first, however it is written", async () => {
  const hive = await hiveWith(SHOP);
  for (const [query, first] of Object.entries({
    Cart: "shop/cart.py Cart",
    "Cart.total": "shop/cart.py Cart.total",
    "Invoice.total()": "shop/invoice.py Invoice.total",
    "shop.invoice.Invoice.total": "shop/invoice.py Invoice.total",
    "apply_coupon()": "shop/cart.py Cart.apply_coupon",
    applyCoupon: "shop/cart.py Cart.apply_coupon",
    "storage.close": "shop/storage.py close",
    "stock::count": "native/stock.cpp stock.count",
    "audit::count": "native/stock.cpp audit.count",
    MAX_ITEMS: "shop/cart.py MAX_ITEMS",
    test_cart_total: "tests/test_cart.py test_cart_total",
  })) {
    expect.soft((await places(hive, query))[0], query).toBe(first);
  }
});

test("a name in a sentence raises its definition", async () => {
  const hive = await hiveWith(SHOP);
  for (const query of ["when storage.close runs", "when close() runs"]) {
    const [hit] = (await hive.ok("kairos_search", { query, explain: true })).hits;
    expect(hit, query).toMatchObject({ name: "close", signals: { mentioned_name: WEIGHTS.question.mentioned_name } });
  }
});

test("a definition is not lost among hundreds of files that use its name more", async () => {
  const users = Array.from({ length: 450 }, (_, n) => [`ledger/ledger_${n}.txt`, "ledger ledger ledger\n"]);
  const hive = await hiveWith({
    ...Object.fromEntries(users),
    "a.py": "def other():\n    pass\ndef ledger():\n    pass\n",
  });
  expect((await places(hive, "ledger"))[0]).toBe("a.py ledger");
  expect(await places(hive, "ledger", { path: "ledger/ledger_449.txt" })).toEqual(["ledger/ledger_449.txt"]);
  expect(await places(hive, "ledger", { limit: 80 })).toHaveLength(80);
});

test("code comes before its tests and docs, unless the query asks for them", async () => {
  const hive = await hiveWith(SHOP);
  expect((await places(hive, "coupon lowers the total"))[0]).toBe("shop/cart.py Cart.apply_coupon");
  expect((await places(hive, "test that a coupon lowers the total"))[0]).toMatch(/test_coupon_lowers_total$/);
  expect((await places(hive, "coupon docs"))[0]).toMatch(/^README.md .*Discounts$/);
  expect((await places(hive, "cart example"))[0]).toMatch(/^examples\/cart_demo.py/);
});

test("the snippet shows the matching lines from deep in a long function", async () => {
  const steps = Array.from({ length: 900 }, (_, n) => `    step_${n} = advance(the_state_so_far, ${n})`);
  steps[700] = "    copy_refunds(ledger)";
  const hive = await hiveWith({ "long.py": `def settle():\n${steps.join("\n")}\n` });
  const [hit] = (await hive.ok("kairos_search", { query: "copying a refund" })).hits;
  expect(hit).toMatchObject({ name: "settle", snippet: "copy_refunds(ledger)", snippet_lines: [702] });
  expect(hit.provenance.end_line - hit.provenance.start_line).toBeLessThan(100);
});

test("each score is the sum of its named signals", async () => {
  const hive = await hiveWith(SHOP);
  const result = await hive.ok("kairos_search", { query: "Cart.total", explain: true });
  const { hits } = result;
  expect(search.render(result)).toMatch(/score [\d.]+ = .*exact_name 20.*\n {2}exact_name +the query is its name/s);
  for (const { score, signals } of hits) expect(Object.values(signals).reduce((a, b) => a + b)).toBeCloseTo(score, 2);
});

test("the order in which files were uploaded changes nothing, even among ties", async () => {
  const twins = Array.from({ length: 200 }, (_, n) => [`notes/n${n + 100}.txt`, "the same refund\n"]);
  const atOnce = await hiveWith(Object.fromEntries(twins));
  const lastFirst = await openHive();
  const root = folderWith(Object.fromEntries(twins.slice(100)));
  await lastFirst.ingest(root);
  writeFiles(root, Object.fromEntries(twins));
  await lastFirst.ingest(root);
  expect(await places(lastFirst, "refund")).toEqual(await places(atOnce, "refund"));
});

test("a search takes four round trips, and ten hits about 1,200 tokens", async () => {
  const body = "    refund = compute_refund(order, customer, currency, reason, approved_by, ledger)\n".repeat(20);
  const files = Array.from({ length: 12 }, (_, n) => [`billing/refund_${n}.py`, `def handle(order):\n${body}`]);
  const hive = await hiveWith(Object.fromEntries(files));
  const { token } = await hive.ok("kairos_token_create", { name: "ann", role: "reader" });
  await hive.ok("kairos_status", {}, token);
  hive.roundTrips = 0;
  const result = await hive.ok("kairos_search", { query: "compute a refund" }, token);
  expect(hive.roundTrips).toBe(4);
  expect(result.hits).toHaveLength(10);
  const CHARS_PER_TOKEN = 4;
  expect(search.render(result).length / CHARS_PER_TOKEN).toBeLessThan(1300);
});

test("in a large project, words that nearly every file has still find what they should", async () => {
  const text = (n) => `${"common usual\n".repeat(3)}${n % 7 === 0 ? "refund" : ""} ${n === 7 ? "ledger" : ""}\n`;
  const files = Array.from({ length: 4100 }, (_, n) => [`notes/${n}.txt`, text(n)]);
  const hive = await hiveWith(Object.fromEntries(files));
  expect((await places(hive, "common usual refund ledger"))[0]).toBe("notes/7.txt");
  expect(await places(hive, "common nonesuch")).toHaveLength(10);
  expect(await places(hive, "common refund", { path: "notes/8.txt" })).toEqual(["notes/8.txt"]);
});

test("a word in more than ten thousand spans is found in the right one", async () => {
  const source = (n) =>
    Array.from({ length: 13 }, (_, f) => `def f${f}(self): return ${n === 5 && f === 9 ? "refund" : 0}\n`);
  const hive = await hiveWith(
    Object.fromEntries(Array.from({ length: 810 }, (_, n) => [`m${n}.py`, source(n).join("")])),
  );
  const [hit] = (await hive.ok("kairos_search", { query: "self refund", explain: true })).hits;
  expect(place(hit)).toBe("m5.py f9");
  expect(hit.signals.span_cover).toBeCloseTo(WEIGHTS.question.span_cover);
});

test("in a large project, files that only have a word of the query in their path do not crowd out the answer", async () => {
  const source = (n) => `def file_${n}():\n    return "file"\n`;
  const lookalikes = Array.from({ length: 55 }, (_, n) => [`formats/file_${n}.py`, source(n)]);
  const others = Array.from({ length: 2200 }, (_, n) => [`tables/t${n}.py`, `T = ${n}\n`]);
  const hive = await hiveWith({
    ...Object.fromEntries([...lookalikes, ...others]),
    "scratch.py": 'def close(self):\n    """Cleanup of a temporary file."""\n',
  });
  expect(await places(hive, "temporary file cleanup", { limit: 1 })).toEqual(["scratch.py close"]);
});
