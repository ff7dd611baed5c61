import sql from "sql-template-tag";
import { expect, it } from "vitest";
import { DAY, HOUR, iso } from "../../lib/model/time.ts";
import { describeOnBothStores, START } from "../support/board.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describeOnBothStores("tasks", (open) => {
  it("creates a todo of medium priority that expires in 7 days, and is also a memory entry", async () => {
    const board = await open();
    const { task } = await board.ok("quick", { title: "Fix login" });
    const created_at = iso(START);
    expect(task).toMatchObject({ status: "todo", priority: "medium", created_at, expires_at: iso(START + 7 * DAY) });
    const { entries } = await board.ok("recall", { type: "note", tags: ["kanban"] });
    expect(entries).toMatchObject([{ id: task.id, type: "note", tags: ["kanban", "todo", "priority-medium"] }]);
    expect(entries[0].content).toEqual({
      ...{ "task-type": "kanban", title: "Fix login", status: "todo", priority: "medium", context: "" },
      "created-at": created_at,
    });
  });

  it("lists four fields, by priority and then oldest, and counts by status", async () => {
    const board = await open();
    const ids = [];
    for (const [title, priority] of [
      ["a", "low"],
      ["b", "medium"],
      ["c", "High"],
      ["d", "medium"],
    ]) {
      ids.push(await board.add(title, { priority }));
    }
    await board.ok("move", { task_id: ids[1], new_status: "Doing" });
    expect(await board.titles()).toEqual(["c", "b", "d", "a"]);
    expect(await board.titles({ status: "todo", limit: "2" })).toEqual(["c", "d"]);
    expect((await board.ok("list", { status: "doing", ready: null })).tasks).toStrictEqual([
      { id: ids[1], title: "b", status: "doing", priority: "medium" },
    ]);
    expect(await board.ok("stats")).toMatchObject({ todo: 3, doing: 1, review: 0, total: 4 });
  });

  it("keeps projects apart, and names one by any spelling of its directory", async () => {
    const board = await open();
    const task_id = await board.add("in shop");
    const elsewhere = await board.ok("create", { title: "in 商店", project: "商店".repeat(50) });
    expect(await board.titles()).toEqual(["in shop"]);
    expect(await board.titles({ project: elsewhere.project })).toEqual(["in 商店"]);
    expect(await board.call("get", { task_id, project: elsewhere.project })).toMatchObject({ code: "not_found" });
  });

  it("creates no project for an edit that names the wrong one, and lists those that exist", async () => {
    const board = await open();
    const task_id = await board.add("in shop");
    expect(await board.call("update", { task_id, note: "Half done", project: "shop-fix" })).toMatchObject({
      code: "not_found",
      error: expect.stringMatching(/no project "shop-fix".*Existing projects: shop\.$/),
    });
    expect((await board.ok("kairos_project_list")).projects).toMatchObject([{ id: "shop" }]);
  });

  it("deletes a finished task, says who finished it, and forgets its notes after 90 days", async () => {
    const board = await open();
    const task_id = await board.add("Ship", { context: "private detail" });
    await board.ok("update", { task_id, note: "private note" });
    expect(await board.ok("move", { task_id, new_status: "done", agent_id: "a" })).toMatchObject({ deleted: true });
    for (const [tool, args] of [["get"], ["update", { note: "late" }], ["move", { new_status: "todo" }]]) {
      const reply = await board.call(tool, { task_id, ...args });
      expect(reply).toMatchObject({ code: "not_found", error: expect.stringContaining("finished by ann/a") });
    }
    const stored = async () =>
      JSON.stringify(await board.db.write([sql`SELECT * FROM board_records`, sql`SELECT * FROM activity`]));
    expect(await stored()).not.toContain("private detail");
    expect((await board.chroma?.contents()) ?? []).toEqual([]);
    board.wait(89 * DAY);
    await board.sweep();
    expect(await board.titles({ status: "done" })).toEqual(["Ship"]);
    board.wait(DAY);
    await board.sweep();
    expect(await stored()).not.toContain("private");
  });

  it("expires a task on time whatever its moves, says so everywhere, and logs it once", async () => {
    const board = await open();
    const task_id = await board.add("Short-lived");
    const dependent = await board.add("Plan", { duration: "permanent", depends_on: [task_id] });
    board.wait(7 * DAY - 1);
    await board.ok("move", { task_id, new_status: "review" });
    board.wait(1);
    for (const _ of ["before the sweep", "after it", "after another"]) {
      expect(await board.titles({ ready: true })).toEqual(["Plan"]);
      expect((await board.call("get", { task_id })).error).toContain("expired");
      expect((await board.ok("get", { task_id: dependent })).task).toMatchObject({
        expires_at: null,
        expired_dependencies: [{ id: task_id, title: "Short-lived" }],
      });
      expect((await board.ok("catchup")).expired).toEqual([{ id: task_id, title: "Short-lived" }]);
      await board.sweep();
    }
    expect(await board.services.activity.list({ actions: ["task.expired"], limit: 9 })).toHaveLength(1);
    if (board.chroma) expect(await board.chroma.contents()).toHaveLength(1);
    board.wait(31 * DAY);
    await board.sweep();
    expect(await board.db.read(sql`SELECT id FROM board_records`)).toEqual([{ id: dependent }]);
  });

  it("restarts expiry when the duration is set", async () => {
    const board = await open();
    const task_id = await board.add("Slow");
    board.wait(6 * DAY);
    const { task } = await board.ok("update", { task_id, duration: "short" });
    expect(task.expires_at).toBe(iso(START + 13 * DAY));
    board.wait(6 * DAY);
    await board.sweep();
    expect(await board.titles()).toEqual(["Slow"]);
  });

  it("makes a task ready when its dependencies finish, and refuses cycles and unknown ids", async () => {
    const board = await open();
    const a = await board.add("a");
    const b = await board.add("b", { depends_on: [a] });
    const c = await board.add("c", { depends_on: JSON.stringify([b]) });
    expect(await board.titles({ ready: true })).toEqual(["a"]);
    expect((await board.ok("get", { task_id: b })).task.blockers).toMatchObject([{ id: a, status: "todo" }]);
    expect((await board.call("update", { task_id: a, depends_on: [c] })).error).toContain(`${a} → ${c} → ${b} → ${a}`);
    expect(await board.call("update", { task_id: a, depends_on: [a] })).toMatchObject({ code: "invalid" });
    expect(await board.call("create", { title: "d", depends_on: ["t_typo"] })).toMatchObject({ code: "not_found" });
    expect((await board.ok("move", { task_id: c, new_status: "doing" })).warnings[0]).toContain(b);
    await board.ok("move", { task_id: a, new_status: "done" });
    expect(await board.titles({ ready: true })).toEqual(["b"]);
  });

  it("makes one task of a repeated creation, even at once or after it is finished", async () => {
    const board = await open();
    const args = { title: "Once", idempotency_key: "k" };
    const replies = await Promise.all(times(6, () => board.ok("create", args)));
    const task_id = replies[0].task.id;
    expect(replies.map((reply) => reply.task.id)).toEqual(times(6, () => task_id));
    expect(replies.filter((reply) => reply.created)).toHaveLength(1);
    await board.ok("move", { task_id, new_status: "done" });
    expect((await board.ok("create", args)).task).toMatchObject({ id: task_id, status: "done" });
    expect(await board.titles()).toEqual([]);
  });

  it("frees the key of a task that expired", async () => {
    const board = await open();
    const first = await board.add("Weekly", { idempotency_key: "k" });
    board.wait(7 * DAY);
    expect(await board.add("Weekly", { idempotency_key: "k" })).not.toBe(first);
    expect(await board.titles()).toEqual(["Weekly"]);
  });

  it("points out similar open tasks, and no others", async () => {
    const board = await open();
    const login = await board.add("Fix the login redirect bug", { context: times(300, (n) => `word${n}`).join(" ") });
    await board.ok("import", { entries: times(60, (n) => ({ title: `Write chapter${n} of the guide` })) });
    board.wait(HOUR);
    await board.sweep();
    expect((await board.ok("create", { title: "loginRedirect is broken" })).similar).toMatchObject([{ id: login }]);
    expect((await board.ok("create", { title: "Upgrade the compiler" })).similar).toEqual([]);
  });

  it("keeps the largest text in any script exactly, and refuses more by naming the limit", async () => {
    const board = await open();
    const fields = { title: "\u0001".repeat(500), context: `"${"😀".repeat(2999)}\n` };
    const task_id = await board.add(fields.title, fields);
    await board.ok("update", { task_id, note: "я".repeat(4000) });
    board.wait(HOUR);
    await board.sweep();
    expect((await board.ok("get", { task_id })).task).toMatchObject({ ...fields, notes: [{ text: "я".repeat(4000) }] });
    const tooLarge = { title: [501, "500"], context: [12_001, "12000"], note: [8001, "8000"] };
    for (const [field, [size, limit]] of Object.entries(tooLarge)) {
      const reply = await board.call("update", { task_id, [field]: "x".repeat(size) });
      expect(reply).toMatchObject({ code: "too_large", error: expect.stringMatching(`${field}.*${limit}`) });
    }
    expect(await board.call("create", { title: " \n" })).toMatchObject({ code: "invalid" });
  });

  it("pages through notes that do not fit one reply, newest first", async () => {
    const board = await open();
    const task_id = await board.add("Chatty");
    for (let n = 0; n < 7; n++) await board.ok("update", { task_id, note: `${n}`.repeat(8000) });
    const first = await board.ok("get", { task_id });
    const rest = await board.ok("get", { task_id, cursor: first.cursor });
    expect(JSON.stringify(first).length).toBeLessThan(40_000);
    expect([...rest.task.notes, ...first.task.notes].map((note) => note.text[0]).join("")).toBe("0123456");
  });

  it("gives a note that does not fit beside the context on a page of its own", async () => {
    const board = await open();
    const task_id = await board.add("Wordy", { context: "c".repeat(12_000) });
    const note = "\u0001".repeat(5000);
    await board.ok("update", { task_id, note });
    const first = await board.ok("get", { task_id });
    const next = await board.ok("get", { task_id, cursor: first.cursor });
    expect([first.task.context.length, first.task.notes, next.task.notes[0].text]).toEqual([12_000, [], note]);
    expect(JSON.stringify(next).length).toBeLessThan(40_000);
  });

  it("lets a reader look and not touch", async () => {
    const board = await open();
    const task_id = await board.add("Mine");
    const asReader = (tool, args) => board.call(tool, args, "bob", "reader");
    expect(await asReader("catchup", {})).toMatchObject({ status: "ok" });
    expect(await asReader("move", { task_id, new_status: "done" })).toMatchObject({ code: "forbidden" });
    expect(await board.call("list", {}, "ci", "ci")).toMatchObject({ code: "forbidden" });
  });

  it("gives a task to exactly one of twenty agents on two instances, named or not", async () => {
    const board = await open();
    const instances = [board, board.another()];
    for (const named of [true, false]) {
      const task_id = await board.add("Contested");
      const claim = (n) => ({ task_id, new_status: "doing", agent_id: named ? `agent${n}` : undefined });
      const replies = await Promise.all(times(20, (n) => instances[n % 2].call("move", claim(n))));
      const winners = replies.filter((reply) => reply.status === "ok");
      expect(winners).toHaveLength(1);
      const { holder } = winners[0].task;
      expect(replies.filter((reply) => reply.code === "conflict" && reply.error.includes(holder))).toHaveLength(19);
    }
    // Each instance keeps to the limit on requests at once. Between them it is left to retries.
    board.chroma?.gate.breaches.splice(0);
  });

  it("keeps all of twenty notes and of concurrent edits to different fields", async () => {
    const board = await open();
    const task_id = await board.add("Busy");
    const edits = [
      { title: "New" },
      { priority: "high" },
      { context: "more" },
      ...times(20, (n) => ({ note: `n${n}` })),
    ];
    await Promise.all([
      ...edits.map((edit) => board.ok("update", { task_id, ...edit })),
      board.ok("move", { task_id, new_status: "review" }),
    ]);
    const { task } = await board.ok("get", { task_id });
    expect(task).toMatchObject({ title: "New", priority: "high", context: "more", status: "review" });
    expect(new Set(task.notes.map((note) => note.text)).size).toBe(20);
  });

  it("does not bring back a task that is finished between an edit's read and its write", async () => {
    const board = await open();
    for (const edit of [{ title: "Edited" }, { note: "late" }]) {
      const task_id = await board.add("Racing");
      const editor = board.another();
      const { commit } = editor.services.board;
      editor.services.board.commit = async (...change) => {
        await board.call("move", { task_id, new_status: "done" });
        return commit(...change);
      };
      expect(await editor.call("update", { task_id, ...edit })).toMatchObject({ code: "not_found" });
      expect(await board.titles()).toEqual([]);
      expect(await board.services.board.allNotes("shop", [task_id])).toEqual([]);
    }
  });

  it("refuses one half of a cycle that two agents add at once", async () => {
    const board = await open();
    const [a, b] = [await board.add("a"), await board.add("b")];
    const replies = await Promise.all([
      board.call("update", { task_id: a, depends_on: [b] }),
      board.another().call("update", { task_id: b, depends_on: [a] }),
    ]);
    expect(replies.map((reply) => reply.code ?? "ok").sort()).toEqual(["invalid", "ok"]);
  });

  it("holds a claim against other agents until it is forced, released or lapses", async () => {
    const board = await open();
    const task_id = await board.add("Leased");
    const move = async (new_status, agent_id, token = "ann", force = false) =>
      (await board.call("move", { task_id, new_status, agent_id, force }, token)).code ?? "ok";
    expect(await move("doing", "a")).toBe("ok");
    expect([await move("done", "b"), await move("todo", "a", "bob"), await move("doing")]).toEqual(
      times(3, () => "conflict"),
    );
    board.wait(3 * HOUR);
    await board.ok("update", { task_id, note: "still here", agent_id: "a" });
    board.wait(3 * HOUR);
    await board.ok("update", { task_id, note: "a stranger renews nothing", agent_id: "b" });
    expect(await move("doing", "b")).toBe("conflict");
    board.wait(HOUR);
    expect((await board.ok("get", { task_id })).task).toMatchObject({ holder: "ann/a", lease: { state: "lapsed" } });
    expect((await board.ok("catchup")).markdown).toContain("the claim of ann/a lapsed");
    expect(await move("doing", "b")).toBe("ok");
    expect(await move("doing", "c", "bob", true)).toBe("ok");
    expect(await move("review", undefined, "bob")).toBe("ok");
    expect((await board.ok("get", { task_id })).task).toMatchObject({ holder: null, lease: null });
  });

  it("lists, counts and briefs a board of 2,000 tasks within bounds, while tasks finish between pages", async () => {
    const board = await open();
    const priorities = ["high", "medium", "low"];
    const tasks = times(2000, (n) => ({
      title: `Task ${n}`,
      priority: priorities[n % 3],
      status: n % 4 ? "todo" : "doing",
    }));
    for (let at = 0; at < 2000; at += 100) await board.ok("import", { entries: tasks.slice(at, at + 100) });
    board.wait(6 * DAY);
    await board.sweep();
    expect(await board.ok("stats")).toMatchObject({ todo: 1500, doing: 500, total: 2000 });
    const first = await board.ok("list");
    expect(first.truncated).toBe(true);
    expect(JSON.stringify(first).length).toBeLessThanOrEqual(40_000);
    await board.ok("session_complete", { commit_msg: "m", task_ids: first.tasks.slice(0, 50).map((task) => task.id) });
    const listed = [...first.tasks];
    for (let page = first; page.truncated; listed.push(...page.tasks))
      page = await board.ok("list", { cursor: page.cursor });
    const expected = priorities.flatMap((priority) => tasks.filter((task) => task.priority === priority));
    expect(listed.map((task) => task.title)).toEqual(expected.map((task) => task.title));
    const briefing = await board.ok("catchup");
    expect(briefing.markdown.length).toBeLessThan(5300);
    expect(JSON.stringify(briefing).length).toBeLessThan(16_000);
    expect(briefing).toMatchObject({ truncated: true, counts: { total: 1950 } });
    expect(await board.all("export", "entries", { kind: "task" })).toHaveLength(1950);
  });
});
