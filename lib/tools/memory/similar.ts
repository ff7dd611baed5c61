import { byId } from "../../board/dependencies.ts";
import { entryText, isEntry } from "../../board/entries.ts";
import { alikeByMeaning } from "../../board/recall.ts";
import type { Entry } from "../../model/board.ts";
import type { RecordFilter } from "../../model/board-store.ts";
import { lookUp } from "../board/records.ts";
import type { Context } from "../context.ts";
import { byMeaning, type Meaning } from "./meaning.ts";

const CANDIDATES = 30;

interface Resembling {
  candidates: Entry[];
  /** By id, how much each means the same, for those that do at all. */
  meant: Map<string, number>;
  meaning?: Meaning;
}

/** The entries that may be about the same thing as a new one: by these of its words, and by its meaning. */
export async function resembling(
  context: Context,
  filter: RecordFilter,
  draft: Entry,
  words: string[],
): Promise<Resembling> {
  const warn = (message: string): void => context.warn(message);
  const search = { filter, words, count: CANDIDATES, isAlike: true, warn };
  const [worded, meaning] = await Promise.all([
    context.services.board.withWords(context.projectId, search),
    byMeaning(context, filter, entryText(draft)),
  ]);
  const meant = alikeByMeaning(meaning?.nearestFirst ?? []);
  const others = (await lookUp(context, [...meant.keys()].slice(0, CANDIDATES))).filter(isEntry);
  return { candidates: [...byId([...worded, ...others]).values()], meant, meaning };
}
