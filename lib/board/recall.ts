/** How entries are ranked against a question or against each other, by their words and by their meaning. */
import type { Entry } from "../model/board.ts";
import type { Similarity } from "../model/board-store.ts";
import { entryWords, newestFirst } from "./entries.ts";
import { sharedWords, similarity } from "./words.ts";

/** Under 1, so that an entry with every word of the question comes before one that only means the same. */
const MEANING_WEIGHT = 0.9;
/** No cosine says "related" for every model, so the few nearest are offered, and marked as guesses. */
const MEANT_SHOWN = 5;
/** With fewer entries than this, their middle says nothing about the model. */
const ENOUGH_FOR_A_MEDIAN = 5;
/** About what the common models give two unrelated sentences on one subject. */
const USUAL_UNRELATED = 0.55;
/** The cosine of two memories' words: two of five, or three of eight and twelve. */
const ALIKE_BY_WORDS = 0.3;
/** The share of the way from unrelated to identical. */
const ALIKE_BY_MEANING = 0.4;

export type MatchedBy = "words" | "meaning" | "both";

export interface Match<Found = Entry> {
  entry: Found;
  /** The share of the question's words that it has. */
  coverage: number;
  matched_by: MatchedBy;
}

/** Models differ in what they give unrelated texts, from 0.1 to 0.8, so a cosine is judged against the middle one. */
function median(nearestFirst: Similarity[]): number | undefined {
  const { length } = nearestFirst;
  return length < ENOUGH_FOR_A_MEDIAN ? undefined : nearestFirst[Math.floor(length / 2)]?.similarity;
}

/** By id, how far each entry stands out: 1 for the nearest, and 0 for the middle one and below. */
export function closenessOf(nearestFirst: Similarity[]): Map<string, number> {
  const best = nearestFirst[0]?.similarity ?? 0;
  const floor = median(nearestFirst) ?? nearestFirst.at(-1)?.similarity ?? 0;
  const closeness = (cosine: number): number =>
    cosine === best ? 1 : Math.max(0, (cosine - floor) / (best - floor || 1));
  return new Map(nearestFirst.map(({ id, similarity }) => [id, closeness(similarity)]));
}

/** The entries that are worth offering for their meaning alone. */
export function meantIds(closeness: Map<string, number>): string[] {
  return [...closeness].flatMap(([id, value]) => (value > 0 ? id : [])).slice(0, MEANT_SHOWN);
}

/** Best first. With no `closeness` that is: most words, then the shortest, then the newest. */
export function rankMatches(wanted: string[], candidates: Entry[], closeness: Map<string, number>): Match[] {
  const meant = new Set(meantIds(closeness));
  return candidates
    .map((entry) => {
      const words = entryWords(entry);
      const coverage = sharedWords(wanted, words) / (wanted.length || 1);
      const score = coverage + MEANING_WEIGHT * (closeness.get(entry.id) ?? 0);
      const matched_by: MatchedBy = coverage === 0 ? "meaning" : meant.has(entry.id) ? "both" : "words";
      return { entry, coverage, matched_by, score, length: words.length };
    })
    .filter(({ entry, coverage }) => coverage > 0 || meant.has(entry.id))
    .sort((a, b) => b.score - a.score || a.length - b.length || newestFirst(a.entry, b.entry));
}

/** By id, how much each entry means the same as another, for those that do at all. */
export function alikeByMeaning(nearestFirst: Similarity[]): Map<string, number> {
  const floor = median(nearestFirst) ?? USUAL_UNRELATED;
  const shares = nearestFirst.map(({ id, similarity }) => [id, (similarity - floor) / (1 - floor)] as const);
  return new Map(shares.filter(([, share]) => share >= ALIKE_BY_MEANING));
}

/** Those of the candidates that are about the same thing as an entry, the most alike first. */
export function rankAlike<Found extends Entry>(
  entry: Entry,
  candidates: Found[],
  meaning: Map<string, number>,
): Found[] {
  const words = entryWords(entry);
  return candidates
    .map((other) => ({ other, byWords: similarity(words, entryWords(other)), byMeaning: meaning.get(other.id) ?? 0 }))
    .filter(({ byWords, byMeaning }) => byWords >= ALIKE_BY_WORDS || byMeaning > 0)
    .sort((a, b) => b.byWords + b.byMeaning - a.byWords - a.byMeaning || newestFirst(a.other, b.other))
    .map(({ other }) => other);
}
