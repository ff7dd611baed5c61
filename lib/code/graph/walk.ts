import { servesTests } from "../../model/file-roles.ts";
import { type Direction, PREDICATES } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import { Frontier } from "./frontier.ts";
import type { Neighbours } from "./neighbours.ts";
import { confidenceOf, type Edge, type Node } from "./nodes.ts";

type Way = "in" | "out";

/** One thing that a walk comes upon: a starting node, or an edge together with both its ends. */
export interface Step {
  nodes: Reached[];
  edge?: Edge;
}

export interface Reached {
  node: Node;
  depth: number;
  /** A trace weighs none above another, so it leaves them in the order reached. */
  weight: 0;
  /** The way that the edge which led here was followed. */
  way?: Way;
}

export interface Route {
  depth: number;
  direction: Direction;
  admits(node: Node): boolean;
  /** The only way in which the starts are left, if not as `direction` says. */
  firstWay?: Way;
}

interface Crossing {
  from: Reached;
  way: Way;
  edge: Edge;
}

/**
 * Walks breadth first, and lazily: what is not taken is never looked up. Each level lists first what goes on the same
 * way (the callers of a caller), then what turns round (a caller's other callees), so a cut loses the least useful.
 */
export function* walk(roots: Node[], neighbours: Neighbours, route: Route): Generator<Step> {
  const { depth, direction, admits, firstWay } = route;
  const ways: Way[] = direction === "both" ? ["in", "out"] : [direction];
  const frontier = new Frontier<Node, Reached>();
  const taken = new Set<string>();
  for (const node of new Set(roots)) yield { nodes: [frontier.reach(node, { node, depth: 0, weight: 0 })] };

  for (let level = 0; level < depth; level++) {
    const left = frontier.leave();
    for (const turning of [false, true]) {
      const crossings = left.flatMap((from) =>
        (level === 0 && firstWay ? [firstWay] : ways)
          .filter((way) => ((from.way ?? way) !== way) === turning)
          .flatMap((way) => {
            const edges = way === "out" ? neighbours.outgoing(from.node) : neighbours.incoming(from.node);
            return edges.map((edge) => ({ from, way, edge }));
          }),
      );
      const fresh = crossings.filter(
        ({ edge }) => admits(edge.subject) && admits(edge.object) && !taken.has(keyOf(edge)),
      );
      for (const { from, way, edge } of inTurns(bestOfEach(fresh))) {
        taken.add(keyOf(edge));
        const node = way === "out" ? edge.object : edge.subject;
        yield { nodes: [from, frontier.reach(node, { node, depth: level + 1, way, weight: 0 })], edge };
      }
    }
  }
}

function keyOf({ subject, predicate, object }: Edge): string {
  return `${subject.id} ${predicate} ${object.id}`;
}

/** 0 for an edge that the code states, 1 for one through an override, and 2 for a guess. */
function doubtOf({ edge: { rule } }: Crossing): number {
  return confidenceOf(rule) === "by_name" ? 2 : Number(rule === "dispatch");
}

/** One crossing for each subject, predicate and object: the surest, and of those the one on the first line. */
function bestOfEach(crossings: Crossing[]): Crossing[] {
  const kept = new Map<string, Crossing>();
  for (const crossing of crossings) {
    const key = keyOf(crossing.edge);
    const other = kept.get(key);
    const isBetter = !other || (doubtOf(crossing) - doubtOf(other) || crossing.edge.line - other.edge.line) < 0;
    if (isBetter) kept.set(key, crossing);
  }
  return [...kept.values()];
}

/**
 * Sure edges before guesses, and the product before its tests. Nodes, ways and predicates take
 * turns, so that no hub crowds out the others.
 */
function inTurns(crossings: Crossing[]): Crossing[] {
  const testFiles = new Set(
    [...new Set(crossings.map(({ edge }) => edge.subject.file))].filter(({ path }) => servesTests(path)),
  );
  const isFromTest = ({ way, edge }: Crossing): boolean => way === "in" && testFiles.has(edge.subject.file);
  const latenessOf = (crossing: Crossing): number => 2 * doubtOf(crossing) + Number(isFromTest(crossing));
  const queues = groupBy(
    crossings,
    (each) => `${each.from.node.id} ${each.way} ${each.edge.predicate} ${latenessOf(each)}`,
  );
  return [...queues.values()]
    .flatMap((queue) =>
      queue.map((crossing, turn) => ({
        crossing,
        turn,
        lateness: latenessOf(crossing),
        rank: PREDICATES.indexOf(crossing.edge.predicate),
      })),
    )
    .sort((a, b) => a.lateness - b.lateness || a.turn - b.turn || a.rank - b.rank)
    .map(({ crossing }) => crossing);
}
