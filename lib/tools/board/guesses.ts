/** Where explore expects the work of an imported task, which has no anchors to keep agents apart. */
import pLimit from "p-limit";
import { isTask } from "../../board/entries.ts";
import { readShortlist, shortlist } from "../../code/explore/explore.ts";
import { arrange, likeliestFirst } from "../../code/explore/likelihood.ts";
import { readReport } from "../../code/explore/report.ts";
import type { BoardRecord, Task, TaskSummary } from "../../model/board.ts";
import type { Ref } from "../../model/catalog.ts";
import { HiveError } from "../../model/errors.ts";
import type { Context } from "../context.ts";
import { defaultRefOf } from "./landing.ts";

const PATHS_GUESSED = 3;
/** Against the best hit's. A wider guess would make every task seem to overlap every other. */
const LEAST_LIKELIHOOD = 0.25;
/** Each holds a few megabytes, and those under way share their round trips. */
const GUESSES_AT_ONCE = 4;

export function awaitsGuess({ guessed_paths, anchors }: TaskSummary): boolean {
  return guessed_paths === null && anchors.length === 0;
}

async function guessPaths({ services }: Context, ref: Ref, { title, context }: Task): Promise<string[]> {
  const report = readReport(`${title}\n${context}`);
  if (report.terms.length === 0) return [];
  const short = await shortlist(services, ref, report, { within: [] });
  const { hits, rest } = arrange(await readShortlist(services, short, report), short.question, PATHS_GUESSED);
  const likely = likeliestFirst([...hits, ...rest]).filter(({ likelihood }) => likelihood >= LEAST_LIKELIHOOD);
  return [...new Set(likely.map(({ span }) => span.path))].slice(0, PATHS_GUESSED);
}

/** The records, with a guess on each task that awaits one. While there is no index to ask, they go on waiting. */
export async function withGuesses<Held extends BoardRecord>(context: Context, records: Held[]): Promise<Held[]> {
  const ref = defaultRefOf(context);
  return pLimit(GUESSES_AT_ONCE).map(records, async (record) => {
    if (!ref || !isTask(record) || !awaitsGuess(record)) return record;
    try {
      return { ...record, guessed_paths: await guessPaths(context, ref, record) };
    } catch (error) {
      if (error instanceof HiveError) return record;
      throw error;
    }
  });
}
