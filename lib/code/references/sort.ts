/** Sorts the lines that have a word by what it means there, reading the graph of their files a portion at a time. */

import type { GraphStore } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import type { ListedFile, View } from "../../model/view.ts";
import { CodeGraph } from "../graph/code-graph.ts";
import type { Resolver } from "../graph/resolver.ts";
import type { MatchedLine } from "../grep/scan.ts";
import { FileSorter, type Finding, IN_TEXT, readUnparsed } from "./file-sorter.ts";
import { resolveInPublishers } from "./publishers.ts";
import type { Target } from "./target.ts";

/** The files, what they import, and a few steps through re-exports or types. */
const ROUND_TRIPS = 5;
/** The source of the files that are resolved together. Their graph and that of their imports must fit in memory. */
const PORTION_BYTES = 8_000_000;

export interface SortedLine extends MatchedLine {
  findings: Finding[];
}

export interface SortedPortion {
  lines: SortedLine[];
  /** False when the round trips or the memory ran out, so that some meanings are `unknown` that need not be. */
  settled: boolean;
}

/** The lines in order, cut between files. */
export function portionsOf(lines: MatchedLine[]): MatchedLine[][] {
  const portions: MatchedLine[][] = [];
  let bytes = Infinity;
  for (const [file, inFile] of groupBy(lines, (line) => line.file)) {
    if (bytes >= PORTION_BYTES) {
      portions.push([]);
      bytes = 0;
    }
    if (file.kind === "code") bytes += file.size_bytes;
    for (const line of inFile) portions.at(-1)?.push(line);
  }
  return portions;
}

/** The views are resolved side by side, so that they share their round trips. */
export async function sortPortion(
  store: GraphStore,
  views: View[],
  target: Target,
  portion: MatchedLine[],
): Promise<SortedPortion> {
  const byView = groupBy(portion, ({ view }) => view);
  const sortView = (resolver: Resolver, view: number): SortedLine[] =>
    [...groupBy(byView.get(view) ?? [], ({ file }) => file)].flatMap(([file, lines]) =>
      file.kind === "code" ? sortCode(resolver, target, file, lines) : sortDocument(target, lines),
    );
  const solutions = await Promise.all(
    views.map((view, index) => new CodeGraph(store, view).solve(ROUND_TRIPS, (resolver) => sortView(resolver, index))),
  );
  const lines = solutions.flatMap(({ result }) => result);
  await resolveInPublishers(store, views, target, lines);
  return { lines, settled: solutions.every(({ settled }) => settled) };
}

function sortCode(resolver: Resolver, target: Target, listed: ListedFile, lines: MatchedLine[]): SortedLine[] {
  const { loaded } = resolver;
  const misses = loaded.misses;
  const [file] = loaded.load([listed]);
  const sorter = file?.family ? new FileSorter(resolver, file, target) : undefined;
  const sorted = lines.map((line) => ({
    ...line,
    findings: sorter?.findingsOn(line.line, line.text) ?? readUnparsed(line.text, target),
  }));
  if (loaded.misses === misses) return sorted;
  // What was decided without a file that it depends on may be wrong.
  return sorted.map((line) => ({ ...line, findings: line.findings.map(({ kind }) => ({ kind, meaning: "unknown" })) }));
}

/** A heading or a key is the definition only where no code has its name. */
function sortDocument(target: Target, lines: MatchedLine[]): SortedLine[] {
  const isRoot = ({ file, line }: MatchedLine): boolean =>
    target.isUndefined && target.roots.some((root) => root.file.stored.version === file.version && root.line === line);
  return lines.map((line) => ({
    ...line,
    findings: [isRoot(line) ? { kind: "definition", meaning: "target" } : IN_TEXT],
  }));
}
