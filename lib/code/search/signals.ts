/**
 * A score is the sum of these signals, each a measure of about 0 to 1 times its weight. The weights are a fit on half
 * of the labelled repositories in bench/relevance, by file and by span, rounded. `asked_for`, `exact_name` and
 * `best_definition` are set by the order that they must give.
 */
export const SIGNALS = {
  file_text: { weight: 1.75, reason: "BM25 of the whole file, against the best file's" },
  file_spread: { weight: 4.5, reason: "the query's words recur in the file, so they are its subject" },
  file_runs: { weight: 2, reason: "the file has the query's identifiers whole and its words side by side" },
  file_name: { weight: 2.5, reason: "the query has the file's name, best near its start" },
  folder: { weight: 3, reason: "the folders have other words of the query" },
  file_size: { weight: 3, reason: "a small file is often a stub or a list of exports" },
  depth: { weight: -0.5, reason: "the core of a project lies nearer its root" },
  supporting_file: { weight: -3.25, reason: "a test, example, document, or generated or vendored file" },
  span_text: { weight: 1.75, reason: "this one span has the query's words" },
  span_runs: { weight: 0.75, reason: "the span has the identifiers whole and the words side by side" },
  span_name: { weight: 2, reason: "the span's name has the query's words" },
  name_fit: { weight: 3, reason: "the name says what the query says, and little else" },
  unnamed: { weight: -1, reason: "code outside any definition, such as imports, or a later stretch of one" },
  mentioned_name: { weight: 1, reason: "it defines a name that the query mentions" },
  asked_for: { weight: 1, reason: "the query asks for tests, examples or docs, and this is one" },
  exact_name: { weight: 20, reason: "the query is its name" },
  best_definition: { weight: 10, reason: "same spelling and owner, outside tests, a type, a real body" },
  same_file: { weight: -4, reason: "a better hit is in the same file; less so as the name fits" },
} as const;

export type Signal = keyof typeof SIGNALS;
export type Signals = Partial<Record<Signal, number>>;

export function namesOf(signals: Partial<Record<Signal, unknown>>): Signal[] {
  return Object.keys(signals) as Signal[];
}

/** Leaves out the signals that measure nothing. */
export function weigh(measures: Signals): Signals {
  const signals: Signals = {};
  for (const name of namesOf(measures)) if (measures[name]) signals[name] = SIGNALS[name].weight * measures[name];
  return signals;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
