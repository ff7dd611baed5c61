import { describe, expect, it } from "vitest";
import { HOUR } from "../../lib/model/time.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { openBoard } from "../support/board.ts";
import { commitAll, git, repositoryWith, writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";
import { ingested } from "../sync/checkout.ts";

const pay = (charge, refund = "card.credit()") =>
  `def charge(card):\n    return ${charge}\n\n\ndef refund(card):\n    return ${refund}\n`;
const SWITCHED = "card.debit(if_enabled=True)";
const namesIn = ({ definitions }) => definitions.map(({ qualified_name }) => qualified_name);

async function laptop() {
  const root = repositoryWith({ "src/pay.py": pay("card.debit()") });
  const { ok, session } = await ingested(root, { agent_id: "a" });
  const move = async (task_id, new_status) => (await ok("mcp_mem_kanban_move", { task_id, new_status })).task;
  const add = async (title, args) => (await ok("mcp_mem_kanban_create", { title, ...args })).task.id;
  const commit = (text) => {
    writeFiles(root, { "src/pay.py": text });
    return commitAll(root);
  };
  return { root, ok, session, move, add, commit };
}

describe("a task and its code", () => {
  it("records its branch, commit and definitions, and hands over whether they have landed", async () => {
    const { root, ok, move, add, commit } = await laptop();
    const task_id = await add("Add the switch");
    const docs = await add("Document the switch", { depends_on: [task_id] });
    await add("Unrelated");
    git(root, "switch", "-qc", "switch");
    expect(await move(task_id, "doing")).toMatchObject({ branch: "switch" });
    await ok("mcp_mem_kanban_update", { task_id, note: "Off until the bank agrees" });
    const sha = commit(pay(SWITCHED));
    const finished = await move(task_id, "done");
    expect(finished).toMatchObject({ branch: "switch", commit: sha });
    expect(namesIn(finished)).toEqual(["charge"]);

    const second = await add("Tidy refunds", { priority: "low" });
    await move(second, "doing");
    commit(pay(SWITCHED, "card.reverse_the_charge()"));
    expect(namesIn(await move(second, "done")), "a later task on the branch").toEqual(["refund"]);

    git(root, "switch", "-q", "main");
    const handover = async () => (await ok("mcp_mem_kanban_get", { task_id: docs })).task.handover;
    expect(await handover()).toMatchObject([{ branch: "switch", commit: sha, landed: false }]);
    expect((await ok("catchup")).recommended.title).toBe("Unrelated");
    expect((await ok("mcp_mem_kanban_next")).task.title).toBe("Unrelated");
    expect((await ok("kairos_show", { artifact_id: "src/pay.py" })).finished).toBeUndefined();

    git(root, "merge", "-q", "--squash", "switch");
    commitAll(root);
    expect(await handover(), "after a squash").toMatchObject([{ landed: true }]);
    expect((await ok("kairos_show", { artifact_id: "src/pay.py" })).finished).toMatchObject([
      { id: second, definitions: ["refund"] },
      { id: task_id, definitions: ["charge"], note: "Off until the bank agrees" },
    ]);

    expect((await ok("kairos_explore", { query: "charge" })).finished.at(-1)).toMatchObject({ id: task_id });

    const entries = (await ok("kairos_board_export")).entries;
    const copy = await openBoard();
    await copy.ok("import", { entries: JSON.parse(JSON.stringify(entries)) });
    expect((await copy.ok("finished", { task_id })).tasks).toMatchObject([{ commit: sha, definitions: [{}] }]);
  });

  it("knows what was committed straight to the default branch, however long that took", async () => {
    const { ok, session, move, add, commit } = await laptop();
    const task_id = await add("Add the switch");
    await move(task_id, "doing");
    const sha = commit(pay(SWITCHED));
    await ok("kairos_ingest");
    await sweep({ ...(await session.services(await session.workspace())), clock: () => Date.now() + HOUR }, 10);
    await ok("session_complete", { commit_msg: "Switch", task_ids: [task_id] });
    const [task] = (await ok("mcp_mem_kanban_finished")).tasks;
    expect(task).toMatchObject({ branch: "main", commit: sha, landed: true });
    expect(namesIn(task)).toEqual(["charge"]);
  });

  it("is still the branch's work when its agent has gone back to the default branch", async () => {
    const { root, ok, move, add, commit } = await laptop();
    const task_id = await add("Add the switch");
    git(root, "switch", "-qc", "switch");
    await move(task_id, "doing");
    const sha = commit(pay(SWITCHED));
    await ok("kairos_changes");
    git(root, "switch", "-q", "main");
    await move(task_id, "done");
    expect((await ok("mcp_mem_kanban_finished")).tasks).toMatchObject([
      { branch: "switch", commit: sha, landed: false },
    ]);
  });

  it("keeps what went to review, whatever the checkout of the one who finishes it has", async () => {
    const { root, ok, move, add, commit } = await laptop();
    const task_id = await add("Add the switch");
    await move(task_id, "doing");
    git(root, "switch", "-qc", "switch");
    const sha = commit(pay(SWITCHED));
    await move(task_id, "review");
    git(root, "switch", "-qc", "other", "main");
    commit(pay("card.debit()", "None"));
    const { task } = await ok("mcp_mem_kanban_move", { task_id, new_status: "done", agent_id: "lead" });
    expect(task).toMatchObject({ branch: "switch", commit: sha });
    expect(namesIn(task)).toEqual(["charge"]);
  });
});

it("takes a glob as an anchor", async () => {
  const hive = await hiveWith({ "src/ui/a.ts": "export const a = 1;\n", "src/ui/b.ts": "", "src/ui/c.css": "a {}" });
  const add = async (anchor) => (await hive.ok("mcp_mem_kanban_create", { title: anchor, anchors: [anchor] })).task;
  const claim = ({ id }) => hive.ok("mcp_mem_kanban_move", { task_id: id, new_status: "doing", agent_id: id });
  const glob = await add("src/ui/*.ts");
  expect(glob.anchors).toMatchObject([{ state: "current", matches: ["src/ui/a.ts", "src/ui/b.ts"] }]);
  await claim(glob);
  expect((await claim(await add("src/ui/c.css"))).overlaps).toBeUndefined();
  expect((await claim(await add("src/ui/a.ts"))).overlaps).toMatchObject([{ id: glob.id }]);
  expect((await hive.ok("kairos_show", { artifact_id: "src/ui/b.ts" })).tasks).toMatchObject([{ id: glob.id }]);
  expect((await add("docs/**/*.md")).anchors).toMatchObject([{ state: "planned" }]);

  writeFiles(hive.root, { "src/ui/d.ts": "export const d = 1;\n" });
  await hive.ingest(hive.root);
  expect((await hive.ok("mcp_mem_kanban_get", { task_id: glob.id })).task.anchors).toMatchObject([
    { state: "changed", files: 3 },
  ]);
});

it("gives a long file's outline in place of its first lines", async () => {
  const functions = Array.from({ length: 40 }, (_, n) => `def step_${n}():\n${"    do_something_here()\n".repeat(10)}`);
  const hive = await hiveWith({ "steps.py": functions.join("\n") });
  await hive.ok("mcp_mem_kanban_create", { title: "Tidy", anchors: ["steps.py"] });
  const [{ content, outline }] = (await hive.ok("mcp_mem_kanban_next")).code;
  expect(content).toBeUndefined();
  expect(outline.at(-1)).toEqual({ qualified_name: "step_39", start_line: 469, end_line: 479 });
});
