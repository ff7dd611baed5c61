/** Fits the weights of signals by softmax regression: the candidates that answer should be the likely ones. */
import type { Rankable } from "../../lib/code/rank/rank.ts";
import { type Signal, scoreOf, type Weights } from "../../lib/code/rank/signals.ts";
import { groupBy } from "../../lib/model/lists.ts";

const FOLDS = 5;
const STEPS = 120;
const STEP_SIZE = 1;
const MOMENTUM = 0.9;
/** Pulls every weight towards 0, as strongly as this many examples pull it away. */
const SHRINKAGE = 1;

export interface Measured extends Rankable {
  span: { start_line: number; end_line: number };
}

/** A question's candidates with their measures, which is all that a fit needs of the index. */
export interface Example {
  repo: string;
  /** Against the other examples. */
  importance: number;
  candidates: Measured[];
  /** The paths that should come first. */
  files: string[];
  /** For each function that should come first, the candidates that would find it. */
  functions: number[][];
}

/** An example as numbers: for each candidate, its fitted signals' measures, and what the others add to its score. */
interface Problem {
  importance: number;
  rows: Float64Array[];
  offsets: number[];
  /** The candidates of each file. */
  files: number[][];
  rightFiles: number[];
  functions: number[][];
}

function problemOf(
  { candidates, files, functions, importance }: Example,
  signals: Signal[],
  weights: Weights,
): Problem {
  // `only_clue` repeats `frame` and `message`, whose weights would be fitted to undo it.
  const unfitted = { ...weights, only_clue: 0, ...Object.fromEntries(signals.map((signal) => [signal, 0])) };
  const all = candidates.map(({ shared, measures }) => ({ ...measures, ...shared }));
  const byPath = groupBy(candidates.keys(), (at) => candidates[at]?.file.path);
  return {
    importance,
    rows: all.map((measures) => Float64Array.from(signals, (signal) => measures[signal] ?? 0)),
    offsets: all.map((measures) => scoreOf(measures, unfitted)),
    files: [...byPath.values()],
    rightFiles: files.map((path) => [...byPath.keys()].indexOf(path)).filter((at) => at >= 0),
    functions: functions.filter(({ length }) => length > 0),
  };
}

function softmax(scores: number[]): { shares: number[]; logSum: number } {
  const best = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return { shares: odds.map((each) => each / total), logSum: best + Math.log(total) };
}

/** How much the problem's log likelihood gains from a rise in each candidate's score. */
function slopesOf({ files, rightFiles, functions }: Problem, scores: number[], support: number): number[] {
  const slopes = scores.map(() => 0);
  const pull = (among: number[], force: number): void => {
    const { shares } = softmax(among.map((at) => scores[at] ?? 0));
    for (const [place, at] of among.entries()) slopes[at] = (slopes[at] ?? 0) + force * (shares[place] ?? 0);
  };
  for (const found of functions) pull(found, 1 / functions.length);
  if (functions.length > 0) pull([...scores.keys()], -1);
  if (rightFiles.length === 0) return slopes;

  // A file stands where its best candidate does, with the support of its others.
  const bests = files.map((own) => own.reduce((best, at) => ((scores[at] ?? 0) > (scores[best] ?? 0) ? at : best)));
  const ofFiles = files.map(
    (own, file) =>
      (1 - support) * (scores[bests[file] ?? 0] ?? 0) + support * softmax(own.map((at) => scores[at] ?? 0)).logSum,
  );
  for (const [file, share] of softmax(ofFiles).shares.entries()) {
    const force = Number(rightFiles.includes(file)) / rightFiles.length - share;
    pull([bests[file] ?? 0], (1 - support) * force);
    pull(files[file] ?? [], support * force);
  }
  return slopes;
}

/** The weights of `signals`, rounded as they are committed. The other signals keep those of `weights`. */
export function fitWeights(examples: Example[], signals: Signal[], weights: Weights): Weights {
  const problems = examples.map((example) => problemOf(example, signals, weights));
  const total = examples.reduce((sum, { importance }) => sum + importance, 0);
  const fitted = new Float64Array(signals.length);
  const velocity = new Float64Array(signals.length);
  for (let step = 0; step < STEPS; step++) {
    const gradient = fitted.map((weight) => -SHRINKAGE * weight);
    for (const problem of problems) {
      const scores = problem.rows.map((row, at) => dot(row, fitted) + (problem.offsets[at] ?? 0));
      const slopes = slopesOf(problem, scores, weights.other_hits ?? 0);
      for (const [at, row] of problem.rows.entries()) addTo(gradient, row, problem.importance * (slopes[at] ?? 0));
    }
    addTo(velocity, velocity, MOMENTUM - 1);
    addTo(velocity, gradient, STEP_SIZE / total);
    addTo(fitted, velocity, 1);
  }
  return Object.fromEntries(signals.map((signal, at) => [signal, Math.round((fitted[at] ?? 0) * 100) / 100]));
}

/** Gives each example the weights that were fitted without its repository's fold. */
export function crossValidate(examples: Example[], signals: Signal[], weights: Weights): (example: Example) => Weights {
  const repos = [...new Set(examples.map(({ repo }) => repo))];
  const foldOf = ({ repo }: Example): number => repos.indexOf(repo) % FOLDS;
  const folds = Array.from({ length: FOLDS }, (_, fold) => {
    const others = examples.filter((example) => foldOf(example) !== fold);
    return { ...weights, ...fitWeights(others, signals, weights) };
  });
  return (example) => folds[foldOf(example)] ?? weights;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

function addTo(sums: Float64Array, values: Float64Array, factor: number): void {
  for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] as number) + factor * (values[at] as number);
}
