import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { outline, structureOf } from "../structure.ts";

const around = (line) => `import { tax } from "./tax";

export class Cart {
  total(items: Item[]) {
    ${line}
    return tax(items);
  }

  clear() {}
}

export const after = () => tax([]);
`;

const names = ({ definitions }) => definitions.map(({ name }) => name);

describe("a half-typed file", () => {
  it.each([
    "const sum =",
    "const sum = items.",
    "if (items.length > 0) {",
    "for (const item of",
    "log(items, ",
    'log("open',
    "log(`open",
    "items.map((item) => {",
    "const x: Map<string, = 1;",
    "<<<<<<< HEAD",
  ])("keeps every definition and the other calls around `%s`", async (line) => {
    const structure = await structureOf("a.ts", around(line));
    expect(structure.diagnostics).toEqual([expect.stringContaining("Syntax error")]);
    expect(outline(structure)).toEqual([
      "3-10 class Cart",
      "4-7 method Cart.total",
      "9-9 method Cart.clear",
      "12-12 function after",
    ]);
    expect(structure.references.uses).toContainEqual([3, "calls", "tax", 12, 1]);
  });

  it("keeps a function whose parameters are broken, with its body", async () => {
    const structure = await structureOf(
      "a.ts",
      "function total(items: , {\n  tax();\n}\nfunction b(n: ) {\n  tax();\n}\n",
    );
    expect(names(structure)).toEqual(["total", "b"]);
    expect(structure.references.uses).toContainEqual([1, "calls", "tax", 5, 0]);
  });

  it("keeps what stands before the place where it ends", async () => {
    const text = around("").slice(0, around("").indexOf("return"));
    expect(names(await structureOf("a.ts", `${text}log(`))).toEqual(["Cart", "total"]);
  });

  it("keeps the other top-level definitions wherever a line is cut short", async () => {
    const text = around("const sum = items.map(({ price }) => price * 2);");
    await fc.assert(
      fc.asyncProperty(fc.nat(text.indexOf("export const")), async (cut) => {
        const cutShort = text.slice(0, cut) + text.slice(cut).replace(/^(?!export const).*/, "");
        expect(names(await structureOf("a.ts", cutShort))).toContain("after");
      }),
      { seed: 2, numRuns: 100 },
    );
  });
});

describe("deep nesting", () => {
  it.each([
    ["brackets", `x = ${"(".repeat(20_000)}1${")".repeat(20_000)}`],
    ["a chain of else", `${"if (a) b;\nelse ".repeat(10_000)}c`],
  ])("in %s is indexed by lines, and ends no process", async (_, text) => {
    const structure = await structureOf("a.js", text);
    expect(structure).toMatchObject({ definitions: [], diagnostics: [expect.stringContaining("nests too deeply")] });
  });

  it("is not taken for a long file or a long chain", async () => {
    const structure = await structureOf("a.js", `const text = ${"a + ".repeat(1500)}b\n${"f(a).b\n".repeat(1000)}`);
    expect([names(structure), structure.diagnostics]).toEqual([["text"], []]);
  });
});

it.each(["{ ...a, ...b }", "x ? a : b"])(
  "reads values that are built from others as `%s`, many times over",
  async (value) => {
    const level = (n) => value.replace(/\b[ab]\b/g, `$&${n}`);
    const levels = Array.from({ length: 60 }, (_, n) => `const a${n + 1} = ${level(n)}, b${n + 1} = ${level(n)};`);
    const text = `function f(x, a0, b0) {\n${levels.join("\n")}\na60.go(); a60((c) => c.go());\n}`;
    expect((await structureOf("a.js", text)).references.uses).toEqual([[0, "calls", "? go", 62, 0]]);
  },
);
