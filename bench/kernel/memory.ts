/** Every read, and the sweep, in a server whose heap is a Worker's. One that runs out of it dies, and is reported. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Envelope } from "../../lib/model/errors.ts";
import { startHrana } from "../../test/support/hrana.ts";
import { ENV, report, TOKEN } from "../speed/measure.ts";
import { rowCounter } from "../speed/rows.ts";
import { EVERY_READ } from "./questions.ts";

const HEAP_MB = 128;
const CALLS: typeof EVERY_READ = [...EVERY_READ, ["sweep", "kairos_sweep", {}]];

interface Server {
  /** Says how the call went. */
  call(tool: string, args: object): Promise<string>;
  close(): Promise<unknown>;
}

async function startServer(LIBSQL_URL: string): Promise<Server> {
  const child = spawn(process.execPath, [`--max-old-space-size=${HEAP_MB}`, resolve("dist/node.js")], {
    env: { ...ENV, LIBSQL_URL, HOST: "127.0.0.1", PORT: "0" },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [line] = await once(child.stdout, "data");
  const [url] = /http:\S+/.exec(String(line)) ?? [];
  return {
    async call(tool, args) {
      const start = performance.now();
      const request = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` }, body: JSON.stringify(args) };
      const response = await fetch(`${url}/api/v1/tools/${tool}`, request).catch(() => undefined);
      if (!response) return "FAILED: the server died";
      const reply = (await response.json()) as Envelope;
      return reply.status === "ok" ? `${(performance.now() - start).toFixed(0)} ms` : `FAILED: ${reply.error}`;
    },
    close: async () => child.kill("SIGKILL") && once(child, "exit"),
  };
}

/** One process on the file takes every call, the reads twice, so that what it keeps adds up. */
export async function benchOneServer(file: string): Promise<void> {
  const server = await startServer(pathToFileURL(file).href);
  try {
    const firsts: string[] = [];
    for (const [, tool, args] of EVERY_READ) firsts.push(await server.call(tool, args));
    for (const [at, [label, tool, args]] of CALLS.entries()) {
      const outcomes = [firsts[at], await server.call(tool, args)].filter(Boolean);
      report(`${HEAP_MB} MB, one process: ${label}`, outcomes.join(", then "));
    }
  } finally {
    await server.close();
  }
}

/** Each call has a new process, which reaches the file through the stand-in for sqld. */
export async function benchColdServers(file: string, scratch: string): Promise<void> {
  const hrana = await startHrana(file);
  const takeRows = rowCounter(hrana.db, scratch);
  try {
    for (const [label, tool, args] of CALLS) {
      const server = await startServer(hrana.url);
      takeRows();
      hrana.roundTrips = 0;
      const outcome = await server.call(tool, args);
      await server.close();
      report(`${HEAP_MB} MB, cold: ${label}`, `${outcome}, ${hrana.roundTrips} round trips, ${takeRows()} rows read`);
    }
  } finally {
    await hrana.close();
  }
}
