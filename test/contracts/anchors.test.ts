import sql from "sql-template-tag";
import { describe, expect, it } from "vitest";
import { anchoredTo } from "../../lib/tools/board/anchored.ts";
import { chromaDatabase, describeWithChroma } from "../support/board.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

const PAY = "def charge(card):\n    return card.debit()\n\n\ndef refund(card):\n    return card.credit()\n";
const FILES = { "src/pay.py": PAY, "src/cart.py": "TOTAL = 0\n", "a/b/c/d/e/f/deep.py": "DEEP = 1\n" };

async function shopWith(env) {
  const hive = await hiveWith(FILES, { env });
  const { spans } = await hive.ok("kairos_show", { artifact_id: "src/pay.py" });
  const add = async (title, anchors, args = {}) =>
    (await hive.ok("mcp_mem_kanban_create", { title, anchors, ...args })).task.id;
  return Object.assign(hive, {
    add,
    spanOf: (name) => spans.find((span) => span.name === name).span_id,
    anchorsOf: async (task_id) => (await hive.ok("mcp_mem_kanban_get", { task_id })).task.anchors,
    claim: (task_id, agent_id) => hive.ok("mcp_mem_kanban_move", { task_id, new_status: "doing", agent_id }),
    async edit(files) {
      writeFiles(hive.root, files);
      await hive.ingest(hive.root);
    },
  });
}

function anchorTests(open) {
  it("follows a span to its new lines, and says when it has changed or gone", async () => {
    const hive = await open();
    const task_id = await hive.add("Payments", [hive.spanOf("charge"), hive.spanOf("refund"), "src/pay.py", "src"]);
    const states = async () => (await hive.anchorsOf(task_id)).map((anchor) => anchor.state);
    expect(await states()).toEqual(["current", "current", "current", "current"]);
    expect((await hive.ok("catchup")).changed_anchors).toEqual([]);

    await hive.edit({ "src/pay.py": `${"import os\n".repeat(10)}${PAY.replace("credit", "reverse")}` });
    expect(await states()).toEqual(["current", "changed", "changed", "changed"]);
    expect((await hive.anchorsOf(task_id))[0]).toMatchObject({ name: "charge", start_line: 11, end_line: 12 });
    expect((await hive.ok("catchup")).markdown).toContain(`${task_id}: Payments (refund in src/pay.py has changed)`);

    await hive.ok("mcp_mem_kanban_update", { task_id, anchors: [hive.spanOf("charge"), hive.spanOf("refund")] });
    expect(await states()).toEqual(["current", "current"]);
    await hive.edit({ "src/pay.py": PAY.replace("charge", "bill") });
    expect(await states()).toEqual(["gone", "changed"]);
  });

  it("says where a renamed file went, also for a memory", async () => {
    const hive = await open();
    const memory = { type: "decision", content: "Totals are in cents", anchors: ["./src/cart.py"] };
    const { id } = (await hive.ok("mcp_memory_add", memory)).entry;
    await hive.edit({ "src/cart.py": null, "src/basket.py": FILES["src/cart.py"] });
    expect((await hive.ok("catchup")).changed_anchors).toMatchObject([
      { id, state: "gone", moved_to: "src/basket.py" },
    ]);
  });

  it("shows with a file what is anchored to it or to a folder above it", async () => {
    const hive = await open();
    const [onSpan, onFolder] = [
      await hive.add("On a span", [hive.spanOf("refund")]),
      await hive.add("On a folder", ["a/"]),
    ];
    const onDeepFile = await hive.add("On a deep file", ["a/b/c/d/e/f/deep.py"]);
    await hive.ok("mcp_memory_add", { type: "decision", content: "Refunds are partial", anchors: ["src/pay.py"] });
    const show = (artifact_id) => hive.ok("kairos_show", { artifact_id });
    expect(await show("src/pay.py")).toMatchObject({
      tasks: [{ id: onSpan, anchors: [{ name: "refund", start_line: 5 }] }],
      memories: [{ content: "Refunds are partial" }],
    });
    expect((await show("a/b/c/d/e/f/deep.py")).tasks).toMatchObject([{ id: onFolder }, { id: onDeepFile }]);
    expect((await show("a")).tasks).toMatchObject([{ id: onFolder }]);
    expect(await show("src/cart.py")).toMatchObject({ tasks: [], memories: [] });
  });

  it("warns a claim about another agent's task on the same file, and about no other", async () => {
    const hive = await open();
    const first = await hive.add("Charge", [hive.spanOf("charge")]);
    await hive.claim(first, "a");
    expect((await hive.claim(await hive.add("Cart", ["src/cart.py"]), "b")).warnings).toBeUndefined();
    const second = await hive.add("Refund", [hive.spanOf("refund")]);
    expect(await hive.claim(second, "b")).toMatchObject({
      warnings: [expect.stringMatching(`/a is also working on src/pay.py, in task ${first}`)],
      overlaps: [{ id: first, path: "src/pay.py" }],
    });
    await hive.ok("mcp_mem_kanban_move", { task_id: first, new_status: "review", agent_id: "a" });
    expect((await hive.claim(second, "b")).warnings).toBeUndefined();
  });
}

describe("anchors, in libSQL", () => {
  anchorTests(() => shopWith({}));

  it.each([
    ["charge", { name: "charge", start_line: 1 }],
    ["pay.refund", { name: "refund", start_line: 5 }],
    ["src/pay.py:refund", { name: "refund", start_line: 5 }],
    ["./src/pay.py::refund", { name: "refund", start_line: 5 }],
    ["src/pay.py#L5-L6", { id: expect.stringMatching(/^s_/), name: "refund" }],
    ["src/pay.py#2,5", { id: "src/pay.py#2,5", start_line: 2, end_line: 5 }],
    ["src/pay.py:6", { id: "src/pay.py#6,6", name: "refund" }],
  ])("ties %s to its code", async (anchor, view) => {
    const hive = await shopWith({});
    expect(await hive.anchorsOf(await hive.add("Named", [anchor]))).toMatchObject([{ state: "current", ...view }]);
  });

  it("refuses a name that it cannot tie to one definition, and creates no task", async () => {
    const hive = await shopWith({});
    await hive.edit({ "src/old.py": PAY });
    const codes = {
      ...{ charge: "ambiguous", "Cart.totl": "not_found", "src/pay.py:chrage": "not_found" },
      ...{ "src/pay.py#9,12": "invalid", "src/new.py#1,2": "not_found", s_000000000000000: "not_found" },
      ...{ "../outside.py": "not_found", "/etc/hosts": "not_found" },
    };
    for (const [anchor, code] of Object.entries(codes)) {
      expect(await hive.call("mcp_mem_kanban_create", { title: "x", anchors: [anchor] }), anchor).toMatchObject({
        code,
      });
    }
    expect((await hive.ok("mcp_mem_kanban_stats")).total).toBe(0);
  });

  it("follows a range of lines, and says that it changed only when those lines did", async () => {
    const hive = await shopWith({});
    const body = (...lines) =>
      `def other():\n    b()\n\n\ndef run():\n${lines.map((line) => `    ${line}()\n`).join("")}`;
    await hive.edit({ "src/run.py": body("a", "b", "c") });
    const task_id = await hive.add("Lines", ["src/run.py#7,7"]);
    const after = async (text) => {
      await hive.edit({ "src/run.py": text });
      return (await hive.anchorsOf(task_id))[0];
    };
    expect(await after(`import os\n${body("z", "y", "b", "x")}`)).toMatchObject({ state: "current", start_line: 9 });
    expect(await after(body("a", "B", "c"))).toMatchObject({ state: "changed", id: "src/run.py#7,7" });
    await hive.ok("mcp_mem_kanban_update", { task_id, accept_anchors: ["src/run.py#7,7"] });
    expect(await after(body("new", "a", "B"))).toMatchObject({ state: "current", start_line: 8 });
    expect(await after("X = 1\n")).toMatchObject({ state: "gone" });
  });

  it("holds a place for a file that is still to be written, even before the first ingest", async () => {
    const hive = await shopWith({});
    const anchors = ["src/limit.py", "README.md", "lib/new/"];
    const { task, warnings } = await hive.ok("mcp_mem_kanban_create", { title: "Write it", anchors });
    expect(task.anchors).toMatchObject(Array(3).fill({ state: "planned" }));
    expect(warnings[0]).toContain("src/limit.py is not in the index");
    expect((await hive.ok("catchup")).changed_anchors).toEqual([]);
    await hive.claim(task.id, "a");
    expect((await hive.claim(await hive.add("Also", ["src/limit.py"]), "b")).overlaps).toMatchObject([{ id: task.id }]);
    await hive.edit({ "src/limit.py": "LIMIT = 1\n", "lib/new/a.py": "A = 1\n" });
    expect((await hive.anchorsOf(task.id)).map(({ state }) => state)).toEqual(["current", "planned", "current"]);
    const early = await hive.ok("mcp_mem_kanban_create", { title: "Start", anchors: ["a.py"], project: "fresh" });
    expect(early.task.anchors).toMatchObject([{ state: "planned" }]);
  });

  it("adds, accepts and removes one anchor, and leaves the others as they were, on their own refs", async () => {
    const hive = await shopWith({});
    await hive.ingest(folderWith({ "src/branch.py": "B = 1\n" }), { ref: "pr/7" });
    const task_id = await hive.add("Edited", ["charge", "refund"]);
    const edit = async (args) =>
      (await hive.ok("mcp_mem_kanban_update", { task_id, ...args })).task.anchors.map(
        ({ name, path, ref, state }) => `${name ?? path} ${ref} ${state}`,
      );
    await hive.edit({ "src/pay.py": PAY.replaceAll("card.", "wallet.") });
    await edit({ add_anchors: ["src/branch.py"], ref: "pr/7" });
    expect(await edit({ accept_anchors: ["refund"], add_anchors: ["charge"] })).toEqual([
      "charge main changed",
      "refund main current",
      "src/branch.py pr/7 current",
    ]);
    await hive.edit({ "src/pay.py": null, "src/billing.py": PAY.replaceAll("card.", "wallet.") });
    expect((await hive.call("mcp_mem_kanban_update", { task_id, remove_anchors: ["src/pay.py"] })).code).toBe(
      "ambiguous",
    );
    expect((await hive.call("mcp_mem_kanban_update", { task_id, accept_anchors: ["charge"] })).code).toBe("not_found");
    expect(await edit({ remove_anchors: ["src/pay.py:charge"], accept_anchors: [hive.spanOf("refund")] })).toEqual([
      "refund main current",
      "src/branch.py pr/7 current",
    ]);
  });

  it("gives the next agent the anchored code and what memory says of it, away from others' files", async () => {
    const hive = await shopWith({});
    await hive.claim(await hive.add("Held", ["src/cart.py"]), "a");
    await hive.add("Older, on the held file", ["src/cart.py"]);
    const free = await hive.add("Free", ["refund"]);
    await hive.ok("mcp_memory_add", { type: "decision", content: "Refunds are partial", anchors: ["src"] });
    expect(await hive.ok("mcp_mem_kanban_next", { agent_id: "b" })).toMatchObject({
      task: { id: free, status: "doing" },
      code: [{ source_path: "src/pay.py", start_line: 5, content: "def refund(card):\n    return card.credit()" }],
      memories: [{ content: "Refunds are partial" }],
    });
    expect((await hive.ok("mcp_mem_kanban_next", { agent_id: "c" })).overlaps).toMatchObject([{ path: "src/cart.py" }]);
  });

  it("finds what is anchored to paths and spans in one round trip", async () => {
    const hive = await shopWith({});
    const ids = [];
    for (const anchor of ["charge", "src/pay.py#2,2", "src/pay.py", "a/b", "refund", "src/cart.py"]) {
      ids.push(await hive.add(anchor, [anchor]));
    }
    const context = { services: hive.services, projectId: "shop", now: hive.now, budget: 40_000 };
    hive.roundTrips = 0;
    const { tasks } = await anchoredTo(context, { paths: ["a/b/c/d/e/f/deep.py"], spanIds: [hive.spanOf("charge")] });
    expect([hive.roundTrips, tasks.map(({ id }) => id)]).toEqual([1, ids.slice(0, 4)]);
  });

  it("says why anchors read as gone in a project that is restored and not yet indexed", async () => {
    const hive = await shopWith({});
    await hive.add("Restored", ["src/pay.py"]);
    const { entries } = await hive.ok("kairos_board_export");
    expect((await hive.ok("catchup")).warnings).toBeUndefined();
    await hive.ok("kairos_board_import", { project: "copy", entries });
    expect((await hive.ok("catchup", { project: "copy" })).warnings).toEqual([
      expect.stringContaining("kairos ingest"),
    ]);
  });

  it("reads an anchor on its own ref, and on the default ref once that is dropped", async () => {
    const hive = await shopWith({});
    await hive.ingest(folderWith({ "src/pay.py": PAY.replace("debit", "hold") }), { ref: "pr/7" });
    const task_id = await hive.add("From a pull request", [hive.spanOf("charge")], { ref: "pr/7" });
    expect(await hive.anchorsOf(task_id)).toMatchObject([{ ref: "pr/7", state: "current" }]);
    await hive.db.write([sql`UPDATE refs SET snapshot = NULL WHERE name = 'pr/7'`]);
    expect(await hive.anchorsOf(task_id)).toMatchObject([{ ref: "main", state: "changed" }]);
  });
});

describeWithChroma("anchors, in Chroma", (server) => {
  anchorTests(async () => shopWith((await chromaDatabase(server())).env));

  it("searches and shows code with its tasks while Chroma is down", async () => {
    const hive = await shopWith((await chromaDatabase(server())).env);
    const id = await hive.add("Refund", ["refund"]);
    await server().kill();
    expect((await hive.ok("kairos_search", { query: "refund" })).hits[0].name).toBe("refund");
    expect((await hive.ok("kairos_show", { artifact_id: "src/pay.py" })).tasks).toMatchObject([{ id }]);
    await server().start();
  });
});
