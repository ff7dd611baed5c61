import { expect, it, onTestFinished } from "vitest";
import { HOUR } from "../../lib/model/time.ts";
import { chromaDatabase, describeWithChroma, openBoard } from "../support/board.ts";
import { RECALL_CASES, startEmbeddings } from "../support/embeddings.ts";

const [[THROTTLING, RATE_LIMITS]] = RECALL_CASES;
const recalled = async (board, query) => (await board.ok("recall", { query })).entries.map(({ content }) => content);
const refused = () => Response.json({ message: "refused" }, { status: 400 });

describeWithChroma("finding entries through Chroma", (server) => {
  it("answers from its lexical vectors, with nothing stale, and a write that it lacks at once", async () => {
    const board = await openBoard(await chromaDatabase(server()));
    const filler = Array.from({ length: 400 }, (_, n) => ({
      kind: "memory",
      type: "note",
      content: `Crate c${n}x holds w${n % 7}y`,
    }));
    for (let at = 0; at < filler.length; at += 100) await board.ok("import", { entries: filler.slice(at, at + 100) });
    const remember = async (content) => (await board.ok("remember", { type: "note", content })).entry.id;
    const [edited, deleted] = [await remember("The walrus sleeps"), await remember("The walrus swims")];
    board.wait(HOUR);
    await board.sweep();

    const nominated = [];
    board.chroma.gate.intercept = async ({ action, isWrite, forward }) => {
      // From here on it drops every write, and says that all went well.
      const reply = isWrite ? Response.json({}) : await forward();
      if (action === "query") nominated.push((await reply.clone().json()).ids[0]);
      return reply;
    };
    expect(await recalled(board, "walrus")).toHaveLength(2);
    expect(
      nominated[0]
        .slice(0, 2)
        .map((id) => id.split("@")[0])
        .sort(),
    ).toEqual([edited, deleted].sort());

    await board.ok("revise", { id: edited, content: "The narwhal sleeps" });
    await board.ok("revise", { id: deleted, delete: true });
    await remember("A walrus dives");
    expect(await recalled(board, "walrus")).toEqual(["A walrus dives"]);
    expect(await recalled(board, "narwhal")).toEqual(["The narwhal sleeps"]);
  });

  it("answers by words, with a warning, while it is down, behind or emptied", async () => {
    const board = await openBoard(await chromaDatabase(server()));
    const warningsOf = async () => {
      const { entries, warnings = [] } = await board.ok("recall", { query: "walrus" });
      expect(entries).toHaveLength(1);
      return warnings.join();
    };
    await board.titles();
    board.chroma.gate.intercept = async ({ isWrite, forward }) => (isWrite ? refused() : forward());
    await board.ok("remember", { type: "note", content: "The walrus sleeps" });
    expect(await warningsOf()).toContain("Chroma is behind");

    board.chroma.gate.intercept = undefined;
    await board.sweep();
    expect(await warningsOf()).toBe("");
    board.chroma.gate.intercept = async () => refused();
    expect(await warningsOf()).toContain("Chroma is unavailable");

    board.chroma.gate.intercept = undefined;
    board.wait(HOUR);
    await board.sweep();
    await board.chroma.wipe();
    expect(await warningsOf()).toContain("Chroma is behind");
  });

  it("keeps an endpoint's vectors in a collection for each model and size, and deletes them with their text", async () => {
    const base = await openBoard(await chromaDatabase(server()));
    const endpoint = await startEmbeddings();
    onTestFinished(endpoint.close);
    const using = (model) => base.another({ ...base.chroma.env, ...endpoint.env, KAIROS_EMBEDDINGS_MODEL: model });
    async function collections() {
      const all = (await base.chroma.client.listCollections()).filter(({ name }) => name.includes("vectors"));
      return Promise.all(
        all.map(async (one) => ({ size: Number(one.name.split("-").at(-1)), count: await one.count() })),
      );
    }
    const large = using("large");
    await large.ok("import", {
      entries: RECALL_CASES.map(([content]) => ({ kind: "memory", type: "decision", content })),
    });
    await large.sweep();
    expect(await collections()).toEqual([{ size: 300, count: RECALL_CASES.length }]);
    expect(await recalled(large, RATE_LIMITS)).toContain(THROTTLING);

    const small = using("small");
    await small.sweep();
    expect(await collections()).toEqual([{ size: 150, count: RECALL_CASES.length }]);
    const [{ id }] = (await small.ok("recall", { query: "bcrypt" })).entries;
    await small.ok("revise", { id, delete: true });
    endpoint.serves = "large";
    expect(await recalled(small, "bcrypt")).not.toContainEqual(expect.stringContaining("bcrypt"));
    await small.sweep();
    expect(await collections()).toEqual([{ size: 300, count: RECALL_CASES.length - 1 }]);

    await small.add("Photos are resized");
    const { similar } = await small.ok("create", { title: "Uploaded images get scaled" });
    expect(similar).toMatchObject([{ title: "Photos are resized" }]);
  });
});
