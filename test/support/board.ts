import { randomUUID } from "node:crypto";
import { AdminClient, ChromaClient } from "chromadb";
import sql, { raw } from "sql-template-tag";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished } from "vitest";
import { unwrap } from "../../lib/model/errors.ts";
import { COLLECTION_NAME } from "../../lib/stores/chroma/connection.ts";
import { Database } from "../../lib/stores/libsql/database.ts";
import { openEmbedded } from "../../lib/stores/libsql/embedded.ts";
import { MIGRATIONS } from "../../lib/stores/libsql/migrations/index.ts";
import { migrate } from "../../lib/stores/libsql/schema.ts";
import { createServices } from "../../lib/stores/services.ts";
import { invoke } from "../../lib/tools/invoke.ts";
import { findTool } from "../../lib/tools/registry.ts";
import { renderEnvelope } from "../../lib/tools/render.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { startGate } from "./chroma-gate.ts";
import { type ChromaServer, startChroma } from "./chroma-server.ts";

export const START = Date.parse("2027-01-04T09:00:00Z");

/** Short names for the tools, since a test calls many. */
const NAMES = {
  create: "mcp_mem_kanban_create",
  next: "mcp_mem_kanban_next",
  expired: "mcp_mem_kanban_expired",
  finished: "mcp_mem_kanban_finished",
  questions: "mcp_mem_kanban_questions",
  quick: "mcp_mem_kanban_quick",
  list: "mcp_mem_kanban_list_slim",
  details: "mcp_mem_kanban_list",
  get: "mcp_mem_kanban_get",
  move: "mcp_mem_kanban_move",
  update: "mcp_mem_kanban_update",
  stats: "mcp_mem_kanban_stats",
  remember: "mcp_memory_add",
  recall: "mcp_memory_query",
  revise: "mcp_memory_update",
  export: "kairos_board_export",
  import: "kairos_board_import",
};

/** A Chroma database of its own, behind a gate that fails the test if Chroma Cloud's quotas are broken. */
export async function chromaDatabase(server: ChromaServer) {
  const address = { host: "127.0.0.1", port: Number(new URL(server.url).port), ssl: false };
  const where = { tenant: "default_tenant", database: randomUUID() };
  await new AdminClient(address).createDatabase({ tenant: where.tenant, name: where.database });
  const gate = await startGate(server.url);
  onTestFinished(() => {
    gate.close();
    expect(gate.breaches).toEqual([]);
  });
  const client = new ChromaClient({ ...address, ...where });
  return {
    gate,
    env: { CHROMA_URL: gate.url, CHROMA_DATABASE: where.database },
    /** Everything that Chroma itself holds, read past the product. */
    async contents() {
      const collection = await client.getOrCreateCollection({ name: COLLECTION_NAME, embeddingFunction: null });
      return (await collection.get()).rows();
    },
    wipe: () => client.deleteCollection({ name: COLLECTION_NAME }),
    client,
  };
}

/** One server instance: its own stores over a database that others may share. */
function instance(db, env, time) {
  const logged: Record<string, unknown>[] = [];
  const services = createServices(db, { env, clock: () => time.now, log: (line) => logged.push(line) });
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever field they like from a reply
  const call = (name, args = {}, token = "ann", role = "admin"): Promise<any> =>
    invoke(findTool(NAMES[name] ?? name), args, {
      services,
      caller: { name: token, role },
      defaults: { project: "shop" },
    });
  const ok = async (name, args = {}, token = "ann") => unwrap(await call(name, args, token));
  return {
    ...{ services, logged, call, ok },
    text: async (name, args = {}) => renderEnvelope(findTool(NAMES[name] ?? name), await call(name, args)),
    add: async (title, args = {}) => (await ok("create", { title, ...args })).task.id,
    titles: async (args = {}) => (await ok("list", args)).tasks.map((task) => task.title),
    sweep: async () => expect((await sweep(services, 50)).failed).toEqual([]),
    trySweep: () => sweep(services, 50),
    /** The items of every page of a list. */
    async all(name, field, args = {}) {
      const items = [];
      let cursor: string | undefined;
      do {
        const reply = await ok(name, { ...args, cursor });
        items.push(...reply[field]);
        cursor = reply.cursor;
      } while (cursor);
      return items;
    },
  };
}

/** A new workspace with a clock that only `wait` moves. */
export async function openBoard(chroma?: Awaited<ReturnType<typeof chromaDatabase>>, rowsOfFirstRelease?) {
  const driver = openEmbedded(":memory:");
  onTestFinished(() => driver.close());
  const db = new Database(driver);
  if (rowsOfFirstRelease) {
    const versions = sql`CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY)`;
    await db.write([versions, sql`INSERT INTO schema_migrations VALUES (1)`, ...MIGRATIONS[0].map(raw)]);
    await db.write(rowsOfFirstRelease);
  }
  await migrate(db);
  const time = { now: START };
  const first = instance(db, chroma?.env ?? {}, time);
  await first.services.catalog.ensureProject("shop", START);
  return {
    ...first,
    ...{ chroma, db, time },
    another: (env = chroma?.env ?? {}) => instance(new Database(driver), env, time),
    wait(duration) {
      time.now += duration;
    },
  };
}

export type Board = Awaited<ReturnType<typeof openBoard>>;

/** Runs tests beside a real Chroma server. The global set-up says loudly when there is none. */
export function describeWithChroma(name: string, tests: (server: () => ChromaServer) => void) {
  const command = inject("chromaCommand");
  describe.skipIf(!command)(name, () => {
    let server: ChromaServer;
    beforeAll(async () => {
      server = await startChroma(command ?? []);
    });
    afterAll(() => server?.stop());
    tests(() => server);
  });
}

/** Runs one suite on both stores. */
export function describeOnBothStores(name: string, tests: (open: () => Promise<Board>) => void) {
  describe(`${name}, in libSQL`, () => tests(() => openBoard()));
  describeWithChroma(`${name}, in Chroma`, (server) => tests(async () => openBoard(await chromaDatabase(server()))));
}
