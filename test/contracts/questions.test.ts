import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "../../lib/model/time.ts";
import { openBoard } from "../support/board.ts";
import { openHive } from "../support/hive.ts";
import { connectMcp } from "../support/mcp.ts";
import { deploy } from "../support/runtimes.ts";

/** A board with one task, which ann/a holds. */
async function boardAtWork() {
  const board = await openBoard();
  const task_id = await board.add("Add the switch");
  const as = (label) => {
    const [token, agent_id] = label.split("/");
    const call = (name, args = {}) => board.call(name, { agent_id, ...args }, token);
    const hears = async () => ((await call("stats")).notices ?? []).map(({ kind }) => kind);
    return { call, hears, say: (args) => call("update", { task_id, ...args }) };
  };
  await as("ann/a").call("move", { task_id, new_status: "doing" });
  return { board, task_id, as, holder: as("ann/a") };
}

describe("a question", () => {
  it("reaches its addressee once, stays in its catchup, and its answer comes back", async () => {
    const { board, as, holder, task_id } = await boardAtWork();
    expect((await holder.say({ ask: "On by default?", to: "bob" })).task).toMatchObject({ waiting: true });
    expect(await board.text("list")).toContain("Add the switch (waiting for an answer)");
    const bob = as("bob/b");
    expect((await bob.call("recall")).notices).toMatchObject([
      { kind: "question", task_id, from: "ann/a", text: expect.stringContaining('"On by default?"') },
    ]);
    expect(await bob.hears()).toEqual([]);
    expect(await as("cy/c").hears()).toEqual([]);
    expect((await bob.call("catchup")).markdown).toContain(`${task_id}: ann/a asks you: "On by default?"`);

    expect((await bob.say({ answer: "Off" })).task).toMatchObject({
      waiting: false,
      notes: [
        { role: "question", agent: "ann/a" },
        { role: "answer", text: "Off" },
      ],
    });
    expect(await holder.hears()).toEqual(["answer"]);
    expect((await holder.call("catchup")).markdown).toContain('bob/b answered you: "Off"');
    expect(await as("bob/late").hears()).toEqual([]);
    expect(await bob.say({ answer: "On" })).toMatchObject({ code: "conflict" });
  });

  it("keeps its task from everyone else, and from expiring, until it is answered", async () => {
    const { board, as, holder, task_id } = await boardAtWork();
    await holder.say({ ask: "Which flag?" });
    const todo = await board.add("Waits too");
    await board.ok("update", { task_id: todo, ask: "Still wanted?" });
    board.wait(20 * DAY);
    await board.sweep();
    expect(await as("cy/c").call("catchup")).toMatchObject({ recommended: null, in_progress: [{ waiting: true }] });
    expect((await as("cy/c").call("next")).reason).toBe(
      "No task is ready for you: 1 waiting for an answer, 1 in progress.",
    );
    expect((await board.ok("questions", { people: true })).questions).toMatchObject([
      { task_id, text: "Which flag?", from: "ann/a", to: null },
      { task_id: todo },
    ]);

    const answered = await board.ok("update", { task_id: todo, answer: "No" });
    expect(answered.warnings).toEqual([expect.stringContaining("has now expired")]);
    await as("lead").say({ answer: "--fast", duration: "short" });
    expect(await board.titles()).toEqual(["Add the switch"]);
  });

  it("is told apart from another by its addressee or its id, and a repeat adds none", async () => {
    const { as, holder } = await boardAtWork();
    await holder.say({ ask: "First?", to: "bob" });
    await holder.say({ ask: "Second?" });
    const { questions } = (await holder.say({ ask: "Second?" })).task;
    expect(questions).toHaveLength(2);
    expect(await as("cy").say({ answer: "Yes" })).toMatchObject({ code: "ambiguous" });
    expect((await as("bob").say({ answer: "Yes" })).task.questions).toEqual([questions[1]]);
    expect(await holder.say({ to: "bob" })).toMatchObject({ code: "invalid" });
  });

  it("is not lost when its task is finished", async () => {
    const { board, as, holder, task_id } = await boardAtWork();
    await as("bob/b").say({ ask: "Can I build on this?", to: "ann/a" });
    const finished = await holder.call("session_complete", { commit_msg: "Done", task_ids: [task_id] });
    expect(finished.warnings).toEqual([expect.stringContaining("open question from bob/b")]);
    expect(await as("bob/b").hears()).toEqual(["unanswered"]);
    expect((await board.ok("finished")).tasks[0].notes).toMatchObject([{ role: "question" }]);
  });
});

it("tells a holder of another's note, and of a takeover even after its claim lapsed", async () => {
  const { board, as, holder, task_id } = await boardAtWork();
  await holder.say({ note: "Mine" });
  await as("bob/b").say({ note: "I am blocked on this" });
  expect(await holder.hears()).toEqual(["note"]);
  board.wait(5 * HOUR);
  await as("bob/b").call("move", { task_id, new_status: "doing" });
  expect(await holder.hears()).toEqual(["takeover"]);
  expect((await holder.call("catchup")).news).toEqual([{ kind: "takeover", task_id, from: "bob/b" }]);
  await holder.call("move", { task_id, new_status: "doing", force: true });
  expect((await holder.call("catchup")).news).toEqual([]);
});

it("adds a note once for one key, and twice for the same words without one", async () => {
  const { holder } = await boardAtWork();
  for (const idempotency_key of ["k", "k", undefined]) await holder.say({ note: "Same", idempotency_key });
  expect((await holder.say({})).task.notes).toHaveLength(2);
});

describe("the webhook", () => {
  async function withReceiver(board) {
    const receiver = { requests: [], respond: (response) => response.writeHead(204).end() };
    const server = createServer(async (request, response) => {
      receiver.requests.push({ headers: request.headers, body: await text(request) });
      receiver.respond(response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const address = `http://127.0.0.1:${server.address().port}/hook/path-secret`;
    return Object.assign(receiver, await board.ok("kairos_board_webhook", { address }), { address });
  }
  const undelivered = async (board) => (await board.ok("kairos_board_webhook")).undelivered;

  it("gets questions to people, signed, and no others", async () => {
    const { board, holder, task_id } = await boardAtWork();
    const { requests, secret } = await withReceiver(board);
    await holder.say({ ask: "For an agent", to: "bob" });
    await holder.say({ ask: "Ship it, <!channel>?" });
    await vi.waitUntil(async () => (await undelivered(board)) === 0, 5000);

    expect(requests).toHaveLength(1);
    const [{ headers, body }] = requests;
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    const signature = createHmac("sha256", Buffer.from(secret.slice("whsec_".length), "base64")).update(signed);
    expect(headers["webhook-signature"]).toBe(`v1,${signature.digest("base64")}`);
    expect(JSON.parse(body)).toMatchObject({
      data: { task_id, question: { text: "Ship it, <!channel>?" } },
      text: expect.stringContaining("&lt;!channel&gt;"),
    });
  });

  it("holds up no write while it hangs, and the sweep sends what it missed", async () => {
    const { board, holder } = await boardAtWork();
    const receiver = await withReceiver(board);
    const accept = receiver.respond;
    receiver.respond = () => {};
    expect(await holder.say({ ask: "Anyone?" })).toMatchObject({ status: "ok" });
    await vi.waitUntil(() => receiver.requests.length === 1, 5000);
    receiver.respond = accept;
    await board.sweep();
    expect(await undelivered(board), "before the pause is over").toBe(1);
    board.wait(MINUTE);
    await board.sweep();
    expect(await undelivered(board)).toBe(0);
    expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
  });

  it("is tried again after a Worker has sent its reply", async () => {
    const worker = await deploy("workers");
    onTestFinished(worker.close);
    const client = await connectMcp(`${worker.url}/mcp?project=shop`);
    const { task } = (await client.callTool({ name: "mcp_mem_kanban_quick", arguments: { title: "A" } }))
      .structuredContent;
    const receiver = await withReceiver(await openHive({ env: worker.env }));
    receiver.respond = (response) => response.writeHead(receiver.requests.length === 1 ? 503 : 204).end();
    await client.callTool({ name: "mcp_mem_kanban_update", arguments: { task_id: task.id, ask: "Anyone?" } });
    await expect.poll(() => receiver.requests.length, { timeout: 15_000 }).toBe(2);
  });

  it("is an admin's to set, and no reply, log or export shows its address or secret again", async () => {
    const { board } = await boardAtWork();
    const { address, secret } = await withReceiver(board);
    expect(await board.call("kairos_board_webhook", { address }, "bob", "member")).toMatchObject({ code: "forbidden" });
    expect(await board.call("kairos_board_webhook", { address: "not a url" })).toMatchObject({ code: "invalid" });
    await board.ok("kairos_board_settings", { task_duration: "long" });
    const tools = ["kairos_board_webhook", "kairos_board_settings", "export", "kairos_activity_list"];
    const shown = JSON.stringify(await Promise.all(tools.map((tool) => board.ok(tool))));
    expect(shown).toContain(new URL(address).host);
    expect(shown).not.toContain("path-secret");
    expect(shown).not.toContain(secret);
  });
});
