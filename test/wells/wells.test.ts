import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { DAY } from "../../lib/model/time.ts";
import { writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

const FILES = {
  "api/pay.py": "class Pay:\n    def send(self):\n        return needle\n\ndef outside():\n    return needle\n",
  "api/v2/refund.py": "def refund():\n    return needle\n",
  "app/[id]/page.py": "def page():\n    return needle\n",
  "web.py": "def web():\n    return needle\n",
};
const found = async (hive, args) =>
  (await hive.ok("kairos_search", { query: "needle", ...args })).hits.map((hit) => hit.name).sort();

async function hiveWithWell(...members) {
  const hive = await hiveWith(FILES);
  await hive.ok("kairos_well_create", { name: "pay", purpose: "Payments" });
  for (const id of members) await hive.ok("kairos_well_add_member", { name: "pay", id });
  return hive;
}

test.each([
  ["api", ["outside", "refund", "send"]],
  ["api/*.py", ["outside", "send"]],
  ["**/{web,refund}.py", ["refund", "web"]],
  ["app/[id]/page.py", ["page"]],
])("the member %s holds a search to its files", async (member, names) => {
  expect(await found(await hiveWithWell(member), { well: "pay" })).toEqual(names);
});

test("a span brings what is inside it, an artifact its file, and both survive edits", async () => {
  const hive = await hiveWithWell();
  const [{ span_id }] = (await hive.ok("kairos_search", { query: "Pay" })).hits;
  const { artifact } = await hive.ok("kairos_show", { artifact_id: "web.py" });
  for (const id of [span_id, artifact.id]) await hive.ok("kairos_well_add_member", { name: "pay", id });
  writeFiles(hive.root, {
    "api/pay.py": `def above():\n    return needle\n${FILES["api/pay.py"]}`,
    "web.py": "def site():\n    needle\n",
  });
  await hive.ingest(hive.root);
  expect(await found(hive, { well: "pay" })).toEqual(["send", "site"]);

  writeFiles(hive.root, { "api/pay.py": null });
  await hive.ingest(hive.root);
  expect((await hive.ok("kairos_well_list", { name: "pay" })).members.map(({ id, gone }) => [id, gone])).toEqual([
    [span_id, true],
    ["web.py", false],
  ]);
  expect((await hive.ok("kairos_well_remove", { name: "pay", id: artifact.id })).well.member_count).toBe(1);
});

test("the active well is one agent's own, can be bypassed, and lapses after a day", async () => {
  const hive = await hiveWithWell("web.py");
  await hive.ok("kairos_well_use", { name: "pay", agent_id: "one" });
  await hive.ok("kairos_well_use", { name: "pay", directory: "/a/shop" });
  const applied = async (args) => (await hive.ok("kairos_search", { query: "needle", ...args })).well;
  expect(await found(hive, { agent_id: "one" })).toEqual(["web"]);
  expect([await applied({ agent_id: "two" }), await applied({ agent_id: "one", well: "" })]).toEqual([null, null]);
  expect([await applied({ directory: "/a/shop/" }), await applied({ directory: "/b/shop" })]).toEqual(["pay", null]);
  expect(
    (await hive.as({ name: "ann", role: "member" })("kairos_search", { query: "needle", agent_id: "one" })).well,
  ).toBeNull();
  await hive.ok("kairos_well_use", { directory: "/a/shop" });
  expect(await applied({ directory: "/a/shop" })).toBeNull();
  hive.now += DAY;
  expect(await applied({ agent_id: "one" })).toBeNull();
});

test("an unknown well is an error, an empty one says so, and a name is taken once", async () => {
  const hive = await hiveWithWell();
  expect(await hive.call("kairos_search", { query: "needle", well: "nope" })).toMatchObject({ code: "not_found" });
  expect(await hive.ok("kairos_search", { query: "needle", well: "pay" })).toMatchObject({
    hits: [],
    warnings: [expect.stringContaining("empty")],
  });
  expect(await hive.call("kairos_well_create", { name: "pay" })).toMatchObject({ code: "conflict" });
  expect(await hive.call("kairos_well_add_member", { name: "pay", id: "typo.py" })).toMatchObject({
    code: "not_found",
  });
  for (const id of ["{a,b}".repeat(20), "**/a/**/b/**/c/**"]) {
    expect(await hive.call("kairos_well_add_member", { name: "pay", id })).toMatchObject({ code: "too_large" });
  }
  expect(await hive.call("kairos_well_remove", { name: "pay" })).toMatchObject({ code: "invalid" });
  await hive.ok("kairos_well_use", { name: "pay" });
  await hive.ok("kairos_well_remove", { name: "pay", delete: true });
  expect([(await hive.ok("kairos_well_list")).wells, (await found(hive)).length]).toEqual([[], 5]);
});

test("a glob matches exactly what picomatch says it should", async () => {
  const folders = ["", "a/", "b/", "a/a/", "a/b/", "b/ab/", "a/b/a/"];
  const paths = folders.flatMap((folder) => [`${folder}a.x`, `${folder}ab.y`]);
  const hive = await hiveWith(Object.fromEntries(paths.map((path) => [path, "needle"])));
  const glob = fc
    .tuple(
      fc.array(fc.constantFrom("a", "b", "*", "**", "a*", "?", "{a,b}", "[!a]"), { minLength: 1, maxLength: 3 }),
      fc.constantFrom("*", "*.x", "a?.*"),
    )
    .map(([leading, name]) => [...leading, name].join("/"));
  const property = fc.asyncProperty(glob, async (path) => {
    const { hits } = await hive.ok("kairos_search", { query: "needle", path, limit: 100 });
    const isMatch = picomatch(path, { posix: true });
    expect(hits.map((hit) => hit.provenance.source_path).sort()).toEqual(paths.filter((each) => isMatch(each)).sort());
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
});
