import sql from "sql-template-tag";
import { expect, it } from "vitest";
import { openBoard, START } from "../support/board.ts";

/** Tasks as release 0.1.0 imported them from Org files. The last two were each nested under the other. */
const TASKS = [
  ["top", { tags: ":ui:café:" }],
  ["nested", { parent: "top", keyword: "NEXT" }],
  ["first", { parent: "second" }],
  ["second", { parent: "first" }],
].map(([id, org], index) => ({
  ...{ kind: "task", id, title: id, status: "todo", priority: "medium", context: "", org, position: index + 1 },
  ...{ duration: "permanent", depends_on: [], anchors: [], created_by: "ann" },
}));

const UPGRADED = [
  { id: "first", org: { properties: [":PARENT: second"] } },
  { id: "nested", parent: "top", org: { keyword: "NEXT" } },
  { id: "second", parent: "first" },
  { id: "top", tags: ["ui", "café"] },
];

it("turns the Org tags and nesting of release 0.1.0 into the board's own, in its database", async () => {
  const inserts = TASKS.map((task) => {
    const body = JSON.stringify({ ...task, created_at: START, updated_at: null, expires_at: null, claim: null });
    return sql`
      INSERT INTO board_records (project, id, revision, kind, created_at, state, written_at, labels, words, body)
      VALUES ('shop', ${task.id}, 1, 'task', 0, 'libsql', 0, char(10), '', ${body})`;
  });
  const board = await openBoard(undefined, inserts);
  expect(await board.all("export", "entries")).toMatchObject(UPGRADED);
  expect((await board.ok("recall", { tags: ["ui"] })).entries).toMatchObject([{ id: "top" }]);
  expect((await board.ok("recall", { query: "nest" })).entries).toMatchObject([{ id: "nested" }]);
  expect((await board.ok("get", { task_id: "top" })).task.progress).toEqual({ done: 0, total: 1 });
});

it("does the same for its export", async () => {
  const board = await openBoard();
  await board.ok("import", { entries: TASKS });
  expect(await board.all("export", "entries")).toMatchObject(UPGRADED);
});
