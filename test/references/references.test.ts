import { expect, test } from "vitest";
import { CodeGraph } from "../../lib/code/graph/code-graph.ts";
import { findDefinitions } from "../../lib/code/graph/questions.ts";
import { usersInProjects } from "../../lib/code/references/users-in-projects.ts";
import { references } from "../../lib/tools/code/references.ts";
import { renderEnvelope } from "../../lib/tools/render.ts";
import { grepLines, pagesOf } from "../grep/ripgrep.ts";
import { folderWith } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";
import { check, rowOf } from "./marks.ts";

test("every line with the word is listed with its kind, or counted as another thing's", async () => {
  await check(
    "store.limit",
    `
    //- store.ts
    /**
     * Holds the limit. «text»
     */
    export let limit = 5; «definition»
    export function raise() {
      limit += 1; «write»
      return limit; «read»
    }
    //- use.ts
    import {
      raise,
      limit, «import»
    } from "./store";
    import * as store from "./store";
    import * as paging from "some-package";
    console.log(limit, raise()); «read»
    console.log(store.limit); «read»
    console.log("over the limit"); «text»
    paging.limit(3); «elsewhere»
    export function clamp(limit: number) { «elsewhere»
      return limit * 2; «elsewhere»
    }
    export const peek = (any: any) => any.limit; «read?»
    //- other.ts
    export const limit = 9; «elsewhere»
    console.log(limit); «elsewhere»
    //- README.md
    Mind the limit. «text»`,
  );
});

test("it follows aliases, re-exports and default exports to lines that lack the word", async () => {
  await check(
    "load",
    `
    //- store.ts
    export function load() {} «definition»
    export default load; «import»
    //- z/index.ts
    export { load as restore } from "../store"; «import»
    //- a.ts
    import { restore } from "./z"; «import»
    import { load as read } from "./store"; «import»
    restore(); «call»
    read(); «call»
    //- b.ts
    import fetchAll from "./store"; «import»
    fetchAll(); «call»
    //- c.ts
    function restore() {}
    restore();`,
  );
});

test("a method's references are told from those of its namesakes, and include what overrides it", async () => {
  await check(
    "Cart.total",
    `
    //- cart.py
    class Cart:
        def total(self): «definition»
            """Sums up.

            The total has tax. «text»
            """
        def show(self):
            total = 0 «elsewhere»
            return self.total() «call»
    class Gift(Cart):
        def total(self): ... «definition?»
    class Bill:
        def total(self): ... «elsewhere»
    //- use.py
    from cart import Bill, Cart
    def pay(cart: Cart, bill: Bill, other):
        cart.total() «call»
        bill.total() «elsewhere»
        other.total() «call?»`,
  );
});

test("a type is listed in each position", async () => {
  await check(
    "Cart",
    `
    //- go.mod
    module example.com/shop
    //- cart/cart.go
    package cart
    // Cart holds items. «text»
    type Cart struct{} «definition»
    func (c *Cart) Clear() {} «type»
    //- main.go
    package main
    import "example.com/shop/cart"
    var all []cart.Cart «type»`,
  );
});

test("documents and data come after the code, on every page", async () => {
  const hive = await hiveWith({
    "CHANGES.md": "# Changes\n\nFaster to run.\nSafer to run.\n",
    "ci.yaml": "run: make\n",
    "src/app.py": "def run():\n    pass\n",
    "src/main.py": "from app import run as go\n\ngo()\n",
    "src/notes.txt": "How to run it\n",
  });
  for (const limit of [100, 2, 1]) {
    const pages = await pagesOf(hive, "kairos_references", { term: "run", limit });
    expect(pages.flatMap((page) => page.references.map(rowOf))).toEqual([
      "src/app.py:1 definition",
      "src/main.py:1 import",
      "src/main.py:3 call",
      "CHANGES.md:3 text",
      "CHANGES.md:4 text",
      "ci.yaml:1 text",
      "src/notes.txt:1 text",
    ]);
  }
});

test("a name that is declared for every file is found where nothing imports it", async () => {
  const hive = await check(
    "DEBUG",
    `
    //- env.d.ts
    declare var DEBUG: boolean; «definition»
    //- main.ts
    import { log } from "./log";
    export function main() {
      if (DEBUG) log(); «read?»
      return window.DEBUG; «read?»
    }
    //- own.ts
    import { DEBUG } from "some-package"; «elsewhere»
    export const level = DEBUG; «elsewhere»
    `,
  );
  const { nodes } = await hive.call("kairos_trace", { term: "DEBUG", direction: "in", predicates: ["references"] });
  expect(nodes.map(({ label }) => label)).toEqual(["DEBUG", "main"]);
});

test("a module can declare a global", async () => {
  await check(
    "ping",
    `
    //- more.ts
    export {};
    declare global {
      function ping(): void; «definition»
    }
    //- use.ts
    export const check = () => ping(); «call?»
    `,
  );
});

test("a line stands for its definition, to which another module can add", async () => {
  const hive = await check(
    "cart.ts:1",
    `
    //- cart.ts
    export interface Cart {} «definition»
    //- more.ts
    export {};
    declare module "./cart" {
      interface Cart {} «definition?»
    }
    `,
  );
  expect(await hive.call("kairos_references", { term: "gone.ts:1" })).toMatchObject({ code: "not_found" });
});

test("a member is not told from that of an interface which its type fits", async () => {
  await check(
    "Cart.total",
    `
    //- cart.ts
    export interface Cart { total: number; owner: string } «definition»
    type Priced = { total: number }; «definition?»
    interface Page { total: number; cursor: string } «elsewhere»
    export const cost = <T extends Priced>(item: T) => item.total; «read?»
    export const count = (page: Page) => page.total; «elsewhere»
    `,
  );
});

test("a path stands for its module", async () => {
  await check(
    "shop/cart.py",
    `
    //- shop/cart.py
    def total(): ...
    //- main.py
    from shop import cart «import»
    from shop.cart import total «import»
    def pay(cart): «elsewhere»
        return total()`,
  );
});

test("after half a rename, the old name still has its uses", async () => {
  const hive = await check(
    "load",
    `
    //- store.py
    def restore(): ...
    def reload():
        return load() «call?»
    //- one.py
    from store import load «import?»
    load() «call?»
    //- two.py
    import json, store
    store.load() «call?»
    json.load(file) «elsewhere»`,
  );
  expect(renderEnvelope(references, await hive.ok("kairos_references", { term: "load", path: "{store,two}.py" }))).toBe(
    `store.py
@ reload
3:     return load() [call?]
two.py
2: store.load() [call?]
2 lines in shop@main, complete; 1 elsewhere mean another "load"; ? is by name only; nothing defines "load"`,
  );
  expect((await hive.ok("kairos_references", { term: "json.load" })).references.map(rowOf)).toContain("two.py:3 call?");
  expect(await hive.ok("kairos_references", { term: "unload" })).toMatchObject({ total: 0, complete: true });
  expect(await hive.call("kairos_references", { term: "s_000000000000000" })).toMatchObject({ code: "not_found" });
});

test("one importer is found among hundreds of files that use another thing of that name", async () => {
  const others = Array.from({ length: 310 }, (_, at) => [
    `jobs/job${at}.py`,
    `import json\njson.load(open("${at}"))\n`,
  ]);
  const hive = await hiveWith({
    ...Object.fromEntries(others),
    "store.py": "def load(): ...\n",
    "zone.py": "from store import load\nload()\n",
  });
  const found = await hive.ok("kairos_references", { term: "load" });
  expect(found.references.map(rowOf)).toEqual(["store.py:1 definition", "zone.py:1 import", "zone.py:2 call"]);
  expect(found).toMatchObject({ elsewhere: 310, complete: true });
  expect(await grepLines(hive, { pattern: "load", word: true })).toHaveLength(found.total + found.elsewhere);
});

test("across projects, an import of a published package leads to it", async () => {
  const hive = await hiveWith({
    "package.json": '{"name": "@acme/shop", "main": "src/index.ts"}',
    "src/index.ts": 'export * from "./cart";\n',
    "src/cart.ts": "export function total() {}\n",
  });
  const web = {
    "a.ts": 'import { total } from "@acme/shop";\ntotal();\n',
    "b.ts": 'import { total as sum } from "@acme/shop";\nsum();\n',
    "c.ts": 'import { total } from "maths";\nimport { total as sum } from "maths";\nsum(total());\n',
  };
  await hive.ingest(folderWith(web, "web"));
  const found = await hive.ok("kairos_references", { term: "total", project: "*" });
  expect(found.references.map(rowOf)).toEqual([
    "shop:src/cart.ts:1 definition",
    "web:a.ts:1 import",
    "web:a.ts:2 call",
    "web:b.ts:1 import",
    "web:b.ts:2 call",
  ]);
  expect(found).toMatchObject({ elsewhere: 3, projects: [{ project: "shop", ref: "main" }, { project: "web" }] });
});

test.each([
  [
    "Go",
    { "go.mod": "module example.com/shop\n", "cart/cart.go": "package cart\nfunc Total() {}\n" },
    {
      "go.mod": "module example.com/web\n",
      "main.go": 'package main\nimport "example.com/shop/cart"\nfunc pay() { cart.Total() }\n',
    },
  ],
  [
    "Python",
    {
      "pyproject.toml": '[project]\nname = "acme-shop"\n',
      "src/shop/__init__.py": "from .cart import Total\n",
      "src/shop/cart.py": "def Total(): ...\n",
    },
    { "main.py": "import shop\n\ndef pay(): shop.Total()\n" },
  ],
  [
    "TypeScript",
    {
      "package.json": '{"name": "shop"}',
      "src/index.ts": 'export * from "./cart";\n',
      "src/cart.ts": "export function Total() {}\n",
    },
    { "main.ts": 'import * as shop from "shop";\n\nfunction pay() { shop.Total(); }\n' },
  ],
  [
    "Rust",
    { "Cargo.toml": '[package]\nname = "acme-shop"\n', "src/lib.rs": "pub fn Total() {}\n" },
    { "src/main.rs": "use acme_shop::Total;\n\nfn pay() { Total(); }\n" },
  ],
])("a %s library's users are found in other projects", async (_language, library, user) => {
  const hive = await hiveWith(library);
  await hive.ingest(folderWith(user, "web"));
  const found = await hive.ok("kairos_references", { term: "Total", project: "*" });
  expect(found.references.at(-1)).toMatchObject({ project: "web", line: 3, kind: "call", confidence: "resolved" });
  expect(found.warnings).toEqual([expect.stringContaining("default ref")]);

  const { catalog, graph } = hive.services;
  const [[shop], [web]] = [await catalog.refs(1), await catalog.refs(2)];
  const [{ nodes }] = (await findDefinitions(new CodeGraph(graph, shop), ["Total"])).result;
  const { users, complete } = await usersInProjects(graph, shop, nodes, [web]);
  expect([users.map(({ view, edge }) => [view, edge.subject.name, edge.line, edge.object]).at(-1), complete]).toEqual([
    [web, "pay", 3, nodes[0]],
    true,
  ]);
});
