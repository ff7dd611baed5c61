import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { BATCH_BYTES } from "../../lib/indexing/upload/send.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { migrate } from "../../lib/stores/libsql/schema.ts";
import { startHrana } from "../../test/support/hrana.ts";
import { bundleWorker, startWorker } from "../../test/support/worker.ts";
import { timeSearches } from "./calls.ts";
import type { Corpus } from "./corpus.ts";
import { overHttp, report, spread, TOKEN, timeIngest } from "./measure.ts";
import { SEARCHES } from "./questions.ts";
import { benchRowsRead } from "./rows.ts";

const ROUND_TRIP_MS = 30;

/** The CPU time of the whole workerd process, which is more than Cloudflare would count. It needs Linux. */
async function workerCpu(work: () => Promise<unknown>): Promise<number> {
  const pid = execFileSync("pgrep", ["-P", String(process.pid), "workerd"])
    .toString()
    .trim();
  const nanoseconds = (): number =>
    readdirSync(`/proc/${pid}/task`).reduce(
      (sum, task) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"), 10),
      0,
    );
  const before = nanoseconds();
  await work();
  return (nanoseconds() - before) / 1e6;
}

/** The deployed bundle in workerd, on the stand-in for sqld. */
export async function benchWorker(corpus: Corpus, scratch: string): Promise<void> {
  const hrana = await startHrana(join(scratch, "hosted.db"));
  const env = { LIBSQL_URL: hrana.url, KAIROS_ADMIN_TOKEN: TOKEN };
  await migrate(await openDatabase(env));
  const bundle = bundleWorker(join(scratch, "bundle"));
  const worker = await startWorker(bundle, env);
  const search = (rounds: number): Promise<number[]> =>
    timeSearches(overHttp(worker.url, basename(corpus.root)), SEARCHES, rounds);
  try {
    const cpu = await workerCpu(async () => {
      const { seconds, peakMegabytes } = await timeIngest(corpus.root, [], {
        KAIROS_URL: worker.url,
        KAIROS_TOKEN: TOKEN,
      });
      report(
        "Worker: cold ingest, all on this machine",
        `${seconds.toFixed(1)} s, the uploader's peak ${peakMegabytes} MB`,
      );
    });
    report(
      `Worker: CPU for a batch of ${BATCH_BYTES / 1000} kB of source`,
      `${(cpu / (corpus.bytes / BATCH_BYTES)).toFixed(0)} ms`,
    );
    await search(0);
    report("Worker: CPU for a search", `${((await workerCpu(() => search(2))) / (4 * SEARCHES.length)).toFixed(1)} ms`);
    hrana.delayMs = ROUND_TRIP_MS;
    report(`Worker: search with ${ROUND_TRIP_MS} ms added to each round trip`, spread(await search(1)));
    hrana.delayMs = 0;
    await benchRowsRead(hrana.db, () => startWorker(bundle, env), basename(corpus.root), scratch);
  } finally {
    await worker.close();
    await hrana.close();
  }
}
