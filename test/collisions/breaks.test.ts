import { expect, test } from "vitest";
import { teamWith } from "./team.ts";

const total = (head) => `def ${head}:\n    return sum(item.price for item in items)\n`;
const FILES = { "cart.py": total("total(items)"), "pay.py": "import os\n" };
const NEW_CALL = { "pay.py": "import os\nfrom cart import total\n\n\ndef pay(items):\n    return total(items)\n" };

test.each([
  ["renamed", { "cart.py": total("amount(items)") }],
  ["signature", { "cart.py": total("total(items, tax)") }],
  ["removed", { "cart.py": "RATE = 1\n" }],
])("a new call of what the other side has changed breaks, and both are told: %s", async (reason, edit) => {
  const { member } = await teamWith(FILES);
  const [ann, bob] = [await member("ann", edit), await member("bob", NEW_CALL)];
  const collision = { kind: "breaks", source_path: "cart.py", qualified_name: "total", reason };
  const use = { ref: bob.ref, source_path: "pay.py" };
  expect((await ann.call("kairos_changes")).overlaps).toMatchObject([{ ...collision, ref: bob.ref, use }]);
  expect((await bob.call("kairos_changes")).overlaps).toMatchObject([{ ...collision, ref: ann.ref, use }]);
});

test("a call that still fits is no collision", async () => {
  const { member } = await teamWith(FILES);
  await member("ann", { "cart.py": total("total(items, tax=0)") });
  expect(await (await member("bob", NEW_CALL)).collisions()).toEqual([]);
});

test("a change that has reached main breaks in main's name alone", async () => {
  const { member, advanceMain } = await teamWith(FILES);
  const renamed = { "cart.py": total("amount(items)") };
  const bob = await member("bob", NEW_CALL);
  await (await member("ann")).commit("topic", renamed);
  await advanceMain(renamed);
  expect(await bob.collisions()).toEqual(["breaks cart.py total with main"]);
});

test("a branch does not collide with the one that it is built on", async () => {
  const { member } = await teamWith(FILES);
  const ann = await member("ann");
  await ann.commit("first", { "cart.py": total("total(items, tax)") });
  await ann.commit("second", { "cart.py": total("total(items, tax, fee)") });
  expect(await ann.collisions()).toEqual([]);
});
