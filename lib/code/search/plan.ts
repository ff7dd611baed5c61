/** Decides what to ask the index about a query. */
import { LIMITS } from "../../model/limits.ts";
import type { Match } from "../../model/search.ts";
import { nameToken, pathToken, symbolToken } from "./document.ts";
import { allOf, anyOf, asTyped, exactly, inOrder, keywordsOf, matchOf, STOP_WORDS, word } from "./matches.ts";
import type { Query, Term } from "./query.ts";
import { identifiersOf, partsOf, tokenize, tokensOf, wholeOf } from "./tokenizer.ts";

/** Each costs a lookup, and the first few tell enough. */
const MAX_PROBED_RUNS = 8;
/** The first words of a query that may make up a name. */
const MAX_NAME_WORDS = 6;

/** One thing to look for in the spans of the candidate files. */
export interface Probe {
  /** `word`: a keyword or a prefix. `name`: the same in a definition's name. `run`: words together, as in the query. */
  type: "word" | "name" | "run";
  /** The stem, for a word or name. */
  token: string;
  /** The files that have this tell how rare it is. */
  files: Match;
  spans: Match;
}

/** Something that makes a file a candidate, and where in the file it stands. */
export interface FileTerm {
  match: Match;
  field: "path" | "symbols" | "body";
}

export interface Plan {
  text: string;
  /** The query's words before stemming, by stem. */
  spellings: Map<string, string>;
  /** The identifiers of a query that is nothing but a name, such as `Cart.total()`. */
  symbol?: string[];
  /** What looks like code in any other query, by `wholeOf`. */
  mentions: string[];
  probes: Probe[];
  fileTerms: FileTerm[];
  /** The tokens of the names that the whole query may be. A file that defines one must not be lost among better text matches. */
  askedNames: string[];
  /** The definitions of those, of the mentions, and of the names that are made of the query's words. */
  definitions: Match;
  /** What a span must have to be a hit, if more than `anyWord`. */
  required?: Match;
  anyWord: Match;
}

const isCompound = (identifier: string): boolean => tokensOf(identifier).words.length > 1;

/** Compounds, members, calls, and words with a capital that does not merely start the sentence. */
function mentionsIn(text: string, identifiers: string[]): string[] {
  const names = identifiers.filter((name, index) => isCompound(name) || (index > 0 && /^[A-Z][a-z]/.test(name)));
  const used = text.match(/(?<=\w\.|::)\w+|\b\w+(?=\(\))/g) ?? [];
  return [...new Set([...names, ...used].map(wholeOf))].slice(0, LIMITS.searchKeywords);
}

/** Identifiers whole, then each two keywords that stand side by side. */
function runsIn(text: string): Probe[] {
  const wholes = identifiersOf(text).filter(isCompound).map(wholeOf);
  const pairs = tokenize(text)
    .words.map((_, index, words) => words.slice(index, index + 2))
    .filter((pair) => pair.length === 2 && !pair.some((token) => STOP_WORDS.has(token)));
  const runs = new Map([...wholes.map((whole) => [whole]), ...pairs].map((run) => [run.join(" "), inOrder(run)]));
  return [...runs.values()]
    .slice(0, MAX_PROBED_RUNS)
    .map((run) => ({ type: "run", token: "", files: run, spans: run }));
}

interface Keyword {
  token: string;
  match: Match;
  isPrefix: boolean;
}

function keywordsAndPrefixes(terms: Term[]): Keyword[] {
  const prefixes = terms.filter((term) => term.type === "prefix");
  const keywords = keywordsOf(terms.filter((term) => term.type !== "prefix"));
  return [
    ...prefixes.map((term) => ({ token: wholeOf(term.text), match: asTyped(term), isPrefix: true })),
    ...keywords.map((token) => ({ token, match: word(token), isPrefix: false })),
  ].slice(0, LIMITS.searchKeywords);
}

function probesOf(keywords: Keyword[], text: string, isOneName: boolean): Probe[] {
  // The parts of one name mean little apart.
  const together = isOneName ? allOf(keywords.map(({ match }) => match)) : undefined;
  const words = keywords.map(
    ({ token, match }): Probe => ({ type: "word", token, files: match, spans: together ?? match }),
  );
  const names = keywords.map(({ token, isPrefix }): Probe => {
    const inName = inOrder([nameToken(token)], isPrefix);
    return { type: "name", token, files: inName, spans: inName };
  });
  return [...words, ...names, ...runsIn(text)];
}

/** Names that are one of the query's words, or have two of them. */
function namesOfWords(keywords: Keyword[], identifiers: string[]): Match[] {
  const words = keywords.filter(({ isPrefix }) => !isPrefix).slice(0, MAX_NAME_WORDS);
  const spellings = identifiers.filter((name) => words.some(({ token }) => token === tokensOf(name).words.join()));
  const inName = words.map(({ token }) => exactly(nameToken(token)));
  return [
    ...[...new Set([...spellings, ...words.map(({ token }) => token)].map(symbolToken))].map(exactly),
    ...inName.slice(1).map((word, at) => allOf([word, anyOf(inName.slice(0, at + 1))])),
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

export function planOf(query: Query): Plan {
  const { terms } = query;
  const text = terms.map((term) => term.text).join(" ");
  const identifiers = identifiersOf(text);
  const symbol = terms.length === 1 && terms[0]?.type !== "prefix" && !/\s/.test(text) ? identifiers : undefined;
  const mentions = symbol ? [] : mentionsIn(text, identifiers);
  const keywords = keywordsAndPrefixes(terms);

  // `rotating file handler` may be a name too, and `json.loads` may be defined as plain `loads`.
  const asked = [text, ...(symbol ? [symbol.slice(-2).join(""), ...symbol.slice(-1)] : [])];
  const symbols = (names: string[]): Match[] => [...new Set(names.map(symbolToken))].map(exactly);
  const definitions = symbols([...asked, ...mentions]);
  const wholes = [...new Set((symbol ?? identifiers.filter(isCompound)).map(wholeOf))]
    .filter((whole) => whole !== "" && !keywords.some(({ token }) => token === whole))
    .slice(0, LIMITS.searchKeywords)
    .map((token) => ({ token, match: exactly(token), isPrefix: false }));
  const inBody = [...keywords, ...wholes].map(({ match }) => match);
  const inPath = [...keywords, ...wholes].map(({ token, isPrefix }) => inOrder([pathToken(token)], isPrefix));
  const inField = (field: FileTerm["field"], matches: Match[]): FileTerm[] =>
    matches.map((match) => ({ match, field }));

  return {
    text,
    spellings: new Map(identifiers.flatMap(partsOf).map((part) => [tokensOf(part).words[0] ?? "", part])),
    symbol,
    mentions,
    probes: probesOf(keywords, text, symbol?.length === 1),
    fileTerms: [...inField("body", inBody), ...inField("path", inPath), ...inField("symbols", definitions)],
    askedNames: [...new Set(asked.map(symbolToken))],
    definitions: anyOf([...definitions, ...namesOfWords(keywords, identifiers)]),
    required: requirementOf(query, identifiers),
    anyWord: anyOf(inBody),
  };
}
