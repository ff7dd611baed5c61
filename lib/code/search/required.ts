/** Turns the parts of a query into what spans must have. */
import { LIMITS } from "../../model/limits.ts";
import type { Match } from "../../model/search.ts";
import { allOf, anyOf, exactly, inOrder, STOP_WORDS, word } from "../rank/matches.ts";
import { identifiersOf, isUnspaced, partsOf, tokenize, tokensOf, wholeOf } from "../rank/tokenizer.ts";
import type { Expression, Term } from "./query.ts";

/** The words of a query that say something: all but its stop words, unless it has no others. */
export function keywordsOf(terms: Term[]): string[] {
  const words = [...new Set(terms.flatMap((term) => tokenize(term.text).words))];
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return (telling.length > 0 ? telling : words).slice(0, LIMITS.searchKeywords);
}

/** The last word of a prefix, which must not be stemmed. */
export function typedEnd(text: string): string {
  const last = identifiersOf(text).at(-1) ?? "";
  return (isUnspaced(last) ? tokensOf(last).words : partsOf(last)).at(-1) ?? "";
}

/** A stem is at most this much shorter than the start of its word that someone has typed. */
const MAX_ENDING_CHARS = 7;

/**
 * Words in order, of which the last is only begun. The index has stems in order, and `rotati` goes past the stem
 * `rotat`. So it also matches a stem that it starts with, in a span that has a word that starts with it.
 */
function begunPhrase(before: string[], begun: string): Match {
  const stems = Array.from({ length: MAX_ENDING_CHARS }, (_, cut) => begun.slice(0, -1 - cut)).filter(Boolean);
  const phrases = [...new Set([...stems, ...[begun, ...stems].flatMap((start) => tokensOf(start).words)])].map((stem) =>
    inOrder([...before, stem]),
  );
  const pastItsStem = before.length > 0 && phrases.length > 0 ? [allOf([anyOf(phrases), inOrder([begun], true)])] : [];
  return anyOf([inOrder([...before, begun], true), ...pastItsStem]);
}

/** Stems alone would let "running tests" match "run test". */
function inflectionsOf(identifiers: string[]): Match[] {
  const words = identifiers.filter((name) => tokensOf(name).words.length === 1 && !isUnspaced(name));
  return words.flatMap((name) => tokensOf(name).wholes).map(exactly);
}

/** A term that must occur as it was typed. */
export function asTyped({ type, text }: Term): Match {
  const { words } = tokenize(text);
  const phrase = words.length === 1 ? word(words[0] ?? "") : inOrder(words);
  if (type === "word") return anyOf([phrase, exactly(wholeOf(text))]);
  if (type === "phrase") return allOf([phrase, ...inflectionsOf(identifiersOf(text))]);
  const begun = allOf([
    begunPhrase(words.slice(0, -1), typedEnd(text)),
    ...inflectionsOf(identifiersOf(text).slice(0, -1)),
  ]);
  return anyOf([begun, inOrder([wholeOf(text)], true)]);
}

export function matchOf(expression: Expression): Match {
  if (!("operands" in expression)) return asTyped(expression);
  const parts = expression.operands.map(matchOf);
  if (expression.type === "NOT") return { type: "except", of: [...parts.slice(0, 1), anyOf(parts.slice(1))] };
  return expression.type === "AND" ? allOf(parts) : anyOf(parts);
}
