import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../lib/model/time.ts";
import { openBoard } from "../support/board.ts";

const get = async (board, task_id) => (await board.ok("get", { task_id })).task;

describe("a parent and its parts", () => {
  it("counts expired parts, swept or not, and is not offered as if they were done", async () => {
    const board = await openBoard();
    const parent = await board.add("Epic", { duration: "permanent" });
    const part = (title) => board.add(title, { parent, duration: "short", priority: "low" });
    const [done, expired] = [await part("Done"), await part("Second"), await part("Third")];
    await board.ok("move", { task_id: done, new_status: "done" });
    board.wait(8 * DAY);
    for (const step of [async () => {}, board.sweep]) {
      await step();
      expect(await get(board, parent)).toMatchObject({
        progress: { done: 1, total: 3, expired: 2 },
        subtasks: [{ status: "done", priority: "low" }],
      });
      expect((await board.ok("catchup")).recommended).toBeNull();
      expect((await board.ok("next")).reason).toContain("subtasks that expired");
    }
    const copy = await openBoard();
    await copy.ok("import", { entries: await board.all("export", "entries") });
    expect((await get(copy, parent)).progress).toEqual({ done: 1, total: 3, expired: 2 });
    await board.ok("update", { task_id: expired, restore: true });
    expect((await get(board, parent)).progress).toEqual({ done: 1, total: 3, expired: 1 });
  });

  it("gives its duration and priority to a part however that is made, and its context to the claim", async () => {
    const board = await openBoard();
    const parent = await board.add("Epic", { duration: "long", priority: "high", context: "The whole plan" });
    const adopted = await board.add("Adopted");
    await board.ok("update", { task_id: adopted, parent });
    await board.ok("import", { entries: [{ id: "imported", title: "Imported", parent }] });
    const parts = [adopted, "imported", await board.add("Created", { parent })];
    for (const id of parts) expect(await get(board, id), id).toMatchObject({ duration: "long", priority: "high" });

    const own = await board.add("Its own", { parent, duration: "short", priority: "low" });
    await board.ok("update", { task_id: parent, duration: "permanent", priority: "medium" });
    expect(await get(board, adopted)).toMatchObject({ expires_at: null, priority: "medium" });
    expect(await get(board, own)).toMatchObject({ duration: "short", priority: "low" });
    expect(await board.text("next")).toContain("Its context:\n> The whole plan");
  });
});

it("keeps a task past its time for as long as its claim lasts", async () => {
  const board = await openBoard();
  const task_id = await board.add("Long haul");
  board.wait(7 * DAY - HOUR);
  await board.ok("move", { task_id, new_status: "doing", agent_id: "a" });
  for (let round = 0; round < 3; round++) {
    board.wait(3 * HOUR);
    await board.sweep();
    expect((await board.ok("update", { task_id, note: "Still here", agent_id: "a" })).warnings).toEqual([
      expect.stringContaining("past its time"),
    ]);
  }
  board.wait(4 * HOUR);
  expect(await board.call("get", { task_id })).toMatchObject({ code: "not_found", reason: "expired" });
});

describe("a `next` that is sent again", () => {
  async function boardOfFour() {
    const board = await openBoard();
    for (const title of ["A", "B", "C", "D"]) await board.add(title);
    return { board, next: async (args) => (await board.ok("next", args)).task };
  }

  it("gives a named agent the same task until it has written to it", async () => {
    const { board, next } = await boardOfFour();
    const [first, twin] = await Promise.all([next({ agent_id: "a" }), next({ agent_id: "a" })]);
    expect(twin.id).toBe(first.id);
    expect(await board.ok("next", { agent_id: "a" })).toMatchObject({ repeated: true, task: { title: "A" } });
    await board.ok("update", { task_id: first.id, note: "Started", agent_id: "a" });
    expect((await next({ agent_id: "a" })).title).toBe("B");
  });

  it("takes two unnamed callers for two agents, unless they send one key", async () => {
    const { next } = await boardOfFour();
    const titles = [];
    for (const idempotency_key of [undefined, undefined, "k", "k"])
      titles.push((await next({ idempotency_key })).title);
    expect(titles).toEqual(["A", "B", "C", "C"]);
  });
});

it("lists finished work newest first, by date, agent and tag, in pages", async () => {
  const board = await openBoard();
  for (const [title, tags, token] of [
    ["Old", ["#api"], "ann"],
    ["Middle", ["ui"], "bob"],
    ["New", ["api"], "bob"],
  ]) {
    await board.ok("move", { task_id: await board.add(title, { tags }), new_status: "done", agent_id: "x" }, token);
    board.wait(3 * DAY);
  }
  const done = (filter) => board.titles({ status: "done", ...filter });
  expect(await done({})).toEqual(["New", "Middle", "Old"]);
  expect(await done({ tags: ["#api"] })).toEqual(["New", "Old"]);
  expect(await done({ agent: "Bob" })).toEqual(["New", "Middle"]);
  expect(await done({ since: "7d" })).toEqual(["New", "Middle"]);
  expect(await done({ since: "2027-01-05", until: "2027-01-07" })).toEqual(["Middle"]);
  expect(await board.all("list", "tasks", { status: "done", limit: 1 })).toHaveLength(3);
  expect(await board.call("list", { since: "last week" })).toMatchObject({ code: "invalid" });
  const { activity } = await board.ok("kairos_activity_list", { kind: "task", until: "2027-01-04" });
  expect(activity.map(({ action }) => action)).toEqual(["task.finished", "task.created"]);
});

describe("two edits of one task", () => {
  it("refuses a move from a column that the task has left", async () => {
    const board = await openBoard();
    const task_id = await board.add("Dragged");
    await board.ok("move", { task_id, new_status: "review" });
    expect(await board.call("move", { task_id, new_status: "done", from_status: "todo" })).toMatchObject({
      code: "conflict",
      current: { status: "review" },
    });
  });

  it("merges what both add to a list, and gives the other value of a clash", async () => {
    const board = await openBoard();
    const [task_id, one, two] = [await board.add("Both"), await board.add("One"), await board.add("Two")];
    const edit = (args) => board.call("update", { task_id, revision: 1, ...args });
    await edit({ add_depends_on: [one], add_anchors: ["src/a.ts"], duration: "long" });
    expect((await edit({ add_depends_on: [two], add_anchors: ["src/b.ts"] })).task).toMatchObject({
      depends_on: [one, two],
      anchors: [{ path: "src/a.ts" }, { path: "src/b.ts" }],
    });
    expect((await edit({ duration: "medium", anchors: [] })).current).toEqual({
      duration: "long",
      anchors: ["src/a.ts", "src/b.ts"],
    });
  });
});

it("passes a memory's anchors to its successor, refuses to edit it, and brings it back with the last one gone", async () => {
  const board = await openBoard();
  const remember = async (content, args) => (await board.ok("remember", { type: "decision", content, ...args })).entry;
  const inForce = async () => (await board.ok("recall")).entries.map(({ content }) => content);
  const first = await remember("Use KV", { anchors: ["src/limit.ts"] });
  const second = await remember("Use Redis", { supersedes: first.id });
  const third = await remember("Use Postgres", { supersedes: second.id });
  expect(third.anchors).toMatchObject([{ path: "src/limit.ts" }]);
  expect(await board.call("revise", { id: first.id, content: "Use D1" })).toMatchObject({
    code: "conflict",
    superseded_by: second.id,
  });
  await board.ok("revise", { id: second.id, delete: true });
  expect(await inForce()).toEqual(["Use Postgres"]);
  await board.ok("revise", { id: third.id, delete: true });
  expect(await inForce()).toEqual(["Use KV"]);
});
