import weights from "./weights.json" with { type: "json" };

/**
 * A hit's score is the sum of these signals, each a measure of about 0 to 1 times its weight. It is the
 * logarithm of a likelihood, so a hit that scores 1 more is e times as likely to be the answer.
 * `npm run bench:explore -- fit` writes the weights.
 */
export const FITTED_SIGNALS = {
  file_text: "BM25 of the whole report in the file",
  file_title: "BM25 of the title in the file",
  file_quoted: "BM25 in the file of what the report has between backticks",
  file_path: "the path has words of the report",
  file_size: "a large file has many definitions that match by chance",
  file_defines: "the file defines a name in the title, which few others do",
  text: "BM25 of the whole report in this definition",
  title: "BM25 of the title in this definition",
  quoted: "BM25 in this definition of what the report has between backticks",
  word_pairs: "it has words side by side as the report does, and few other candidates have them",
  name: "its name has words of the title",
  owner: "the name of its class has words of the title",
  mentioned: "the report has its name",
  frame: "it is in a stack trace, best near where the error was raised",
  message: "it has the template of a message in the report",
  called: "a candidate that matches well calls it",
  calls: "it calls a function that the report is about",
  code_lines: "it has more lines of code, comments aside",
  callable: "it is a function, and no class or constant",
} as const;

/** The labelled reports say little or nothing about these, so they are set by the order that they must give. */
const SET_WEIGHTS = {
  /** The report has the file's path or module. */
  file_named: 1,
  /** The report is little but a trace or a message, and that points here. */
  only_clue: 6,
  /** A test, example, document or data file that was not asked for. */
  supporting: -5,
  /** The task is anchored to it. */
  anchored: 15,
} as const;

export type FittedSignal = keyof typeof FITTED_SIGNALS;
export type Signal = FittedSignal | keyof typeof SET_WEIGHTS;
export type Measures = Partial<Record<Signal, number>>;
export type Weights = Record<Signal, number>;

export const WEIGHTS: Weights = { ...weights, ...SET_WEIGHTS };

export function scoreOf(measures: Measures, by: Weights = WEIGHTS): number {
  return Object.entries(measures).reduce((score, [signal, measure]) => score + by[signal as Signal] * measure, 0);
}

/** Scales some measures so that the best of `standard` has 1. Any other that is better still has at most 2. */
export function makeRelative<Name extends string>(
  all: Partial<Record<Name, number>>[],
  standard: Partial<Record<Name, number>>[],
  names: readonly Name[],
): void {
  for (const name of names) {
    const best = standard.reduce((most, measures) => Math.max(most, measures[name] ?? 0), 0);
    for (const measures of all) {
      const measure = measures[name];
      if (measure) measures[name] = best === 0 ? 1 : Math.min(2, measure / best);
    }
  }
}
