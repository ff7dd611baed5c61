import type { BoardStore } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import type { BoardLedger } from "./board-ledger.ts";

/** The pages that one search may index again before it answers. Each costs a Worker two subrequests. */
const REINDEX_STEPS = 10;

/** The board in libSQL alone. */
export function embeddedBoard(ledger: BoardLedger): BoardStore {
  return {
    ...ledger.reads,
    home: "libsql",
    vectors: ledger.vectors,
    deliveries: ledger.deliveries,

    /** Words that another tokenizer made are made again first. The check shares the search's round trip. */
    async withWords(...search) {
      for (let step = 1; ; step++) {
        const [found, reindexed] = await Promise.all([ledger.withWords(...search), ledger.reindex()]);
        if (reindexed === 0 || step === REINDEX_STEPS) return found;
      }
    },

    async check(project) {
      await ledger.reads.get(project, []);
    },

    commit: (project, change, now) => ledger.commit(project, change, now, "unsent"),
    saveSettings: (project, settings, activity) => ledger.saveSettings(project, settings, activity),
    expired: (now) => ledger.expired(now),
    dropProject: (project) => ledger.dropProject(project),

    async tidy(now) {
      const old = await ledger.forgettable(now);
      await ledger.forget(old);
      return old.length + (await ledger.reindex());
    },

    relocate() {
      throw new HiveError("invalid", "Moving the board needs Chroma. Set CHROMA_URL where the workspace is served.");
    },
  };
}
