import { ENDINGS_KEPT } from "../../board/entries.ts";
import type { BoardHome, ProjectRecord } from "../../model/board.ts";
import type { BoardReads, BoardStore } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import type { BoardLedger } from "./board-ledger.ts";

/** The pages that one request may fetch or index again before it answers. Each costs a Worker two subrequests. */
const REPAIR_STEPS = 10;

/** A second copy of the board, kept elsewhere. */
export interface BoardCopy {
  /** Whether all that the copy held when it was first used has been read in. It shares the caller's round trip. */
  isReadIn(): Promise<boolean>;
  /** Reads in what the copy holds. It is `unavailable` if that takes more than one request may do. */
  readIn(): Promise<void>;
  /** Takes the text of missing records from the copy, and says for how many. `evenIfOlder` accepts a stale text. */
  recover(missing: ProjectRecord[], evenIfOlder: boolean): Promise<number>;
  /** Sends what was just committed. It never fails, but says if they did not arrive. The sweep sends them again. */
  send(records: ProjectRecord[]): Promise<string | undefined>;
  /** Removes entries for the last time, before their endings are forgotten. */
  remove(endings: ProjectRecord[]): Promise<void>;
  check(): Promise<void>;
  tidy(now: number): Promise<number>;
  relocate(to: BoardHome, now: number): Promise<number>;
  dropProject(project: string): Promise<void>;
}

function shortBoard(missing: number, hasCopy: boolean): HiveError {
  const cause = hasCopy
    ? "Chroma has lost them or has only an older text. Restore Chroma or check CHROMA_DATABASE, or"
    : "CHROMA_URL is not set. Set it until the board has been read once, or";
  return new HiveError(
    "unavailable",
    `This project's board is short of ${plural(missing, "record")} that an earlier release kept in Chroma alone. ` +
      `${cause} bring them back with \`kairos import\`. To go on without them, run \`kairos board accept-loss\`.`,
    { missing },
  );
}

/** The board in libSQL, which answers every read. With a `copy`, every write also goes there. */
export function embeddedBoard(ledger: BoardLedger, copy?: BoardCopy): BoardStore {
  /** The reads of one call share one repair, so that a catchup asks Chroma once and not six times. */
  const repairs = new Map<string, Promise<number>>();

  /** Does what can be done for a project's rows, and says how many records are still missing. */
  async function repair(project: string): Promise<number> {
    await copy?.readIn();
    for (let step = 0; step < REPAIR_STEPS; step++) {
      const recovered = (await copy?.recover(await ledger.missing(project), false)) ?? 0;
      if (recovered + (await ledger.reindex(project)) === 0) break;
    }
    return (await ledger.condition(project)).missing;
  }

  function repairOnce(project: string): Promise<number> {
    const running = repairs.get(project) ?? repair(project).finally(() => repairs.delete(project));
    repairs.set(project, running);
    return running;
  }

  async function isSound(project: string): Promise<boolean> {
    const [{ missing, outdated }, isReadIn = true] = await Promise.all([ledger.condition(project), copy?.isReadIn()]);
    return missing === 0 && !outdated && isReadIn;
  }

  /** A part of a board must never pass for all of it. The check shares the read's round trip. */
  function whole<Rest extends unknown[], Result>(
    read: (project: string, ...rest: Rest) => Promise<Result>,
  ): (project: string, ...rest: Rest) => Promise<Result> {
    return async (project, ...rest) => {
      const [result, sound] = await Promise.all([read(project, ...rest), isSound(project)]);
      if (sound) return result;
      const missing = await repairOnce(project);
      if (missing > 0) throw shortBoard(missing, copy !== undefined);
      return read(project, ...rest);
    };
  }

  const { reads } = ledger;
  const wholeReads: BoardReads = {
    get: whole(reads.get),
    byKeys: whole(reads.byKeys),
    find: whole(reads.find),
    tasks: whole(reads.tasks),
    subtasks: whole(reads.subtasks),
    expiredTasks: whole(reads.expiredTasks),
    withWords: whole(reads.withWords),
    notes: whole(reads.notes),
    countNotes: whole(reads.countNotes),
    allNotes: whole(reads.allNotes),
    exportSizes: whole(reads.exportSizes),
    settings: reads.settings,
  };

  return {
    ...wholeReads,
    home: copy ? "chroma" : "libsql",
    vectors: ledger.vectors,
    saveSettings: (project, settings, activity) => ledger.saveSettings(project, settings, activity),

    async forRepair(project) {
      if (!(await isSound(project))) await repairOnce(project);
      return reads;
    },

    async acceptLoss(project, now) {
      await copy?.readIn();
      let accepted = 0;
      for (let step = 0; step < REPAIR_STEPS; step++) {
        const missing = await ledger.missing(project);
        if (missing.length === 0) break;
        await copy?.recover(missing, true);
        await ledger.giveUp(missing, now);
        accepted += missing.length;
      }
      return accepted;
    },

    async check(project) {
      await wholeReads.get(project, []);
      await copy?.check();
    },

    async commit(project, change, now, warn) {
      const stored = await ledger.commit(project, change, now, copy ? "sent" : "unsent");
      const problem = await copy?.send(stored?.map((record) => ({ project, record })) ?? []);
      if (problem) warn?.(problem);
      return stored;
    },

    async expired(now) {
      // Deleting from Chroma would shift the pages that are still to be read.
      await copy?.readIn();
      return ledger.expired(now);
    },

    async tidy(now) {
      const copied = (await copy?.tidy(now)) ?? 0;
      const old = await ledger.forgettable(now - ENDINGS_KEPT);
      await copy?.remove(old);
      await ledger.forget(old);
      return copied + old.length;
    },

    relocate(to, now) {
      if (copy) return copy.relocate(to, now);
      throw new HiveError("invalid", "Moving the board needs Chroma. Set CHROMA_URL where the workspace is served.");
    },

    async dropProject(project) {
      await copy?.dropProject(project);
      await ledger.dropProject(project);
    },
  };
}
