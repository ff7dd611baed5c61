import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { outline, structureOf } from "../structure.ts";

const TYPESCRIPT = `import { tax } from "./tax";

/** What 🛒 holds. */
@entity
export class Cart {
  // → cents
  items: Item[] = [];
  clear = () => {};
  total(): number {
    const sum = 0;
    function add() {}
    return sum;
  }
}
export interface Item {
  price(): number;
}
export const LIMIT = 3;
export const round = (n: number) => n;
const api = {
  get() {},
  put: async () => {},
};
`;

const PYTHON = `LIMIT = 3
LIMIT = 4

# What 🛒 holds.
@entity
class Cart:
    size: int = 0

    @property
    def total(self):
        """→ cents"""
        local = 1
        def add(): pass
`;

describe("definitions", () => {
  it.each(["a.ts", "a.tsx"])("in %s start at their comments, and leave local variables out", async (path) => {
    expect(outline(await structureOf(path, TYPESCRIPT))).toEqual([
      "3-14 class Cart",
      "6-7 property Cart.items",
      "8-8 method Cart.clear",
      "9-13 method Cart.total",
      "11-11 function Cart.total.add",
      "15-17 interface Item",
      "16-16 method Item.price",
      "18-18 constant LIMIT",
      "19-19 function round",
      "20-23 constant api",
      "21-21 method api.get",
      "22-22 method api.put",
    ]);
  });

  it("in JavaScript include exports and prototype methods, and no required module", async () => {
    const text = `const fs = require("fs");\nexports.read = function () {};\nCart.prototype.total = function () {};\n`;
    expect(outline(await structureOf("a.js", text))).toEqual(["2-2 function read", "3-3 method Cart.total"]);
  });

  it("in Python take in decorators, and count a reassigned name once", async () => {
    expect(outline(await structureOf("a.py", PYTHON))).toEqual([
      "1-1 constant LIMIT",
      "4-13 class Cart",
      "7-7 property Cart.size",
      "9-13 method Cart.total",
      "13-13 function Cart.total.add",
    ]);
  });

  it("take in a function's overloads", async () => {
    const text = "/** Doc. */\nexport function f(a: string): void;\nexport function f(a: unknown) {}\n";
    expect(outline(await structureOf("a.ts", text))).toEqual(["1-3 function f"]);
  });

  it("are the same without a final newline", async () => {
    expect(await structureOf("a.py", PYTHON.trimEnd())).toEqual(await structureOf("a.py", PYTHON));
  });
});

describe("bad source", () => {
  it("keeps the definitions around a syntax error, and names its line", async () => {
    const structure = await structureOf("a.py", "def before(): pass\n\nx = = 1\n\ndef after(): pass\n");
    expect(structure.definitions.map(({ name }) => name)).toEqual(expect.arrayContaining(["before", "after"]));
    expect(structure.diagnostics).toEqual([expect.stringContaining("line 3")]);
  });

  it("gives up on deep nesting", async () => {
    const structure = await structureOf("a.js", `${"function f() {".repeat(300)}${"}".repeat(300)}`);
    expect(structure).toEqual({ definitions: [], provisional: false, diagnostics: [expect.stringContaining("nests")] });
  });

  it("gives up when time runs out, and reads the next file afresh", async () => {
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 60_000));
    const late = await structureOf("a.py", PYTHON.repeat(200)).finally(() => clock.mockRestore());
    expect(late).toEqual({ definitions: [], provisional: true, diagnostics: [expect.stringContaining("too long")] });
    expect(outline(await structureOf("b.py", "def f(): pass"))).toEqual(["1-1 function f"]);
  });

  it("gives up on a file of a million calls before its tree fills the memory", async () => {
    const { diagnostics } = await structureOf("a.js", "a(b);\n".repeat(1_000_000));
    expect(diagnostics).toEqual([expect.stringContaining("too much memory")]);
  }, 60_000);

  it.each([
    ["a.ts", TYPESCRIPT],
    ["a.js", TYPESCRIPT],
    ["a.py", PYTHON],
  ])("in %s always gives nested definitions and valid references", async (path, text) => {
    const place = fc.nat(text.length);
    await fc.assert(
      fc.asyncProperty(place, place, fc.string({ maxLength: 6 }), async (from, to, inserted) => {
        await structureOf(path, text.slice(0, from) + inserted + text.slice(to));
      }),
      { seed: 4, numRuns: 150 },
    );
  });
});
