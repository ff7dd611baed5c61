import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatOf, readTaskFile } from "../../lib/board/task-file.ts";
import { workOnIssue } from "../../lib/client/action/issues.ts";
import { HiveError } from "../../lib/model/errors.ts";
import { openBoard } from "../support/board.ts";
import { folderWith } from "../support/files.ts";
import { openHive } from "../support/hive.ts";

async function importer() {
  const board = await openBoard();
  const findPlaces = async (ids) => (await board.ok("kairos_board_places", { ids })).places;
  async function load(file, name = "-") {
    const text = typeof file === "string" ? file : JSON.stringify(file);
    const { entries, warnings } = await readTaskFile(text, formatOf(name, text), findPlaces);
    return { ...(await board.ok("import", { entries: JSON.parse(JSON.stringify(entries)) })), warnings };
  }
  return { board, load, get: async (task_id) => (await board.ok("get", { task_id })).task };
}

const issue = (number, fields) => ({
  ...{ number, title: `Issue ${number}`, state: "OPEN", body: "", labels: [] },
  ...{ url: `https://github.com/acme/shop/issues/${number}`, ...fields },
});

describe("GitHub's issues", () => {
  it("keep their state, labels, dependencies, comments and link, however long they are", async () => {
    const { load, get } = await importer();
    const labels = [{ id: "LA_1", name: "bug" }, { name: "priority: high" }];
    const comments = [{ author: { login: "cy" }, body: "Seen too", createdAt: "2027-01-01T10:00:00Z" }];
    const issues = [
      issue(7, { labels, comments, body: `Blocked by #8 and #9\n${"é".repeat(60_000)}` }),
      issue(8),
      issue(9, { state: "CLOSED" }),
    ];
    expect(await load(issues)).toMatchObject({ created: 2, skipped: [{ id: "gh-9" }], warnings: [] });
    expect(await get("gh-7")).toMatchObject({
      ...{ priority: "high", tags: ["bug", "priority: high"], link: "https://github.com/acme/shop/issues/7" },
      ...{
        blockers: [{ id: "gh-8" }],
        notes: [{ agent: "cy" }],
        context: expect.stringMatching(/tracker has the rest.]$/),
      },
    });
    expect(await load(issues)).toMatchObject({ created: 0, updated: 0, unchanged: 2 });
  });

  it("on a repeat change what changed there, and leave what the board has done", async () => {
    const { board, load, get } = await importer();
    await load([issue(1), issue(2), issue(3)]);
    await board.ok("move", { task_id: "gh-1", new_status: "review" });
    await board.ok("update", { task_id: "gh-1", context: "What I found", priority: "high" });
    await board.ok("move", { task_id: "gh-3", new_status: "done" });
    const report = await load([issue(1, { title: "Reworded" }), issue(2, { state: "CLOSED" }), issue(3)]);
    expect(report).toMatchObject({ updated: 1, finished: 1, skipped: [{ id: "gh-3" }] });
    expect(await get("gh-1")).toMatchObject({ title: "Reworded", status: "review", context: "What I found" });
    expect(await load([issue(2)]), "reopened there").toMatchObject({ created: 1 });
    const stranger = issue(1, { url: "https://github.com/acme/till/issues/1" });
    expect((await load([stranger])).skipped).toMatchObject([{ reason: expect.stringContaining("acme/shop") }]);
  });

  it("follow their events, in whatever order the runs end", async () => {
    const { board } = await importer();
    const label = { name: "kairos" };
    async function after(action, hour, fields = {}) {
      const sent = issue(5, { labels: [label], updated_at: `2027-01-01T0${hour}:00:00Z`, ...fields });
      const { kind: _kind, ...work } = workOnIssue({ action, label, issue: sent }, "kairos");
      return (await board.call("kairos_track_issue", work, "robot", "ci")).outcome;
    }
    expect(await after("opened", 0, { labels: [] })).toBe("unchanged");
    expect(await after("labeled", 1)).toBe("created");
    expect(await after("unlabeled", 3, { labels: [] })).toBe("removed");
    expect(await after("labeled", 2), "a late run").toBe("unchanged");
    expect(await after("labeled", 4)).toBe("created");
    await board.ok("move", { task_id: "gh-5", new_status: "doing", agent_id: "a" });
    expect(await after("closed", 6, { state: "closed" })).toBe("finished");
    expect(await after("edited", 5), "a late run").toBe("unchanged");
    expect(await after("reopened", 7)).toBe("created");
    expect(await after("closed", 8, { state: "closed", state_reason: "not_planned" })).toBe("removed");
  });
});

it("reads beads' JSON Lines, with their kinds of link and a finished part", async () => {
  const { load, get } = await importer();
  const link = (depends_on_id, type) => ({ depends_on_id, type });
  const beads = [
    { id: "hb-1.1", title: "Done part", status: "closed", priority: 2, dependencies: [link("hb-1", "parent-child")] },
    { id: "hb-1", title: "Epic", status: "open", priority: 0, issue_type: "epic", design: "Keep it small" },
    { id: "hb-2", title: "Winch", status: "in_progress", priority: 4, dependencies: [link("hb-1", "related")] },
    { id: "hb-3", title: "Ramp", status: "deferred", labels: ["deck"], dependencies: [link("hb-2", "blocks")] },
  ];
  expect(await load(beads.map((bead) => `${JSON.stringify(bead)}\r\n`).join(""))).toMatchObject({
    created: 3,
    finished: 1,
  });
  expect(await get("hb-1")).toMatchObject({
    priority: "high",
    context: "Design:\nKeep it small",
    progress: { done: 1, total: 1 },
  });
  expect(await get("hb-2")).toMatchObject({ status: "doing", priority: "low", depends_on: [] });
  expect(await get("hb-3")).toMatchObject({ tags: ["deck", "deferred"], blockers: [{ id: "hb-2" }] });
});

it("reads Task Master's file, with or without its tags", async () => {
  const { load, get } = await importer();
  const subtasks = [
    { id: 1, title: "Schema", status: "done" },
    { id: 2, title: "Rows", status: "pending", dependencies: [1, "1.1", 7] },
  ];
  const tasks = [
    { id: 2, title: "Store", priority: "high", details: "In SQL", status: "in-progress", subtasks },
    { id: 7, title: "Design", status: "review" },
  ];
  expect(await load({ master: { tasks, metadata: {} }, "v2 api": { tasks: tasks.slice(1) } })).toMatchObject({
    created: 4,
  });
  expect(await get("tm-2")).toMatchObject({ status: "doing", progress: { done: 1, total: 2 } });
  expect(await get("tm-2.2")).toMatchObject({ priority: "high", depends_on: ["tm-2.1", "tm-1.1", "tm-7"] });
  expect(await get("tm-v2_api-7")).toMatchObject({ tags: ["v2 api"] });
  expect(await load({ tasks })).toMatchObject({ created: 0, updated: 0 });
});

describe("a Markdown checklist", () => {
  const PLAN = `# Plan

- [ ] Free the ramp #deck
  It sticks in the cold.
  - [x] Find the grease
  - [ ] Write tests
- [X] Oil the winch

\`\`\`
- [ ] Only an example
\`\`\`

## In progress
1. [ ] Write tests
`;

  it("gives tasks, subtasks and columns, and a ticked box later finishes its task", async () => {
    const { board, load } = await importer();
    expect(await load(PLAN)).toMatchObject({ created: 3, warnings: [expect.stringContaining("Line 10")] });
    expect((await board.ok("details")).tasks).toMatchObject([
      { tags: ["deck"], context: "It sticks in the cold.", progress: { done: 1, total: 2 } },
      { title: "Write tests", status: "todo" },
      { title: "Write tests", status: "doing", parent: null },
    ]);
    expect(await load(PLAN.replace("- [ ] Write", "- [x] Write"))).toMatchObject({ created: 0, finished: 1 });
  });

  it("is refused if it has no task", async () => {
    await expect((await importer()).load("# Plan\n\n- Free the ramp\n", "plan.md")).rejects.toThrow(
      /no tasks.*- \[ \]/,
    );
  });
});

it("takes a plan with fields that the board lacks, and names them", async () => {
  const { load } = await importer();
  expect(await load([{ title: "Ramp", status: "in-progress", estimate: 3 }])).toMatchObject({
    created: 1,
    warnings: [expect.stringContaining('"estimate"')],
  });
});

it("reads any JSON or Markdown, or refuses it with a reason", async () => {
  const names = ["id", "title", "number", "labels", "priority", "subtasks", "dependencies", "tasks", "state", "url"];
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, "a", null),
      fc.array(tie("value")),
      fc.dictionary(fc.constantFrom(...names), tie("value")),
    ),
  }));
  const markdown = fc.array(
    fc.constantFrom("- [ ] a", "  - [x] b", "# h", "text", "```", "", "> - [ ] c", "- [ ]", "\t"),
  );
  const files = fc.oneof(
    value.map((one) => [JSON.stringify(one), "json"]),
    markdown.map((lines) => [lines.join("\n"), "markdown"]),
  );
  const property = fc.asyncProperty(files, async ([text, format]) => {
    const outcome = await readTaskFile(text, format).catch((error) => error);
    expect(outcome instanceof HiveError || Array.isArray(outcome.entries), String(outcome)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

it.each(["before", "after"])(
  "guesses where the work is, and keeps agents apart, if imported %s the ingest",
  async (when) => {
    const hive = await openHive();
    const root = folderWith({ "ramp.py": "def lower_ramp():\n    pass\n", "winch.py": "def oil_winch():\n    pass\n" });
    const titles = ["Lower the ramp slowly", "The ramp will not lower", "Oil the winch"];
    const load = () => hive.ok("kairos_board_import", { project: "shop", entries: titles.map((title) => ({ title })) });
    if (when === "before") await load();
    await hive.ingest(root);
    if (when === "after") await load();
    const next = (agent_id) => hive.ok("mcp_mem_kanban_next", { agent_id });
    expect((await next("a")).task).toMatchObject({ guessed_paths: ["ramp.py"], anchors: [] });
    expect((await next("b")).task.title).toBe("Oil the winch");
    expect((await next("c")).warnings).toEqual([expect.stringContaining("may also be working on ramp.py")]);
  },
);
