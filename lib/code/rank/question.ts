/** What the retriever is asked. Search makes one from a query, and explore from a report. */
import type { Match } from "../../model/search.ts";
import type { Word } from "./file-name.ts";

export interface Term extends Word {
  match: Match;
  /** A `word` is a stem, a `whole` an identifier of several words, and a `prefix` the start of either. */
  type: "word" | "whole" | "prefix";
  isInTitle: boolean;
  /** Whether it stands between backticks in a sentence, as people write the names that matter. */
  isQuoted: boolean;
  /** 1 for a word that is written once. More if it is repeated, and less if it is only pasted. */
  emphasis: number;
}

/** Words that stand side by side in the title, or else in an error message. */
export interface Run {
  tokens: string[];
  isInTitle: boolean;
}

export interface Mention {
  /** From 0 to 1: how sure it is that a name in code is meant, and not a word of the language. */
  certainty: number;
  isInTitle: boolean;
}

export interface Question {
  /** A report's first line, or the whole of a query. */
  title: string;
  /** Whether the title is all of it. */
  isShort: boolean;
  /** Those that tell most come first. */
  terms: Term[];
  runs: Run[];
  /** By name as it is spelt. */
  names: Map<string, Mention>;
  /** `[owner, name]` for each `Cart.total` and `Cart::total`. */
  members: [string, string][];
  /** The identifiers of a query that is nothing but a name, such as `Cart.total()`. */
  symbol?: string[];
  /** What a span must have to be a hit, if more than any one term. */
  required?: Match;
}
