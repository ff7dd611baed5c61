import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Session } from "../../lib/client/session.ts";
import { workspaceExport } from "../../lib/client/tools/workspace-export.ts";
import { workspaceImport } from "../../lib/client/tools/workspace-import.ts";
import { WORKSPACE_FORMAT } from "../../lib/client/workspace-file.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { migrate } from "../../lib/stores/libsql/schema.ts";
import { chromaDatabase, describeWithChroma } from "../support/board.ts";
import { kairos, run } from "../support/cli.ts";
import { folderWith } from "../support/files.ts";
import { ADMIN_TOKEN, hiveWith, openHive } from "../support/hive.ts";
import { startHrana } from "../support/hrana.ts";

async function clientOf(hive, files = {}, token = ADMIN_TOKEN) {
  const session = new Session({ cwd: folderWith(files), url: await hive.serve(), env: { KAIROS_TOKEN: token } });
  return {
    session,
    import: (file) => session.call(workspaceImport, { file }),
    export: async () => ({ ...(await session.call(workspaceExport)).workspace, exported_at: undefined }),
  };
}

async function busyHive() {
  const hive = await hiveWith({ "src/cart.py": "def total(): pass\n" });
  const [{ span_id }] = (await hive.ok("kairos_search", { query: "total" })).hits;
  const { task } = await hive.ok("mcp_mem_kanban_create", { title: "订单\u001b[31m", anchors: [span_id] });
  await hive.ok("mcp_mem_kanban_update", { task_id: task.id, note: "Half done" });
  await hive.ok("mcp_mem_kanban_move", { task_id: task.id, new_status: "doing", agent_id: "one" });
  await hive.ok("mcp_memory_add", { type: "decision", content: "Retry twice", tags: ["pay"] });
  await hive.ok("kairos_well_create", { name: "cart", purpose: "Checkout" });
  for (const id of [span_id, "src", "**/*.md"]) await hive.ok("kairos_well_add_member", { name: "cart", id });
  await hive.ok("kairos_project_link", { name: "shop", repository_id: 42 });
  await hive.ok("kairos_member_add", { name: "ann", email: "ann@example.com", role: "reader", project: ["shop"] });
  await hive.ok("kairos_project_create", { name: "empty" });
  return hive;
}

test("an export larger than any one request is imported, and read back over a database's 10 MB limit", async () => {
  const hrana = await startHrana();
  onTestFinished(hrana.close);
  const env = { LIBSQL_URL: hrana.url };
  await migrate(await openDatabase(env));
  const notes = Array.from({ length: 33 }, (_, n) => ({ text: `${n}`.padEnd(7900, "x") }));
  const entries = Array.from({ length: 100 }, (_, n) => ({ title: `Task ${n}`, notes }));
  const file = {
    ...WORKSPACE_FORMAT,
    members: [],
    projects: [{ id: "shop", task_duration: "long", wells: [], entries }],
  };
  const client = await clientOf(await openHive({ env }), { "backup.json": JSON.stringify(file) });
  expect(await client.import("backup.json")).toMatchObject({ projects: [{ created: 100 }], left_out: [] });
  const [project] = (await client.export()).projects;
  expect([project.task_duration, project.entries.flatMap((entry) => entry.notes).length]).toEqual(["long", 3300]);
});

describeWithChroma("export and import", (chromaServer) => {
  test("a workspace goes from libSQL to Chroma and back without loss, and a repeat changes nothing", async () => {
    const source = await busyHive();
    const entries = Array.from({ length: 100 }, (_, n) => ({ title: `Task ${n}` }));
    await source.ok("kairos_board_import", { project: "empty", entries });
    await source.ok("mcp_mem_kanban_quick", { project: "empty", title: "One more than a page" });
    const original = await (await clientOf(source)).export();
    expect(original.projects.map((one) => [one.entries.length, one.wells.length])).toEqual([
      [101, 0],
      [2, 1],
    ]);

    let carried = original;
    for (const env of [(await chromaDatabase(chromaServer())).env, {}]) {
      const target = await openHive({ env });
      const client = await clientOf(target, { "backup.json": JSON.stringify(carried) });
      expect(await client.import("backup.json")).toMatchObject({ members: 1, left_out: [] });
      expect(await client.import("backup.json")).toMatchObject({
        members: 0,
        left_out: [],
        projects: [
          { created: 0, unchanged: 101 },
          { created: 0, unchanged: 2, wells: 0 },
        ],
      });
      carried = await client.export();
      expect(carried).toEqual(original);
      await target.ingest(source.root);
      expect((await target.ok("kairos_search", { project: "shop", query: "total", well: "cart" })).hits).toHaveLength(
        1,
      );
    }
  });
});

test("the commands carry a file that was saved with a byte-order mark and CRLF", async () => {
  const [source, cwd] = [await busyHive(), folderWith()];
  await kairos(cwd, ["export", "backup.json"], { LIBSQL_URL: source.env.LIBSQL_URL });
  const saved = `\ufeff${readFileSync(join(cwd, "backup.json"), "utf8").replaceAll("\n", "\r\n")}`;
  const target = await openHive();
  const { stdout } = await kairos(cwd, ["import"], { LIBSQL_URL: target.env.LIBSQL_URL }, saved);
  expect(stdout).toContain("shop: 1 new well; tasks and memory: 2 created");
  expect(await (await clientOf(target)).export()).toEqual(await (await clientOf(source)).export());
});

test("a file that is cut short, newer, foreign or faulty at its end imports nothing", async () => {
  const good = await (await clientOf(await busyHive())).export();
  const files = {
    "cut short": JSON.stringify(good).slice(0, -9),
    "version 2": JSON.stringify({ ...good, version: 2 }),
    "kairos task import": JSON.stringify({ tasks: [] }),
    "Entry 1 of last": JSON.stringify({
      ...good,
      projects: [...good.projects, { id: "last", wells: [], entries: [{}] }],
    }),
  };
  const client = await clientOf(await openHive(), files);
  for (const cause of Object.keys(files)) expect((await client.import(cause)).error).toContain(cause);
  expect(await client.export()).toMatchObject({ members: [], projects: [] });
});

test("a member whose name is taken is reported, and a member's token exports only a project", async () => {
  const backup = JSON.stringify(await (await clientOf(await busyHive())).export());
  const target = await openHive();
  const { token } = await target.ok("kairos_token_create", { name: "ann", role: "member" });
  expect((await (await clientOf(target, { backup })).import("backup")).left_out).toEqual([
    expect.stringContaining("The member ann"),
  ]);
  const { session } = await clientOf(target, {}, token);
  expect(await session.call(workspaceExport)).toMatchObject({
    code: "forbidden",
    error: expect.stringContaining("--project"),
  });
  expect((await session.call(workspaceExport, { project: "shop" })).counts).toMatchObject({ entries: 2, members: 0 });
});

test("an export writes through a link or a pipe, and replaces neither", async () => {
  const [{ env }, cwd] = [await openHive(), folderWith({ "disk/old.json": "old" })];
  const exportTo = (file) => kairos(cwd, ["export", file], { LIBSQL_URL: env.LIBSQL_URL });
  for (const name of ["old.json", "first.json"]) {
    symlinkSync(join("disk", name), join(cwd, name));
    await exportTo(name);
    expect(lstatSync(join(cwd, name)).isSymbolicLink()).toBe(true);
    expect(JSON.parse(readFileSync(join(cwd, "disk", name), "utf8"))).toMatchObject({ version: 1 });
  }
  await run("mkfifo", ["pipe"], { cwd });
  const [piped] = await Promise.all([run("cat", ["pipe"], { cwd }), exportTo("pipe")]);
  expect(JSON.parse(piped.stdout)).toMatchObject({ version: 1 });
  expect(lstatSync(join(cwd, "pipe")).isFIFO()).toBe(true);
});
