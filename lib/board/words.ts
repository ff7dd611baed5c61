import { stemmer } from "stemmer";
import { identifiersOf, isUnspaced, tokensOf, wholeOf } from "../code/rank/tokenizer.ts";

const STOP_WORDS = new Set(
  "a an and are as at be by do for from how in is it of on or that the this to we what when which why with"
    .split(" ")
    .map((word) => stemmer(word)),
);

/** The distinct words of a text, as code search has them, less stop words. `maxAge` counts whole and split. */
export function wordsOf(text: string): string[] {
  const words = identifiersOf(text).flatMap((identifier) => {
    const parts = tokensOf(identifier).words;
    return parts.length > 1 && !isUnspaced(identifier) ? [...parts, stemmer(wholeOf(identifier))] : parts;
  });
  return [...new Set(words)].filter((word) => !STOP_WORDS.has(word));
}

export function sharedWords(some: readonly string[], others: readonly string[]): number {
  const known = new Set(some);
  return others.filter((word) => known.has(word)).length;
}

/** The cosine of two sets of words, from 0 to 1. */
export function similarity(some: readonly string[], others: readonly string[]): number {
  return sharedWords(some, others) / (Math.sqrt(some.length * others.length) || 1);
}
