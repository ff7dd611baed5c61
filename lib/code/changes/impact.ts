/** What a change does to the rest of its project: what it leaves dangling, what depends on it, and what to test. */

import { groupBy } from "../../model/lists.ts";
import type { Services } from "../../model/services.ts";
import type { View } from "../../model/view.ts";
import { CodeGraph } from "../graph/code-graph.ts";
import type { Comparison } from "./compare.ts";
import { type Breakage, type DanglingPlace, findDangling } from "./dangling.ts";
import type { DefinitionChange } from "./definitions.ts";
import { type Dependent, findDependents, type Start, trailOf } from "./dependents.ts";
import { findImporters, type Importer } from "./importers.ts";
import { testFilesIn } from "./test-files.ts";
import { type RankedTest, rankTests, scoreByWords } from "./tests.ts";

/** The definitions that a walk starts from. */
const MAX_STARTS = 500;
/** Code that is new has few users yet, and code that only moved does what it did. */
const START_WEIGHTS: Record<DefinitionChange["change"], number> = {
  changed: 1,
  renamed: 1,
  added: 0.5,
  moved: 0,
  removed: 0,
};
const DOUBTFUL_USE_WEIGHT = 0.4;
/** A file on the way from a change counts for less than one that has changed. */
const INDIRECT_FILE_SHARE = 0.5;

export interface Impact {
  graph: CodeGraph;
  breakage: Breakage;
  /** Facts before guesses and then nearest first, without the changed definitions themselves. */
  affected: Dependent[];
  tests: RankedTest[];
  /** The lists that may lack something. */
  incomplete: ("affected" | "tests")[];
}

function startsOf({ definitions }: Comparison, dangling: DanglingPlace[]): Start[] {
  const changed = definitions.flatMap(({ change, after }) =>
    after && START_WEIGHTS[change] > 0 ? [{ term: after.span.id, weight: START_WEIGHTS[change] }] : [],
  );
  const broken = dangling.map(({ source_path, name, line, confidence }) => ({
    term: source_path,
    weight: confidence === "resolved" ? 1 : DOUBTFUL_USE_WEIGHT,
    dangling: { name, line, isGuess: confidence !== "resolved" },
  }));
  return [...broken, ...changed.sort((a, b) => b.weight - a.weight)];
}

/** The files from which a change may spread by mere import. */
function importStarts(comparison: Comparison, reached: Dependent[], openFiles: Set<string>): Importer[] {
  const starts = new Map<string, Importer>();
  for (const dependent of reached.filter(({ node }) => openFiles.has(node.file.path))) {
    const { node, depth } = dependent;
    const { path } = node.file;
    const weight = depth === 0 ? 1 : INDIRECT_FILE_SHARE * Math.min(1, dependent.weight);
    const uses = depth === 0 ? [] : trailOf(dependent).filter((name) => name !== path);
    if (weight > (starts.get(path)?.weight ?? 0)) starts.set(path, { path, weight, uses });
  }
  for (const path of [...comparison.topLevelChanges, ...comparison.unread.map((file) => file.path)]) {
    starts.set(path, { path, weight: 1 });
  }
  return [...starts.values()];
}

/** One test stands for its file, or the tests of a change would crowd out the code that depends on it. */
function nearestFirst(reached: Dependent[], isTest: (path: string) => boolean): Dependent[] {
  const inTest = ({ node }: Dependent): number => Number(isTest(node.file.path));
  const ordered = reached
    .filter(({ depth, isThroughType }) => depth > 0 && !isThroughType)
    .sort(
      (a, b) =>
        Number(a.isGuess) - Number(b.isGuess) || a.depth - b.depth || inTest(a) - inTest(b) || b.weight - a.weight,
    );
  const byFile = groupBy(ordered, ({ node }) => node.file);
  return ordered.filter((each) => !isTest(each.node.file.path) || byFile.get(each.node.file)?.[0] === each);
}

export async function impactOf(services: Services, base: View, view: View, comparison: Comparison): Promise<Impact> {
  const graph = new CodeGraph(services.graph, view);
  const [files, breakage, wordScores] = await Promise.all([
    services.code.files(view),
    findDangling(services, { before: base, after: view, comparison }),
    scoreByWords(services, view, comparison),
  ]);
  const tests = testFilesIn(files);
  const isTest = (path: string): boolean => tests.has(path);
  const starts = startsOf(comparison, breakage.places);
  const dependents = await findDependents(graph, starts.slice(0, MAX_STARTS), isTest);
  const importers = await findImporters(
    graph,
    importStarts(comparison, dependents.reached, dependents.openFiles),
    isTest,
  );

  const isWhole = comparison.unread.length === 0;
  const completeness = {
    affected: isWhole && dependents.complete && starts.length <= MAX_STARTS,
    tests: importers.complete && starts.length <= MAX_STARTS,
  };
  return {
    graph,
    breakage,
    affected: nearestFirst(dependents.reached, isTest),
    tests: rankTests({ comparison, tests, dependents: dependents.reached, importers: importers.reached, wordScores }),
    incomplete: (["affected", "tests"] as const).filter((name) => !completeness[name]),
  };
}
