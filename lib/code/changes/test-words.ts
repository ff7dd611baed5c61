/** How well the words of a test match those of a change. Where every test reaches it, nothing else tells them apart. */
import type { View } from "../../model/view.ts";
import { halfCountOf, rarityOf, saturated } from "../rank/bm25.ts";
import { STOP_WORDS } from "../rank/matches.ts";
import { tokenize } from "../rank/tokenizer.ts";
import { scoreFiles, type VoteStores } from "../rank/votes.ts";
import type { Comparison } from "./compare.ts";
import { placeOf } from "./definitions.ts";

/** The words that are looked up in the index. */
const MAX_WORDS = 80;
/** The lines beside a changed one say what it is about, though less than it does. */
const CONTEXT_LINES = 6;
const CONTEXT_SHARE = 0.5;
const CURVE = { saturation: 1.1, lengthEffect: 0.4 };

export function wordsOf(text: string): string[] {
  const { wholes, words } = tokenize(text);
  return [...wholes, ...words].filter((token) => token.length > 2 && !STOP_WORDS.has(token));
}

export interface EditedLines {
  path: string;
  /** Those that only the earlier version has, and those that only the later has. */
  lost: string[];
  gained: string[];
  /** The lines around either. */
  context: string[];
}

export function editedLines({ files, sources }: Comparison): EditedLines[] {
  function only(lines: string[], others: string[]): { own: string[]; context: string[] } {
    const shared = new Set(others);
    const places = lines.flatMap((line, at) => (shared.has(line) ? [] : at));
    const around = new Set(
      places.flatMap((at) => lines.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1)),
    );
    return { own: places.map((at) => lines[at] ?? ""), context: [...around].filter((line) => shared.has(line)) };
  }
  return files.map(({ path, before, after }) => {
    const [earlier = [], later = []] = [before, after].map((file) => sources.get(file?.version ?? 0)?.lines);
    const [lost, gained] = [only(earlier, later), only(later, earlier)];
    return { path, lost: lost.own, gained: gained.own, context: [...lost.context, ...gained.context] };
  });
}

/** BM25 of each file, by version, for the names of the changed definitions and the words of the changed lines. */
export function scoreByWords(stores: VoteStores, view: View, comparison: Comparison): Promise<Map<number, number>> {
  const names = comparison.definitions.map((change) => placeOf(change).span.qualified_name);
  const lines = editedLines(comparison).flatMap(({ lost, gained }) => [...lost, ...gained]);
  const words = new Set([...wordsOf(names.join("\n")), ...wordsOf(lines.join("\n"))]);
  return scoreFiles(stores, view, [...words].slice(0, MAX_WORDS));
}

/** What each word of a change is worth. */
export function wordsOfChange(comparison: Comparison): Map<string, number> {
  const edited = editedLines(comparison);
  const near = wordsOf(edited.flatMap(({ context }) => context).join("\n"));
  const changed = wordsOf(edited.flatMap(({ lost, gained }) => [...lost, ...gained]).join("\n"));
  const worth = new Map([...new Set(near)].map((word) => [word, CONTEXT_SHARE]));
  for (const word of new Set(changed)) worth.set(word, 1 + (worth.get(word) ?? 0));
  return worth;
}

/** BM25 of some short texts among themselves. */
export function scoreTexts(texts: string[], worth: Map<string, number>): number[] {
  const documents = texts.map(wordsOf);
  const usualLength = documents.flat().length / documents.length || 1;
  const having = new Map<string, number>();
  for (const words of documents) for (const word of new Set(words)) having.set(word, (having.get(word) ?? 0) + 1);
  return documents.map((words) => {
    const counts = new Map<string, number>();
    for (const word of words) if (worth.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
    const halfCount = halfCountOf(CURVE, words.length / usualLength);
    return [...counts].reduce((score, [word, count]) => {
      const rarity = rarityOf(documents.length, having.get(word) ?? 0);
      return score + (worth.get(word) ?? 0) * rarity * saturated(count, halfCount);
    }, 0);
  });
}
