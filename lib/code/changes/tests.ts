/** Ranks the test files that a change may break. */

import { servesTests } from "../../model/file-roles.ts";
import { artifactId } from "../../model/ids.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import type { Node } from "../graph/nodes.ts";
import { fileWithId } from "../graph/roots.ts";
import type { Comparison } from "./compare.ts";
import { type Dependent, trailOf } from "./dependents.ts";
import { type Importer, importTrailOf } from "./importers.ts";
import type { Request } from "./mentions.ts";
import { folderOf, hasTests, isRunnerSettings, isTestByFolder, nameOf, subjectOfFile } from "./test-files.ts";
import { scoreTexts, wordsOfChange } from "./test-words.ts";

/** A test's score is the sum of these signals, each a measure of 0 to 1 times its weight. */
const WEIGHTS = {
  /** The test file itself has changed. */
  edited: 10,
  /** It uses what has changed, directly or through other code. */
  uses: 3,
  /** It requests a route whose handler the change reaches, or expects a text that is gone. */
  requests: 3,
  /** It has the name of a changed file, best in a like folder. */
  name: 2.5,
  /** It imports a changed file, directly or through others. */
  imports: 1,
  /** These only order the tests that another signal found: the change's words in its text, its file's name and its titles. */
  words: 2,
  topic: 2,
  titles: 1.5,
} as const;
type Signal = keyof typeof WEIGHTS;

/** What lies in such a folder is for the tests beside the folder. */
const DATA_FOLDER = /(?<=^|\/)_*(?:fixtures?|test[-_]?data|snapshots)_*\/.*/;
/** The best tests so far, whose titles are read. */
const MAX_TITLED = 60;
/** A folder with more tests than this says little of which to run. */
const MAX_NEIGHBOURS = 5;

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
    .map(({ path, weight, reason }) => ({ path, measure: weight, reason }));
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

/** For a change that nothing ties to a test: the few tests of the nearest folder that has any. */
function byFolder({ comparison, tests }: TestEvidence): Finding[] {
  return comparison.files.flatMap(({ path, after, before }) => {
    if ((after ?? before)?.kind !== "code") return [];
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder.slice(0, -1))) {
      const near = [...tests.keys()].filter((test) => test.startsWith(folder));
      if (near.length > MAX_NEIGHBOURS) break;
      if (near.length > 0) return near.map((test) => ({ path: test, measure: 1, reason: `is near ${path}` }));
    }
    return [];
  });
}

class Ranking {
  readonly #tests = new Map<string, { score: number; reason?: string }>();

  /** Each measure counts as its share of the highest. A test keeps the first reason that it gets. */
  add(weight: number, findings: Finding[]): void {
    const best = new Map(findings.toSorted((a, b) => a.measure - b.measure).map((finding) => [finding.path, finding]));
    const top = findings.reduce((most, { measure }) => Math.max(most, measure), Number.MIN_VALUE);
    for (const { path, measure, reason } of best.values()) {
      const { score = 0, reason: earlier = reason } = this.#tests.get(path) ?? {};
      this.#tests.set(path, { score: score + (weight * measure) / top, reason: earlier });
    }
  }

  addScores(signal: Signal, paths: string[], scores: number[]): void {
    this.add(
      WEIGHTS[signal],
      paths.map((path, at) => ({ path, measure: scores[at] ?? 0 })),
    );
  }

  get tests(): RankedTest[] {
    return [...this.#tests]
      .sort(([path, one], [otherPath, other]) => other.score - one.score || comparePaths(path, otherPath))
      .map(([source_path, { reason = "" }]) => ({ source_path, reason }));
  }

  get paths(): string[] {
    return this.tests.map(({ source_path }) => source_path);
  }
}

/** The more tests use a change about equally, the less it says that one of them does. */
function weightOfUses(uses: Finding[]): number {
  const measures = uses.map(({ measure }) => measure);
  const top = measures.reduce((most, measure) => Math.max(most, measure), Number.MIN_VALUE);
  return (
    WEIGHTS.uses /
    Math.sqrt(
      Math.max(
        1,
        measures.reduce((sum, measure) => sum + measure / top, 0),
      ),
    )
  );
}

/** Best first. */
export async function rankTests(graph: CodeGraph, evidence: TestEvidence): Promise<RankedTest[]> {
  const { comparison, tests, wordScores } = evidence;
  const ranking = new Ranking();
  const edited = comparison.files.filter(({ path, after }) => after && tests.has(path));
  const uses = byUse(evidence);
  // The most telling reasons come first.
  ranking.add(
    WEIGHTS.edited,
    edited.map(({ path, change }) => ({ path, measure: 1, reason: `is itself ${change}` })),
  );
  ranking.add(weightOfUses(uses), uses);
  ranking.add(WEIGHTS.requests, byRequest(evidence));
  ranking.add(WEIGHTS.name, byName(evidence));
  ranking.add(WEIGHTS.imports, byImport(evidence));
  if (ranking.paths.length === 0) ranking.add(WEIGHTS.imports, byFolder(evidence));

  const worth = wordsOfChange(comparison);
  const found = ranking.paths;
  const topics = found.map((path) => nameOf(path).replace(/\..*|^test_|_test\./g, " "));
  ranking.addScores(
    "words",
    found,
    found.map((path) => wordScores.get(tests.get(path) ?? 0) ?? 0),
  );
  ranking.addScores("topic", found, scoreTexts(topics, worth));

  const wanted = ranking.paths.filter((path, at) => at < MAX_TITLED || isTestByFolder(path));
  const { result: files } = await graph.solve(1, ({ loaded }) =>
    wanted.flatMap((path) => fileWithId(loaded, artifactId(path)) ?? []),
  );
  const titles = files.map(({ definitions }) => definitions.map(({ name }) => name).join("\n"));
  ranking.addScores(
    "titles",
    files.map(({ path }) => path),
    scoreTexts(titles, worth),
  );
  const helpers = new Set(files.filter((file) => isTestByFolder(file.path) && !hasTests(file)).map(({ path }) => path));
  return ranking.tests.filter(({ source_path }) => !helpers.has(source_path));
}
