/** Uses that do not look like one, or that do not have the definition's word. */
import { expect, test } from "vitest";
import { filesOf } from "../graph/fixture.ts";
import { hiveWith } from "../support/hive.ts";
import { check, rowOf } from "./marks.ts";

test("a pytest fixture is used by each parameter of its name, from any folder below", async () => {
  await check(
    "conftest.py:sapling",
    `
    //- conftest.py
    import pytest
    @pytest.fixture
    def sapling(): «definition»
        return {}
    //- tests/test_growth.py
    import pytest
    def test_height(sapling): «read»
        assert sapling["height"] == 1 «read»
    @pytest.mark.parametrize("age,sapling", [(1, 2)]) «text»
    def test_age(age, sapling): «elsewhere»
        pass
    def helper(sapling): «elsewhere»
        pass
    //- tests/tall/test_tall.py
    import pytest
    @pytest.fixture
    def sapling(sapling): «read»
        return sapling «read»
    `,
  );
});

test("a fixture of a plugin is listed by name", async () => {
  await check(
    "soil",
    `
    //- plugins/ground.py
    @fixture
    def soil(): pass «definition»
    //- tests/test_ground.py
    class TestGround:
        def test_wet(self, soil: dict): pass «read?»
    `,
  );
});

test("a C# attribute is used without its suffix", async () => {
  await check(
    "AuditedAttribute",
    `
    //- Audited.cs
    namespace Depot;
    public class AuditedAttribute : System.Attribute { } «definition»
    [Audited] class Near { } «type»
    //- Yard.cs
    namespace Depot;
    public class Yard {
      [Obsolete, Audited(1)] «type»
      public void Close([Depot.Audited] int gate) { } «type»
    }
    `,
  );
});

test("a Ruby symbol may name a method", async () => {
  await check(
    "Loan.fee",
    `
    //- bill.rb
    class Bill
      delegate :fee, to: :loan «read?»
      FIELDS = %i[rate fee] «text»
      def total(loans)
        fee = 3 «elsewhere»
        loans.sum(&:fee) «call?»
        loans.map { |loan| loan.try(:fee) } «read?»
      end
    end
    //- loan.rb
    class Loan
      def fee; end «definition»
    end
    //- show.html.erb
    <p>The <%= @loan.fee %></p> «call?»
    `,
  );
});

test("a Ruby setter is used by assignments, and not by its getter's calls", async () => {
  await check(
    "Loan.title=",
    `
    //- enter.rb
    require_relative "loan"
    def enter(other)
      loan = Loan.new
      loan.title = "Atlas" «write»
      loan.title
      other.title ||= "Map" «write?»
    end
    //- loan.rb
    class Loan
      def title; end
      def title=(text); end «definition»
    end
    `,
  );
});

const HULL = (getter, setter) => `
    //- ferry/Hull.java
    package ferry;
    public class Hull {
      private int draught;
      public int getDraught() { return draught; } ${getter("«definition»")}
      public void setDraught(int value) { } ${setter("«definition»")}
    }
    //- ferry/Pier.kt
    package ferry
    class Skiff(val draught: Int)
    fun fits(hull: Hull, skiff: Skiff, all: Fleet) {
      println(hull.draught) ${getter("«read»")}
      println(skiff.draught)
      println(all.deepest().draught) ${getter("«read?»")}
      hull.draught = 3 ${getter("«read»")}${setter("«write»")}
    }
    `;

test("a Java getter and setter are used as a Kotlin property", async () => {
  const [shown, hidden] = [(mark) => mark, () => ""];
  await check("Hull.getDraught", HULL(shown, hidden));
  await check("Hull.setDraught", HULL(hidden, shown));
});

test("Java uses a Kotlin property by its getter, and a top-level function by its file's class", async () => {
  const hive = await hiveWith(
    filesOf(`
    //- ferry/Signals.kt
    package ferry
    fun horn(times: Int) {}
    data class Trip(val seats: Int)
    //- port/Hull.java
    package port;
    import ferry.*;
    import static ferry.SignalsKt.horn;
    class Hull {
      void sail(Trip trip) { SignalsKt.horn(1); }
      int room(Trip trip) { return trip.getSeats(); }
    }`),
  );
  const rows = async (term) => (await hive.ok("kairos_references", { term })).references.map(rowOf);
  expect(await rows("horn")).toEqual([
    "ferry/Signals.kt:2 definition",
    "port/Hull.java:3 import?",
    "port/Hull.java:5 call",
  ]);
  expect(await rows("Trip.seats")).toEqual(["ferry/Signals.kt:3 definition", "port/Hull.java:6 call"]);
});

test("an alias is followed from any file that a tsconfig extends", async () => {
  await check(
    "acidity",
    `
    //- config/aliases.json
    { "compilerOptions": { "baseUrl": "..", "paths": { "@farm/soil": ["libs/ground/index.ts"] } } }
    //- libs/crop/plant.ts
    import { acidity } from "@farm/soil"; «import»
    acidity(); «call»
    //- libs/ground/index.ts
    export function acidity() {} «definition»
    `,
  );
});

test("a scoped package that no manifest lists may be an alias", async () => {
  await check(
    "seed",
    `
    //- a.ts
    import { seed } from "@farm/field"; «import?»
    //- b.ts
    import { seed } from "@faker/core"; «elsewhere»
    //- package.json
    {
      "dependencies": {
        "@faker/core": "1"
      }
    }
    //- seeds.ts
    export function seed() {} «definition»
    `,
  );
});

test("a path and a name mean a method too, and a name that the file has lost is still looked for", async () => {
  const hive = await check(
    "src/cart.py:total",
    `
    //- src/cart.py
    class Cart:
        def total(self): pass «definition»
    def pay(cart: Cart):
        cart.total() «call»
        cart.weight()
    //- src/tax.py
    def total(): pass «elsewhere»
    `,
  );
  const lost = await hive.ok("kairos_references", { term: "src/cart.py:weight" });
  expect(lost).toMatchObject({ word: "weight", definition_count: 0, total: 1 });
});

test("a constructor is used wherever its class is constructed", async () => {
  await check(
    "Cart.__init__",
    `
    //- cart.py
    class Cart:
        def __init__(self): pass «definition»
    //- shop.py
    from cart import Cart
    Cart() «call»
    `,
  );
});

test("in PHP a property is not the method of its name", async () => {
  await check(
    "Sheet.copy",
    `
    //- Sheet.php
    <?php
    class Sheet {
      function copy() { «definition»
        return $this->copy; «elsewhere»
      }
      function twice() {
        $this->copy(); «call»
        return [$this, 'copy']; «read?»
      }
    }
    `,
  );
});
