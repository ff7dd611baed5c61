import fc from "fast-check";
import { expect, test } from "vitest";
import { writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";
import { changesOf } from "./report.ts";

const told = ({ symbols }) =>
  symbols.map(
    ({ change, qualified_name, signature_changed }) =>
      `${change} ${qualified_name}${signature_changed ? " (signature)" : ""}`,
  );
const dangling = (report) => report.dangling.map(({ source_path, line, name }) => `${source_path}:${line} ${name}`);

const BODY =
  "    price = sum(item.price * item.count for item in items)\n    return round(price + shipping(items), 2)\n";
const CART = `class Cart:\n    def total(self):\n        return 1\n\n    def clear(self):\n        self.items = []\n`;

test.each([
  ["a body", "a.py", CART, CART.replace("return 1", "return 2"), ["changed Cart.total"]],
  ["a parameter", "a.py", CART, CART.replace("total(self)", "total(self, tax)"), ["changed Cart.total (signature)"]],
  ["a base", "a.py", CART, CART.replace("Cart:", "Cart(Base):"), ["changed Cart (signature)"]],
  ["a body on the line of its name", "a.py", "def f(a): return 1\n", "def f(a): return 2\n", ["changed f"]],
  ["a new method", "a.py", CART, `${CART}\n    def size(self):\n        return 0\n`, ["added Cart.size"]],
  ["a renamed class", "a.py", CART, CART.replace("Cart", "Basket"), ["renamed Basket"]],
  [
    "a rename with an edit",
    "a.py",
    `def total(items):\n${BODY}`,
    `def amount(items):\n${BODY.replace("2", "3")}`,
    ["renamed amount"],
  ],
  [
    "one function for another",
    "a.py",
    `def total(items):\n${BODY}`,
    "def log(text):\n    print(text)\n",
    ["removed total", "added log"],
  ],
  [
    "an arrow function's body",
    "a.ts",
    "export const f = (a: number) => a + 1;\n",
    "export const f = (a: number) => a + 2;\n",
    ["changed f"],
  ],
  [
    "an arrow function's type",
    "a.ts",
    "export const f = (a: number) => a;\n",
    "export const f = (a: string) => a;\n",
    ["changed f (signature)"],
  ],
  [
    "a result's type",
    "a.ts",
    "function f(): A {\n  return g();\n}\n",
    "function f(): B {\n  return g();\n}\n",
    ["changed f (signature)"],
  ],
  [
    "parameters laid out anew",
    "a.ts",
    "function f(a, b) {\n  g();\n}\n",
    "function f(\n  a,\n  b,\n) {\n  g();\n}\n",
    ["changed f"],
  ],
  ["a constant's value", "a.go", "package a\n\nconst Limit = 1\n", "package a\n\nconst Limit = 2\n", ["changed Limit"]],
  [
    "one more overload",
    "A.java",
    "class A {\n  int f(int a) { return a; }\n}\n",
    "class A {\n  int f() { return 0; }\n  int f(int a) { return a; }\n}\n",
    ["added A.f"],
  ],
])("%s is told as it is", async (_kind, path, before, after, expected) => {
  expect(told(await changesOf({ [path]: before }, { [path]: after }))).toEqual(expected);
});

test("whatever the edits, exactly the edited definitions are told, and none that only moved", async () => {
  const fates = fc.array(fc.constantFrom("kept", "moved", "changed", "removed", "renamed"), {
    minLength: 2,
    maxLength: 8,
  });
  const property = fc.asyncProperty(fates, fc.boolean(), async (chosen, isReversed) => {
    const definition = (name, number, result = 0) => `def ${name}():\n    return step_${number}(${result})\n\n`;
    const after = chosen.map((fate, number) => ({
      path: fate === "moved" ? "b.py" : "a.py",
      text:
        fate === "removed"
          ? ""
          : definition(`${fate === "renamed" ? "g" : "f"}${number}`, number, Number(fate === "changed")),
    }));
    if (isReversed) after.reverse();
    const textOf = (file) => `# ${file}\n\n${after.flatMap(({ path, text }) => (path === file ? text : [])).join("")}`;
    const before = { "a.py": chosen.map((_, number) => definition(`f${number}`, number)).join("") };
    const report = await changesOf(before, { "a.py": textOf("a.py"), "b.py": textOf("b.py") });
    const expected = chosen.flatMap((fate, number) =>
      ["kept", "moved"].includes(fate) ? [] : `${fate} ${fate === "renamed" ? "g" : "f"}${number}`,
    );
    expect(told(report).sort()).toEqual(expected.sort());
  });
  await fc.assert(property, { seed: 16, numRuns: 15 });
});

test("half a rename dangles where the old name stands, and not where it means another thing", async () => {
  const report = await changesOf(
    {
      "store.py": "def load(path):\n    return open(path)\n",
      "done.py": "from store import load\n\nload('a')\n",
      "left.py": "from store import load\n\ndef run():\n    return load('b')\n",
      "qualified.py": "import store\n\nstore.load('c')\n",
      "other.py": "import json\n\njson.load(None)\n",
      "switched.py": "from store import load\n\nload('d')\n",
    },
    {
      "store.py": "def read(path):\n    return open(path)\n",
      "done.py": "from store import read\n\nread('a')\n",
      "switched.py": "from json import load\n\nload('d')\n",
      "new.py": "import store\n\nstore.load('e')\n",
    },
  );
  expect(report.symbols).toMatchObject([{ change: "renamed", qualified_name: "read", previous_name: "load" }]);
  expect(dangling(report)).toEqual(["left.py:1 load", "left.py:4 load", "new.py:3 load", "qualified.py:3 load"]);
  expect(report.affected).toContainEqual(expect.objectContaining({ qualified_name: "run", depth: 1, via: "load" }));
});

test("a moved file and a moved function are no change, but their old importers dangle", async () => {
  const tax = "export function tax(a: number) {\n  return a / 5;\n}\n";
  const fee = "export function fee() {\n  return 3;\n}\n";
  const report = await changesOf(
    {
      "tax.ts": tax,
      "fees.ts": `${fee}export const other = 1;\n`,
      "a.ts": 'import { tax } from "./tax";\ntax(1);\n',
      "b.ts": 'import { fee } from "./fees";\nfee();\n',
      "c.ts": 'import "./tax";\n',
    },
    { "tax.ts": null, "money/tax.ts": tax, "fees.ts": "export const other = 1;\n", "money/fee.ts": fee },
  );
  expect(report.files).toContainEqual({ source_path: "money/tax.ts", change: "renamed", previous_path: "tax.ts" });
  expect(report.symbols).toEqual([]);
  expect(dangling(report)).toEqual(["a.ts:1 tax", "a.ts:2 tax", "b.ts:1 fee", "b.ts:2 fee", "c.ts:1 tax.ts"]);
});

test("a removed method dangles within its class, and through a typed value", async () => {
  const cart = (extra) =>
    `package shop\n\ntype Cart struct{}\n\nfunc (c *Cart) Pay() int {\n\treturn c.Total()\n}\n${extra}`;
  const report = await changesOf(
    {
      "go.mod": "module shop\n",
      "cart.go": cart("\nfunc (c *Cart) Total() int {\n\treturn 1\n}\n"),
      "till.go": "package shop\n\nfunc ring(c *Cart) int {\n\treturn c.Total()\n}\n",
    },
    { "cart.go": cart("") },
  );
  expect([told(report), dangling(report)]).toEqual([["removed Cart.Total"], ["cart.go:6 Total", "till.go:4 Total"]]);
});

test("what depends on a change comes nearest first, through an interface too, and leads to its tests", async () => {
  const files = {
    "src/till.ts": "export interface Till {\n  ring(): number;\n}\n",
    "src/cash.ts":
      'import type { Till } from "./till";\nexport class Cash implements Till {\n  ring() {\n    return 1;\n  }\n}\n',
    "src/checkout.ts":
      'import type { Till } from "./till";\nexport function checkout(till: Till) {\n  return till.ring();\n}\n',
    "src/order.ts":
      'import { checkout } from "./checkout";\nexport function order(till) {\n  return checkout(till);\n}\n',
    "src/mail.ts": "export function mail() {}\n",
    "test/checkout.test.ts": 'import { checkout } from "../src/checkout";\nit("pays", () => checkout(null));\n',
    "test/order.test.ts": 'import { order } from "../src/order";\nit("orders", () => order(null));\n',
    "test/mail.test.ts": 'import { mail } from "../src/mail";\nit("mails", () => mail());\n',
  };
  const report = await changesOf(files, { "src/cash.ts": files["src/cash.ts"].replace("return 1", "return 2") });
  const inSource = report.affected.filter(({ source_path }) => source_path.startsWith("src/"));
  expect(inSource).toMatchObject([
    { qualified_name: "checkout", depth: 1, via: "Cash.ring", line: 3 },
    { qualified_name: "order", depth: 2, via: "checkout" },
  ]);
  expect(report.tests).toEqual([
    { source_path: "test/checkout.test.ts", reason: expect.stringContaining("checkout → Cash.ring") },
    { source_path: "test/order.test.ts", reason: expect.stringContaining("order → checkout → Cash.ring") },
  ]);
});

test("a test that reaches the change only through a fixture is listed, and says so", async () => {
  const files = {
    "app/server.py": "class Server:\n    def __call__(self):\n        return 1\n",
    "tests/conftest.py": "from app.server import Server\n\ndef server():\n    return Server()\n",
    "tests/test_pages.py": "def test_home(server):\n    assert server()\n",
    "tests/templates/test_page.html": "<p>Home</p>\n",
    "other/test_apart.py": "def test_apart():\n    assert True\n",
  };
  const report = await changesOf(files, { "app/server.py": files["app/server.py"].replace("1", "2") });
  expect(report.tests).toEqual([
    {
      source_path: "tests/test_pages.py",
      reason: "may use it: test_home → server → Server → Server.__call__",
    },
  ]);
});

test("a change of very many files gives a bounded summary, whose cursor leads through every file", async () => {
  const many = (result) =>
    Object.fromEntries(Array.from({ length: 350 }, (_, n) => [`m${n}.py`, `def f${n}():\n    return ${result}\n`]));
  const hive = await hiveWith(many(1));
  writeFiles(hive.root, many(2));
  await hive.ingest(hive.root, { ref: "topic" });
  const paths = [];
  let cursor;
  do {
    const page = await hive.ok("kairos_changes", { ref: "topic", cursor });
    expect(JSON.stringify(page).length).toBeLessThan(40_000);
    expect(page).toMatchObject({ truncated: true, totals: { files: 350, symbols: 300 } });
    expect(page.warnings).toContainEqual(expect.stringContaining("not in 50 more files"));
    paths.push(...page.files.map(({ source_path }) => source_path));
    cursor = page.cursor;
  } while (cursor);
  expect(new Set(paths).size).toBe(350);
  expect(await hive.call("kairos_changes", { ref: "topic", cursor: "1.2" })).toMatchObject({ code: "invalid" });
});
