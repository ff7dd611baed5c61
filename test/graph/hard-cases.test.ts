import { describe, expect, it } from "vitest";
import { outline, structureOf } from "../parsers/structure.ts";
import { hiveWith } from "../support/hive.ts";
import { edgeLines, filesOf } from "./fixture.ts";

/** Ingests a fixture once, and gives a function from a term to its edges of some predicates. */
async function tracer(fixture) {
  const hive = await hiveWith(filesOf(fixture));
  return async (term, direction, ...predicates) => {
    const result = await hive.ok("kairos_trace", { term, depth: 1, direction, predicates });
    expect(result.truncated).toBe(false);
    return edgeLines(result);
  };
}

describe("Go", () => {
  const SHOP = `
    //- go.mod
    module example.com/inn
    //- user-store/store.go
    package userstore
    const Limit = 3
    var mode = "a"
    type Request struct{ Limit int }
    type Binding interface { Bind(*Request, any) error }
    func Two[T any](a, b T) {}
    func One[T any](a T) {}
    func Mode() string { return mode }
    func Set(v string) { mode = v }
    func Full(n int) bool { return n == Limit }
    func Make() Request { Two[int](1, 2); One[int](1); return Request{Limit: 1} }
    func Run(all []Binding) { for _, each := range all { each.Bind(nil, nil) } }
    //- user-store/fast.go
    package userstore
    func Encode() {}
    //- user-store/slow.go
    package userstore
    func Encode() {}
    //- form/type.go
    package form
    type Form struct{}
    type Other struct{}
    //- form/methods.go
    package form
    import "example.com/inn/user-store"

    func (f *Form) Bind(r *userstore.Request, into any) error { userstore.Encode(); return nil }
    func (o Other) Bind(name string, into any) error { return nil }`;

  it("finds calls with type arguments, values in any position, and a package by its clause", async () => {
    const edges = await tracer(SHOP);
    expect(await edges("Make", "out", "calls")).toHaveLength(3);
    expect(await edges("mode", "in", "references")).toEqual([
      "user-store/store.go:8 Mode references user-store/store.go mode (scope)",
      "user-store/store.go:9 Set references user-store/store.go mode (scope)",
    ]);
    expect(await edges("Limit", "in", "references")).toEqual([
      "user-store/store.go:10 Full references user-store/store.go Limit (scope)",
    ]);
    expect(await edges("Encode", "in", "calls")).toEqual([
      "form/methods.go:4 Form.Bind calls user-store/fast.go Encode (import)",
      "form/methods.go:4 Form.Bind calls user-store/slow.go Encode (import)",
    ]);
  });

  it("goes through an interface that a type satisfies without saying so, in both directions", async () => {
    const edges = await tracer(SHOP);
    const implementing = ["form/type.go:2 Form implements user-store/store.go Binding (structure)"];
    expect([await edges("Binding", "in", "implements"), await edges("Form", "out", "implements")]).toEqual([
      implementing,
      implementing,
    ]);
    expect(await edges("Binding.Bind", "in", "overrides")).toEqual([
      "form/methods.go:4 Form.Bind overrides user-store/store.go Binding.Bind (structure)",
    ]);
    const dispatch = "user-store/store.go:12 Run calls form/methods.go Form.Bind (dispatch)";
    expect(await edges("Form.Bind", "in", "calls")).toEqual([dispatch]);
    expect(await edges("Run", "out", "calls")).toContain(dispatch);
    expect(await edges("Other.Bind", "in", "calls", "overrides")).toEqual([]);
  });
});

describe("Java", () => {
  const INN = `
    //- Till.java
    package inn;
    interface Till { void ring(); }
    //- Tills.java
    package inn;
    class Plain implements Till { Plain(int n) {} Plain() { this(1); } public void ring() {} }
    class Loud extends Plain { public void ring() { super.ring(); } }
    class Quiet extends Plain {}
    //- Guest.java
    package inn;
    @Data class Guest { private String nick; }
    record Room(int number, Till till) {}
    class Stranger { String getNick() { return ""; } int number() { return 0; } }
    //- Desk.java
    package inn;
    class Desk {
      Till till;
      void add(int n) {}
      void add(String s) {}
      void add(Till t, Object... rest) {}
      void viaField() { till.ring(); }
      void viaSibling(Quiet quiet) { quiet.ring(); }
      void made() { new Plain(2).ring(); }
      void read(Room room, Guest g) { room.number(); g.getNick(); }
      void byType() { add("a"); }
      void byCount() { add(till, 1, 2); }
      void unsure() { add(Lib.any()); }
    }`;

  it("reaches an override from the calls that can mean it, and from no others", async () => {
    const edges = await tracer(INN);
    expect(await edges("Loud.ring", "in", "calls")).toEqual([
      "Desk.java:7 Desk.viaField calls Tills.java Loud.ring (dispatch)",
    ]);
    expect(await edges("viaField", "out", "calls")).toEqual([
      "Desk.java:7 Desk.viaField calls Till.java Till.ring (type)",
      "Desk.java:7 Desk.viaField calls Tills.java Loud.ring (dispatch)",
      "Desk.java:7 Desk.viaField calls Tills.java Plain.ring (dispatch)",
    ]);
    expect(await edges("Plain.ring", "both", "overrides")).toEqual([
      "Tills.java:2 Plain.ring overrides Till.java Till.ring (type)",
      "Tills.java:3 Loud.ring overrides Tills.java Plain.ring (type)",
    ]);
  });

  it("chooses overloads and constructors by their arguments, and knows generated methods", async () => {
    const hive = await hiveWith(filesOf(INN));
    const callees = async (term) => {
      const { nodes, edges } = await hive.ok("kairos_trace", {
        term,
        depth: 1,
        direction: "out",
        predicates: ["calls"],
      });
      const lineOf = (id) => nodes.find((node) => node.id === id).provenance.start_line;
      return edges.map(({ object_id, confidence }) => `${lineOf(object_id)} ${confidence}`);
    };
    expect(await callees("byType")).toEqual(["5 resolved"]);
    expect(await callees("byCount")).toEqual(["6 resolved"]);
    expect(await callees("unsure")).toEqual(["4 by_name", "5 by_name", "6 by_name"]);
    expect(await callees("read")).toEqual(["3 resolved", "2 resolved"]);
    expect(
      edgeLines(
        await hive.ok("kairos_trace", { term: "Plain.Plain", depth: 1, direction: "in", predicates: ["calls"] }),
      ),
    ).toEqual([
      "Desk.java:9 Desk.made calls Tills.java Plain.Plain (package)",
      "Tills.java:2 Plain.Plain calls Tills.java Plain.Plain (scope)",
    ]);
  });
});

it("follows Python's values, context managers and overrides, and is unsure of a file off the import path", async () => {
  const edges = await tracer(`
    //- shop/api.py
    import requests
    from shop.parts import TABLE, Client, mail
    from billing import charge
    def send(key):
        requests.fetch(key)
        TABLE.get(key)
        mail.delay(1)
        charge()
        with Client() as client:
            client.post(key)
    def guess(thing): thing.post(1, 2)
    //- shop/parts.py
    TABLE = {}
    def mail(): pass
    class Client:
        def __enter__(self): return self
        def post(self, body): pass
    class Logged(Client):
        def post(self, body): pass
    class Wide:
        def post(self, body, headers=None): pass
    //- tools/legacy/requests.py
    def fetch(key): pass
    //- services/pay/pyproject.toml
    [project]
    name = "pay"
    //- services/pay/billing.py
    def charge(): pass`);
  expect(await edges("send", "out", "calls", "references")).toEqual([
    "shop/api.py:10 send calls shop/parts.py Client.post (type)",
    "shop/api.py:10 send calls shop/parts.py Logged.post (dispatch)",
    "shop/api.py:5 send calls tools/legacy/requests.py fetch (global, by name)",
    "shop/api.py:6 send references shop/parts.py TABLE (import)",
    "shop/api.py:7 send references shop/parts.py mail (import)",
    "shop/api.py:8 send calls services/pay/billing.py charge (import)",
    "shop/api.py:9 send calls shop/parts.py Client (import)",
  ]);
  expect(await edges("guess", "out", "calls")).toEqual([
    "shop/api.py:11 guess calls shop/parts.py Wide.post (member, by name)",
  ]);
});

it("finds Rust's calls inside macros, its macros, and a crate by its manifest", async () => {
  const edges = await tracer(`
    //- Cargo.toml
    [package]
    name = "inn-keep"
    //- src/lib.rs
    #[macro_use]
    mod macros;
    pub fn run() { shout!("a"); }
    pub struct Stay { sum: u32 }
    impl Stay {
        fn sum(&self) -> u32 { self.sum }
        fn show(&self) { println!("{}", self.sum()); }
    }
    //- src/macros.rs
    macro_rules! shout { ($x:expr) => {}; }
    //- src/main.rs
    fn main() { inn_keep::run(); }
    //- tests/run.rs
    use inn_keep::run;
    fn runs() { assert_eq!(run(), ()); }`);
  expect(await edges("Stay.sum", "in", "calls")).toEqual(["src/lib.rs:7 Stay.show calls src/lib.rs Stay.sum (self)"]);
  expect(await edges("src/lib.rs:run", "both", "calls")).toEqual([
    "src/lib.rs:3 run calls src/macros.rs shout (global, by name)",
    "src/main.rs:1 main calls src/lib.rs run (import)",
    "tests/run.rs:2 runs calls src/lib.rs run (import)",
  ]);
});

it("finds what Ruby, PHP, Kotlin, C# and C call without saying so plainly", async () => {
  const edges = await tracer(`
    //- stay.rb
    class Stay
      def nights; end
      def fee; end
      def total(tax)
        nights * fee + tax
      end
    end
    class Front
      before_action :load_stay
      def load_stay; @stay = Stay.new; end
      def show; @stay.total(1); end
    end
    //- routes.php
    <?php
    class Desk { function index() {} }
    function routes() { route('/', [Desk::class, 'index']); }
    //- Pay.kt
    class Pay {
      operator fun invoke(cents: Int) {}
    }
    fun settle(pay: Pay) { pay(1) }
    //- Usings.cs
    global using Inn.Core;
    //- Till.cs
    namespace Inn.Core;
    public class Till { public static void Ring() {} }
    //- App.cs
    namespace App;
    class Shop { void Open() { Till.Ring(); } }
    //- driver.c
    static int __init drv_init(void) { return 0; }
    #define START() drv_init()`);
  expect(await edges("Stay.total", "both", "calls")).toEqual([
    "stay.rb:11 Front.show calls stay.rb Stay.total (type)",
    "stay.rb:5 Stay.total calls stay.rb Stay.fee (scope)",
    "stay.rb:5 Stay.total calls stay.rb Stay.nights (scope)",
  ]);
  for (const [term, edge] of [
    ["load_stay", "stay.rb:9 Front references stay.rb Front.load_stay (scope)"],
    ["index", "routes.php:3 routes references routes.php Desk.index (scope)"],
    ["invoke", "Pay.kt:4 settle calls Pay.kt Pay.invoke (type)"],
    ["Ring", "App.cs:2 Shop.Open calls Till.cs Till.Ring (import)"],
    ["drv_init", "driver.c:2 START calls driver.c drv_init (scope)"],
  ]) {
    expect(await edges(term, "in", "calls", "references")).toEqual([edge]);
  }
});

it.each([
  ["a_spec.rb", `RSpec.describe "cart" do\n  it "rounds" do\n  end\nend`],
  ["a_spec.lua", `describe("cart", function()\n  it("rounds", function()\n  end)\nend)`],
  ["a_test.exs", `describe "cart" do\n  test "rounds" do\n  end\nend`],
  ["ATest.php", `<?php describe('cart', function () {\n  it('rounds', function () {\n  });\n});`],
  ["ASpec.kt", `describe("cart") {\n  it("rounds") {\n  }\n}`],
])("names the test blocks of %s", async (path, text) => {
  expect(outline(await structureOf(path, text))).toEqual(["1-4 test cart", "2-3 test cart > rounds"]);
});

it("counts arguments as the compiler does, or not at all", async () => {
  const counts = async (path, text) =>
    (await structureOf(path, text)).references.uses
      .filter(([, predicate, target]) => predicate === "calls" && target.endsWith(" m"))
      .map(([, , , , passed]) => (Array.isArray(passed) ? passed.length : passed));
  const python = `x.m("a,b", [1, 2], # c, d\n k=(1, 2),)\nx.m(lambda a, b: a)\nx.m(*rest)\nx.m()`;
  expect(await counts("a.py", python)).toEqual([3, 1, undefined, 0]);
  const java = `class A { void f() {\nx.m(new HashMap<K, List<V>>(), ',', a < b /* , */);\nx.<K, V>m((a, b) -> a);\n} }`;
  expect(await counts("A.java", java)).toEqual([3, 1]);
});
