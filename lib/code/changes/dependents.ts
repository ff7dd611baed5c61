/** Walks from changed definitions to the code that uses them, nearest first. */

import { CODE_PREDICATES } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import { Frontier } from "../graph/frontier.ts";
import { confidenceOf, type Edge, type Node } from "../graph/nodes.ts";
import { findDefinitions, findEdges } from "../graph/questions.ts";
import { isType } from "../graph/values.ts";
import { hasTests } from "./test-files.ts";

const DEPENDENCIES = CODE_PREDICATES.filter((predicate) => predicate !== "imports");
/** For each step from the change: the definitions whose users are looked for, and the files read for each. */
const STEPS = [
  { nodes: 150, maxFiles: 100 },
  { nodes: 40, maxFiles: 20 },
  { nodes: 20, maxFiles: 10 },
  { nodes: 10, maxFiles: 10 },
];
/** What is left of a change's weight after a step, after a guess, and on the way from a member to its type. */
const STEP_SHARE = 0.6;
const GUESS_SHARE = 0.4;
const HOLDER_SHARE = 0.35;

/** Where the walk begins: a span's id, or a file's path. */
export interface Start {
  term: string;
  weight: number;
  /** For a use in that file that is no edge: of something that is gone, or of data. What is around it is one step away. */
  use?: { name: string; line: number; isGuess: boolean };
}

export interface Dependent {
  node: Node;
  depth: number;
  /** How much of the change reaches it. It shrinks with each step, and when it is shared among many users. */
  weight: number;
  /** What it uses, one step nearer to the change. */
  via?: Dependent;
  /** In place of `via`, for a use that is no edge. */
  named?: string;
  /** The line of that use. */
  line: number;
  /** Some edge on the way is a guess. */
  isGuess: boolean;
  /** The way leads from a member to its type, whose users may never reach that member. */
  isThroughType: boolean;
}

export interface Dependents {
  /** The starts too, at depth 0. */
  reached: Dependent[];
  /** The files whose importers may depend on the change in ways that no edge shows. */
  openFiles: Set<string>;
  /** False when there are users that the walk did not follow. */
  complete: boolean;
}

/** The names from a dependent back to the change. */
export function trailOf({ node, via, named }: Dependent): string[] {
  return [node.label, ...(via ? trailOf(via) : named ? [named] : [])];
}

class DependentWalk extends Frontier<Node, Dependent> {
  readonly openFiles = new Set<string>();

  constructor() {
    super(({ isThroughType, isGuess }) => 2 * Number(isThroughType) + Number(isGuess));
  }

  /** Methods are also called unseen: by the runtime, a framework, or on a value of unknown type. */
  reachHolders(): void {
    for (const member of this.waiting) {
      const holder = member.node.parent;
      if (!holder || !isType(holder)) continue;
      this.openFiles.add(holder.file.path);
      const weight = member.weight * HOLDER_SHARE;
      this.reach(holder, { ...member, node: holder, via: member, named: undefined, weight, isThroughType: true });
    }
  }

  follow(via: Dependent, edges: Edge[]): void {
    const byUser = groupBy(
      edges.filter(({ subject }) => subject !== via.node),
      ({ subject }) => subject,
    );
    // Nothing that is known calls it, so something unknown does.
    if (byUser.size === 0) this.openFiles.add(via.node.file.path);
    const fileCount = new Set([...byUser.keys()].map(({ file }) => file)).size;
    for (const [node, [first, ...others]] of byUser) {
      const edge = [first, ...others].find((each) => each && confidenceOf(each.rule) === "resolved") ?? first;
      const isGuess = !edge || confidenceOf(edge.rule) !== "resolved";
      this.reach(node, {
        node,
        via,
        depth: via.depth + 1,
        line: edge?.line ?? node.line,
        weight: (via.weight * STEP_SHARE * (isGuess ? GUESS_SHARE : 1)) / Math.sqrt(fileCount),
        isGuess: via.isGuess || isGuess,
        isThroughType: via.isThroughType,
      });
    }
  }
}

/** The walk ends at the tests. */
export async function findDependents(graph: CodeGraph, starts: Start[]): Promise<Dependents> {
  const walk = new DependentWalk();
  const found = await findDefinitions(
    graph,
    starts.map(({ term }) => term),
  );
  let complete = found.settled;
  for (const [at, { weight, use }] of starts.entries()) {
    for (const named of found.result[at]?.nodes ?? []) {
      const node = use ? named.file.nodeAround(use.line) : named;
      const place = use ? { depth: 1, named: use.name, line: use.line } : { depth: 0, line: node.line };
      walk.reach(node, { node, weight, ...place, isGuess: use?.isGuess ?? false, isThroughType: false });
    }
  }

  for (const step of [...STEPS, { nodes: 0, maxFiles: 0 }]) {
    walk.reachHolders();
    const fresh = walk.leave().filter(({ node }) => !hasTests(node.file));
    // What a file does as it loads reaches whoever imports it.
    const next = fresh.filter(({ node }) => node.kind !== "file").slice(0, step.nodes);
    for (const left of fresh.filter((each) => !next.includes(each))) {
      walk.openFiles.add(left.node.file.path);
      complete &&= left.node.kind === "file" || left.isThroughType;
    }
    if (next.length === 0) break;
    const ids = next.map(({ node }) => node.id);
    const edges = await findEdges(graph, ids, { incoming: DEPENDENCIES, outgoing: [], maxFiles: step.maxFiles });
    for (const { node, incoming, complete: hasAll } of edges.result) {
      const via = walk.reached.get(node);
      if (via) walk.follow(via, incoming);
      if (!hasAll || !edges.settled) walk.openFiles.add(node.file.path);
      complete &&= (hasAll && edges.settled) || via?.isThroughType === true;
    }
  }
  return { reached: [...walk.reached.values()], openFiles: walk.openFiles, complete };
}
