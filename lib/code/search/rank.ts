import { roleOf } from "../../model/file-roles.ts";
import { comparePaths } from "../../model/paths.ts";
import type { SpanKey } from "../../model/search.ts";
import type { CandidateFile, Evidence } from "./evidence.ts";
import { fileMeasurer, measureDefinition, nameFit, type WeighedProbe, weighProbes } from "./measures.ts";
import type { Plan } from "./plan.ts";
import { SIGNALS, type Signals, sum, weigh } from "./signals.ts";

export interface Ranked extends SpanKey {
  project: number;
  path: string;
  score: number;
  /** The named parts whose sum is the score. */
  signals(): Signals;
}

/** What is known of a span that may be a hit. The first three are the shares of the query that it has. */
interface SpanTally extends Record<WeighedProbe["type"], number> {
  ordinal: number;
  /** Measures that only a definition with a fitting name has. */
  named?: Signals;
}

/** The evidence about one file. */
interface FileTally {
  file: CandidateFile;
  /** How many spans have each probe. */
  spanCounts: number[];
  /** By ordinal. */
  spans: Map<number, SpanTally>;
}

const scoreOf = (signals: Signals): number => sum(Object.values(signals));

function tally(plan: Plan, probes: WeighedProbe[], evidence: Evidence): FileTally[] {
  const { files, findings, definitions, eligible } = evidence;
  const tallies = new Map<number, FileTally>(
    files.map((file) => [file.version, { file, spanCounts: probes.map(() => 0), spans: new Map() }]),
  );
  function enter({ version, ordinal }: SpanKey): SpanTally {
    const span = { ordinal, word: 0, name: 0, run: 0 };
    tallies.get(version)?.spans.set(ordinal, span);
    return span;
  }
  const spanAt = (key: SpanKey): SpanTally | undefined =>
    tallies.get(key.version)?.spans.get(key.ordinal) ?? (eligible ? undefined : enter(key));
  for (const key of eligible ?? []) enter(key);

  for (const [index, { type, share }] of probes.entries()) {
    for (const key of findings[index]?.spans ?? []) {
      const spanCounts = tallies.get(key.version)?.spanCounts ?? [];
      spanCounts[index] = (spanCounts[index] ?? 0) + 1;
      const span = spanAt(key);
      if (span) span[type] += share;
    }
  }
  for (const definition of definitions) {
    const file = tallies.get(definition.version)?.file;
    const span = spanAt(definition);
    if (!file || !span) continue;
    const isSource = file.kind === "code" && roleOf(file) === undefined;
    const name_fit = isSource ? nameFit(probes, definition) : 0;
    span.named = { name_fit, ...measureDefinition(plan, definition, file) };
  }
  // A file that matches by its path alone is shown by its first span.
  for (const [version, { spans }] of tallies) if (spans.size === 0) spanAt({ version, ordinal: 0 });
  return [...tallies.values()].filter(({ spans }) => spans.size > 0);
}

/** A file's definitions have its first ordinals. */
const isUnnamed = ({ ordinal }: SpanTally, file: CandidateFile): boolean =>
  file.kind === "code" && ordinal >= file.definition_count;

function spanSignals(span: SpanTally, file: CandidateFile): Signals {
  const unnamed = Number(isUnnamed(span, file));
  return weigh({ span_text: span.word, span_runs: span.run, span_name: span.name, unnamed, ...span.named });
}

/** The sum of `spanSignals`, which is too slow for the thousands of spans that have a word. */
function spanScore(span: SpanTally, file: CandidateFile): number {
  if (span.named) return scoreOf(spanSignals(span, file));
  const { span_text, span_runs, span_name, unnamed } = SIGNALS;
  const matches = span_text.weight * span.word + span_runs.weight * span.run + span_name.weight * span.name;
  return matches + (isUnnamed(span, file) ? unnamed.weight : 0);
}

/** Further hits from one file give way to other files, but less so the better their names fit. */
function sameFile({ named }: SpanTally, earlier: number): number {
  return SIGNALS.same_file.weight * Math.sqrt(earlier) * (1 - (named?.name_fit ?? 0));
}

/** The best `count` hits. Ties go by place, so that the order does not depend on when files were uploaded. */
export function rank(plan: Plan, evidence: Evidence, count: number): Ranked[] {
  const probes = weighProbes(plan, evidence);
  const measureFile = fileMeasurer(plan, probes, evidence.files);
  const files = tally(plan, probes, evidence).map(({ file, spanCounts, spans }) => {
    const shared = weigh(measureFile(file, spanCounts));
    const scored = Array.from(spans.values(), (span) => ({ span, own: spanScore(span, file) }));
    const bestSpan = scored.reduce((most, { own }) => Math.max(most, own), Number.NEGATIVE_INFINITY);
    return { file, scored, shared, score: scoreOf(shared) + bestSpan };
  });
  // A file can have a hit only if its best span is one.
  const hits = best(files, count).flatMap(({ file, scored, shared }) => {
    const base = scoreOf(shared);
    return scored
      .sort((a, b) => b.own - a.own || a.span.ordinal - b.span.ordinal)
      .slice(0, count)
      .map(({ span, own }, earlier) => {
        const same_file = sameFile(span, earlier);
        return { file, span, shared, same_file, score: base + own + same_file };
      });
  });
  return best(hits, count).map(({ file, span, score, shared, same_file }) => ({
    version: file.version,
    ordinal: span.ordinal,
    project: file.project,
    path: file.path,
    score,
    signals: () => ({ ...spanSignals(span, file), ...shared, ...(same_file < 0 && { same_file }) }),
  }));
}

function best<Scored extends { file: CandidateFile; score: number }>(all: Scored[], count: number): Scored[] {
  return all.sort((a, b) => b.score - a.score || comparePaths(a.file.path, b.file.path)).slice(0, count);
}
