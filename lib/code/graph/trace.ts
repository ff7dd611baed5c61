import type { Span } from "../../model/code.ts";
import { pathFilter } from "../../model/globs.ts";
import type { Direction, Predicate } from "../../model/graph.ts";
import { artifactId, splitSpanId } from "../../model/ids.ts";
import { FILE_LEVEL } from "../../model/references.ts";
import type { Bounds } from "../../model/wells.ts";
import type { CodeGraph } from "./code-graph.ts";
import type { LoadedFiles } from "./loaded-files.ts";
import { Neighbours } from "./neighbours.ts";
import type { Node } from "./nodes.ts";
import { fileWithId, findRoots, type RootOptions, type Roots } from "./roots.ts";
import { nameSegments, TERMS } from "./terms.ts";
import { everyUser, UsingFiles } from "./using-files.ts";
import { type Reached, type Step, walk } from "./walk.ts";

/** The files read for the users of a node that is no start. It shares the page with many. */
const MAX_USING_FILES = 300;
const MIN_USING_FILES = 30;
/** The share of a question's bytes for the users of its starts. The rest is for what they import. */
const PORTION_SHARE = 0.2;
/** Some 400 files. However much memory there is, a page should not wait for more. */
const MAX_PORTION_BYTES = 4_000_000;
/** A term that names more definitions than this starts from the first ones only. */
export const MAX_ROOTS = 20;

/** Where a page begins: in which portion of the starts' users, and after how many of its steps. */
export interface PageStart {
  portion: number;
  offset: number;
}

export interface Question extends PageStart, Pick<RootOptions, "path" | "lines"> {
  term: string;
  /** When the term is a span's id, that span. It may be a stretch of a definition, or lines outside any. */
  span?: Promise<Span | undefined>;
  depth: number;
  direction: Direction;
  predicates: ReadonlySet<Predicate>;
  bounds?: Bounds;
  limit: number;
}

export interface Trace {
  /** All that the term names, and those that lie within the bounds. */
  roots: Roots;
  starts: Node[];
  steps: Step[];
  /** Whether the walk goes on after these steps, in this portion and in a later one. */
  hasMore: boolean;
  hasMorePortions: boolean;
  /** The nodes that may have users that were not looked for. */
  hubs: Node[];
  /** False when the round trips or the memory ran out before every reference was resolved. */
  settled: boolean;
}

/** One page of a walk from a term. With the one for authentication, it takes at most 2 × depth + 3 round trips. */
export async function trace(graph: CodeGraph, question: Question): Promise<Trace> {
  const { term, path, lines, depth, direction, predicates, limit, portion } = question;
  const { admits, prefers } = admission(question.bounds);
  const [span] = await Promise.all([
    question.span,
    graph.prefetch(({ loaded }) => {
      findRoots(loaded, term, { path, lines, prefers });
      // The term most often ends in the name, whose users can come in the same round trip.
      if (direction !== "out" && portion === 0) loaded.list(everyUser(TERMS.uses(nameSegments(term).at(-1) ?? term)));
    }),
  ]);

  const portionBytes = Math.min(MAX_PORTION_BYTES, graph.store.cacheScope.maxBytes * PORTION_SHARE);
  const maxFiles = Math.min(MAX_USING_FILES, Math.max(MIN_USING_FILES, Math.ceil(limit / 2)));
  const { result, settled } = await graph.solve(2 * depth + 1, (resolver) => {
    const { loaded } = resolver;
    const roots = span ? rootAround(loaded, span) : findRoots(loaded, term, { path, lines, prefers });
    const starts = roots.nodes.filter(admits);
    const files = new UsingFiles(loaded, { starts, portion, portionBytes, maxFiles, prefers });
    const neighbours = new Neighbours(resolver, predicates, files);
    // What the starts use came with the first portion.
    const route = { depth, direction, admits, firstWay: portion > 0 ? ("in" as const) : undefined };
    const page = takePage(walk(starts.slice(0, MAX_ROOTS), neighbours, route), question);
    // While pages remain, only a start that was cut is news.
    const hubs = [...neighbours.cut].filter((node) => !page.hasMore || files.isStart(node));
    return { roots, starts, ...page, hasMorePortions: files.hasMorePortions, hubs };
  });
  return { ...result, settled };
}

/** The definition that a span is or is part of, or else its file. */
function rootAround(loaded: LoadedFiles, { id, ordinal, parent }: Span): Roots {
  const file = fileWithId(loaded, splitSpanId(id)[0]);
  return { nodes: file ? [file.definitions[ordinal] ?? file.node(parent ?? FILE_LEVEL)] : [], complete: true };
}

/** The nodes that lie within the bounds, and the files that do so wholly or in part. */
function admission(bounds: Bounds | undefined): { admits(node: Node): boolean; prefers?(path: string): boolean } {
  if (!bounds) return { admits: () => true };
  const holdsPath = pathFilter(bounds);
  const spans = new Set(bounds.filter(({ kind }) => kind === "span").map(({ id }) => id));
  const filesOfSpans = new Set([...spans].map((id) => splitSpanId(id)[0]));
  const isInSpan = (node?: Node): boolean => node !== undefined && (spans.has(node.id) || isInSpan(node.parent));
  return {
    admits: (node) => holdsPath(node.file.path) || isInSpan(node),
    prefers: (path) => holdsPath(path) || (spans.size > 0 && filesOfSpans.has(artifactId(path))),
  };
}

/** The steps from `offset` on that have at most `limit` nodes between them. */
function takePage(steps: Iterable<Step>, { offset, limit }: Question): Pick<Trace, "steps" | "hasMore"> {
  const page: Step[] = [];
  const nodes = new Set<Reached>();
  let skipped = 0;
  for (const step of steps) {
    if (skipped++ < offset) continue;
    for (const reached of step.nodes) nodes.add(reached);
    if (nodes.size > limit && page.length > 0) return { steps: page, hasMore: true };
    page.push(step);
  }
  return { steps: page, hasMore: false };
}
