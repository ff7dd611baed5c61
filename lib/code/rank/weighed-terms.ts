/** Says what each part of a question is worth, by how rare it is. */
import type { Match } from "../../model/search.ts";
import { rarityOf } from "./bm25.ts";
import { definitionsOf, inNames, runMatchOf } from "./lookups.ts";
import { inOrder } from "./matches.ts";
import type { Mention, Question, Term } from "./question.ts";
import type { Retrieval } from "./retrieve.ts";

/** A word that no file has can still match a name in part, but should not drown the others. */
const ABSENT_WORD_WORTH = 0.3;

export interface WeighedTerm extends Term {
  inNames: Match;
  rarity: number;
  /** Its rarity among the spans of the files that were read, which is what tells those apart. */
  spanRarity: number;
  /** Its part of the title. Those of the title's words add up to 1. */
  share: number;
}

export interface WeighedRun {
  match: Match;
  isInTitle: boolean;
  rarity: number;
  /** Those of the title's runs add up to 1. */
  share: number;
}

export interface WeighedMention extends Mention {
  name: string;
  match: Match;
  /** The source files that were read and define it, and at least 1. A name says less the more there are. */
  definers: number;
}

export interface Weighed extends Question {
  terms: WeighedTerm[];
  /** Of the title, in order. */
  titleWords: WeighedTerm[];
  phrases: WeighedRun[];
  mentions: WeighedMention[];
}

export function weigh(question: Question, { corpus, files }: Retrieval): Weighed {
  const spanCount = files.reduce((count, { words }) => count + words.lengths.length, 0);
  const readFilesWith = (match: Match): number => files.filter(({ words }) => words.find(match).length > 0).length;
  const terms = question.terms.map((term): WeighedTerm => {
    const having = Math.max(corpus.filesWith(term.match), readFilesWith(term.match));
    const spans = files.reduce((count, { words }) => count + countDistinct(words.find(term.match)), 0);
    const worth = Math.log(1 + (2 * corpus.fileCount) / Math.max(1, having)) * (having > 0 ? 1 : ABSENT_WORD_WORTH);
    const rarity = rarityOf(corpus.fileCount, having);
    return {
      ...term,
      inNames: inNames(term),
      rarity,
      spanRarity: (rarityOf(spanCount, spans) + rarity) / 2,
      share: term.isInTitle && term.type !== "whole" ? worth : 0,
    };
  });
  const titleWords = terms.filter(({ share }) => share > 0);
  const total = titleWords.reduce((sum, { share }) => sum + share, 0);
  for (const term of titleWords) term.share /= total;

  const titleRuns = question.runs.filter(({ isInTitle }) => isInTitle).length;
  const phrases = question.runs.map(({ tokens, isInTitle }): WeighedRun => {
    const match = inOrder(tokens);
    const having = Math.max(corpus.filesWith(runMatchOf(tokens)), readFilesWith(match));
    return { match, isInTitle, rarity: rarityOf(corpus.fileCount, having), share: isInTitle ? 1 / titleRuns : 0 };
  });
  const code = files.filter(({ kind }) => kind === "code");
  const mentions = [...question.names].map(([name, mention]): WeighedMention => {
    const match = definitionsOf(name);
    return { ...mention, name, match, definers: code.filter(({ words }) => words.find(match).length > 0).length };
  });
  return { ...question, terms, titleWords, phrases, mentions: mentions.filter(({ definers }) => definers > 0) };
}

/** Of spans that are in order. */
function countDistinct(spans: number[]): number {
  let count = 0;
  for (let at = 0; at < spans.length; at++) if (spans[at] !== spans[at - 1]) count++;
  return count;
}
