import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Peer } from "../peer.ts";
import { type Ingest, milliseconds, percentile, report, timeIngest } from "./measure.ts";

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
  const median = percentile(times, 0.5);
  if (peer) report("codegraph: the same", `${show(theirs)}, ${(percentile(theirs, 0.5) / median).toFixed(1)} × ours`);
  return median;
}
