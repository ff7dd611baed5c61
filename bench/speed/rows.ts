/** The rows that a Worker's calls read, which is what Turso bills. It needs `cc` and SQLite's headers. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Client } from "@modelcontextprotocol/client";
import type Sqlite from "libsql";
import { type Ask, callersOf, connect, exploreOf, searchOf, tool, traceOf } from "./calls.ts";
import { overHttp, percentile, report } from "./measure.ts";
import { CALLERS, EXPLORATIONS, type Question, SEARCHES, TRACES } from "./questions.ts";

const CALLS: [label: string, askWith: (client: Client) => Ask, questions: Question[]][] = [
  ["search", searchOf, SEARCHES],
  ["callers", callersOf, CALLERS],
  ["default trace", traceOf, TRACES],
  ["explore", exploreOf, EXPLORATIONS],
  ["grep", (client) => tool(client, "kairos_grep", (pattern) => ({ pattern, limit: 200 })), CALLERS],
  ["references", (client) => tool(client, "kairos_references", (term) => ({ term, limit: 200 })), CALLERS],
];

interface Running {
  url: string;
  close(): Promise<unknown>;
}

/** Gives a function that says how many rows were read since its last call. */
export function rowCounter(db: Sqlite.Database, scratch: string): () => number {
  const extension = join(scratch, "rows-read.so");
  execFileSync("cc", ["-shared", "-fPIC", "-o", extension, "bench/speed/rows-read.c"]);
  db.loadExtension(extension);
  return () => (db.prepare("SELECT rows_read() AS rows").get() as { rows: number }).rows;
}

/** Each kind of call gets a new Worker, and no question is asked twice, so no answer is remembered. */
export async function benchRowsRead(
  db: Sqlite.Database,
  startWorker: () => Promise<Running>,
  project: string,
  scratch: string,
): Promise<void> {
  const takeCount = rowCounter(db, scratch);
  for (const [label, askWith, questions] of CALLS) {
    const worker = await startWorker();
    const client = await connect(overHttp(worker.url, project));
    const counts: number[] = [];
    try {
      for (const { query, answer } of questions) {
        takeCount();
        if (!answer.test(await askWith(client)(query))) throw new Error(`A wrong ${label} of: ${query}`);
        counts.push(takeCount());
      }
    } finally {
      await client.close();
      await worker.close();
    }
    const [first, ...later] = counts;
    const mean = Math.round(later.reduce((sum, count) => sum + count) / later.length);
    const figures = `median ${percentile(later, 0.5)}, mean ${mean}, most ${Math.max(...later)}`;
    report(`Worker: rows read by ${label}`, `${figures}; a new isolate's first ${first}`);
  }
}
