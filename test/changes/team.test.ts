import { expect, test } from "vitest";
import { DAY } from "../../lib/model/time.ts";
import { kairos } from "../support/cli.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { ingested } from "../sync/checkout.ts";

const cart = ({ total = 1, clear = 1 } = {}) =>
  `def total():\n    return ${total}\n\n\ndef clear():\n    return ${clear}\n`;
const FILES = {
  "cart.py": cart(),
  "mail.py": "def send():\n    return 1\n",
  "test_cart.py": "from cart import total\n\ndef test_total():\n    assert total()\n",
};
const [ANN, BOB] = ["ann", "bob"].map((name) => ({ name, role: "member" }));
const names = ({ symbols }) => symbols.map(({ qualified_name }) => qualified_name);
const overlapping = ({ overlaps = [] }) => overlaps.map(({ writer, qualified_name }) => `${writer} ${qualified_name}`);

/** A workspace with main indexed, in which `work` gives a member a clone with uncommitted edits. */
async function team() {
  const hive = await openHive();
  const root = repositoryWith(FILES);
  await hive.ingest(root);
  async function work(caller, edits) {
    const clone = folderWith();
    git(clone, "clone", "-q", root, ".");
    git(clone, "remote", "set-url", "origin", "https://github.com/acme/shop.git");
    writeFiles(clone, edits);
    return (await hive.ingest(clone, { caller })).ref;
  }
  return { hive, root, work };
}

test("locally it covers the branch and the uncommitted edits, and nothing that main has gained", async () => {
  const root = repositoryWith(FILES);
  const client = await ingested(root);
  expect(await client.ok("kairos_changes")).toMatchObject({ files: [], base: { exact: true } });
  const fork = git(root, "rev-parse", "HEAD");
  writeFiles(root, { "mail.py": "def send():\n    return 2\n" });
  expect(names(await client.ok("kairos_changes"))).toEqual(["send"]);
  commitAll(root);

  git(root, "checkout", "-q", "-b", "topic", fork);
  writeFiles(root, { "cart.py": cart({ total: 2 }) });
  commitAll(root);
  writeFiles(root, { "cart.py": cart({ total: 2, clear: 2 }) });
  const report = await client.ok("kairos_changes");
  expect([names(report), report.base, report.dirty]).toEqual([["total", "clear"], { commit: fork, exact: true }, true]);
  expect(names(await client.ok("kairos_changes", { base: "main" }))).toEqual(["total", "clear", "send"]);

  commitAll(root);
  git(root, "rebase", "-q", "main");
  expect(names(await client.ok("kairos_changes"))).toEqual(["total", "clear"]);
  expect(await client.call("kairos_changes", { base: "nonesuch" })).toMatchObject({ code: "not_found" });
  expect(await kairos(root, ["changes", "--tests-only"])).toEqual({ code: 0, stdout: "test_cart.py\n", stderr: "" });
});

test("two agents learn that they change one definition before either has committed", async () => {
  const { hive, work } = await team();
  const ref = await work(ANN, { "cart.py": cart({ total: 2 }) });
  const other = await work(BOB, { "cart.py": cart({ total: 3, clear: 3 }) });
  await work({ name: "cy", role: "member" }, { "mail.py": "def send():\n    return 2\n" });
  const { task } = await hive.ok("mcp_mem_kanban_create", { title: "Empty faster", anchors: ["cart.py:clear"] });
  await hive.ok("mcp_memory_add", { type: "decision", content: "Totals are whole cents", anchors: ["cart.py:total"] });

  const report = await hive.ok("kairos_changes", { ref });
  expect(report.overlaps).toEqual([
    {
      ref: other,
      qualified_name: "total",
      source_path: "cart.py",
      kind: "conflict",
      line: 2,
      writer: "bob",
      since: new Date(hive.now).toISOString(),
    },
  ]);
  expect(report.memory).toMatchObject([{ content: "Totals are whole cents" }]);
  expect((await hive.ok("kairos_changes", { ref: other })).tasks).toMatchObject([{ id: task.id }]);

  const briefing = await hive.ok("catchup");
  expect(overlapping(briefing).sort()).toEqual(["ann total", "bob total"]);
  expect(briefing.markdown).toContain(other);
  expect(overlapping(await hive.ok("catchup", { ref }))).toEqual(["bob total"]);
  const claim = await hive.ok("mcp_mem_kanban_move", { task_id: task.id, new_status: "doing" });
  expect(claim.overlaps).toMatchObject([{ ref: other, qualified_name: "clear" }]);
  const { hits } = await hive.ok("kairos_explore", { query: "clear" });
  expect(hits[0]).toMatchObject({ name: "clear", overlaps: [{ ref: other }] });

  const everyone = await hive.ok("kairos_work_in_progress");
  expect([everyone.refs.length, everyone.overlaps]).toMatchObject([3, [{ qualified_name: "total" }]]);
  expect((await hive.ok("kairos_change_diff", { ref, path: "cart.py" })).definitions).toMatchObject([
    { before: { content: "def total():\n    return 1" }, after: { content: "def total():\n    return 2" } },
  ]);
});

test("merged, idle and identical work makes no noise", async () => {
  const { hive, root, work } = await team();
  await work({ name: "idle", role: "member" }, { "cart.py": cart({ total: 9 }) });
  hive.now += 8 * DAY;
  const ref = await work(ANN, { "cart.py": cart({ total: 2 }) });
  await work({ name: "twin", role: "member" }, { "cart.py": cart({ total: 2, clear: 5 }) });
  await work(BOB, { "cart.py": cart({ total: 3 }) });
  expect(overlapping(await hive.ok("kairos_changes", { ref }))).toEqual(["bob total"]);

  writeFiles(root, { "cart.py": cart({ total: 3, clear: 4 }) });
  commitAll(root);
  await hive.ingest(root);
  expect((await hive.ok("kairos_changes", { ref })).overlaps).toMatchObject([{ ref: "main", kind: "conflict" }]);
});

test("where the fork point is not indexed, the reply says what it compared", async () => {
  const hive = await openHive();
  const root = folderWith(FILES);
  await hive.ingest(root);
  expect((await hive.ok("kairos_changes")).warnings).toEqual([expect.stringContaining("compared with itself")]);
  writeFiles(root, { "cart.py": cart({ total: 2 }) });
  await hive.ingest(root, { ref: "topic" });
  expect(await hive.ok("kairos_changes", { ref: "topic" })).toMatchObject({
    base: { exact: false },
    symbols: [{ qualified_name: "total" }],
    warnings: [expect.stringContaining('compared with "main" as it was indexed')],
  });
});

test("the role ci reads the report on its own upload, and nothing else", async () => {
  const { hive, root, work } = await team();
  await work(ANN, { "cart.py": cart({ total: 5 }) });
  await hive.ok("mcp_mem_kanban_create", { title: "Private plan", anchors: ["cart.py"] });
  const [robot, other] = ["robot", "other"].map((name) => ({ name, role: "ci" }));
  git(root, "checkout", "-q", "-b", "topic");
  writeFiles(root, { "cart.py": cart({ total: 2 }) });
  commitAll(root);
  const { upload_id } = await hive.ingest(root, { caller: robot, ref: "pr/1" });

  const report = await hive.as(robot)("kairos_upload_report", { upload_id, ref: "main" });
  expect(report).toMatchObject({
    ref: "pr/1",
    symbols: [{ qualified_name: "total" }],
    tests: [{ source_path: "test_cart.py" }],
  });
  expect(JSON.stringify(report)).not.toMatch(/~ann|Private plan/);
  expect(await hive.as(other)("kairos_upload_report", { upload_id })).toMatchObject({ code: "not_found" });
  expect(await hive.as(robot)("kairos_changes", { ref: "pr/1" })).toMatchObject({ code: "forbidden" });
});

test("what a library changes reaches its users in the projects that the caller can see", async () => {
  const hive = await openHive();
  const money = (digits) => `export function round(a: number) {\n  return a.toFixed(${digits});\n}\n`;
  const library = folderWith(
    { "package.json": '{"name": "@acme/money", "main": "index.ts"}', "index.ts": money(2) },
    "money",
  );
  const user = { "pay.ts": 'import { round } from "@acme/money";\nexport function pay() {\n  return round(1);\n}\n' };
  for (const root of [library, folderWith(user, "shop"), folderWith(user, "secret")]) await hive.ingest(root);
  writeFiles(library, { "index.ts": money(3) });
  await hive.ingest(library, { ref: "topic" });

  const caller = { name: "ann", role: "reader", projects: ["money", "shop"] };
  const { affected, warnings } = await hive.as(caller)("kairos_changes", {
    project: "money",
    ref: "topic",
    base: "main",
  });
  expect(affected).toContainEqual(
    expect.objectContaining({ project: "shop", qualified_name: "pay", line: 3, via: "round" }),
  );
  expect(affected.filter(({ project }) => project !== "shop")).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("default refs")]);
});

test("edits that were taken along to a new branch do not overlap with themselves", async () => {
  const { hive, root } = await team();
  writeFiles(root, { "cart.py": cart({ total: 2 }) });
  await hive.ingest(root, { caller: ANN });
  git(root, "checkout", "-q", "-b", "topic");
  writeFiles(root, { "cart.py": cart({ total: 3 }) });
  const { ref } = await hive.ingest(root, { caller: ANN });
  expect(await hive.ok("kairos_changes", { ref })).toMatchObject({
    symbols: [{ qualified_name: "total" }],
    overlaps: [],
  });
});
