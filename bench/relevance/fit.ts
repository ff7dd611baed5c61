/** Fits explore's weights by softmax regression: the candidates that a fix changed should be the likely ones. */
import { findCandidates, rank } from "../../lib/code/explore/rank.ts";
import { readReport } from "../../lib/code/explore/report.ts";
import {
  FITTED_SIGNALS,
  type FittedSignal,
  type Measures,
  scoreOf,
  WEIGHTS,
  type Weights,
} from "../../lib/code/explore/signals.ts";
import { groupBy } from "../../lib/model/lists.ts";
import { type IndexedReport, isHitFor, type Outcome, outcomeOf, type Report } from "./reports.ts";
import type { Place } from "./score.ts";

const SIGNALS = Object.keys(FITTED_SIGNALS) as FittedSignal[];
const STEPS = 150;
const STEP_SIZE = 1;
const MOMENTUM = 0.9;
/** Pulls every weight towards 0, as strongly as this many reports pull it away. */
const SHRINKAGE = 1;

/** A report's candidates with their measures, which is all that a fit needs of the index. */
export interface Example extends Report {
  candidates: { span: Required<Place>; measures: Measures }[];
}

export async function exampleOf({ project, ref, ...report }: IndexedReport): Promise<Example> {
  const view = await project.view(ref);
  const { candidates } = await findCandidates(project.services, view, readReport(report.text), { within: [] });
  return {
    ...report,
    candidates: candidates.map(({ span: { path, start_line, end_line }, measures }) => ({
      span: { path, start_line, end_line },
      measures,
    })),
  };
}

/** An example as numbers. */
interface Problem {
  /** For each candidate, its fitted signals' measures, and what the others add to its score. */
  rows: number[][];
  offsets: number[];
  /** For each changed file and function, the candidates that would find it, and its part in the example's loss. */
  targets: { found: number[]; share: number }[];
}

function problemOf({ files, candidates }: Example): Problem {
  // `only_clue` repeats `frame` and `message`, whose weights would be fitted to undo it.
  const unfitted = { ...WEIGHTS, only_clue: 0, ...Object.fromEntries(SIGNALS.map((signal) => [signal, 0])) };
  const where = (finds: (span: Required<Place>) => boolean): number[] =>
    candidates.flatMap(({ span }, at) => (finds(span) ? at : []));
  const byFile = files.map(({ path }) => where((span) => span.path === path));
  const byFunction = files.flatMap(({ path, functions }) =>
    functions.map((lines) => where((span) => isHitFor(span, path, lines))),
  );
  return {
    rows: candidates.map(({ measures }) => SIGNALS.map((signal) => measures[signal] ?? 0)),
    offsets: candidates.map(({ measures }) => scoreOf(measures, unfitted)),
    targets: [byFile, byFunction]
      .flatMap((sets) => sets.map((found) => ({ found, share: 1 / 2 / sets.length })))
      .filter(({ found }) => found.length > 0),
  };
}

/** Adds the gradient of the problem's log likelihood: the measures of what is right, less those that are expected. */
function addGradient(gradient: number[], { rows, offsets, targets }: Problem, weights: number[]): void {
  const odds = rows.map((row, at) =>
    Math.exp(row.reduce((score, measure, signal) => score + measure * (weights[signal] ?? 0), offsets[at] ?? 0)),
  );
  const addMean = (among: number[], factor: number): void => {
    const total = among.reduce((sum, at) => sum + (odds[at] ?? 0), 0);
    for (const at of among) {
      const part = (factor * (odds[at] ?? 0)) / total;
      rows[at]?.forEach((measure, signal) => {
        gradient[signal] = (gradient[signal] ?? 0) + part * measure;
      });
    }
  };
  for (const { found, share } of targets) addMean(found, share);
  addMean([...rows.keys()], -targets.reduce((sum, { share }) => sum + share, 0));
}

/** Rounded to two places, as they are committed. */
export function fitWeights(examples: Example[]): Record<FittedSignal, number> {
  const problems = examples.map(problemOf);
  let weights = SIGNALS.map(() => 0);
  let velocity = weights;
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => -SHRINKAGE * weight);
    for (const problem of problems) addGradient(gradient, problem, weights);
    velocity = velocity.map((speed, at) => MOMENTUM * speed + (STEP_SIZE * (gradient[at] ?? 0)) / problems.length);
    weights = weights.map((weight, at) => weight + (velocity[at] ?? 0));
  }
  const entries = SIGNALS.map((signal, at) => [signal, Math.round((weights[at] ?? 0) * 100) / 100]);
  return Object.fromEntries(entries) as Record<FittedSignal, number>;
}

export function outcomeWith(example: Example, weights: Weights): Outcome {
  return outcomeOf(
    example,
    rank(example.candidates, weights).map(({ span }) => span),
  );
}

/** Each repository's outcomes with weights that were fitted on the other repositories alone. */
export function crossValidate(examples: Example[]): Map<string, Outcome[]> {
  const outcomes = [...groupBy(examples, ({ repo }) => repo)].map(([repo, own]): [string, Outcome[]] => {
    const weights = { ...WEIGHTS, ...fitWeights(examples.filter((example) => example.repo !== repo)) };
    return [repo, own.map((example) => outcomeWith(example, weights))];
  });
  return new Map(outcomes);
}
