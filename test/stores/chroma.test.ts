import sql, { join } from "sql-template-tag";
import { expect, it, vi } from "vitest";
import { DAY, HOUR } from "../../lib/model/time.ts";
import { COLLECTION_NAME } from "../../lib/stores/chroma/connection.ts";
import { chromaDatabase, describeWithChroma, openBoard } from "../support/board.ts";

const refusal = (status) => Response.json({ message: "refused" }, { status });

/** Until the sweep has seen every record in Chroma. */
async function settle(board) {
  for (const _ of ["sends again", "confirms"]) {
    board.wait(HOUR);
    await board.sweep();
  }
  expect(await board.db.read(sql`SELECT id FROM board_records WHERE state != 'chroma'`)).toEqual([]);
}

/** A workspace that was upgraded after release 0.1.0 had left the text of this board's rows to Chroma. */
async function upgradedFrom(board) {
  await settle(board);
  const rows = await board.db.read(
    sql`SELECT project, id, revision, kind, key, task_id, created_at FROM board_records`,
  );
  const inserts = rows.map(
    (row) => sql`
      INSERT INTO board_records (project, id, revision, kind, key, task_id, created_at, state, written_at)
      VALUES (${join(Object.values(row))}, 'chroma', 0)`,
  );
  return openBoard(board.chroma, inserts);
}

/** Gives the function that puts Chroma back to what it holds now. */
async function backUp({ client, wipe }) {
  const collection = () => client.getOrCreateCollection({ name: COLLECTION_NAME, embeddingFunction: null });
  const { ids, documents, metadatas, embeddings } = await (await collection()).get({
    include: ["documents", "metadatas", "embeddings"],
  });
  return async () => {
    await wipe();
    await (await collection()).add({ ids, documents, metadatas, embeddings });
  };
}

/** What a workspace that has nothing but this Chroma reads. */
const copyIn = async (chroma) => (await openBoard(chroma)).all("export", "entries");

async function moveBoard(instance, to) {
  while ((await instance.ok("kairos_board_move", { to })).moved > 0);
}

describeWithChroma("the board in Chroma", (server) => {
  const open = async () => openBoard(await chromaDatabase(server()));

  /** Each kind of write, and how to tell from the board whether it happened. */
  const WRITES = {
    create: [
      () => ["create", { title: "New", idempotency_key: "k" }],
      async (board) => (await board.titles()).filter((title) => title === "New").length,
    ],
    claim: [
      (task_id) => ["move", { task_id, new_status: "doing", agent_id: "a" }],
      async (board) => (await board.ok("stats")).doing,
    ],
    note: [
      (task_id) => ["update", { task_id, note: "n" }],
      async (board, task_id) => (await board.ok("get", { task_id })).task.notes.length,
    ],
    finish: [
      (task_id) => ["move", { task_id, new_status: "done" }],
      async (board) => 1 - (await board.ok("stats")).total,
    ],
    remember: [
      () => ["remember", { type: "axiom", content: "c" }],
      async (board) => (await board.ok("recall", { type: "axiom" })).entries.length,
    ],
  };

  /** What befalls one request. `late` collects requests that are to land after everything else. */
  const FAULTS = {
    "is killed before": async () => void (await server().kill()),
    "is killed after": async ({ forward }) => {
      await forward();
      await server().kill();
    },
    "is held back at": async ({ forward }, late) => {
      late.push(forward);
      return refusal(400);
    },
    "is sent again": async ({ forward }, late) => {
      late.push(forward);
      return forward();
    },
  };

  const cases = Object.keys(FAULTS).flatMap((fault) => Object.keys(WRITES).map((write) => [fault, write]));
  it.each(cases)(
    "keeps a write once, and copies it in the end, when Chroma %s each step of a %s",
    async (fault, write) => {
      const [request, timesApplied] = WRITES[write];
      let step = 0;
      for (let met = true; met; step++) {
        const board = await open();
        const task_id = await board.add("Existing");
        await settle(board);
        const late = [];
        let requests = 0;
        let struck: Promise<Response | undefined> | undefined;
        board.chroma.gate.intercept = async (passage) => {
          if (requests++ === step) struck = FAULTS[fault](passage, late);
          // A dead server's refusals are retried for a second. This says at once what they would come to.
          else if (!struck || late.length > 0) return passage.forward();
          return (await struck) ?? refusal(400);
        };
        const reply = await board.call(...request(task_id));
        met = struck !== undefined;
        await struck;
        board.chroma.gate.intercept = undefined;
        await server().start();

        expect(reply.status).toBe("ok");
        expect(await timesApplied(board, task_id)).toBe(1);
        for (const land of late) await land();
        await settle(board);
        expect(await timesApplied(await openBoard(board.chroma), task_id)).toBe(1);
      }
      expect(step).toBeGreaterThan(1);
    },
  );

  it("lets no late write undo a newer one, or bring back a finished task and its notes", async () => {
    const board = await open();
    const [edited, finished] = [await board.add("First"), await board.add("Doomed")];
    const late = [];
    board.chroma.gate.intercept = (passage) =>
      passage.isWrite ? FAULTS["is held back at"](passage, late) : passage.forward();
    await board.ok("update", { task_id: edited, title: "Second" });
    await board.ok("update", { task_id: finished, title: "Still doomed", note: "late" });
    board.chroma.gate.intercept = undefined;
    await board.ok("update", { task_id: edited, title: "Third" });
    await board.ok("move", { task_id: edited, new_status: "review" });
    await board.ok("move", { task_id: finished, new_status: "done" });
    for (const land of late) await land();
    expect(await board.chroma.contents()).toHaveLength(3);
    expect([await board.titles({ status: "review" }), await board.titles({ status: "todo" })]).toEqual([["Third"], []]);
    await settle(board);
    expect(await board.chroma.contents()).toMatchObject([{ document: expect.stringContaining('"title":"Third"') }]);
  });

  it("sends the writes that wait behind a slow one together, and Chroma ends up with them all", async () => {
    const board = await open();
    const task_id = await board.add("Busy");
    const writes = [];
    board.chroma.gate.intercept = async ({ isWrite, body, forward }) => {
      if (isWrite && writes.push(body.ids.length) === 1) {
        await vi.waitUntil(async () => (await board.services.activity.list({ limit: 99 })).length === 13, 3000);
      }
      return forward();
    };
    await Promise.all(Array.from({ length: 12 }, (_, n) => board.ok("update", { task_id, note: `n${n}` })));
    expect(writes.length).toBeLessThanOrEqual(2);
    expect(await board.chroma.contents()).toHaveLength(13);
  });

  it("answers whole while Chroma is down, says that the copy is waiting, and makes it afterwards", async () => {
    const board = await open();
    await board.add("Survivor");
    await server().kill();
    expect((await board.ok("quick", { title: "Meanwhile" })).warnings).toEqual([
      expect.stringContaining("words alone"),
      expect.stringContaining("made later"),
    ]);
    expect(await board.another().titles()).toEqual(["Survivor", "Meanwhile"]);
    expect((await board.ok("kairos_check_stores")).board.problem).toContain("Chroma");
    expect(await (await openBoard(board.chroma)).call("list")).toMatchObject({ code: "unavailable" });
    await server().start();
    await settle(board);
    expect(await copyIn(board.chroma)).toEqual(await board.all("export", "entries"));
  });

  it("asks Chroma once for the first catchup on a new instance, and not at all for later ones", async () => {
    const board = await open();
    let reads = 0;
    board.chroma.gate.intercept = ({ action, forward }) => {
      if (action === "get" || action === "query") reads++;
      return forward();
    };
    await board.ok("catchup");
    expect(reads).toBe(1);
    await Promise.all(Array.from({ length: 10 }, () => board.another().ok("catchup")));
    expect(reads).toBe(1);
  });

  it("gives up on a Chroma that never answers, for all who are waiting at once", async () => {
    const board = await open();
    await board.titles();
    let requests = 0;
    board.chroma.gate.intercept = () => new Promise(() => requests++);
    const replies = await Promise.all(Array.from({ length: 30 }, () => board.call("kairos_check_stores")));
    expect(replies).toMatchObject(Array(30).fill({ board: { problem: expect.stringContaining("no answer") } }));
    expect(requests).toBe(8);
  });

  it("sends the API key, waits out a rate limit, and names the settings when the key is refused", async () => {
    const board = await open();
    const keyed = board.another({ ...board.chroma.env, CHROMA_API_KEY: "key" });
    let limited = 2;
    board.chroma.gate.intercept = async ({ headers, forward }) => {
      if (headers["x-chroma-token"] !== "key") return refusal(401);
      return limited-- > 0 ? refusal(429) : forward();
    };
    expect(await keyed.titles()).toEqual([]);
    expect((await board.call("list")).error).toContain("CHROMA_API_KEY");
    expect((await board.another({ CHROMA_URL: "localhost:8000" }).call("list")).error).toContain(
      "CHROMA_URL is not a URL",
    );
  });

  it("copies an embedded board once Chroma is turned on, and needs nothing of it when it is turned off", async () => {
    const board = await openBoard();
    const chroma = await chromaDatabase(server());
    await board.ok("update", { task_id: await board.add("Embedded", { duration: "long" }), note: "kept" });
    await board.ok("remember", { type: "axiom", content: "Kept too" });
    const before = await board.all("export", "entries");
    const hosted = { ...board, ...board.another(chroma.env) };
    expect(await hosted.all("export", "entries")).toEqual(before);
    await moveBoard(hosted, "chroma");
    expect(await copyIn(chroma)).toEqual(before);
    await settle(hosted);
    expect(await board.all("export", "entries")).toEqual(before);
  });

  it("loses nothing when Chroma is emptied, and fills it again in one sweep", async () => {
    const board = await open();
    const entries = Array.from({ length: 300 }, (_, n) => ({ title: `Task ${n}` }));
    for (let at = 0; at < 300; at += 100) await board.ok("import", { entries: entries.slice(at, at + 100) });
    await settle(board);
    await board.chroma.wipe();
    expect((await board.ok("stats")).total).toBe(300);
    await board.sweep();
    expect(await copyIn(board.chroma)).toEqual(await board.all("export", "entries"));
  });

  it("keeps edits, claims and endings when Chroma is put back to an earlier day", async () => {
    const board = await open();
    const [task_id, finished] = [await board.add("Before"), await board.add("Finished")];
    const restore = await backUp(board.chroma);
    await board.ok("update", { task_id, title: "After" });
    await board.ok("move", { task_id, new_status: "doing", agent_id: "a" });
    await board.ok("move", { task_id: finished, new_status: "done" });
    await settle(board);
    await restore();
    expect(await board.call("move", { task_id, new_status: "doing", agent_id: "b" })).toMatchObject({
      code: "conflict",
    });
    await board.sweep();
    expect(await copyIn(board.chroma)).toMatchObject([{ title: "After", status: "doing" }]);
  });

  it("takes what Chroma has newer when the database is put back to an earlier day", async () => {
    const earlier = await open();
    const task_id = await earlier.add("Before");
    const later = await openBoard(earlier.chroma);
    await later.ok("update", { task_id, title: "After" });
    await later.add("Made since");
    await earlier.sweep();
    expect(await earlier.titles()).toEqual(["After"]);
    await moveBoard(earlier, "libsql");
    expect(await earlier.titles()).toEqual(["After", "Made since"]);
  });

  it("takes back whole what release 0.1.0 kept in Chroma alone, and says what is missing until then", async () => {
    const old = await open();
    const notes = [{ text: "a" }, { text: "b" }];
    await old.ok("import", { entries: Array.from({ length: 100 }, (_, n) => ({ title: `Task ${n}`, notes })) });
    await old.ok("remember", { type: "axiom", content: "Files are utf8" });
    const board = await upgradedFrom(old);
    const withoutChroma = board.another({});
    expect(await withoutChroma.titles()).toEqual(["This board lacks 301 of its records, which only Chroma has"]);
    expect((await board.ok("recall", { query: "utf-8" })).entries[0].content).toBe("Files are utf8");
    expect(await withoutChroma.all("export", "entries")).toEqual(await old.all("export", "entries"));
  });

  it("goes on saying so if Chroma has lost some of it, and an export brings that back", async () => {
    const old = await open();
    const task_id = await old.add("Precious");
    await old.ok("update", { task_id, note: "and its note" });
    const board = await upgradedFrom(old);
    await board.chroma.wipe();
    expect((await board.ok("catchup")).markdown).toContain("This board lacks 2 of its records");
    expect((await board.call("get", { task_id })).error).toContain("Only Chroma had");
    await board.ok("import", { entries: await old.all("export", "entries") });
    expect((await board.ok("get", { task_id })).task.notes).toMatchObject([{ text: "and its note" }]);
  });

  it("keeps the board when the index database is replaced", async () => {
    const first = await open();
    const task_id = await first.add("In Chroma", { idempotency_key: "k" });
    await first.add("Never touched again");
    const second = await openBoard(first.chroma);
    expect(await second.add("In Chroma", { idempotency_key: "k" })).toBe(task_id);
    await second.ok("move", { task_id, new_status: "review" });
    expect(await second.titles({ status: "review" })).toEqual(["In Chroma"]);
    await moveBoard(second, "libsql");
    expect(await second.another({}).titles()).toEqual(["In Chroma", "Never touched again"]);
    second.wait(8 * DAY);
    await second.sweep();
    expect(await first.chroma.contents()).toEqual([]);
  });

  it("drops one project and leaves the rest", async () => {
    const board = await open();
    await board.ok("update", { task_id: await board.add("Dropped"), note: "too" });
    await board.add("Kept", { project: "other" });
    await board.services.board.dropProject("shop");
    expect(await board.titles()).toEqual([]);
    expect(await board.chroma.contents()).toMatchObject([{ metadata: { project: "other" } }]);
  });
});
