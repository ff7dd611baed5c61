import { expect, it, onTestFinished, vi } from "vitest";
import { describeOnBothStores, openBoard } from "../support/board.ts";
import { kairosJson } from "../support/cli.ts";
import { RECALL_CASES, startEmbeddings } from "../support/embeddings.ts";
import { folderWith } from "../support/files.ts";

const [[THROTTLING, RATE_LIMITS], , [TIMESTAMPS, TIMEZONE]] = RECALL_CASES;
const asEntries = (contents) => contents.map((content) => ({ kind: "memory", type: "decision", content }));

async function withEndpoint(board) {
  const endpoint = await startEmbeddings();
  onTestFinished(endpoint.close);
  const instance = (env = {}) => board.another({ ...board.chroma?.env, ...endpoint.env, ...env });
  await board.ok("import", { entries: asEntries(RECALL_CASES.map(([decision]) => decision)) });
  return { ...instance(), endpoint, instance };
}

const contents = async (board, query) => (await board.ok("recall", { query })).entries.map((entry) => entry.content);

describeOnBothStores("recall by meaning", (open) => {
  it("finds a decision in other words, says that it is a guess, and still puts exact words first", async () => {
    const board = await withEndpoint(await open());
    expect((await board.ok("recall", { query: RATE_LIMITS })).entries).toContainEqual(
      expect.objectContaining({ content: THROTTLING, matched_by: "meaning" }),
    );
    expect(board.endpoint.requests[0]).toMatchObject({ path: "/v1/embeddings", authorization: "Bearer key" });
    for (const [decision, question] of RECALL_CASES) expect(await contents(board, question)).toContain(decision);
    await board.ok("remember", { type: "note", content: "ERR_7731 means a full disk" });
    expect((await contents(board, "ERR_7731"))[0]).toBe("ERR_7731 means a full disk");
    expect((await board.ok("recall", { query: TIMEZONE, type: "axiom" })).entries).toEqual([]);
  });

  it("loses no write while the endpoint is down, warns, and embeds it afterwards", async () => {
    const board = await withEndpoint(await open());
    board.endpoint.status = () => 503;
    const warnings = [expect.stringContaining("words alone")];
    expect(await board.ok("remember", { type: "note", content: "Photos" })).toMatchObject({ warnings });
    expect(await board.ok("recall", { query: "photo" })).toMatchObject({
      warnings,
      entries: [{ content: "Photos" }, {}],
    });
    expect((await board.trySweep()).failed).toEqual(["embeddings"]);
    board.endpoint.status = () => 200;
    await board.sweep();
    expect((await contents(board, "images"))[0]).toBe("Photos");
  });
});

it("embeds everything again in the sweep when the model changes, by name or behind it, and an edit once", async () => {
  const first = await withEndpoint(await openBoard());
  const { endpoint } = first;
  const embeddedBy = async (action) => {
    endpoint.requests.length = 0;
    await action();
    return endpoint.requests.flatMap(({ input }) => input).length;
  };
  await first.sweep();
  const second = first.instance({ KAIROS_EMBEDDINGS_MODEL: "small" });
  expect([await embeddedBy(second.sweep), await embeddedBy(second.sweep)]).toEqual([RECALL_CASES.length, 0]);
  const [{ id }] = (await second.ok("recall", { query: "bcrypt" })).entries;
  await second.ok("revise", { id, content: "Images" });
  expect(await embeddedBy(second.sweep)).toBe(1);
  expect(await contents(second, "photos")).toContain("Images");

  endpoint.serves = "large";
  await contents(second, "photos");
  expect(await embeddedBy(second.sweep)).toBe(RECALL_CASES.length);
  expect(await contents(second, "photos")).toContain("Images");
});

it("lets one text that the model refuses hold up no other, and gives up on none if it refuses them all", async () => {
  const board = await withEndpoint(await openBoard());
  board.endpoint.status = () => 400;
  expect((await board.trySweep()).failed).toEqual(["embeddings"]);
  board.endpoint.status = (input) => (input.includes(THROTTLING) ? 400 : 200);
  expect((await board.trySweep()).removed.embeddings).toBe(RECALL_CASES.length);
  expect((await contents(board, TIMEZONE))[0]).toBe(TIMESTAMPS);
});

it("shows a decision that a new one says in other words", async () => {
  const board = await withEndpoint(await openBoard());
  const { similar } = await board.ok("remember", { type: "decision", content: "Uploaded images get scaled" });
  expect(similar[0].content).toContain("Photos are resized");
});

it("lets a model that is slow to load get warm, from a server and from a command that ends at once", async () => {
  const root = folderWith({ "kairos.toml": "" });
  const board = await openBoard();
  const askers = {
    server: (env) => board.another(env).ok("recall", { query: "photos" }),
    command: (env) => kairosJson(root, ["memory", "query", "photos"], env),
  };
  await Promise.all(
    Object.entries(askers).map(async ([name, ask]) => {
      const endpoint = Object.assign(await startEmbeddings(), { loadingTime: 5000 });
      onTestFinished(endpoint.close);
      expect((await ask(endpoint.env)).warnings, name).toContainEqual(expect.stringContaining("words alone"));
      await vi.waitUntil(() => endpoint.loadingTime === 0, 20_000);
    }),
  );
});
