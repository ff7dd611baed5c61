/** Says how far down a ranking is worth reading, and whether its best hit is any good. */
import type { Candidate } from "../rank/candidates.ts";
import { withCopiesSetBack } from "../rank/copies.ts";
import { measuresOf, type Ranked, rank } from "../rank/rank.ts";
import { scoreOf, WEIGHTS, weightsFor } from "../rank/signals.ts";
import type { Weighed } from "../rank/weighed-terms.ts";

/** Against the best hit, one that is less likely than these is not worth its code, and then not worth a line. */
export const WORTH = { code: 0.015, line: 0.002 };
/** A match is weak when none of the leading hits has this much of the title, rare words counting for more. */
const GOOD_COVER = 0.45;
const LEADING_HITS = 5;
/** The part of the hits that goes by likelihood alone. */
const LIKELIEST_SHARE = 0.6;
/** More than any reply names. */
const MOST_RANKED = 70;

export type Likely<Item> = Ranked<Item> & {
  /** Against the best hit's, from 0 to 1. */
  likelihood: number;
};

/**
 * A question's weights are fitted to find the file, and a report's to find the function, so for a question both have a
 * say. That a file has a better hit spreads a list over files, and makes no hit less likely.
 */
function withLikelihoods<Item extends Candidate>(ranked: Ranked<Item>[], { isShort }: Weighed): Likely<Item>[] {
  const models = isShort ? [WEIGHTS.question, WEIGHTS.report] : [WEIGHTS.report];
  const scores = ranked.map((hit) => {
    const measures = { ...measuresOf(hit), same_file: 0 };
    return models.reduce((sum, weights) => sum + scoreOf(measures, weights), 0) / models.length;
  });
  const best = Math.max(...scores);
  return ranked.map((hit, at) => ({ ...hit, likelihood: Math.exp((scores[at] ?? 0) - best) }));
}

export function likeliestFirst<Hit extends { likelihood: number }>(hits: Hit[]): Hit[] {
  return hits.toSorted((a, b) => b.likelihood - a.likelihood);
}

/** The hits are spread over files, but always have the likeliest, whose code is to be shown. */
export function arrange<Item extends Candidate>(
  candidates: Item[],
  question: Weighed,
  limit: number,
): { hits: Likely<Item>[]; rest: Likely<Item>[] } {
  const weights = weightsFor(question);
  const ranked = withLikelihoods(withCopiesSetBack(rank(candidates, weights), MOST_RANKED, weights), question);
  const chosen = new Set(likeliestFirst(ranked).slice(0, Math.floor(limit * LIKELIEST_SHARE)));
  for (const hit of ranked) if (chosen.size < limit) chosen.add(hit);
  return {
    hits: ranked.filter((hit) => chosen.has(hit)),
    rest: likeliestFirst(ranked.filter((hit) => !chosen.has(hit))),
  };
}

/** Why the hits may all be wrong, if nothing speaks much for any. */
export function weaknessOf(hits: Candidate[], { titleWords }: Weighed): string | undefined {
  const isGood = ({ measures: { span_cover = 0, ...other }, shared }: Candidate): boolean =>
    span_cover >= GOOD_COVER || Boolean(other.frame || other.message || other.anchored || shared.file_named);
  const leading = hits.slice(0, LEADING_HITS);
  if (leading.length === 0 || leading.some(isGood)) return undefined;
  const missing = titleWords.filter(({ match }) => leading.every(({ file }) => file.words.find(match).length === 0));
  const words = missing.slice(0, LEADING_HITS).map(({ spelling }) => `"${spelling}"`);
  const cause = words.length > 0 ? `the best hits lack ${words.join(", ")}` : "no hit has most of the query's words";
  return `The match is weak: ${cause}. Try the words that the code itself would use.`;
}
