/** Turns a query into the question that the retriever is asked. */
import { LIMITS } from "../../model/limits.ts";
import type { Match } from "../../model/search.ts";
import { spelledWordsOf } from "../rank/file-name.ts";
import { allOf, anyOf, exactly, STOP_WORDS, word } from "../rank/matches.ts";
import type { Question, Run, Term } from "../rank/question.ts";
import { identifiersOf, tokenize, tokensOf, wholeOf } from "../rank/tokenizer.ts";
import type { Query } from "./query.ts";
import { asTyped, keywordsOf, matchOf } from "./required.ts";

/** Each costs a look-up, and the first few tell enough. */
const MAX_RUNS = 8;

const isCompound = (identifier: string): boolean => tokensOf(identifier).words.length > 1;

/** Compounds, members, calls, and words with a capital that does not merely start the sentence. */
function mentionsIn(text: string, identifiers: string[]): string[] {
  const names = identifiers.filter((name, index) => isCompound(name) || (index > 0 && /^[A-Z][a-z]/.test(name)));
  const used = text.match(/(?<=\w\.|::)\w+|\b\w+(?=\(\))/g) ?? [];
  return [...new Set([...names, ...used])].slice(0, LIMITS.searchKeywords);
}

/** Identifiers whole, then each two keywords that stand side by side. */
function runsIn(text: string): Run[] {
  const wholes = identifiersOf(text).filter(isCompound).map(wholeOf);
  const pairs = tokenize(text)
    .words.map((_, index, words) => words.slice(index, index + 2))
    .filter((pair) => pair.length === 2 && !pair.some((token) => STOP_WORDS.has(token)));
  const runs = new Map([...wholes.map((whole) => [whole]), ...pairs].map((tokens) => [tokens.join(" "), tokens]));
  return [...runs.values()].slice(0, MAX_RUNS).map((tokens) => ({ tokens, isInTitle: true }));
}

/** `names` are also looked for whole. */
function termsOf({ terms: typed }: Query, text: string, names: string[]): Term[] {
  const spellings = new Map(spelledWordsOf(text).map(({ token, spelling }) => [token, spelling]));
  const term = (type: Term["type"], token: string, match: Match): Term => {
    return {
      type,
      token,
      match,
      spelling: spellings.get(token) ?? token,
      isInTitle: true,
      isQuoted: false,
      emphasis: 1,
    };
  };
  const prefixes = typed
    .filter(({ type }) => type === "prefix")
    .map((each) => term("prefix", wholeOf(each.text), asTyped(each)));
  const keywords = keywordsOf(typed.filter(({ type }) => type !== "prefix"));
  const wholes = [...new Set(names.map(wholeOf))].filter((whole) => whole !== "" && !keywords.includes(whole));
  return [
    ...[...prefixes, ...keywords.map((token) => term("word", token, word(token)))].slice(0, LIMITS.searchKeywords),
    ...wholes.slice(0, LIMITS.searchKeywords).map((token) => term("whole", token, exactly(token))),
  ];
}

/** What a hit must match, if more than any one word. The parts of a lone identifier are one word together. */
function requirementOf({ terms, expression }: Query, identifiers: string[]): Match | undefined {
  if (expression) return matchOf(expression);
  const phrases = terms.filter((term) => term.type === "phrase" || term.isQuoted);
  if (phrases.length > 0) return allOf(phrases.map(asTyped));
  const [only = ""] = identifiers;
  if (identifiers.length > 1 || terms[0]?.type !== "word" || !isCompound(only)) return undefined;
  return anyOf([allOf(tokensOf(only).words.map(word)), exactly(wholeOf(only))]);
}

export function questionOf(query: Query): Question {
  const { terms } = query;
  const title = terms.map((term) => term.text).join(" ");
  const identifiers = identifiersOf(title);
  const symbol = terms.length === 1 && terms[0]?.type !== "prefix" && !/\s/.test(title) ? identifiers : undefined;
  const mentions = symbol ? [] : mentionsIn(title, identifiers);
  return {
    title,
    isShort: true,
    terms: termsOf(query, title, symbol ?? identifiers.filter(isCompound)),
    runs: runsIn(title),
    names: new Map(mentions.map((name) => [name, { certainty: 1, isInTitle: true }])),
    members: [],
    symbol,
    required: requirementOf(query, identifiers),
  };
}
