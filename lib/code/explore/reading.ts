/** Measures what only the text of a candidate shows. */
import type { Span } from "../../model/code.ts";
import { groupBy } from "../../model/lists.ts";
import type { Passage } from "../../model/search.ts";
import { type Candidate, isSupporting } from "../rank/candidates.ts";
import { asMeant } from "../rank/escapes.ts";
import { tokenize } from "../rank/tokenizer.ts";
import { withoutComments } from "./comments.ts";
import { templateMatcher } from "./messages.ts";
import type { Report } from "./report.ts";

const LONG_BODY_LINES = 55;
/** A message that shares this many words with a template is surely made from it. */
const SURE_MESSAGE_WORDS = 6;

export interface ReadCandidate extends Candidate {
  span: Span;
  /** The stretches of it that match, in order. */
  passages: Passage[];
  /** The lines at which a stack trace or an anchor points. */
  pointedLines: number[];
}

/** Gives the pairs of words that stand side by side in a text as they do in a report. */
function pairFinder({ sequence }: Report): (text: string) => string[] {
  const followers = new Map<string, Set<string>>();
  for (const [at, word] of sequence.entries()) {
    followers.set(word, (followers.get(word) ?? new Set<string>()).add(sequence[at + 1] ?? ""));
  }
  return (text) => {
    const { words } = tokenize(text);
    const pairs = new Set<string>();
    for (let at = 1; at < words.length; at++) {
      if (followers.get(words[at - 1] as string)?.has(words[at] as string)) pairs.add(`${words[at - 1]} ${words[at]}`);
    }
    return [...pairs];
  };
}

/**
 * A report names what its author called, and the fault is often one call further down. So a candidate gains from the
 * candidates that it calls and is called by. They go by name: the graph would take round trips that ranking lacks.
 */
function measureCalls(functions: ReadCandidate[], codeOf: Map<ReadCandidate, string[]>): void {
  const byName = groupBy(functions, ({ span }) => span.name);
  for (const caller of functions) {
    const { measures } = caller;
    const match = (measures.span_text ?? 0) * (measures.span_title ?? 0);
    for (const name of new Set(
      codeOf
        .get(caller)
        ?.join("\n")
        .match(/(?<![\w#])#?\w+(?=\()/g),
    )) {
      const named = name === caller.span.name ? [] : (byName.get(name) ?? []);
      const inSameFile = named.filter(({ file }) => file === caller.file);
      const callees = inSameFile.length > 0 ? inSameFile : named;
      for (const { measures: callee } of callees) {
        const subject = (callee.mentioned_name ?? 0) * (callee.span_title ?? 0);
        callee.called = Math.max(callee.called ?? 0, match / callees.length);
        measures.calls = Math.max(measures.calls ?? 0, subject / callees.length);
      }
    }
  }
}

export function measureTexts(candidates: ReadCandidate[], report: Report): void {
  const pairsIn = pairFinder(report);
  const messageWords = templateMatcher(report.text);
  const codeOf = new Map<ReadCandidate, string[]>();
  const pairsOfEach = candidates.map((candidate) => {
    const { span, passages, measures } = candidate;
    const lines = passages.flatMap((passage) => passage.lines);
    const pairs = pairsIn(asMeant(span.path, lines.join("\n")));
    const code = withoutComments(lines);
    const mostWords = pairs.length > 0 ? code.reduce((most, line) => Math.max(most, messageWords(line)), 0) : 0;
    codeOf.set(candidate, code);
    measures.code_lines = Math.log(2 + code.length) / Math.log(LONG_BODY_LINES);
    measures.message = Math.min(1, mostWords / SURE_MESSAGE_WORDS);
    measures.only_clue = report.bareness * Math.max(measures.frame ?? 0, measures.message) ** 2;
    return pairs;
  });
  const holders = groupBy(pairsOfEach.flat(), (pair) => pair);
  for (const [at, { measures }] of candidates.entries()) {
    const rarities = (pairsOfEach[at] ?? []).map((pair) => 1 / (holders.get(pair)?.length ?? 1));
    measures.word_pairs = Math.log(1 + rarities.reduce((sum, rarity) => sum + rarity, 0));
  }
  measureCalls(
    candidates.filter((candidate) => candidate.measures.callable && !isSupporting(candidate)),
    codeOf,
  );
}
