/** Reads the index for a plan, and picks the files that are worth ranking in full. */
import { SPAN_KINDS } from "../../model/code.ts";
import { servesTests } from "../../model/file-roles.ts";
import { pathFilter } from "../../model/globs.ts";
import { comparePaths } from "../../model/paths.ts";
import type { Match, NamedDefinition, Postings, SpanKey } from "../../model/search.ts";
import type { ListedFile, View } from "../../model/view.ts";
import type { Bounds, WellStore } from "../../model/wells.ts";
import { asksFor } from "./asked-roles.ts";
import { addTextScores, type Corpus, fileIn, postingsIn, readCorpus, type WordStores } from "./corpus.ts";
import { exactly } from "./matches.ts";
import type { Plan } from "./plan.ts";

/** What a match is worth in a file's path, among its symbols and in its body. */
const FIELD_WEIGHTS = { path: 4, symbols: 2, body: 0.5 } as const;
/** Tests repeat a question's words, and would crowd out the code that they test. */
const TEST_FILE_WORTH = 0.6;
/** A name with more definitions than this, on all refs, costs one more round trip, for those in the candidates alone. */
const FEW_DEFINITIONS = 2000;
/**
 * How many files are ranked in full. Fewer lose answers that the ranker would have raised. The more files there are,
 * the more of them have a word of the query in their path, which alone can put them ahead of the answer.
 */
const CANDIDATES = { least: 50, oneIn: 36, most: 500 } as const;

export interface SearchFilter {
  /** A span must lie within each of these. */
  within: Bounds[];
  language?: string;
  /** A kind of span or of file. */
  kind?: string;
}

export interface SearchStores extends WordStores {
  wells: Pick<WellStore, "spans">;
}

export interface CandidateFile extends ListedFile {
  /** The key of its project. */
  project: number;
  /** BM25; higher is better. */
  text_score: number;
}

/** What the index knows about a query. Every span here lies in one of `files`. */
export interface Evidence {
  /** The files that were searched. */
  fileCount: number;
  files: CandidateFile[];
  /** For each probe, how many of `fileCount` have it, and the spans that do. */
  findings: { fileCount: number; spans: SpanKey[] }[];
  definitions: NamedDefinition[];
  /** When set, no other span may be a hit. */
  eligible?: SpanKey[];
}

/** Says which of these spans of a file lie within some bounds. */
export type SpanFilter = (file: ListedFile, ordinals: number[]) => number[];

export async function spanFilter({ wells }: SearchStores, views: View[], bounds: Bounds): Promise<SpanFilter> {
  const hasPath = pathFilter(bounds);
  const named = (await Promise.all(views.map((view) => wells.spans(view, bounds)))).flat();
  const keys = new Set(named.map(({ version, ordinal }) => `${version} ${ordinal}`));
  return (file, ordinals) => {
    if (hasPath(file.path)) return ordinals;
    return keys.size === 0 ? [] : ordinals.filter((ordinal) => keys.has(`${file.version} ${ordinal}`));
  };
}

/** Best first. Ties go by path, so that the order does not depend on when files were uploaded. */
function orderFiles(plan: Plan, corpus: Corpus, scores: Map<number, number>, preferred: Postings[]): ListedFile[] {
  const testWorth = asksFor("test", plan.text) ? 1 : TEST_FILE_WORTH;
  const ranked: { file: ListedFile; isPreferred: number; worth: number }[] = [];
  for (const [version, score] of scores) {
    const file = fileIn(corpus, version);
    const isPreferred = Number(preferred.some((postings) => postings.has(version)));
    if (file) ranked.push({ file, isPreferred, worth: score * (servesTests(file.path) ? testWorth : 1) });
  }
  ranked.sort((a, b) => b.isPreferred - a.isPreferred || b.worth - a.worth || comparePaths(a.file.path, b.file.path));
  return ranked.map(({ file }) => file);
}

function candidateCount({ fileCount }: Corpus): number {
  return Math.min(Math.max(Math.ceil(fileCount / CANDIDATES.oneIn), CANDIDATES.least), CANDIDATES.most);
}

/** Everything is asked for at once, so this is one round trip for any number of views. */
export async function gatherEvidence(
  stores: SearchStores,
  views: View[],
  plan: Plan,
  { within, language, kind }: SearchFilter,
  hitCount: number,
): Promise<Evidence> {
  const spanKind = SPAN_KINDS.find((candidate) => candidate === kind);
  const isBySpan = spanKind !== undefined || within.flat().some((member) => member.kind === "span");
  const required = plan.required ?? (isBySpan ? plan.anyWord : undefined);
  const askedNames = plan.askedNames.map(exactly);
  const wanted = [
    ...plan.fileTerms.map(({ match }) => match),
    ...plan.probes.flatMap(({ files, spans }) => [files, spans]),
    ...askedNames,
  ];
  const distinct = new Map(wanted.map((match) => [JSON.stringify(match), match]));

  const [{ corpus, postings }, requiredByView, definitionsByView, filters] = await Promise.all([
    readCorpus(stores, views, [...distinct.values()]),
    required && Promise.all(views.map(async (view) => (await stores.search.postings(view, [required], spanKind))[0])),
    Promise.all(views.map((view) => stores.search.fewDefinitions(view, plan.definitions, FEW_DEFINITIONS))),
    Promise.all(within.map((bounds) => spanFilter(stores, views, bounds))),
  ]);
  const byMatch = new Map([...distinct.keys()].map((key, at) => [key, postings[at]]));
  const postingsOf = (match: Match): Postings => byMatch.get(JSON.stringify(match)) ?? new Map();
  const matching = requiredByView && postingsIn(corpus, requiredByView);

  let scores = new Map<number, number>();
  for (const { match, field } of plan.fileTerms) addTextScores(scores, corpus, postingsOf(match), FIELD_WEIGHTS[field]);
  if (matching) scores = new Map([...matching.keys()].map((version) => [version, scores.get(version) ?? 0]));

  const fileLimit = Math.max(candidateCount(corpus), hitCount);
  const files: CandidateFile[] = [];
  const eligible: SpanKey[] = [];
  for (const file of orderFiles(plan, corpus, scores, askedNames.map(postingsOf))) {
    const { version } = file;
    if ((language && file.language !== language) || (kind && !spanKind && file.kind !== kind)) continue;
    // Without `matching` the filters go by path alone, and any span stands for the file.
    const ordinals = filters.reduce((left, filter) => filter(file, left), matching?.get(version)?.spans ?? [0]);
    if (ordinals.length === 0) continue;
    for (const ordinal of ordinals) eligible.push({ version, ordinal });
    const project = views[corpus.lists.findIndex((list) => list.has(version))]?.project ?? 0;
    if (files.push({ ...file, project, text_score: scores.get(version) ?? 0 }) === fileLimit) break;
  }

  const versions = files.map((file) => file.version);
  const definitions = await Promise.all(
    views.map((view, at) => definitionsByView[at] ?? stores.search.definitionsIn(view, plan.definitions, versions)),
  );
  const candidates = new Set(versions);
  const spansOf = (found: Postings): SpanKey[] =>
    versions.flatMap((version) => found.get(version)?.spans.map((ordinal) => ({ version, ordinal })) ?? []);
  return {
    fileCount: corpus.fileCount,
    files,
    findings: plan.probes.map((probe) => ({
      fileCount: postingsOf(probe.files).size,
      spans: spansOf(postingsOf(probe.spans)),
    })),
    definitions: definitions.flat().filter(({ version }) => candidates.has(version)),
    eligible: matching && eligible,
  };
}
