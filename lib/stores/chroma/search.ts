import { entryWords } from "../../board/entries.ts";
import { sharedWords } from "../../board/words.ts";
import type { Entry } from "../../model/board.ts";
import type { WordSearch } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import type { BoardLedger } from "../libsql/board-ledger.ts";
import type { ChromaCopy } from "./copy.ts";
import { lexicalVector } from "./lexical.ts";

/** The most that Chroma Cloud gives at once. */
const NOMINATED = 300;
const BEHIND = "Chroma is behind, so entries were matched by their words alone. The sweep brings it up to date.";

interface Sources {
  copy: ChromaCopy;
  ledger: BoardLedger;
  /** Reads the words of every entry of the project. */
  scan(project: string, search: WordSearch): Promise<Entry[]>;
}

/** Whether Chroma's answer is good enough to spare the scan. Its index is approximate, and can miss a rare word. */
function isConvincing(found: Entry[], { words, isAlike, count }: WordSearch): boolean {
  if (isAlike) return found.length >= count;
  return found.some((entry) => sharedWords(words, entryWords(entry)) === words.length);
}

/**
 * Finds entries by Chroma's lexical vectors. It only nominates them: the ledger reads them as they
 * are now, together with those written lately. So nothing stale is shown, and a write is found at once.
 */
export async function searchChroma(
  { copy, ledger, scan }: Sources,
  project: string,
  search: WordSearch,
): Promise<Entry[]> {
  const { filter, words, warn } = search;
  let ids: string[] | undefined;
  try {
    ids = await copy.nominate(project, { filter, vector: lexicalVector(words), count: NOMINATED });
  } catch (error) {
    if (!(error instanceof HiveError)) throw error;
    await copy.requireWhole();
    warn?.(`Entries were matched by their words alone. ${error.message}`);
    return scan(project, search);
  }

  // With fewer than it was asked for, Chroma has named all that it has, and the scan is short.
  if (ids?.length === NOMINATED) {
    const found = await ledger.withWords(project, search, ids);
    return isConvincing(found, search) ? found : scan(project, search);
  }
  const [found, known] = await Promise.all([scan(project, search), ledger.withWords(project, search, ids ?? [])]);
  if (!ids || found.length > known.length) warn?.(BEHIND);
  return found;
}
