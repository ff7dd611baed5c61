import { expect, it } from "vitest";
import { DAY, HOUR, iso } from "../../lib/model/time.ts";
import { describeOnBothStores, START } from "../support/board.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const FEATURE = {
  title: "Rate limiting",
  priority: "high",
  subtasks: [
    { title: "Middleware", depends_on: ["store"], tags: ["http"], assignee: "b" },
    { title: "Counter store", key: "store", context: null },
    { title: "Docs", depends_on: ["Middleware"], priority: "Low" },
  ],
};

describeOnBothStores("splitting work and handing it on", (open) => {
  const get = async (board, task_id) => (await board.ok("get", { task_id })).task;
  const finish = (board, task_id, agent_id) => board.ok("move", { task_id, new_status: "done", agent_id });

  it("carries a finished task's notes to its dependent, its parent and the wrap, for as long as they are open", async () => {
    const board = await open();
    const { task: feature } = await board.ok("create", { ...FEATURE, duration: "permanent" });
    const [middleware, store] = feature.subtasks.map(({ id }) => id);
    expect((await board.ok("next", { agent_id: "a" })).task).toMatchObject({ id: store, parent: feature.id });
    const note = `For whoever does the middleware: hit() returns -1. ${"More. ".repeat(200)}End.`;
    await board.ok("update", { task_id: store, note, agent_id: "a" });
    await finish(board, store, "a");
    expect((await board.ok("wrap", { agent_id: "a" })).entry.content).toContain(`Handed over:\n- ${store}: ${note}`);

    board.wait(40 * DAY);
    await board.sweep();
    const handover = [{ task_id: store, title: "Counter store", notes: [{ text: note, agent: "ann/a" }] }];
    expect(await board.ok("next", { agent_id: "c" })).toMatchObject({
      task: null,
      reason: expect.stringContaining("1 assigned"),
    });
    expect((await board.ok("next", { agent_id: "b" })).task).toMatchObject({ id: middleware, handover });
    expect(await board.text("get", { task_id: middleware })).toContain("> For whoever does the middleware");
    expect(await get(board, feature.id)).toMatchObject({
      handover,
      progress: { done: 1, total: 3 },
      subtasks: [{ status: "doing" }, { status: "done" }, { status: "todo", priority: "low" }],
    });

    const copy = await open();
    await copy.ok("import", { entries: JSON.parse(JSON.stringify(await board.all("export", "entries"))) });
    copy.time.now = board.time.now;
    for (const id of [feature.id, middleware]) expect(await get(copy, id)).toEqual(await get(board, id));
  });

  it("pages through a hand-over that does not fit one reply", async () => {
    const board = await open();
    const first = await board.add("First");
    const task_id = await board.add("Second", { depends_on: [first] });
    for (let n = 0; n < 7; n++) await board.ok("update", { task_id: first, note: `${n}`.repeat(8000) });
    await finish(board, first);
    const claim = await board.ok("next");
    expect([claim.truncated, JSON.stringify(claim).length < 40_000]).toEqual([true, true]);
    const page = await board.ok("get", { task_id });
    const rest = await board.ok("get", { task_id, cursor: page.cursor });
    const notes = [rest, page].flatMap(({ task }) => task.handover[0].notes);
    expect([notes.map(({ text }) => text[0]).join(""), rest.truncated]).toEqual(["0123456", false]);
  });

  it("makes a plan whole or not at all, and once", async () => {
    const board = await open();
    const faults = {
      invalid: [
        { title: "a", depends_on: ["b"] },
        { title: "b", depends_on: ["a"] },
      ],
      not_found: [{ title: "a" }, { title: "b", depends_on: ["typo"] }],
      ambiguous: [{ title: "a" }, { title: "a" }, { title: "b", depends_on: ["a"] }],
      too_large: times(101, (n) => ({ title: `${n}` })),
    };
    for (const [code, subtasks] of Object.entries(faults)) {
      expect(await board.call("create", { title: "Plan", subtasks })).toMatchObject({ code });
    }
    expect(await board.titles()).toEqual([]);
    const args = { ...FEATURE, subtasks: JSON.stringify(FEATURE.subtasks), idempotency_key: "k" };
    const [{ task }, again] = await Promise.all([board.ok("create", args), board.ok("create", args)]);
    expect(again.task.subtasks).toEqual(task.subtasks);
    await board.ok("update", { task_id: task.id, subtasks: [{ title: "Tests", tags: ["http", "qa"] }] });
    expect(await board.titles({ parent: task.id })).toEqual(["Middleware", "Counter store", "Tests", "Docs"]);
    expect(await board.titles({ tags: ["http"], ready: true })).toEqual(["Tests"]);
    expect(await board.titles({ assignee: "B" })).toEqual(["Middleware"]);
    expect((await board.ok("recall", { tags: ["kanban", "qa"] })).entries).toHaveLength(1);
  });

  it("lets a parent name its own subtasks as dependencies, and refuses a loop that two agents close at once", async () => {
    const board = await open();
    const [parent, other] = [await board.add("Parent"), await board.add("Other")];
    const part = await board.add("Part", { parent });
    await board.ok("update", { task_id: parent, depends_on: [part] });
    expect(await board.titles({ ready: true })).toEqual(["Other", "Part"]);
    const replies = await Promise.all([
      board.call("create", { title: "New part", parent, depends_on: [other] }),
      board.another().call("update", { task_id: other, depends_on: [parent] }),
    ]);
    expect(replies.map((reply) => reply.code ?? "ok").sort()).toEqual(["invalid", "ok"]);
  });

  it("gives ten tasks to thirty agents on two servers once each, and nothing to the rest", async () => {
    const board = await open();
    await board.ok("import", { entries: times(10, (n) => ({ title: `Task ${n}` })) });
    const instances = [board, board.another()];
    const replies = await Promise.all(
      times(30, (n) => instances[n % 2].ok("next", { agent_id: n % 3 ? `agent${n}` : undefined })),
    );
    const claimed = replies.flatMap(({ task }) => task?.id ?? []);
    expect([claimed.length, new Set(claimed).size, (await board.ok("stats")).doing]).toEqual([10, 10, 10]);
  });

  it("warns before a task expires, and restores it whole for 30 days after", async () => {
    const board = await open();
    const fields = {
      context: "why",
      tags: ["a"],
      assignee: "a",
      duration: "short",
      parent: await board.add("Epic", { duration: "long" }),
    };
    const [task_id, forgotten] = [await board.add("Slow", { ...fields, idempotency_key: "k" }), await board.add("Old")];
    expect((await board.ok("move", { task_id, new_status: "doing", agent_id: "a" })).warnings).toBeUndefined();
    board.wait(6 * DAY);
    expect((await board.ok("update", { task_id, note: "half" })).warnings).toEqual([
      expect.stringContaining("expires"),
    ]);
    const before = await get(board, task_id);
    board.wait(30 * DAY);
    await board.sweep();
    const restorable_until = iso(START + 37 * DAY);
    expect(await board.call("get", { task_id })).toMatchObject({
      error: expect.stringContaining("restore: true"),
      restorable_until,
    });
    expect((await board.ok("expired")).tasks).toMatchObject([{ id: task_id, restorable_until }, { id: forgotten }]);
    await board.ok("update", { task_id, restore: true });
    expect(await get(board, task_id)).toEqual({ ...before, expires_at: iso(START + 43 * DAY) });
    expect(await board.add("Slow", { idempotency_key: "k" })).toBe(task_id);
    expect((await board.ok("catchup")).expired).toMatchObject([{ id: forgotten }]);
    board.wait(DAY);
    expect(await board.call("update", { task_id: forgotten, restore: true })).toMatchObject({ code: "not_found" });
    await board.sweep();
    if (board.chroma) expect(await board.chroma.contents()).toHaveLength(3);
  });

  it("gives new tasks the project's own duration, unless they name one", async () => {
    const board = await open();
    await board.ok("kairos_board_settings", { task_duration: "medium" });
    const duration = async (tool, args) => (await board.ok(tool, { title: "x", ...args })).task.duration;
    expect([
      await duration("quick"),
      await duration("create", { duration: "short" }),
      await duration("create", { project: "other" }),
    ]).toEqual(["medium", "short", "short"]);
  });

  it("refuses an edit only if one of its own fields changed since the revision that it names", async () => {
    const board = await open();
    const task_id = await board.add("Shared");
    await board.ok("move", { task_id, new_status: "doing", agent_id: "a" });
    const { revision } = await get(board, task_id);
    board.wait(HOUR);
    await board.ok("update", { task_id, title: "Theirs", note: "and a note", agent_id: "a" });
    await board.ok("update", { task_id, priority: "high", title: "Theirs", revision });
    expect(await board.call("update", { task_id, title: "Mine", context: "lost too", revision })).toMatchObject({
      code: "conflict",
      fields: ["title"],
      current: { title: "Theirs" },
    });
    expect(await get(board, task_id)).toMatchObject({ title: "Theirs", priority: "high", context: "" });
    const takeOver = (agent_id) =>
      board.call("move", { task_id, new_status: "doing", force: true, revision, agent_id });
    expect([(await takeOver("b")).status, (await takeOver("c")).code]).toEqual(["ok", "conflict"]);

    const { id } = (await board.ok("remember", { type: "note", content: "First" })).entry;
    await board.ok("revise", { id, content: "Second", revision: 1 });
    await board.ok("revise", { id, tags: ["t"], revision: 1 });
    for (const edit of [{ content: "Third" }, { delete: true }]) {
      expect(await board.call("revise", { id, ...edit, revision: 1 })).toMatchObject({ code: "conflict", revision: 3 });
    }
  });

  it("shows a decision that a new one may contradict, and retires it when told to", async () => {
    const board = await open();
    const decide = (content, args) => board.ok("remember", { type: "decision", content, ...args });
    const old = (await decide("Rate limit counters live in KV")).entry.id;
    await decide("Prices are in cents");
    const content = "Rate limit counters live in Durable Objects";
    expect((await decide(content)).similar).toMatchObject([{ id: old }]);
    const { entry, similar } = await decide(content, { supersedes: old });
    expect([entry.supersedes, similar]).toEqual([old, []]);
    expect((await board.ok("catchup")).markdown).not.toContain("KV");
    expect((await board.ok("recall", { query: "counters" })).entries).toMatchObject([{ id: entry.id }]);
    expect((await board.ok("recall", { query: "KV", include_superseded: true })).entries).toMatchObject([
      { id: old, superseded_by: entry.id },
    ]);
    const again = (args) => board.call("remember", { type: "decision", content: "In Redis", ...args });
    expect(await again({ supersedes: old })).toMatchObject({ code: "conflict", superseded_by: entry.id });
    expect(await again({ supersedes: "m_typo" })).toMatchObject({ code: "not_found" });
    expect(await again({ content, supersedes: entry.id })).toMatchObject({ code: "invalid" });
  });

  it("splits words as code search does, and offers the recent decisions when few of them match", async () => {
    const board = await open();
    const decision = "Throttling counters live in Durable Objects, not KV";
    await board.ok("remember", { type: "decision", content: decision });
    await board.ok("remember", { type: "note", content: "readFile wants utf8, and sha-256 sums" });
    for (const query of ["utf-8", "sha256", "read_file", "readfile"]) {
      const reply = await board.ok("recall", { query });
      expect([reply.entries.length, reply.recent_decisions], query).toEqual([1, undefined]);
    }
    const query = "which storage backend for rate limit state";
    expect(await board.ok("recall", { query })).toMatchObject({
      entries: [],
      recent_decisions: [{ content: decision }],
    });
    expect(await board.text("recall", { query })).toContain(decision);
  });
});
