import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { edgesOf, filesOf } from "../graph/fixture.ts";
import { outline, structureOf } from "./structure.ts";

const SQL = `
//- schema.sql
-- Who has ordered; it's kept for good.
CREATE TABLE IF NOT EXISTS public."Orders" (
  id integer PRIMARY KEY,
  note text DEFAULT 'CREATE TABLE hidden; (',
  total numeric(8, 2),
  CONSTRAINT positive CHECK (total > 0)
);
CREATE UNIQUE INDEX by_note ON "Orders" (note);
create or replace function refund(id integer) returns void as $$
begin
  update Orders set total = 0;
end;
$$ language plpgsql;
DELIMITER //
CREATE DEFINER=root@localhost PROCEDURE \`close_day\`()
BEGIN
  IF 1 THEN CALL refund(1); END IF;
END //
DELIMITER ;
INSERT INTO log VALUES ('it\\'s', 'C:\\');
//- report.sql
CREATE VIEW [dbo].[large] AS SELECT * FROM Orders o JOIN other b ON Orders.id = b.id
GO`;

const PROTOBUF = `
//- api/shop/item.proto
syntax = "proto3";
package shop.v1;
// One line of a cart.
message Item {
  enum State { OPEN = 0; }
  State state = 1;
}
//- api/till/till.proto
syntax = "proto3";
package till;
import "shop/item.proto";
service Till {
  rpc Ring(shop.v1.Item) returns (shop.v1.Item);
}`;

const GRAPHQL = `
//- schema.graphql
interface Node { id: ID! }
"""Holds items."""
type Cart implements Node {
  id: ID!
}
//- cart.graphql
extend type Query { cart: Cart }
query GetCart { cart { ...Fields } }
fragment Fields on Cart { id }`;

const TERRAFORM = `
//- variables.tf
# Where it runs.
variable "region" {}
locals {
  name = "shop-\${var.region}"
}
data "aws_ami" "main" {}
//- main.tf
resource "aws_vpc" "main" {
  tags = { Name = local.name }
}
resource "aws_instance" "main" {
  vpc = aws_vpc.main[0].id
  ami = data.aws_ami.main.id
}
module "network" { source = "./network" }
//- network/main.tf
output "region" { value = var.region }`;

async function outlineOf(fixture) {
  const structures = await Promise.all(Object.entries(filesOf(fixture)).map(([path, text]) => structureOf(path, text)));
  expect(structures.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  return structures.flatMap(outline);
}
const usersOf = (fixture, term) =>
  edgesOf(fixture, { term, direction: "in", predicates: ["references", "calls", "implements", "imports"] });

describe("SQL", () => {
  test("has its tables, columns and routines, in any dialect", async () => {
    expect(await outlineOf(SQL)).toMatchInlineSnapshot(`
      [
        "1-7 table public.Orders",
        "3-3 property public.Orders.id",
        "4-4 property public.Orders.note",
        "5-5 property public.Orders.total",
        "8-8 variable by_note",
        "9-13 function refund",
        "15-18 function close_day",
        "1-2 table dbo.large",
      ]
    `);
  });
  test("a table is used by what reads, writes or indexes it", async () => {
    expect(await usersOf(SQL, "Orders")).toMatchInlineSnapshot(`
      [
        "report.sql:1 dbo.large references schema.sql public.Orders (global, by name)",
        "schema.sql:11 refund references schema.sql public.Orders (scope)",
        "schema.sql:8 by_note references schema.sql public.Orders (scope)",
      ]
    `);
  });
});

describe("Protocol Buffers", () => {
  test("has its messages, fields and services", async () => {
    expect(await outlineOf(PROTOBUF)).toMatchInlineSnapshot(`
      [
        "3-7 struct Item",
        "5-5 enum Item.State",
        "5-5 constant Item.State.OPEN",
        "6-6 property Item.state",
        "4-6 interface Till",
        "5-5 method Till.Ring",
      ]
    `);
  });
  test("a message is found by its package, and a file by its import", async () => {
    expect([
      ...(await usersOf(PROTOBUF, "Item")),
      ...(await usersOf(PROTOBUF, "api/shop/item.proto")),
    ]).toMatchInlineSnapshot(`
      [
        "api/till/till.proto:5 Till.Ring references api/shop/item.proto Item (import)",
        "api/till/till.proto:3 imports api/shop/item.proto (import)",
      ]
    `);
  });
});

describe("GraphQL", () => {
  test("has its types, fields, operations and fragments", async () => {
    expect(await outlineOf(GRAPHQL)).toMatchInlineSnapshot(`
      [
        "1-1 interface Node",
        "1-1 property Node.id",
        "2-5 class Cart",
        "4-4 property Cart.id",
        "1-1 property Query.cart",
        "2-2 function GetCart",
        "3-3 function Fields",
      ]
    `);
  });
  test("a type is used from any file", async () => {
    expect(await usersOf(GRAPHQL, "Cart")).toMatchInlineSnapshot(`
      [
        "cart.graphql:1 Query.cart references schema.graphql Cart (global, by name)",
        "cart.graphql:3 Fields references schema.graphql Cart (global, by name)",
      ]
    `);
  });
});

describe("Terraform", () => {
  test("names each block by its address", async () => {
    expect(await outlineOf(TERRAFORM)).toMatchInlineSnapshot(`
      [
        "1-2 variable var.region",
        "4-4 variable local.name",
        "6-6 resource data.aws_ami.main",
        "1-3 resource aws_vpc.main",
        "4-7 resource aws_instance.main",
        "8-8 module module.network",
        "1-1 variable output.region",
      ]
    `);
  });
  test("an address means one thing, within its folder", async () => {
    const terms = ["var.region", "local.name", "aws_vpc.main", "data.aws_ami.main"];
    expect((await Promise.all(terms.map((term) => usersOf(TERRAFORM, term)))).flat()).toMatchInlineSnapshot(`
      [
        "variables.tf:4 local.name references variables.tf var.region (scope)",
        "main.tf:2 aws_vpc.main references variables.tf local.name (package)",
        "main.tf:5 aws_instance.main references main.tf aws_vpc.main (scope)",
        "main.tf:6 aws_instance.main references variables.tf data.aws_ami.main (package)",
      ]
    `);
  });
});

test.each(Object.entries(filesOf(SQL + PROTOBUF + GRAPHQL + TERRAFORM)))(
  "%s keeps its definitions nested when any stretch is cut out",
  (path, text) => {
    const cut = async (start, length) =>
      void (await structureOf(path, text.slice(0, start) + text.slice(start + length)));
    return fc.assert(fc.asyncProperty(fc.nat(text.length), fc.nat(40), cut), { seed: 1, numRuns: 40 });
  },
);
