import { comparePaths } from "../model/paths.ts";
import type { SpanKey } from "../model/search.ts";
import type { CandidateFile, Evidence } from "./evidence.ts";
import { fileMeasurer, measureDefinition, type WeighedProbe, weighProbes } from "./measures.ts";
import type { Plan } from "./plan.ts";
import { SIGNALS, type Signals, sum, weigh } from "./signals.ts";

export interface Ranked extends SpanKey {
  project: number;
  path: string;
  score: number;
  /** The named parts whose sum is the score. */
  signals(): Signals;
}

const SPAN_SIGNALS = { word: "span_text", run: "span_runs", name: "span_name" } as const;

/** The evidence about one file. */
interface Tally {
  file: CandidateFile;
  /** How many spans have each probe. */
  spanCounts: number[];
  /** The sum of its own signals for each span that may be a hit, by ordinal. */
  spans: Map<number, number>;
}

const scoreOf = (signals: Signals): number => sum(Object.values(signals));

/** Thousands of spans have a probe, so only their sums are kept. `spanSignals` takes one sum apart again. */
function tally(plan: Plan, probes: WeighedProbe[], { files, findings, definitions, eligible }: Evidence): Tally[] {
  const tallies = new Map<number, Tally>(
    files.map((file) => [file.version, { file, spanCounts: probes.map(() => 0), spans: new Map() }]),
  );
  for (const { version, ordinal } of eligible ?? []) tallies.get(version)?.spans.set(ordinal, 0);

  function add({ spans }: Tally, ordinal: number, points: number): void {
    if (!eligible || spans.has(ordinal)) spans.set(ordinal, (spans.get(ordinal) ?? 0) + points);
  }

  for (const [index, { type, share }] of probes.entries()) {
    const points = SIGNALS[SPAN_SIGNALS[type]].weight * share;
    for (const { version, ordinal } of findings[index]?.spans ?? []) {
      const found = tallies.get(version);
      if (!found) continue;
      found.spanCounts[index] = (found.spanCounts[index] ?? 0) + 1;
      add(found, ordinal, points);
    }
  }
  for (const definition of definitions) {
    const found = tallies.get(definition.version);
    if (found) add(found, definition.ordinal, scoreOf(weigh(measureDefinition(plan, definition, found.file))));
  }
  // A file that matches by its path alone is shown by its first span.
  for (const found of tallies.values()) if (found.spans.size === 0) add(found, 0, 0);
  return [...tallies.values()].filter(({ spans }) => spans.size > 0);
}

function spanSignals(plan: Plan, probes: WeighedProbe[], evidence: Evidence, file: CandidateFile, at: number): Signals {
  const isHere = ({ version, ordinal }: SpanKey): boolean => version === file.version && ordinal === at;
  const measures: Signals = {};
  for (const [index, { type, share }] of probes.entries()) {
    const signal = SPAN_SIGNALS[type];
    if (evidence.findings[index]?.spans.some(isHere)) measures[signal] = (measures[signal] ?? 0) + share;
  }
  const definition = evidence.definitions.find(isHere);
  return weigh({ ...measures, ...(definition && measureDefinition(plan, definition, file)) });
}

/** The best `count` hits. Ties go by place, so that the order does not depend on when files were uploaded. */
export function rank(plan: Plan, evidence: Evidence, count: number): Ranked[] {
  const probes = weighProbes(plan, evidence);
  const measureFile = fileMeasurer(plan, probes, evidence.files);
  const files = tally(plan, probes, evidence).map(({ file, spanCounts, spans }) => {
    const shared = weigh(measureFile(file, spanCounts));
    let bestSpan = 0;
    for (const own of spans.values()) bestSpan = Math.max(bestSpan, own);
    return { file, spans, shared, score: scoreOf(shared) + bestSpan };
  });
  // A file can have a hit only if its best span is one.
  const hits = best(files, count).flatMap(({ file, spans, shared }) => {
    const base = scoreOf(shared);
    return Array.from(spans, ([ordinal, own]) => ({ ordinal, own }))
      .sort((a, b) => b.own - a.own || a.ordinal - b.ordinal)
      .slice(0, count)
      .map(({ ordinal, own }, earlier) => {
        const same_file = SIGNALS.same_file.weight * Math.sqrt(earlier);
        return { file, ordinal, shared, same_file, score: base + own + same_file };
      });
  });
  return best(hits, count).map(({ file, ordinal, score, shared, same_file }) => ({
    version: file.version,
    ordinal,
    project: file.project,
    path: file.path,
    score,
    signals: () => ({
      ...spanSignals(plan, probes, evidence, file, ordinal),
      ...shared,
      ...(same_file < 0 && { same_file }),
    }),
  }));
}

function best<Scored extends { file: CandidateFile; score: number }>(all: Scored[], count: number): Scored[] {
  return all.sort((a, b) => b.score - a.score || comparePaths(a.file.path, b.file.path)).slice(0, count);
}
