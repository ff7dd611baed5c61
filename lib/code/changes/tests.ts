/** Ranks the test files that a change may break. */

import { servesTests } from "../../model/file-roles.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import type { View } from "../../model/view.ts";
import type { Node } from "../graph/nodes.ts";
import { STOP_WORDS } from "../rank/matches.ts";
import { tokenize } from "../rank/tokenizer.ts";
import { scoreFiles, type VoteStores } from "../rank/votes.ts";
import type { Comparison } from "./compare.ts";
import { placeOf } from "./definitions.ts";
import { type Dependent, trailOf } from "./dependents.ts";
import { type Importer, importTrailOf } from "./importers.ts";
import type { Request } from "./mentions.ts";
import { folderOf, isRunnerSettings, subjectOfFile } from "./test-files.ts";

/** A test's score is the sum of these signals, each a measure of 0 to 1 times its weight. */
const WEIGHTS = {
  /** The test file itself has changed. */
  edited: 10,
  /** It uses what has changed, directly or through other code. */
  uses: 3,
  /** It requests a route whose handler has changed, or uses what has. */
  requests: 3,
  /** It has the name of a changed file, best in a like folder. */
  name: 2.5,
  /** It has the words of the changed lines. This only orders the tests that another signal found. */
  words: 2,
  /** It imports a changed file, directly or through others. */
  imports: 1,
} as const;
type Signal = keyof typeof WEIGHTS;

/** The signals that say why a test is listed, the most telling first. */
const REASONS = ["edited", "uses", "requests", "name", "imports"] as const;
/** What lies in such a folder is for the tests beside the folder. */
const DATA_FOLDER = /(?<=^|\/)_*(?:fixtures?|test[-_]?data|snapshots)_*\/.*/;
const MAX_WORDS = 80;

export interface RankedTest {
  source_path: string;
  /** The way from the test to the change. */
  reason: string;
}

export interface TestEvidence {
  comparison: Comparison;
  /** The versions of all test files, by path. */
  tests: ReadonlyMap<string, number>;
  dependents: Dependent[];
  importers: Importer[];
  requests: Request[];
  /** BM25 of the change's words, by version. */
  wordScores: Map<number, number>;
}

type Finding = { path: string; measure: number; reason?: string };

/** The words of the changed definitions' names, then those of the lines that were gained or lost. */
function changedWords({ definitions }: Comparison): string[] {
  const names = definitions.map((change) => placeOf(change).span.qualified_name);
  const lines = definitions.flatMap(({ before, after }) => {
    const [was, is] = [new Set(before?.ownText.split("\n")), new Set(after?.ownText.split("\n"))];
    return [...was, ...is].filter((line) => was.has(line) !== is.has(line));
  });
  const tokens = [names, lines]
    .map((texts) => tokenize(texts.join("\n")))
    .flatMap(({ wholes, words }) => [...wholes, ...words]);
  return [...new Set(tokens)].filter((token) => token.length > 2 && !STOP_WORDS.has(token)).slice(0, MAX_WORDS);
}

export function scoreByWords(stores: VoteStores, view: View, comparison: Comparison): Promise<Map<number, number>> {
  return scoreFiles(stores, view, changedWords(comparison));
}

/** Rust keeps a file's tests in the file, in a module of that name. */
const isInlineTest = (node?: Node): boolean =>
  node !== undefined && ((node.kind === "module" && node.name === "tests") || isInlineTest(node.parent));

function byUse({ dependents, tests }: TestEvidence): Finding[] {
  const inTests = dependents.filter(
    ({ node, depth }) => depth > 0 && (tests.has(node.file.path) || isInlineTest(node)),
  );
  return [...groupBy(inTests, ({ node }) => node.file.path)].map(([path, users]) => {
    const [nearest] = users.toSorted(
      (a, b) => Number(a.isThroughType) - Number(b.isThroughType) || a.depth - b.depth || b.weight - a.weight,
    );
    // A second test of the same thing adds less than a test of another.
    const measure = Math.hypot(...users.map(({ weight }) => weight));
    const trail = nearest ? trailOf(nearest).slice(nearest.node.kind === "file" ? 1 : 0) : [];
    const isDoubtful = nearest?.isGuess || nearest?.isThroughType;
    return { path, measure, reason: `${isDoubtful ? "may use" : "uses"} it: ${trail.join(" → ")}` };
  });
}

function byRequest({ requests, tests }: TestEvidence): Finding[] {
  return requests
    .filter(({ path }) => tests.has(path))
    .map(({ path, weight, trail }) => ({ path, measure: weight, reason: `may request it: ${trail.join(" → ")}` }));
}

/** A test of a changed file, or one whose snapshot or data has changed. */
function byName({ comparison, tests }: TestEvidence): Finding[] {
  const changed = groupBy(
    comparison.files.filter(({ path, before, after }) =>
      (after ?? before)?.kind === "code" ? !servesTests(path) : servesTests(path),
    ),
    ({ path }) => subjectOfFile(path),
  );
  const foldersOf = (path: string): string[] =>
    folderOf(path)
      .split("/")
      .filter((name) => !/^(|src|lib|main|tests?)$/.test(name));
  return [...tests.keys()].flatMap((path) => {
    const findings = (changed.get(subjectOfFile(path)) ?? []).map((file) => {
      const [own, others] = [foldersOf(path), foldersOf(file.path)];
      const apart = own.length + others.length - 2 * own.filter((name) => others.includes(name)).length;
      return { path, measure: 1 / (1 + apart / 2), reason: `is named after ${file.path}` };
    });
    return findings.sort((a, b) => b.measure - a.measure).slice(0, 1);
  });
}

function byImport({ importers, tests }: TestEvidence): Finding[] {
  const reasonOf = (importer: Importer): string => `may load it: ${importTrailOf(importer).join(" → ")}`;
  return importers.flatMap((importer) => {
    const { path, weight: measure, via, isImported } = importer;
    if (tests.has(path)) return via ? [{ path, measure, reason: reasonOf(via) }] : [];
    // A helper that nothing imports, such as conftest.py, is loaded by the runner for the tests beside and below it.
    const isLoadedByRunner = isImported === false && servesTests(path) && !/\.snap$|__mocks__/.test(path);
    const isSettings = isRunnerSettings(path) || (via !== undefined && path.endsWith(".json"));
    if (!isLoadedByRunner && !isSettings) return [];
    const folder = folderOf(path).replace(DATA_FOLDER, "");
    const below = [...tests.keys()].filter((test) => test.startsWith(folder));
    return below.map((test) => ({
      path: test,
      measure: measure / Math.sqrt(below.length),
      reason: reasonOf(importer),
    }));
  });
}

/** Best first. */
export function rankTests(evidence: TestEvidence): RankedTest[] {
  const { comparison, tests, wordScores } = evidence;
  const edited = comparison.files.filter(({ path, after }) => after && tests.has(path));
  const found: Record<(typeof REASONS)[number], Finding[]> = {
    edited: edited.map(({ path, change }) => ({ path, measure: 1, reason: `is itself ${change}` })),
    uses: byUse(evidence),
    requests: byRequest(evidence),
    name: byName(evidence),
    imports: byImport(evidence),
  };
  const ranked = new Map<string, { score: number; reason?: string }>();
  function add(signal: Signal, findings: Finding[]): void {
    const best = new Map(findings.toSorted((a, b) => a.measure - b.measure).map((finding) => [finding.path, finding]));
    const top = findings.reduce((most, { measure }) => Math.max(most, measure), Number.MIN_VALUE);
    for (const { path, measure, reason } of best.values()) {
      const { score = 0, reason: earlier = reason } = ranked.get(path) ?? {};
      ranked.set(path, { score: score + (WEIGHTS[signal] * measure) / top, reason: earlier });
    }
  }
  for (const signal of REASONS) add(signal, found[signal]);
  add(
    "words",
    [...ranked.keys()].map((path) => ({ path, measure: wordScores.get(tests.get(path) ?? 0) ?? 0 })),
  );
  return [...ranked]
    .sort(([path, one], [otherPath, other]) => other.score - one.score || comparePaths(path, otherPath))
    .map(([source_path, { reason = "" }]) => ({ source_path, reason }));
}
