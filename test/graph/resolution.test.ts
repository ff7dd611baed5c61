import { describe, expect, it } from "vitest";
import { edgesOf } from "./fixture.ts";

const calls = (fixture, term) => edgesOf(fixture, { term, direction: "out", predicates: ["calls"] });
const callers = (fixture, term) => edgesOf(fixture, { term, direction: "in", predicates: ["calls"] });

describe("TypeScript and JavaScript", () => {
  const barrels = `
    //- src/money/round.ts
    export function round() {}
    export default function format() {}
    //- src/money/private.ts
    function cents() {}
    export const other = 1;
    //- src/money/cents.ts
    export function cents() {}
    //- src/money/index.ts
    export { round as toCents } from "./round.js";
    export * from "./private";
    export * from "./cents";
    //- src/index.ts
    export * from "./money";
    export * as money from "./money";
    //- src/cart.ts
    import show from "./money/round";
    import { toCents as fix, cents, money } from ".";
    export function total() {
      fix();
      show();
      cents();
    }
    export const viaNamespace = () => money.toCents();
    //- src/decoy.ts
    function round() {}
    function decoy() { round(); }`;

  it("follows aliases, default exports and chains of re-exports", async () => {
    expect(await calls(barrels, "total")).toEqual([
      "src/cart.ts:4 total calls src/money/round.ts round (import)",
      "src/cart.ts:5 total calls src/money/round.ts format (import)",
      "src/cart.ts:6 total calls src/money/cents.ts cents (import)",
    ]);
  });

  it("takes a call of a value for no call of its type", async () => {
    const fixture = `
      //- log.ts
      type Print = (text: string) => void;
      class Logger { static make() { return new this(); } }
      function log(print: Print, logger: Logger) { print("x"); logger(); }`;
    expect(await calls(fixture, "log")).toEqual([]);
    expect(await calls(fixture, "make")).toEqual(["log.ts:2 Logger.make calls log.ts Logger (scope)"]);
  });

  it("finds callers that know a function by another name", async () => {
    expect(await callers(barrels, "src/money/round.ts:round")).toEqual([
      "src/cart.ts:4 total calls src/money/round.ts round (import)",
      "src/cart.ts:8 viaNamespace calls src/money/round.ts round (import)",
    ]);
    expect(await callers(barrels, "format")).toEqual(["src/cart.ts:5 total calls src/money/round.ts format (import)"]);
  });

  it("follows this, super, fields, parameters and return types", async () => {
    const fixture = `
      //- base.ts
      export class Base { open() {} close() {} }
      export interface Log { write(): void }
      export async function connect(): Promise<Base | null> {}
      //- shop.ts
      import { Base, connect, type Log } from "./base";
      class Shop extends Base {
        constructor(private log: Log) {}
        close() {}
        async run(other: Shop) {
          this.open();
          super.close();
          this.log.write();
          other.close();
        }
      }
      async function main() {
        const link = await connect();
        link?.close();
      }`;
    expect(await calls(fixture, "Shop.run")).toEqual([
      "shop.ts:6 Shop.run calls base.ts Base.open (self)",
      "shop.ts:7 Shop.run calls base.ts Base.close (self)",
      "shop.ts:8 Shop.run calls base.ts Log.write (type)",
      "shop.ts:9 Shop.run calls shop.ts Shop.close (self)",
    ]);
    expect(await calls(fixture, "main")).toContain("shop.ts:14 main calls base.ts Base.close (type)");
  });

  it("takes a parameter for what it is, not for the function that it hides", async () => {
    const fixture = `
      //- a.ts
      function save() {}
      function run(save) { save(); }`;
    expect(await callers(fixture, "save")).toEqual([]);
  });

  it("finds workspace packages and path aliases by their manifests, and no other package", async () => {
    const fixture = `
      //- packages/core/package.json
      { "name": "@shop/core" }
      //- packages/core/src/index.ts
      export function boot() {}
      //- app/tsconfig.json
      { "compilerOptions": { "paths": { "#ui/*": ["./src/ui/*"] } } } // a comment
      //- app/src/ui/button.tsx
      export const Button = () => <button />;
      //- app/src/main.tsx
      import { boot } from "@shop/core";
      import { boot as foreign } from "@other/core";
      import { Button } from "#ui/button";
      function main() { boot(); return <Button />; }
      function other() { foreign(); }`;
    expect(await callers(fixture, "boot")).toEqual([
      "app/src/main.tsx:4 main calls packages/core/src/index.ts boot (import)",
    ]);
    expect(await callers(fixture, "Button")).toEqual([
      "app/src/main.tsx:4 main calls app/src/ui/button.tsx Button (import)",
    ]);
  });

  it("follows CommonJS and prototypes", async () => {
    const fixture = `
      //- lib/router.js
      module.exports = Router;
      function Router() {}
      Router.prototype.use = function () {};
      //- lib/util.js
      exports.merge = function () {};
      //- index.js
      module.exports = require("./lib/router");
      //- app.js
      const Router = require(".");
      const { merge } = require("./lib/util");
      function start() {
        new Router()
          .use();
        merge();
      }`;
    expect(await calls(fixture, "start")).toEqual([
      "app.js:4 start calls lib/router.js Router (import)",
      "app.js:5 start calls lib/router.js Router.use (type)",
      "app.js:6 start calls lib/util.js merge (import)",
    ]);
    expect(
      await callers(fixture.replace("const Router", "const Mux").replace("new Router", "new Mux"), "Router"),
    ).toEqual(["app.js:4 start calls lib/router.js Router (import)"]);
  });

  it("ends on cycles of re-exports, bases and values", async () => {
    const fixture = `
      //- a.ts
      export * from "./b";
      import { B, y } from "./b";
      export class A extends B {}
      export const x = y;
      //- b.ts
      export * from "./a";
      import { A, x, ghost } from "./a";
      export class B extends A { run() { this.missing(); ghost(); x.z(); } }
      export const y = x;`;
    expect(await calls(fixture, "run")).toEqual([]);
  });
});

describe("Python", () => {
  it("follows relative imports, submodules, aliases and what a package passes on", async () => {
    const fixture = `
      //- src/shop/__init__.py
      from .tax import rate as tax_rate
      //- src/shop/tax.py
      def rate(): pass
      def levy(): pass
      def duty(): pass
      //- src/shop/json.py
      def loads(): pass
      //- src/shop/web/views.py
      import json, shop.tax
      from .. import tax as t
      from shop import tax_rate
      def view():
          tax_rate()
          t.levy()
          shop.tax.duty()
          json.loads()`;
    expect(await calls(fixture, "view")).toEqual([
      "src/shop/web/views.py:5 view calls src/shop/tax.py rate (import)",
      "src/shop/web/views.py:6 view calls src/shop/tax.py levy (import)",
      "src/shop/web/views.py:7 view calls src/shop/tax.py duty (import)",
    ]);
    expect(await callers(fixture, "rate")).toHaveLength(1);
    expect(await edgesOf(fixture, { term: "src/shop/tax.py", direction: "in", predicates: ["imports"] })).toEqual([
      "src/shop/__init__.py:1 imports src/shop/tax.py (import)",
      "src/shop/web/views.py:1 imports src/shop/tax.py (import)",
    ]);
  });

  const twoCloses = `
    //- io.py
    class File:
        def close(self): pass
        def __exit__(self): self.close()
    class Socket:
        def close(self): pass
    class Pool:
        def __init__(self): self.socket = Socket()
        def drain(self): self.socket.close()
    def shut(thing): thing.close()`;

  it("keeps two methods of one name apart, and marks what it can only guess", async () => {
    expect(await callers(twoCloses, "File.close")).toEqual([
      "io.py:3 File.__exit__ calls io.py File.close (self)",
      "io.py:9 shut calls io.py File.close (member, by name)",
    ]);
    expect(await callers(twoCloses, "Socket.close")).toEqual([
      "io.py:8 Pool.drain calls io.py Socket.close (type)",
      "io.py:9 shut calls io.py Socket.close (member, by name)",
    ]);
  });

  it("does not take list.append for a local def append", async () => {
    const fixture = `
      //- a.py
      def append(x): pass
      def fill(given):
          made = []
          made.append(1)
          given.append(1)`;
    expect(await callers(fixture, "append")).toEqual([]);
  });

  it("never joins two languages by a name", async () => {
    const fixture = `${twoCloses}
    //- web.js
    function hide(dialog) { dialog.close(); }`;
    expect(await calls(fixture, "hide")).toEqual([]);
  });
});

describe("other ways to find a name", () => {
  it("sees a whole package, and methods declared outside their type", async () => {
    const fixture = `
      //- go.mod
      module example.com/shop
      //- cart/cart.go
      package cart
      type Cart struct{}
      func New() *Cart { return nil }
      //- cart/total.go
      package cart
      func (c *Cart) Total() { New() }
      //- main.go
      package main
      import "example.com/shop/cart"
      func main() { cart.New().Total() }`;
    expect(await edgesOf(fixture, { term: "Cart.Total", predicates: ["calls", "contains"] })).toEqual([
      "cart/cart.go:2 Cart contains cart/total.go Cart.Total (nesting)",
      "cart/total.go:2 Cart.Total calls cart/cart.go New (package)",
      "main.go:3 main calls cart/total.go Cart.Total (type)",
    ]);
  });

  it("finds inherited members without this, and chooses between overloads", async () => {
    const fixture = `
      //- Base.java
      package shop;
      class Base { void log() {} void add(int n) {} void add(String s) {} }
      //- Cart.java
      package shop;
      class Cart extends Base { void run() { log(); add(1); } }`;
    expect(await calls(fixture, "run")).toEqual([
      "Cart.java:2 Cart.run calls Base.java Base.add (self)",
      "Cart.java:2 Cart.run calls Base.java Base.log (self)",
    ]);
  });
});

it("finds where a constant, an exception or a member of an enum is used", async () => {
  const fixture = `
    //- a.py
    LIMIT = 3
    class Full(Exception): pass
    def add(n):
        if n > LIMIT:
            raise Full
    //- a.ts
    enum Color { Red, Blue = 2 }
    function pick() { return Color.Red; }`;
  const references = (term) => edgesOf(fixture, { term, predicates: ["references"] });
  expect(await references("add")).toEqual([
    "a.py:4 add references a.py LIMIT (scope)",
    "a.py:5 add references a.py Full (scope)",
  ]);
  expect(await references("Color.Red")).toEqual(["a.ts:2 pick references a.ts Color.Red (scope)"]);
});

describe("documents", () => {
  const fixture = `
    //- src/cart.py
    class Cart:
        def total(self): pass
    //- docs/guide.md
    # Paying up
    Call \`Cart.total()\`; see [the code](../src/cart.py).
    //- README.md
    # Shop
    Read [how to pay](docs/guide.md#paying-up).`;

  it("says where a symbol is mentioned, and what links there", async () => {
    expect(
      await edgesOf(fixture, { term: "total", depth: 2, direction: "in", predicates: ["mentions", "links_to"] }),
    ).toEqual([
      "README.md:2 Shop links_to docs/guide.md Paying up (link)",
      "docs/guide.md:2 Paying up mentions src/cart.py Cart.total (mention, by name)",
    ]);
  });

  it("takes a path in code for a mention of the file", async () => {
    const edges = await edgesOf(`${fixture} It is in \`src/cart.py\`.`, {
      term: "src/cart.py",
      predicates: ["mentions"],
    });
    expect(edges).toEqual(["README.md:2 Shop mentions src/cart.py (link)"]);
  });

  it("says what links to a file", async () => {
    expect(await edgesOf(fixture, { term: "src/cart.py", direction: "in" })).toEqual([
      "docs/guide.md:2 Paying up links_to src/cart.py (link)",
    ]);
  });
});
