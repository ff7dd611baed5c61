import { describe, expect, it } from "vitest";
import { outline, structureOf } from "../structure.ts";

async function cleanOutline(path, text) {
  const structure = await structureOf(path, text);
  expect(structure.diagnostics).toEqual([]);
  return outline(structure);
}

describe("TypeScript", () => {
  it("is read without semicolons between generic signatures, and with its newer syntax", async () => {
    const text = `export type * from "./types"
export type * as types from "./types"
export interface Getter {
  <K>(k: K): K[]
  <K>(k: K, v: K): K
}
export const make = <const T,>(value: T) => value satisfies T
export abstract class Store<in out T> {
  accessor size = 0
  static { using lock = take() }
  abstract read(): T
}
declare global { interface Window { shop: string } }
const cast = <string>make("a")`;
    expect(await cleanOutline("a.ts", text)).toEqual([
      "3-6 interface Getter",
      "7-7 function make",
      "8-12 class Store",
      "9-9 property Store.size",
      "11-11 method Store.read",
      "13-13 interface Window",
      "13-13 property Window.shop",
      "14-14 constant cast",
    ]);
  });

  it("defines each name of a pattern, each part of a namespace, accessors and parameter properties", async () => {
    const text = `export const { get, post: [send] } = api
namespace Shop.Tax { export let rate = 1 }
class Cart {
  constructor(private readonly log: Log, size: number) {}
  get total() { return 1 }
  add(item: string): void
  add(item: unknown) {}
  [Symbol.iterator]() {}
}`;
    expect(await cleanOutline("a.ts", text)).toEqual([
      "1-1 constant get",
      "1-1 constant send",
      "2-2 module Shop",
      "2-2 module Shop.Tax",
      "2-2 variable Shop.Tax.rate",
      "3-9 class Cart",
      "4-4 property Cart.log",
      "4-4 method Cart.constructor",
      "5-5 property Cart.total",
      "6-7 method Cart.add",
      "8-8 method Cart.[Symbol.iterator]",
    ]);
  });

  it("keeps its lines after characters outside the basic plane", async () => {
    const text = `const carts = "${"🛒".repeat(50)}"\n\nfunction a() {}\nfunction b() {}`;
    expect(await cleanOutline("a.ts", text)).toEqual(["1-1 constant carts", "3-3 function a", "4-4 function b"]);
  });
});

describe("JavaScript", () => {
  it("defines what CommonJS exports, however it is wrapped", async () => {
    const text = `exports.book = exports.cancel = void 0;
exports.book = guard(async () => {});
module.exports.LIMIT = 3;
exports.alias = book;
module.exports = function () {};
module.exports = { list() {}, find: () => {}, save: guard(() => {}), book };`;
    expect(await cleanOutline("a.js", text)).toEqual([
      "2-2 constant book",
      "3-3 constant LIMIT",
      "5-5 function default",
      "6-6 function list",
      "6-6 function find",
      "6-6 constant save",
    ]);
  });

  it("reads a script that returns early, JSX, and the types of Flow that TypeScript has too", async () => {
    expect(await cleanOutline("a.cjs", "#!/usr/bin/env node\nif (done) return;\nfunction a() {}")).toHaveLength(1);
    expect(await cleanOutline("a.js", "const A = () => <p>it's</p>;")).toEqual(["1-1 function A"]);
    expect(await cleanOutline("a.js", "// @flow\n\nfunction a(n: number): void {}")).toEqual(["3-3 function a"]);
  });
});

it("names the spans of tests by their titles", async () => {
  const text = `describe("cart", () => {
  beforeEach(() => {});
  it("rounds", () => {
    const local = 1;
  });
  it.each([1, 2])("adds %d", (n) => {});
  test.describe.serial(\`with \${n} items\`, () => {
    test("sums", { timeout: 5 }, async () => { await test.step("no test", () => {}); });
  });
});
describe(Cart, () => {});
pattern.test("a", () => {});`;
  expect(await cleanOutline("a.test.ts", text)).toEqual([
    "1-10 test cart",
    "3-5 test cart > rounds",
    "6-6 test cart > adds %d",
    `7-9 test cart > with \${n} items`,
    `8-8 test cart > with \${n} items > sums`,
    "11-11 test Cart",
  ]);
});
