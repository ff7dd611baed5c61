/** The tokens that the index of words has besides a text's own, and the ways to ask for tokens. */
import { quickHash } from "../../model/ids.ts";
import type { Match } from "../../model/search.ts";
import { isUnspaced, tokenize, wholeOf } from "./tokenizer.ts";

export const STOP_WORDS = new Set(
  tokenize(`a an and are as at be by can do does for from how in into is it its of on or
    that the this to what when where which with`).words,
);

/** A pair is asked for together with its two words, so few hashes are enough, and few are cheap to write. */
const PAIR_HASHES = 2 ** 15;

/** A definition's name. No text gives a token with a mark, so each has a short list of files to itself. */
export const symbolToken = (name: string): string => `§${wholeOf(name)}`;
/** A word of a definition's name. It may be rare there, however common it is in text. */
export const nameToken = (word: string): string => `¶${word}`;
/** A word or a whole identifier of the file's path. */
export const pathToken = (word: string): string => `¦${word}`;
/** A word that the file has so often that it is likely to be about it. */
export const frequentToken = (word: string): string => `¡${word}`;
/** Two words that follow each other in a sentence, with nothing but stop words between them. */
export const pairToken = (first: string, second: string): string =>
  `·${(quickHash(`${first} ${second}`) % PAIR_HASHES).toString(36)}`;
/** A fact about the file as a whole. */
export const factToken = (fact: "module" | "language" | "kind" | "parsed" | "imports", value = ""): string =>
  `¤${fact}¤${wholeOf(value)}`;
/** The file is at this path, or below it. */
export const placeToken = (path: string): string => `¤${quickHash(path.normalize()).toString(36)}`;

/** `shop.Cart.total` is found as `total` and as `Cart.total`. */
export function symbolsOf({ name, qualified_name }: { name: string; qualified_name: string }): string[] {
  const owner = ownerOf({ name, qualified_name });
  return owner ? [symbolToken(name), symbolToken(owner + name)] : [symbolToken(name)];
}

/** `Cart` for `shop.Cart.total`. Empty at the top level. */
export function ownerOf({ name, qualified_name }: { name: string; qualified_name: string }): string {
  return qualified_name.slice(0, -name.length).split(/[.:]/).findLast(Boolean) ?? "";
}

/** The pairs of some words that stand in a row. */
export function pairsOf(words: string[]): string[] {
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return telling.slice(1).map((second, at) => pairToken(telling[at] ?? "", second));
}

export const inOrder = (tokens: string[], isPrefix = false): Match => ({ type: "tokens", tokens, isPrefix });
export const exactly = (token: string): Match => inOrder([token]);

function combined(type: "all" | "any", parts: Match[]): Match {
  const [only] = parts;
  return only && parts.length === 1 ? only : { type, of: parts };
}
export const anyOf = (parts: Match[]): Match => combined("any", parts);
export const allOf = (parts: Match[]): Match => combined("all", parts);

/** A single character of an unspaced script is the start of the pairs that were indexed. */
export function word(token: string): Match {
  return inOrder([token], isUnspaced(token) && [...token].length === 1);
}

/**
 * The index lists files, and does not know the order of their words. This narrows a match to the files in which its
 * phrases are likeliest: those that have each pair of their words in a sentence.
 */
export function withPairs(match: Match): Match {
  if (match.type !== "tokens") return { type: match.type, of: match.of.map(withPairs) };
  const whole = match.isPrefix ? match.tokens.slice(0, -1) : match.tokens;
  return allOf([match, ...pairsOf(whole).map(exactly)]);
}
