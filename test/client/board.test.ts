import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Session } from "../../lib/client/session.ts";
import { localSessionComplete } from "../../lib/client/tools/session-complete.ts";
import { taskImport } from "../../lib/client/tools/task-import.ts";
import { kanbanListSlim } from "../../lib/tools/board/kanban-list-slim.ts";
import { kanbanQuick } from "../../lib/tools/board/kanban-quick.ts";
import { chromaDatabase, describeWithChroma } from "../support/board.ts";
import { kairos, kairosJson, REPOSITORY, run } from "../support/cli.ts";
import { folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { connectMcp } from "../support/mcp.ts";

const PLAN = readFileSync(new URL("../fixtures/board/plan.org", import.meta.url), "utf8");
const WORKSPACE = { "kairos.toml": 'project = "shop"\n' };

function sessionIn(root, env = {}) {
  const session = new Session({ cwd: root, env });
  const titles = async () => (await session.call(kanbanListSlim)).tasks.map((task) => task.title);
  return Object.assign(session, { titles });
}

describe("session_complete beside a checkout", () => {
  async function stagedWork() {
    const root = repositoryWith(WORKSPACE);
    for (const setting of ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"]) {
      git(root, "config", ...setting.split("="));
    }
    writeFiles(root, { "staged.txt": "in", "unstaged.txt": "out" });
    git(root, "add", "staged.txt");
    const session = sessionIn(root);
    const { task } = await session.call(kanbanQuick, { title: "The work" });
    return { root, session, args: { commit_msg: "--amend $(the work)", task_ids: [task.id] } };
  }

  it("commits what is staged and nothing else, and a repeat commits nothing", async () => {
    const { root, session, args } = await stagedWork();
    const first = await session.call(localSessionComplete, args);
    expect(first).toMatchObject({ committed: true, commit: git(root, "rev-parse", "HEAD"), completed: args.task_ids });
    expect(git(root, "show", "--name-only", "--format=%s")).toBe(`${args.commit_msg}\n\nstaged.txt`);
    expect(await session.call(localSessionComplete, args)).toMatchObject({ committed: false, entry: first.entry });
    expect(git(root, "rev-list", "--count", "HEAD")).toBe("2");
  });

  it("closes nothing when the commit fails", async () => {
    const { root, session, args } = await stagedWork();
    writeFiles(root, { ".git/hooks/pre-commit": "#!/bin/sh\necho lint failed >&2\nexit 1\n" });
    chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
    expect((await session.call(localSessionComplete, args)).error).toMatch(/no task was closed.*lint failed/);
    expect(await session.titles()).toEqual(["The work"]);
  });

  it("says that it committed when the board then cannot be reached", async () => {
    const { root, args } = await stagedWork();
    const reply = await sessionIn(root, { LIBSQL_URL: `file:${root}/missing/index.db` }).call(
      localSessionComplete,
      args,
    );
    expect(reply).toMatchObject({ code: "unavailable", committed: true, error: expect.stringMatching(/^Committed/) });
    expect(reply.error).toMatch(/cannot be opened.*A repeat will not commit twice/);
  });
});

describe("the board from the command line", () => {
  it("runs the commands that the skill teaches", async () => {
    const root = folderWith();
    expect((await kairos(root, ["init", "--agents"])).stdout).toContain("created AGENTS.md");
    const { task } = await kairosJson(root, ["task", "create", "TITLE"]);
    const skill = readFileSync(join(root, ".claude/skills/kairos-agent-tool/SKILL.md"), "utf8");
    const commands = [...skill.matchAll(/\| `kairos ((?:task (?!create)|memory|catchup|wrap|complete).*)` \|/g)];
    expect(commands).toHaveLength(8);
    for (const [, command] of commands) {
      const words = command.replaceAll('"', "").replace("ID", task.id).split(" ");
      const reply = await kairosJson(root, [...words, "--agent-id", "reader-of-the-skill"]);
      expect(reply, command).toMatchObject({ status: "ok" });
    }
    expect(await sessionIn(root).titles()).toEqual([]);
  });

  it.each(["org", "json"])("pipes a board as %s from one workspace into another", async (format) => {
    const [from, to] = [folderWith({ ...WORKSPACE, "plan.org": PLAN }), folderWith(WORKSPACE)];
    await sessionIn(from).call(taskImport, { file: "plan.org" });
    const { stdout } = await kairos(from, ["task", "export", "--format", format]);
    expect((await kairos(to, ["task", "import"], {}, stdout)).stdout).toMatch(/^4 created/);
    await kairos(to, ["task", "export", `again.${format}`]);
    expect(readFileSync(join(to, `again.${format}`), "utf8")).toBe(stdout);
  });

  it.each([
    ["a UTF-8 mark", Buffer.from("\uFEFF* TODO café"), ["café"]],
    ["UTF-16", Buffer.from('\uFEFF[{"title": "café"}]', "utf16le"), ["café"]],
    ["Windows-1252", Buffer.from("* TODO café", "latin1"), /not UTF-8/],
  ])("imports a file saved with %s, or names the cause", async (_name, plan, expected) => {
    const session = sessionIn(folderWith({ ...WORKSPACE, plan }));
    const reply = await session.call(taskImport, { file: "plan" });
    if (expected instanceof RegExp) expect(reply.error).toMatch(expected);
    expect(await session.titles()).toEqual(expected instanceof RegExp ? [] : expected);
  });

  it("has every board and memory tool in the library", async () => {
    const script = `
      import * as hive from ${JSON.stringify(`${REPOSITORY}dist/tool.js`)};
      const { task } = await hive.mcp_mem_kanban_create("First", { priority: "high" });
      const { entry } = await hive.mcp_memory_add("decision", "Use UTC");
      console.log(JSON.stringify([
        await hive.mcp_mem_kanban_quick("Second"), await hive.mcp_mem_kanban_move(task.id, "doing"),
        await hive.mcp_mem_kanban_update(task.id, { note: "n" }), await hive.mcp_mem_kanban_get(task.id),
        await hive.mcp_mem_kanban_list_slim({ status: "todo" }), await hive.mcp_memory_update(entry.id, { tags: ["t"] }),
        await hive.mcp_memory_query({ tags: ["t"] }), await hive.catchup(), await hive.wrap({ summary: "s" }),
        await hive.session_complete("m", { task_ids: [task.id] }), await hive.mcp_mem_kanban_stats(),
      ]));`;
    const { stdout } = await run(process.execPath, ["--input-type=module", "-e", script], {
      cwd: folderWith(WORKSPACE),
    });
    const replies = JSON.parse(stdout);
    expect(new Set(replies.map((reply) => reply.status))).toEqual(new Set(["ok"]));
    expect(replies.at(-1)).toMatchObject({ todo: 1, total: 1 });
  });
});

describe("prompts", () => {
  it("offers catchup with its briefing, and wrap without writing anything", async () => {
    const hive = await openHive();
    await hive.ok("mcp_mem_kanban_quick", { title: "Begin here", project: "shop" });
    const client = await connectMcp(`${await hive.serve()}/mcp`);
    const text = async (name, args) => (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
    expect((await client.listPrompts()).prompts.map((prompt) => prompt.name)).toEqual(["catchup", "wrap"]);
    expect(await text("catchup", { directory: "C:\\dev\\Shop\\" })).toMatch(/Recommended Starting Point\n.*Begin here/);
    expect(await text("wrap", { summary: "All green" })).toMatch(/`wrap`.*All green/s);
    expect((await hive.ok("catchup")).summaries).toEqual([]);
    await expect(client.getPrompt({ name: "kairos_search" })).rejects.toThrow("no prompt");
  });
});

describeWithChroma("kairos board move", (server) => {
  it("moves an embedded board to Chroma, and says what it needs first", async () => {
    const root = folderWith(WORKSPACE);
    const chroma = await chromaDatabase(server());
    await sessionIn(root).call(kanbanQuick, { title: "Embedded" });
    expect((await kairos(root, ["board", "move", "chroma"])).stderr).toContain("CHROMA_URL");
    expect((await kairos(root, ["board", "move", "chroma"], chroma.env)).stdout).toBe("Moved 1 record to chroma.\n");
    expect(await chroma.contents()).toHaveLength(1);
  });
});
