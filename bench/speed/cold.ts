import { execFileSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import Sqlite from "libsql";
import type { Peer } from "../peer.ts";
import { storeOf } from "./corpus.ts";
import { type Ingest, milliseconds, percentile, report, timeIngest } from "./measure.ts";

/** The database's file beside the bytes of the files whose text it holds. */
function sizeOfIndex(cwd: string): string {
  const file = join(storeOf(cwd), "index.db");
  const database = new Sqlite(file);
  const stored = database.prepare("SELECT sum(size_bytes) AS bytes FROM versions WHERE line_count > 0");
  const { bytes } = stored.get() as { bytes: number };
  database.close();
  const { size } = statSync(file);
  return `${(size / 1e6).toFixed(1)} MB, ${(size / bytes).toFixed(2)} × the ${(bytes / 1e6).toFixed(1)} MB of source`;
}

/** Indexes a folder from nothing, in turns with the peer, and gives our median in seconds. Both indexes stay. */
export async function benchColdIngest(cwd: string, runs: number, peer?: Peer): Promise<number> {
  const [ours, theirs]: [Ingest[], number[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    for (const index of [".kairos", ".git/kairos", ".codegraph"])
      rmSync(join(cwd, index), { recursive: true, force: true });
    ours.push(await timeIngest(cwd));
    if (!peer) continue;
    const options = { cwd, env: peer.env, stdio: "ignore" } as const;
    theirs.push((await milliseconds(() => execFileSync(peer.program, ["init", "-y", "."], options))) / 1000);
  }
  const times = ours.map(({ seconds }) => seconds);
  const show = (all: number[]): string =>
    `${percentile(all, 0.5).toFixed(1)} s (${Math.min(...all).toFixed(1)} to ${Math.max(...all).toFixed(1)})`;
  const peak = Math.max(...ours.map(({ peakMegabytes }) => peakMegabytes));
  report(`Cold ingest of ${basename(cwd)}, ${ours[0]?.uploaded} files`, `${show(times)}, peak ${peak} MB`);
  const cpu = percentile(
    ours.map(({ cpuSeconds }) => cpuSeconds),
    0.5,
  );
  const onMain = percentile(
    ours.map(({ cpuSeconds, mainThreadSeconds }) => mainThreadSeconds / cpuSeconds),
    0.5,
  );
  report("Its CPU time", `${cpu.toFixed(1)} s, ${(100 * onMain).toFixed(0)}% of it on the main thread`);
  report("Its database", sizeOfIndex(cwd));
  const median = percentile(times, 0.5);
  if (peer) report("codegraph: the same", `${show(theirs)}, ${(percentile(theirs, 0.5) / median).toFixed(1)} × ours`);
  return median;
}
