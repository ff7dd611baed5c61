/** Times create, move, list and the search of vectors against the bare Chroma calls that they need, interleaved in one run. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ChromaClient, type Collection, type Where } from "chromadb";
import { type Envelope, type Success, unwrap } from "../lib/model/errors.ts";
import { quickHash } from "../lib/model/ids.ts";
import { chunks } from "../lib/model/lists.ts";
import { HOUR } from "../lib/model/time.ts";
import { placeholderVector } from "../lib/stores/chroma/records.ts";
import { Database } from "../lib/stores/libsql/database.ts";
import { openEmbedded } from "../lib/stores/libsql/embedded.ts";
import { migrate } from "../lib/stores/libsql/schema.ts";
import { createServices } from "../lib/stores/services.ts";
import { boardImport } from "../lib/tools/board/board-import.ts";
import { kanbanCreate } from "../lib/tools/board/kanban-create.ts";
import { kanbanListSlim } from "../lib/tools/board/kanban-list-slim.ts";
import { kanbanMove } from "../lib/tools/board/kanban-move.ts";
import { invoke } from "../lib/tools/invoke.ts";
import { sweep } from "../lib/tools/sweep.ts";
import type { ArgsOf, ResultOf, Tool } from "../lib/tools/tool.ts";
import { findChromaCommand } from "../test/support/chroma-install.ts";
import { startChroma } from "../test/support/chroma-server.ts";

const BOARD_SIZES = [100, 2000];
const WARM_UP = 10;
const ROUNDS = 40;
const MOST_RATIO = 2;
const DIMENSIONS = 768;
/** What Chroma Cloud reads or writes in one request. */
const PAGE = 300;

const OPERATIONS = ["create", "move", "list", "nearest"] as const;
type Board = Record<(typeof OPERATIONS)[number], (round: number) => Promise<unknown>>;

const titleOf = (n: number): string =>
  `Fix case ${n} in the ${["login", "cart", "refund", "search"][n % 4]} module${n % 97}`;
/** Seeded noise of the length that common models give. What is timed does not depend on what it means. */
function vectorOf(n: number): number[] {
  return Array.from({ length: DIMENSIONS }, (_, index) => quickHash(`${index} ${n} of many`) / 2 ** 30 - 1);
}
const statusOf = (round: number): "review" | "todo" => (round % 2 === 0 ? "review" : "todo");

/** The least that a board in Chroma can do: no ledger, no checks, and four short fields of metadata. */
async function bareBoard(client: ChromaClient, numbers: number[]): Promise<Board> {
  const named = (name: string): Promise<Collection> => client.createCollection({ name, embeddingFunction: null });
  const [collection, vectors] = [await named("bare"), await named("vectors")];
  const records = (some: number[]): Parameters<Collection["add"]>[0] => ({
    ids: some.map(String),
    documents: some.map((n) => JSON.stringify({ title: titleOf(n), status: "todo", priority: "medium" })),
    metadatas: some.map(() => ({ project: "shop", kind: "task", status: "todo", expires_at: 2 })),
    embeddings: some.map((n) => placeholderVector(titleOf(n))),
  });
  for (const page of chunks(numbers, PAGE)) {
    await collection.add(records(page));
    await vectors.add({ ...records(page), embeddings: page.map(vectorOf) });
  }
  const where: Where = { $and: [{ project: "shop" }, { kind: "task" }, { expires_at: { $gt: 1 } }] };
  return {
    async create(round) {
      const record = records([numbers.length + round]);
      await collection.query({ where, queryEmbeddings: record.embeddings, nResults: 12 });
      await collection.add(record);
    },
    async move(round) {
      await collection.get({ ids: ["0"] });
      await collection.update({ ...records([0]), metadatas: [{ status: statusOf(round) }] });
    },
    async list() {
      let offset = 0;
      while ((await collection.get({ where, limit: PAGE, offset })).ids.length === PAGE) offset += PAGE;
    },
    nearest: (round) =>
      vectors.query({ where, queryEmbeddings: [vectorOf(round)], nResults: PAGE, include: ["distances"] }),
  };
}

async function hiveBoard(folder: string, url: string, numbers: number[]): Promise<Board> {
  const db = new Database(openEmbedded(pathToFileURL(join(folder, "index.db")).href));
  await migrate(db);
  const services = createServices(db, { env: { CHROMA_URL: url } });
  const connection = { services, caller: { name: "bench", role: "admin" }, defaults: { project: "shop" } } as const;
  const call = async <T extends Tool>(tool: T, args: ArgsOf<T>): Promise<Success<ResultOf<T>>> =>
    unwrap((await invoke(tool, args, connection)) as Envelope<ResultOf<T>>);
  for (const page of chunks(numbers, 100)) {
    await call(boardImport, { entries: page.map((n) => ({ id: `t${n}`, title: titleOf(n) })) });
  }
  // As on a board that has been in use: the sweep has seen the older tasks in Chroma.
  await sweep({ ...services, clock: () => Date.now() + HOUR }, numbers.length);
  const { vectors } = services.board;
  for (const page of chunks(await services.board.find("shop", {}), 100)) {
    const embedded = page.map((record) => ({ project: "shop", record, vector: vectorOf(record.position) }));
    await vectors.save("noise", embedded);
  }
  return {
    nearest: (round) => vectors.nearest("shop", { kind: "task", liveAt: 1 }, "noise", vectorOf(round), PAGE),
    create: (round) => call(kanbanCreate, { title: titleOf(numbers.length + round) }),
    move: (round) => call(kanbanMove, { task_id: "t0", new_status: statusOf(round) }),
    list: () => call(kanbanListSlim, {}),
  };
}

async function medians(boards: Board[], operation: keyof Board): Promise<number[]> {
  const times = boards.map((): number[] => []);
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    for (const [index, board] of boards.entries()) {
      const start = performance.now();
      await board[operation](round);
      if (round >= WARM_UP) times[index]?.push(performance.now() - start);
    }
  }
  return times.map((some) => some.sort((a, b) => a - b)[ROUNDS / 2] ?? Number.NaN);
}

console.log("| Tasks | Operation | Bare Chroma, ms | Kairos Hive, ms | Ratio |\n|---|---|---|---|---|");
for (const size of BOARD_SIZES) {
  // A server each, so that neither board's records slow the other's filters.
  const [bareServer, hiveServer] = [await startChroma(findChromaCommand()), await startChroma(findChromaCommand())];
  const folder = mkdtempSync(join(tmpdir(), "kairos-bench-"));
  try {
    const numbers = Array.from({ length: size }, (_, n) => n);
    const client = new ChromaClient({ host: "127.0.0.1", port: Number(new URL(bareServer.url).port) });
    const boards = [await bareBoard(client, numbers), await hiveBoard(folder, hiveServer.url, numbers)];
    for (const operation of OPERATIONS) {
      const [bare = 0, hive = 0] = await medians(boards, operation);
      console.log(`| ${size} | ${operation} | ${bare.toFixed(1)} | ${hive.toFixed(1)} | ${(hive / bare).toFixed(2)} |`);
      if (hive / bare > MOST_RATIO) process.exitCode = 1;
    }
  } finally {
    await Promise.all([bareServer.stop(), hiveServer.stop()]);
    rmSync(folder, { recursive: true });
  }
}
