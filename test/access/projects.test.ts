import sql, { raw } from "sql-template-tag";
import { expect, test } from "vitest";
import { DAY } from "../../lib/model/time.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

const FILES = { "cart.py": "def total():\n    return price()\n" };
const refNames = async (hive) => (await hive.ok("kairos_ref_list")).refs.map(({ name }) => name).sort();

/** Of every table that can be scanned, but for the logs and the segments that FTS5 merges in its own time. */
async function rowCounts(hive) {
  const tables = await hive.db.read(sql`
    SELECT name FROM sqlite_master
    WHERE type = 'table' AND rootpage > 0 AND name NOT IN ('activity', 'sqlite_sequence', 'deleted_projects')
      AND name NOT GLOB '*_terms_data' AND name NOT GLOB '*_terms_idx'`);
  const count = async (name) => (await hive.db.read(sql`SELECT count(*) AS n FROM ${raw(name)}`))[0].n;
  return Object.fromEntries(await Promise.all(tables.map(async ({ name }) => [name, await count(name)])));
}

test("a deleted project is gone at once, and the sweep leaves none of its rows", async () => {
  const hive = await hiveWith(FILES);
  const before = await rowCounts(hive);
  const many = Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`f${n}.py`, `def f${n}():\n    g()\n`]));
  await hive.ingest(folderWith(many, "old"));
  await hive.ok("mcp_mem_kanban_quick", { project: "old", title: "Forgotten" });
  await hive.ok("kairos_well_create", { project: "old", name: "core" });
  await hive.ok("kairos_project_link", { name: "old", repository_id: 7 });

  expect(await hive.call("kairos_project_delete", { name: "old" })).toMatchObject({ code: "invalid" });
  await hive.ok("kairos_project_delete", { name: "old", confirm: true });
  expect((await hive.ok("kairos_project_list")).projects).toMatchObject([{ id: "shop" }]);
  expect((await hive.ok("kairos_sweep")).removed).toMatchObject({ versions: 250 });
  expect(await rowCounts(hive)).toEqual(before);

  await hive.ok("kairos_project_create", { name: "old" });
  expect((await hive.ok("mcp_mem_kanban_stats", { project: "old" })).total).toBe(0);
  expect((await hive.ok("kairos_search", { project: "shop", query: "total" })).hits).toHaveLength(1);
});

test("an idle ref expires and its files are freed, while the default and a busy ref stay", async () => {
  const hive = await hiveWith(FILES);
  await hive.ingest(hive.root, { ref: "busy" });
  writeFiles(hive.root, { "extra.py": "def extra(): pass\n" });
  await hive.ingest(hive.root, { ref: "pr/1", sequence: 5 });
  writeFiles(hive.root, { "extra.py": null });
  hive.now += 29 * DAY;
  await hive.ingest(hive.root, { ref: "busy" });
  await hive.ok("kairos_sweep");
  expect(await refNames(hive)).toEqual(["busy", "main", "pr/1"]);

  hive.now += 2 * DAY;
  expect((await hive.ok("kairos_sweep")).removed.versions).toBe(1);
  expect(await refNames(hive)).toEqual(["busy", "main"]);
  expect((await hive.ok("kairos_activity_list", { action: "ref.expired" })).activity).toMatchObject([
    { subject: "pr/1" },
  ]);
  await expect(hive.ingest(hive.root, { ref: "pr/1", sequence: 4 })).rejects.toMatchObject({ code: "conflict" });
});

test("a member drops only its own refs, and nobody drops the default", async () => {
  const hive = await hiveWith(FILES);
  const [ann, anna] = ["ann", "anna"].map((name) => ({ name, role: "member" }));
  const { ref } = await hive.ingest(hive.root, { caller: anna });
  await hive.ingest(hive.root, { ref: "next" });
  const drop = async (caller, name) => (await hive.as(caller)("kairos_ref_drop", { name })).code;
  expect([await drop(ann, ref), await drop(ann, "next")]).toEqual(["forbidden", "forbidden"]);
  expect(await drop({ name: "ci", role: "ci" }, ref)).toBe("forbidden");
  expect([await drop(anna, ref), await drop(anna, ref)]).toEqual([undefined, "not_found"]);

  expect(await hive.call("kairos_ref_drop", { name: "main" })).toMatchObject({ code: "conflict" });
  expect(await hive.call("kairos_ref_set_default", { name: "nxet" })).toMatchObject({ code: "not_found" });
  await hive.ok("kairos_ref_set_default", { name: "next" });
  await hive.ok("kairos_ref_drop", { name: "main" });
  expect(await hive.ok("kairos_search", { query: "total" })).toMatchObject({ ref: "next" });
});

test("the activity log pages without gaps, and shows tokens to admins alone", async () => {
  const hive = await hiveWith(FILES);
  const { token } = await hive.ok("kairos_token_create", { name: "ann", role: "member" });
  for (const title of ["One", "Two"]) await hive.ok("mcp_mem_kanban_create", { title, agent_id: "planner" }, token);
  const first = await hive.ok("kairos_activity_list", { limit: 2 }, token);
  const rest = await hive.ok("kairos_activity_list", { cursor: first.cursor }, token);
  expect([...first.activity, ...rest.activity]).toMatchObject([
    { actor: "ann", agent_id: "planner", action: "task.created", detail: "Two" },
    { detail: "One" },
    { actor: "admin", action: "ref.published" },
  ]);
  expect((await hive.ok("kairos_activity_list")).activity).toHaveLength(4);
});

test("a write that fails in a project that it made says that it made it", async () => {
  const hive = await hiveWith({ "cart.py": "x = 1\n" });
  const task = { title: "Round", depends_on: ["no-such-task"], directory: "/home/ann/shpo" };
  const { error } = await hive.call("mcp_mem_kanban_create", task);
  expect(error).toMatch(/The project "shpo" is new and was created. Existing projects: shop/);
});
