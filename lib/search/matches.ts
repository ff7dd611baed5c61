/** Turns the parts of a query into what spans must have. */
import { LIMITS } from "../model/limits.ts";
import type { Match } from "../model/search.ts";
import type { Expression, Term } from "./query.ts";
import { identifiersOf, isUnspaced, partsOf, tokenize, tokensOf, wholeOf } from "./tokenizer.ts";

export const STOP_WORDS = new Set(
  tokenize(`a an and are as at be by can do does for from how in into is it its of on or
    that the this to what when where which with`).words,
);

export const inOrder = (tokens: string[], isPrefix = false): Match => ({ type: "tokens", tokens, isPrefix });
export const exactly = (token: string): Match => inOrder([token]);

function combined(type: "all" | "any", parts: Match[]): Match {
  const [only] = parts;
  return only && parts.length === 1 ? only : { type, of: parts };
}
export const anyOf = (parts: Match[]): Match => combined("any", parts);
export const allOf = (parts: Match[]): Match => combined("all", parts);

/** The words of a query that say something: all but its stop words, unless it has no others. */
export function keywordsOf(terms: Term[]): string[] {
  const words = [...new Set(terms.flatMap((term) => tokenize(term.text).words))];
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return (telling.length > 0 ? telling : words).slice(0, LIMITS.searchKeywords);
}

/** A single character of an unspaced script is the start of the pairs that were indexed. */
export function word(token: string): Match {
  return inOrder([token], isUnspaced(token) && [...token].length === 1);
}

/** The last word of a prefix, which must not be stemmed. */
function typedEnd(text: string): string {
  const last = identifiersOf(text).at(-1) ?? "";
  return (isUnspaced(last) ? tokensOf(last).words : partsOf(last)).at(-1) ?? "";
}

/** A term that must occur as it was typed. */
export function asTyped({ type, text }: Term): Match {
  const { words } = tokenize(text);
  const phrase = words.length === 1 ? word(words[0] ?? "") : inOrder(words);
  if (type === "word") return anyOf([phrase, exactly(wholeOf(text))]);
  if (type === "phrase") {
    // Stems alone would let "running tests" match "run test".
    const inflected = identifiersOf(text).filter((name) => tokensOf(name).words.length === 1 && !isUnspaced(name));
    return allOf([phrase, ...inflected.flatMap((name) => tokensOf(name).wholes).map(exactly)]);
  }
  return anyOf([inOrder([...words.slice(0, -1), typedEnd(text)], true), inOrder([wholeOf(text)], true)]);
}

export function matchOf(expression: Expression): Match {
  if (!("operands" in expression)) return asTyped(expression);
  const parts = expression.operands.map(matchOf);
  if (expression.type === "NOT") return { type: "except", of: [...parts.slice(0, 1), anyOf(parts.slice(1))] };
  return expression.type === "AND" ? allOf(parts) : anyOf(parts);
}
