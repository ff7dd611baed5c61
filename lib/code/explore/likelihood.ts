/** Says how far down a ranking is worth reading, and whether its best hit is any good. */
import type { Candidate } from "../rank/candidates.ts";
import type { Ranked } from "../rank/rank.ts";
import { scoreOf, type Weights } from "../rank/signals.ts";
import type { Weighed } from "../rank/weighed-terms.ts";

/** Against the best hit, one that is less likely than these is not worth its code, and then not worth a line. */
export const WORTH = { code: 0.02, line: 0.002 };
/** A match is weak when none of the leading hits has this much of the title, rare words counting for more. */
const GOOD_COVER = 0.45;
const LEADING_HITS = 5;

export type Likely<Item> = Ranked<Item> & {
  /** Against the best hit's, from 0 to 1. */
  likelihood: number;
};

/** That a file has a better hit spreads a list over files, and makes no hit less likely. */
export function withLikelihoods<Item>(ranked: Ranked<Item>[], weights: Weights): Likely<Item>[] {
  const ownScore = ({ score, among }: Ranked<Item>): number => score - scoreOf({ same_file: among.same_file }, weights);
  const best = Math.max(...ranked.map(ownScore));
  return ranked.map((hit) => ({ ...hit, likelihood: Math.exp(ownScore(hit) - best) }));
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
