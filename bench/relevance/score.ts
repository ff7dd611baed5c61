/** A file, or some of its lines. Paths start at the indexed folder. */
export interface Place {
  path: string;
  start_line?: number;
  end_line?: number;
}

export interface Question {
  query: string;
  answers: Place[];
}

export const RANKS = 10;

function overlaps(hit: Place, { path, start_line = 1, end_line = Number.POSITIVE_INFINITY }: Place): boolean {
  return hit.path === path && (hit.start_line ?? 1) <= end_line && (hit.end_line ?? end_line) >= start_line;
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The discounted gain of answers at these ranks, from 0. A rank gains at most 1, however many answers it has. */
export function gainOf(ranks: number[]): number {
  const counted = [...new Set(ranks)].filter((rank) => rank >= 0 && rank < RANKS);
  return counted.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0);
}

/** Each answer gains 1, at the first hit that overlaps it. */
export function ndcg(hits: Place[], answers: Place[]): number {
  const found = answers.map((answer) => hits.findIndex((hit) => overlaps(hit, answer)));
  return gainOf(found) / gainOf(answers.map((_, rank) => rank));
}
