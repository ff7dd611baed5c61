import sql, { raw } from "sql-template-tag";
import { expect, it } from "vitest";
import { describeOnBothStores, openBoard } from "../support/board.ts";

const TOKEN = ["ghp", "R4nd0mT0k3nV4lu3Zq8Xw7Ky6Jh5Gf4Ds3Aa"].join("_");

/** Every row of every table, and all that Chroma has. */
async function everythingIn(board) {
  const tables = await board.db.read(
    sql`SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE '%VIRTUAL%'`,
  );
  const rows = await Promise.all(tables.map(({ name }) => board.db.read(sql`SELECT * FROM ${raw(`"${name}"`)}`)));
  return JSON.stringify([rows, await board.chroma?.contents()]).toLowerCase();
}

it("masks a secret on every way in, and says so", async () => {
  const board = await openBoard();
  const task_id = await board.add("Deploy");
  const { id } = (await board.ok("remember", { type: "note", content: "Plain" })).entry;
  const said = `Use ${TOKEN} there`;
  const calls = [
    ["create", { title: said }],
    ["create", { title: "Plan", subtasks: [{ title: "Part", context: said }] }],
    ["quick", { title: said }],
    ...["title", "context", "note", "ask", "answer"].map((field) => ["update", { task_id, [field]: said }]),
    ["update", { task_id, tags: [TOKEN] }],
    ["remember", { type: "note", content: said }],
    ["revise", { id, content: `${said}, too` }],
    ["wrap", { summary: said }],
    ["session_complete", { commit_msg: said }],
    ["import", { entries: [{ title: "Imported", description: said }] }],
    ["import", { entries: [{ title: "With a note", notes: [{ text: said }] }] }],
  ];
  for (const [tool, args] of calls) {
    const reply = await board.ok(tool, args);
    expect(reply.warnings, `${tool} ${Object.keys(args)}`).toEqual([expect.stringContaining("Masked 1 secret")]);
    expect(JSON.stringify(reply)).not.toContain(TOKEN);
  }
  expect(await everythingIn(board)).not.toContain(TOKEN.slice(4).toLowerCase());
});

describeOnBothStores("text that is taken back", (open) => {
  it("leaves the notes, hand-overs, summaries, notices and log", async () => {
    const board = await open();
    const task_id = await board.add("Rotate walrus");
    const dependent = await board.add("After", { depends_on: [task_id] });
    await board.ok("move", { task_id, new_status: "doing", agent_id: "away" }, "bob");
    const say = async (args) => (await board.ok("update", { task_id, ...args })).task;
    await say({ note: "walrus one" });
    const [first, handedOver] = (await say({ note: "walrus\ntwo" })).notes;
    await say({ note: "Harmless" });
    const [question] = (await say({ ask: `${"long ".repeat(390)}walrus?`, to: "cy" })).questions;
    const { entry } = await board.ok("remember", { type: "note", content: "A walrus" });
    await board.ok("wrap");

    await say({ remove_note: question.id });
    expect((await say({ remove_note: first.id, title: "Rotate it" })).notes).toHaveLength(2);
    await board.ok("revise", { id: entry.id, delete: true });
    await board.ok("move", { task_id, new_status: "done", force: true });
    await board.ok("wrap");
    expect(await everythingIn(board)).toContain("walrus two");
    await say({ remove_note: handedOver.id });

    expect(await everythingIn(board)).not.toContain("walru");
    expect((await board.ok("get", { task_id: dependent })).task.handover[0].notes).toMatchObject([
      { text: "Harmless" },
    ]);
    expect(await board.call("update", { task_id: dependent, remove_note: "n_none" })).toMatchObject({
      code: "not_found",
    });
  });

  it("leaves with its project", async () => {
    const board = await open();
    const task_id = await board.add("walrus");
    await board.ok("update", { task_id, ask: "walrus?", to: "bob" });
    await board.services.board.dropProject("shop");
    expect(await everythingIn(board)).not.toContain("walru");
  });
});
