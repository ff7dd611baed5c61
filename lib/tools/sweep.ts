import { messageOf } from "../model/errors.ts";
import type { Services } from "../model/services.ts";
import { DAY, MINUTE } from "../model/time.ts";
import { expireEntries } from "./board/expire.ts";
import { deliverQuestions } from "./board/webhook.ts";
import { embedEntries } from "./memory/meaning.ts";
import { mend } from "./mending.ts";

/** An interrupted upload can resume for this long. */
const DRAFTS_KEPT = DAY;
/** A replaced snapshot stays this long, for the requests that are still reading it. */
const READERS_GRACE = 2 * MINUTE;
/** A ref other than the default is dropped when nothing has written it for this long. */
export const IDLE_REFS_KEPT = 30 * DAY;
/** A dropped ref refuses late uploads for longer than GitHub lets a run be repeated, which is 30 days. */
const DROPPED_REFS_KEPT = 60 * DAY;
const ACTIVITY_KEPT = 30 * DAY;
const ACTIVITY_LINES_PER_STEP = 5000;
/** A step puts aside what it failed on, so it is tried again. More failures than this are the store's own. */
const FAILURES_PER_STEP = 3;

/** Does a bounded piece of clearing up, and says how many things it removed. */
type SweepStep = (services: Services, now: number, erasesAtOnce: boolean) => Promise<number>;

const cutoffsAt = (now: number, hurries: boolean) => ({
  drafts: now - DRAFTS_KEPT,
  retired: now - READERS_GRACE,
  hurries,
});

const STEPS: Record<string, SweepStep> = {
  idle_refs: ({ projects }, now) => projects.dropIdleRefs(now - IDLE_REFS_KEPT, now),
  dropped_refs: ({ projects }, now) => projects.forgetDroppedRefs(now - DROPPED_REFS_KEPT),
  orphaned_refs: ({ projects }) => projects.releaseDeleted(),
  snapshots: ({ uploads }, now, atOnce) => uploads.sweepSnapshots(cutoffsAt(now, atOnce)),
  versions: ({ uploads }, now, atOnce) => uploads.sweepVersions(cutoffsAt(now, atOnce)),
  index_rebuilds: async ({ indexes }) => Number(await indexes.rebuild()),
  index_segments: ({ indexes }) => indexes.merge(),
  active_wells: ({ wells }, now) => wells.sweep(now),
  web_sessions: ({ sessions }, now) => sessions.sweep(now),
  notices: ({ notices }, now) => notices.sweep(now),
  expired_entries: expireEntries,
  webhooks: deliverQuestions,
  embeddings: embedEntries,
  board_ledger: ({ board }, now) => board.tidy(now),
  activity: ({ activity }, now) => activity.sweep(now - ACTIVITY_KEPT, ACTIVITY_LINES_PER_STEP),
  deleted_index_rows: ({ indexes }, now, atOnce) => indexes.compact(now, atOnce),
};

const erase: SweepStep = async ({ indexes }, now, atOnce) => Number(await indexes.erase(now, atOnce));

export interface SweepReport {
  removed: Record<string, number>;
  /** The steps that failed. The others ran all the same. */
  failed: string[];
  /** The steps that had more to do than one sweep may. */
  unfinished: string[];
}

/**
 * Removes what has expired or is no longer referenced, repeating each step until it is done or has
 * had its rounds, and then erases its bytes. Unless `erasesAtOnce`, a large database puts that off.
 */
export async function sweep(services: Services, rounds: number, erasesAtOnce = false): Promise<SweepReport> {
  const report: SweepReport = { removed: {}, failed: [], unfinished: [] };
  const now = services.clock();
  // Refuses a schema that is not this release's before anything is deleted.
  await services.catalog.lookup({ projects: [], others: 0, refs: [], folders: [], holder: "", now });

  async function repeat(name: string, step: SweepStep, most: number): Promise<"done" | "failed" | "unfinished"> {
    for (let round = 0, failures = 0; round < most; round++) {
      try {
        const removed = await step(services, now, erasesAtOnce);
        report.removed[name] = (report.removed[name] ?? 0) + removed;
        if (removed === 0) return "done";
      } catch (error) {
        if (failures++ === 0) report.failed.push(name);
        services.log({ level: "error", event: "sweep_failed", step: name, cause: messageOf(error) });
        await mend(error, services);
        if (failures === FAILURES_PER_STEP) return "failed";
      }
      // Requests wait meanwhile, and the embedded database frees its statements only as the loop turns.
      await new Promise((resolve) => setTimeout(resolve));
    }
    return "unfinished";
  }

  for (const [name, step] of Object.entries(STEPS)) {
    if ((await repeat(name, step, rounds)) === "unfinished") report.unfinished.push(name);
  }
  await repeat("erasures", erase, 1);
  return report;
}
