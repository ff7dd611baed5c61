import { describe, expect, it } from "vitest";
import { edgesOf, filesOf } from "../../graph/fixture.ts";
import { hiveWith } from "../../support/hive.ts";
import { structureOf } from "../structure.ts";

/** Edges without their rule, unless they are guesses. */
async function edges(fixture, term, direction, predicate) {
  const lines = await edgesOf(fixture, { term, direction, predicates: [predicate] });
  return lines.map((line) => line.replace(/ \(\w+\)$/, ""));
}
const calls = (fixture, term) => edges(fixture, term, "out", "calls");
const callers = (fixture, term) => edges(fixture, term, "in", "calls");

/** The lines on which a file states a use that ends in the name. */
async function linesUsing(name, text, path = "a.tsx") {
  const { references } = await structureOf(path, text);
  return references.uses.filter(([, , target]) => target.split(" ").at(-1) === name).map(([, , , line]) => line);
}

describe("calls", () => {
  it.each([
    'await run<User>("/u")',
    "await api.run<User>()",
    "run!()",
    "run?.()",
    "(run as Fn)()",
    "run.call(null)",
    "run.apply(this, [])",
    "run`text`",
    "(0, api.run)()",
    'api["run"]()',
    "const { run: go } = api; go()",
    'const { run: go } = await import("./api"); go()',
    'require("./api").run()',
  ])("include `%s`", async (call) => {
    const fixture = `
      //- api.ts
      export function run<T>(...given: unknown[]) {}
      //- main.ts
      import { run } from "./api";
      import * as api from "./api";
      async function main() { ${call}; }`;
    expect(await callers(fixture, "run")).toEqual(["main.ts:3 main calls api.ts run"]);
  });

  it("take a method named call for itself", async () => {
    const fixture = `
      //- a.ts
      class Rpc { call(method: string) {} }
      const rpc = new Rpc();
      function main() { rpc.call("ping"); }`;
    expect(await calls(fixture, "main")).toEqual(["a.ts:3 main calls a.ts Rpc.call"]);
  });

  it("belong to the test that makes them, and a test's title hides no name", async () => {
    const fixture = `
      //- cart.ts
      export function total() {}
      //- cart.test.ts
      import { total } from "./cart";
      describe("total", () => {
        it("rounds", () => { total(); });
      });`;
    expect(await callers(fixture, "total")).toEqual(["cart.test.ts:3 total > rounds calls cart.ts total"]);
  });

  it("reach CommonJS definitions", async () => {
    const fixture = `
      //- stays.js
      exports.book = guard(async () => {});
      //- start.js
      module.exports = function () {};
      //- rooms.js
      module.exports = { list() {}, ...require("./stays") };
      //- app.js
      const start = require("./start");
      const rooms = require("./rooms");
      function main() {
        start();
        rooms.list();
        rooms.book();
      }`;
    expect(await calls(fixture, "main")).toEqual([
      "app.js:4 main calls start.js default",
      "app.js:5 main calls rooms.js list",
      "app.js:6 main calls stays.js book",
    ]);
  });
});

describe("the type of a receiver", () => {
  const shop = `
    //- shop.ts
    export class Item { price() {} }
    export class Other { price() {} }
    export class Cart {
      items: Item[] = [];
      byId = new Map<string, Item>();
      get first(): Item | undefined { return this.items[0]; }
      each(visit: (item: Item) => void) {}
    }
    export type Handler = (item: Item) => void;
    export interface Options { item: Item; onAdd: Handler }
    export declare function watch(options: Options): void;
    export const load = async () => ({ item: new Item() });
    //- main.ts
    import { Cart, Item, load, watch, type Options } from "./shop";`;

  it.each([
    "for (const item of cart.items) item.price()",
    "cart.items.map((item) => item.price())",
    'cart.byId.get("a")?.price()',
    "cart.first?.price()",
    "cart.each((item) => item.price())",
    "watch({ onAdd(item) { item.price(); } })",
    "const { item } = await load(); item.price()",
    "load().then(({ item }) => item.price())",
    "(given as Item).price()",
    "if (given instanceof Item) given.price()",
    "let late; late = new Item(); late.price()",
    "const pick = <T extends Item>(one: T) => one.price()",
    'const item: Options["item"] = given; item.price()',
  ])("is followed through `%s`", async (code) => {
    const fixture = `${shop}\n    async function main(cart: Cart, given: any) { ${code}; }`;
    const lines = await callers(fixture, "price");
    expect(lines).toEqual([expect.stringMatching(/ calls shop.ts Item.price$/)]);
  });

  it("is not guessed for what the language itself provides", async () => {
    const fixture = `
      //- a.ts
      export class Money { toString() {} text() {} }
      //- b.ts
      async function main(given) { given.toString(); (await fetch("/")).text(); }`;
    expect(await calls(fixture, "main")).toEqual([]);
  });
});

it("finds a value that has the name of a type", async () => {
  const fixture = `
    //- user.ts
    export const User = object();
    export type User = {};
    //- main.ts
    import { User } from "./user";
    function check() { return User; }
    let current: User;`;
  const hive = await hiveWith(filesOf(fixture));
  const { nodes, edges } = await hive.ok("kairos_trace", { term: "User", direction: "in", predicates: ["references"] });
  const kindOf = (id) => nodes.find((node) => node.id === id).kind;
  expect(edges.map(({ line, object_id }) => `${line} ${kindOf(object_id)}`).sort()).toEqual(["2 constant", "3 type"]);
});

describe("uses", () => {
  it("of a value are stated on each line, in any position", async () => {
    const lines = [
      "KEY.test(s);",
      "table[KEY];",
      "x = c ? KEY : !KEY;",
      "x = { [KEY]: 1 };",
      "x = { KEY };",
      "x = [...KEY];",
      "function f(a = KEY) {}",
      "for (const k in KEY) {}",
      "let t: typeof KEY;",
      "x = <a b={KEY} />;",
      "x = tag`\u0024{KEY}`;",
      "KEY++;",
      "class A { get [KEY]() {} }",
      "describe(KEY, () => {});",
      "export { KEY };",
      "export default KEY;",
    ];
    expect(await linesUsing("KEY", lines.join("\n"))).toEqual(lines.map((_, index) => index + 1));
  });

  it("of a type are stated likewise", async () => {
    const lines = [
      "let a: Cart;",
      "f<Cart>();",
      "x = y as Cart[];",
      "type B = keyof Cart;",
      "class C<T extends Cart> implements Other {}",
      "interface D extends Cart {}",
      "function e(x): x is Cart {}",
      "let g: shop.Cart;",
      'let h: import("./shop").Cart;',
    ];
    expect(await linesUsing("Cart", lines.join("\n"))).toEqual(lines.map((_, index) => index + 1));
  });

  it("leave out keys, labels, and names that a block hides", async () => {
    const text = `import { size } from "./a";
      x = { size: 1 };
      size: for (;;) break size;
      { const size = 1; log(size); }
      try {} catch (size) { log(size); }
      function f<size>(a: size) { if (a) { var size; } log(size); }
      log(size);`;
    expect(await linesUsing("size", text)).toEqual([7]);
    expect((await structureOf("a.ts", text)).references.shadows).toContainEqual(["size", 4, 4]);
  });
});

describe("package.json", () => {
  const workspace = (manifest, file, specifier) => `
    //- kit/package.json
    ${JSON.stringify({ name: "@inn/kit", ...manifest })}
    //- kit/${file}
    export function fill() {}
    //- kit/src/decoy.ts
    export function fill() {}
    //- kit/app/main.ts
    import { fill } from "${specifier}";
    function main() { fill(); }`;

  it.each([
    [{ exports: { "./seed": "./src/tools/fill.ts" } }, "src/tools/fill.ts", "@inn/kit/seed"],
    [{ exports: { ".": { node: { import: "./dist/esm/start.mjs" } } } }, "src/start.ts", "@inn/kit"],
    [{ exports: { "./x/*": ["./dist/tools/*.js"] } }, "src/tools/fill.ts", "@inn/kit/x/fill"],
    [{ exports: "./entry.js" }, "entry.js", "@inn/kit"],
    [{ main: "lib/entry.js" }, "src/entry.ts", "@inn/kit"],
    [{ imports: { "#fill": { default: "./src/tools/fill.ts" } } }, "src/tools/fill.ts", "#fill"],
    [{ name: undefined, imports: { "#tools/*": "./src/tools/*.ts" } }, "src/tools/fill.ts", "#tools/fill"],
    [{ exports: { "./hidden": null }, imports: 3 }, "src/index.ts", "@inn/kit"],
  ])("with %j leads to %s", async (manifest, file, specifier) => {
    expect(await callers(workspace(manifest, file, specifier), `kit/${file}:fill`)).toEqual([
      `kit/app/main.ts:2 main calls kit/${file} fill`,
    ]);
  });
});

describe("components", () => {
  const money = `
    //- money.ts
    export function price() {}
    export function round() {}`;

  it("in Vue use what their scripts and their template name", async () => {
    const fixture = `${money}
    //- CartLine.vue
    <template><li /></template>
    //- Cart.vue
    <template>
      <cart-line v-for="line in lines" @click="clear()" />
      {{ round(1) }} <!-- {{ price() }} -->
    </template>
    <script setup lang="ts" generic="T extends Map<string, number>">
    import CartLine from "./CartLine.vue";
    import { price, round } from "./money";
    function clear(): void { price(); }
    </script>
    <style>li { color: price(); }</style>`;
    expect(await callers(fixture, "price")).toEqual(["Cart.vue:8 clear calls money.ts price"]);
    expect(await calls(fixture, "Cart")).toEqual([
      "Cart.vue:2 Cart calls Cart.vue clear",
      "Cart.vue:2 Cart calls CartLine.vue CartLine",
      "Cart.vue:3 Cart calls money.ts round",
    ]);
  });

  it("in Svelte likewise", async () => {
    const fixture = `${money}
    //- Cart.svelte
    <script>
      import { price, round } from "./money";
      $: total = price();
    </script>
    <p>It's {total}</p>
    {#each round(total) as part (part.id)}{part}{/each}`;
    expect(await calls(fixture, "Cart")).toEqual([
      "Cart.svelte:3 Cart calls money.ts price",
      "Cart.svelte:6 Cart calls money.ts round",
    ]);
  });

  it("use a store by its marked name, and the bounds of their type parameters", async () => {
    const text = `<script lang="ts" generics="T extends Cart">\nlet n = $state($cart.size);\n</script>\n{$cart}`;
    expect(await linesUsing("cart", text, "A.svelte")).toEqual([2, 4]);
    expect(await linesUsing("Cart", text, "A.svelte")).toEqual([1]);
  });

  it("in Astro likewise, from the front matter", async () => {
    const fixture = `${money}
    //- Line.astro
    <li />
    //- index.astro
    ---
    import Line from "./Line.astro";
    import { price, round } from "./money";
    if (!price()) return Astro.redirect("/");
    ---
    <script type="application/ld+json">{ "a": 1 }</script>
    {lines.map((line) => (
      <Line cost={round(line)} />
    ))}`;
    expect(await calls(fixture, "index.astro:index")).toEqual([
      "index.astro:4 index calls money.ts price",
      "index.astro:8 index calls Line.astro Line",
      "index.astro:8 index calls money.ts round",
    ]);
  });
});
