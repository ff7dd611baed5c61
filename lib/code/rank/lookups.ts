/** Decides which of the index's lists to read for a question, and how much of each. */
import type { Match } from "../../model/search.ts";
import { spelledWordsOf } from "./file-name.ts";
import {
  allOf,
  anyOf,
  exactly,
  factToken,
  frequentToken,
  inOrder,
  nameToken,
  pathToken,
  STOP_WORDS,
  symbolToken,
  withPairs,
} from "./matches.ts";
import type { Question, Term } from "./question.ts";

/** Each list's files get votes, and those with the most are read. A vote is the list's worth times its rarity. */
export interface Lookup {
  match: Match;
  worth: number;
  /** Its claim on the rows that a question may read, against the others'. */
  claim: number;
  /** A large file has most words by chance, so such a vote goes down with the file's size. */
  isByChance?: boolean;
  /** Its files are read whatever their votes. */
  isDecisive?: boolean;
}

/** A word of the title counts this many times one of the rest of a report. */
const TITLE_WORTH = 2.5;
const QUOTED_WORTH = 1.5;
/** The words of a title that are looked for together, two at a time. */
const MAX_JOINED_WORDS = 5;
const MAX_NAMING_WORDS = 12;

export const inNames = ({ token, type }: Term): Match => inOrder([nameToken(token)], type === "prefix");
export const inPaths = ({ token, type }: Term): Match => inOrder([pathToken(token)], type === "prefix");
export const definitionsOf = (name: string): Match => exactly(symbolToken(name));
export const runMatchOf = (tokens: string[]): Match => withPairs(inOrder(tokens));

/** The names that a whole query may be: `rotating file handler` is one, and `json.loads` may be plain `loads`. */
export function askedNamesOf({ title, symbol, isShort }: Question): string[] {
  if (!isShort) return [];
  return [...new Set([title, ...(symbol ? [symbol.slice(-2).join(""), ...symbol.slice(-1)] : [])].map(symbolToken))];
}

function lookupsOfTerm(term: Term): Lookup[] {
  const worth = term.emphasis + (term.isInTitle ? TITLE_WORTH : 0) + (term.isQuoted ? QUOTED_WORTH : 0);
  const inText = { match: term.match, worth, claim: term.isInTitle ? 4 : 1, isByChance: true };
  const often = exactly(frequentToken(term.token));
  if (!term.isInTitle) {
    return term.type === "word"
      ? [inText, { match: anyOf([often, inPaths(term)]), worth: worth / 2, claim: 1 }]
      : [inText];
  }
  const inPath = { match: inPaths(term), worth, claim: 1 };
  if (term.type === "whole") return [{ ...inText, claim: 2 }, inPath];
  return [
    inText,
    inPath,
    { match: inNames(term), worth: worth / 2, claim: 2, isByChance: true },
    ...(term.type === "word" ? [{ match: often, worth: worth / 2, claim: 3 }] : []),
  ];
}

/** Where each word is in too many files to read its list, the files that are about several of them are still few. */
function lookupsOfJoined(terms: Term[]): Lookup[] {
  const words = terms.filter(({ type, isInTitle }) => type === "word" && isInTitle).slice(0, MAX_JOINED_WORDS);
  if (words.length < 2) return [];
  const about = words.map((term) => anyOf([exactly(frequentToken(term.token)), inPaths(term)]));
  const joined = [words.map(({ match }) => match), words.map(inNames), about].map(allOf);
  const neighbours = words.length > 2 ? about.slice(1).map((_, at) => allOf(about.slice(at, at + 2))) : [];
  return [...joined, ...neighbours].map((match) => ({ match, worth: 1, claim: 1, isByChance: true }));
}

/** The files that are named after a word of the title, or after a few of them in a row. */
function lookupOfFileNames({ title }: Question): Lookup {
  const words = spelledWordsOf(title).slice(0, MAX_NAMING_WORDS);
  const names = words.flatMap(({ token, spelling }, at) => {
    const runs = [2, 3].map((length) => words.slice(at, at + length).map((word) => word.spelling));
    const own = STOP_WORDS.has(token) ? [] : [token, spelling, `${spelling}s`, spelling.replace(/s$/, "")];
    return [...own, ...runs.map((run) => run.join(""))];
  });
  const match = anyOf([...new Set(["", ...names])].map((name) => exactly(factToken("module", name))));
  return { match, worth: TITLE_WORTH, claim: 3 };
}

export function lookupsOf(question: Question): Lookup[] {
  const { terms, runs, names, members } = question;
  const mentions = [...names].filter(([, { certainty, isInTitle }]) => isInTitle || certainty === 1);
  return [
    ...askedNamesOf(question).map((token) => ({ match: exactly(token), worth: 1, claim: 2, isDecisive: true })),
    ...terms.flatMap(lookupsOfTerm),
    ...lookupsOfJoined(terms),
    lookupOfFileNames(question),
    ...runs.map(({ tokens }) => ({ match: runMatchOf(tokens), worth: 1, claim: 0.5, isByChance: true })),
    ...mentions.map(([name, { certainty, isInTitle }]) => ({
      match: definitionsOf(name),
      worth: certainty * (isInTitle ? TITLE_WORTH : 1),
      claim: 0.25,
    })),
    ...members.map(([owner, name]) => ({ match: definitionsOf(owner + name), worth: 1, claim: 0.1 })),
  ];
}

/** All that measuring will ask of a file's record. */
export function soughtBy(question: Question): Match[] {
  const { terms, runs, names, members, required } = question;
  return [
    ...terms.flatMap((term) => [term.match, inNames(term)]),
    ...runs.map(({ tokens }) => inOrder(tokens)),
    ...askedNamesOf(question).map(exactly),
    ...[...names.keys(), ...members.map((member) => member.join(""))].map(definitionsOf),
    ...(required ? [required] : []),
  ];
}
