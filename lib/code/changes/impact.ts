/** What a change does to the rest of its project: what it leaves dangling, what depends on it, and what to test. */

import { groupBy } from "../../model/lists.ts";
import type { Services } from "../../model/services.ts";
import type { View } from "../../model/view.ts";
import { CodeGraph } from "../graph/code-graph.ts";
import { type Comparison, codeIn } from "./compare.ts";
import { type Breakage, type DanglingPlace, findDangling } from "./dangling.ts";
import type { DefinitionChange } from "./definitions.ts";
import { type Dependent, findDependents, type Start, trailOf } from "./dependents.ts";
import { findImporters, type Importer } from "./importers.ts";
import { findMentions, findRequests, type Mention } from "./mentions.ts";
import { hasTests, testFilesIn } from "./test-files.ts";
import { scoreByWords } from "./test-words.ts";
import { type RankedTest, rankTests } from "./tests.ts";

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

function startsOf({ definitions }: Comparison, dangling: DanglingPlace[], mentions: Mention[]): Start[] {
  const changed = definitions.flatMap(({ change, after }) =>
    after && START_WEIGHTS[change] > 0 ? [{ term: after.span.id, weight: START_WEIGHTS[change] }] : [],
  );
  const broken = dangling.map(({ source_path, name, line, confidence }) => ({
    term: source_path,
    weight: confidence === "resolved" ? 1 : DOUBTFUL_USE_WEIGHT,
    use: { name, line, isGuess: confidence !== "resolved" },
  }));
  const reading = mentions.map(({ path, line, named }) => ({
    term: path,
    weight: 1,
    use: { name: named, line, isGuess: true },
  }));
  return [...broken, ...changed.sort((a, b) => b.weight - a.weight), ...reading];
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
  const others = comparison.files.filter((file) => codeIn(file).length === 0 && file.after?.kind !== "document");
  for (const path of [...comparison.topLevelChanges, ...[...comparison.unread, ...others].map((file) => file.path)]) {
    starts.set(path, { path, weight: 1 });
  }
  return [...starts.values()];
}

/** One test stands for its file, or the tests of a change would crowd out the code that depends on it. */
function nearestFirst(reached: Dependent[]): Dependent[] {
  const inTest = ({ node }: Dependent): number => Number(hasTests(node.file));
  const ordered = reached
    .filter(({ depth, isThroughType }) => depth > 0 && !isThroughType)
    .sort(
      (a, b) =>
        Number(a.isGuess) - Number(b.isGuess) || a.depth - b.depth || inTest(a) - inTest(b) || b.weight - a.weight,
    );
  const byFile = groupBy(ordered, ({ node }) => node.file);
  return ordered.filter((each) => !hasTests(each.node.file) || byFile.get(each.node.file)?.[0] === each);
}

export async function impactOf(services: Services, base: View, view: View, comparison: Comparison): Promise<Impact> {
  const graph = new CodeGraph(services.graph, view);
  const [files, breakage, mentions, wordScores] = await Promise.all([
    services.code.fileSet(view, { only: "tests" }).then((tests) => services.code.filesOf(view, tests)),
    findDangling(services, { before: base, after: view, comparison }),
    findMentions(services, view, comparison),
    scoreByWords(services, view, comparison),
  ]);
  const tests = testFilesIn(files);
  const starts = startsOf(comparison, breakage.places, mentions);
  const dependents = await findDependents(graph, starts.slice(0, MAX_STARTS));
  const [importers, requests] = await Promise.all([
    findImporters(graph, importStarts(comparison, dependents.reached, dependents.openFiles)),
    findRequests(services, view, comparison, dependents.reached),
  ]);
  const evidence = { dependents: dependents.reached, importers: importers.reached, requests, wordScores };

  const isWhole = comparison.unread.length === 0;
  const completeness = {
    affected: isWhole && dependents.complete && starts.length <= MAX_STARTS,
    tests: importers.complete && starts.length <= MAX_STARTS,
  };
  return {
    graph,
    breakage,
    affected: nearestFirst(dependents.reached),
    tests: await rankTests(graph, { comparison, tests, ...evidence }),
    incomplete: (["affected", "tests"] as const).filter((name) => !completeness[name]),
  };
}
