/** Makes translations, versioned documents and near-identical files count once. */
import type { Candidate } from "./candidates.ts";
import { areEditions } from "./editions.ts";
import { bestFirst, type Ranked } from "./rank.ts";
import type { CandidateFile } from "./retrieve.ts";
import type { Weights } from "./signals.ts";

/** Files that share this much of their tokens are copies. */
const LEAST_OVERLAP = 0.85;
/** Short files are alike by chance. */
const LEAST_BYTES = 300;

class Likeness {
  readonly #tokens = new Map<CandidateFile, Set<string>>();

  areNearlyEqual(a: CandidateFile, b: CandidateFile): boolean {
    const [less, more] = [Math.min(a.size_bytes, b.size_bytes), Math.max(a.size_bytes, b.size_bytes)];
    if (less < LEAST_BYTES || less < more * LEAST_OVERLAP) return false;
    const [own, others] = [this.#tokensOf(a), this.#tokensOf(b)];
    const shared = [...own].filter((token) => others.has(token)).length;
    return shared >= LEAST_OVERLAP * (own.size + others.size - shared);
  }

  #tokensOf(file: CandidateFile): Set<string> {
    const tokens = this.#tokens.get(file) ?? new Set(file.words.tokens);
    this.#tokens.set(file, tokens);
    return tokens;
  }
}

/** The best `count` hits. A copy is set back and not dropped, since a fix may be needed in each. */
export function withCopiesSetBack<Hit extends Ranked<Candidate>>(
  ranked: Hit[],
  count: number,
  weights: Weights,
): Hit[] {
  const likeness = new Likeness();
  const originals: Hit[] = [];
  const copies: Hit[] = [];
  for (const hit of ranked) {
    if (originals.length === count) break;
    const isCopy = originals.some(
      ({ file, span }) =>
        file.version !== hit.file.version &&
        (areEditions(file, hit.file) || (span.name === hit.span.name && likeness.areNearlyEqual(file, hit.file))),
    );
    if (isCopy) copies.push({ ...hit, among: { ...hit.among, copy: 1 }, score: hit.score + (weights.copy ?? 0) });
    else originals.push(hit);
  }
  return [...originals, ...copies].sort(bestFirst).slice(0, count);
}
