/**
 * A hit's score is the sum of its signals, each a measure of about 0 to 1 times a weight. It is the logarithm of a
 * likelihood, so a hit that scores 1 more is e times as likely to be the answer.
 */
import type { Question } from "./question.ts";
import fitted from "./weights.json" with { type: "json" };

export const SIGNALS = {
  file_text: "BM25 of the query in the file, against the best file's",
  file_title: "the same for a report's title",
  file_quoted: "the same for what a report has between backticks",
  file_cover: "the file has every word of the title",
  file_runs: "the file has the query's identifiers whole and its words side by side",
  file_messages: "it has the words of a message side by side",
  file_name: "the query has the file's name, best near its start",
  file_name_extra: "the file's name has words that the query lacks",
  file_name_in_text: "the report has the file's name",
  folder: "the folders have other words of the query",
  file_path: "the path has words of the report",
  file_defines: "the file defines a name in the title, which few others do",
  file_named: "the report has the file's path or module",
  file_size: "a small file is often a stub, and a large one matches much by chance",
  folder_file: "an index, which stands for its folder",
  declarations: "a header or a file of types, whose code is elsewhere",
  depth: "the core of a project lies nearer its root",
  supporting_file: "a test, example, document, or generated or vendored file",
  document: "prose has more of a question's words than the code that it describes",
  settings: "a file of settings or data",
  other_edition: "a translation, or the documents of one version",
  asked_for: "the query asks for tests, examples or docs, and this is one",
  unshipped: "its package ships other folders, and no source imports this one",
  depended_on: "other packages depend on its package",
  part_imported: "the rest of the project imports its folder",
  imported: "other files import it",
  span_text: "BM25 of the query in this span",
  span_title: "the same for a report's title",
  span_quoted: "the same for what a report has between backticks",
  span_cover: "this one span has the title's words",
  span_runs: "the span has the identifiers whole and the words side by side",
  span_name: "its name has words of the query",
  span_name_in_text: "its name has words of the report",
  name_fit: "the name says what the query says, and little else",
  owner: "the name of its class has words of the query",
  mentioned_name: "the query mentions its name",
  member: "the query mentions its name with its owner",
  callable: "it is a function, and no class or constant",
  type: "it is a type",
  span_size: "it is long",
  unnamed: "code outside any definition, such as imports, or a later stretch of one",
  exact_name: "the query is its name",
  best_definition: "same spelling and owner, outside tests, a type, a real body",
  word_pairs: "it has words side by side as the report does, and few other candidates have them",
  frame: "it is in a stack trace, best near where the error was raised",
  message: "it has the template of a message in the report",
  only_clue: "the report is little but a trace or a message, and that points here",
  called: "a candidate that matches well calls it",
  calls: "it calls a function that the report is about",
  code_lines: "it has more lines of code, comments aside",
  anchored: "the task is anchored to it",
  other_hits: "other spans of its file match too",
  same_file: "a better hit is in the same file; less so as the name fits",
  copy: "a better hit is a copy, a translation or another version of it",
} as const;

export type Signal = keyof typeof SIGNALS;
export type Measures = Partial<Record<Signal, number>>;
/** A signal that has no weight counts for nothing. */
export type Weights = Measures;

/** The labels say little or nothing about these, so they are set by the order that they must give. */
const SET_WEIGHTS: Weights = {
  asked_for: 3,
  unshipped: -5,
  other_edition: -1,
  exact_name: 20,
  best_definition: 10,
  file_named: 1,
  message: 1,
  only_clue: 6,
  anchored: 15,
  other_hits: 0.5,
  copy: -6,
};

/** `npm run bench:explore -- fit` writes the others. */
export const WEIGHTS: Record<"question" | "report", Weights> = {
  question: {
    ...SET_WEIGHTS,
    frame: 2,
    mentioned_name: 1,
    member: 1,
    same_file: -4,
    ...fitted.question,
  },
  report: { ...SET_WEIGHTS, supporting_file: -5, settings: -5, same_file: -0.2, ...fitted.report },
};

export const weightsFor = ({ isShort }: Pick<Question, "isShort">): Weights => WEIGHTS[isShort ? "question" : "report"];

export function scoreOf(measures: Measures, weights: Weights): number {
  let score = 0;
  for (const signal in measures) score += (weights[signal as Signal] ?? 0) * (measures[signal as Signal] ?? 0);
  return score;
}

/** The parts of a score, without those that are nothing. */
export function partsOfScore(measures: Measures, weights: Weights): Measures {
  const parts = Object.entries(measures).map(([signal, measure]) => [signal, scoreOf({ [signal]: measure }, weights)]);
  return Object.fromEntries(parts.filter(([, part]) => part));
}

/** Scales some measures so that the best of `standard` has 1. Any other that is better still has at most 2. */
export function makeRelative(all: Measures[], standard: Measures[], signals: Signal[]): void {
  for (const signal of signals) {
    const best = standard.reduce((most, measures) => Math.max(most, measures[signal] ?? 0), 0);
    for (const measures of all) {
      const measure = measures[signal];
      if (measure) measures[signal] = best === 0 ? 1 : Math.min(2, measure / best);
    }
  }
}
