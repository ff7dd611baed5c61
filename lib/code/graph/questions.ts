/** What other operations ask of the graph. For anything else, give `CodeGraph.solve` a function of your own. */
import { PREDICATES, type Predicate } from "../../model/graph.ts";
import type { CodeGraph, Solution } from "./code-graph.ts";
import { Neighbours } from "./neighbours.ts";
import type { Edge, Node } from "./nodes.ts";
import { findRoots, type RootOptions, type Roots } from "./roots.ts";
import { UsingFiles } from "./using-files.ts";

/** Enough for the files, what they import, and the types that those lead to. */
const ROUND_TRIPS = 4;
const DEFAULT_MAX_FILES = 30;

/** The definitions or the file that each term names, as `kairos_trace` reads its term. Most take one round trip. */
export function findDefinitions(graph: CodeGraph, terms: string[], options?: RootOptions): Promise<Solution<Roots[]>> {
  return graph.solve(ROUND_TRIPS, ({ loaded }) => terms.map((term) => findRoots(loaded, term, options)));
}

export interface EdgesOptions {
  /** The kinds of edge that lead to each node, and from it. Default: all. */
  incoming?: readonly Predicate[];
  outgoing?: readonly Predicate[];
  /** The files read for the users of each node. */
  maxFiles?: number;
  /** The files to read first, where a node has more. */
  prefers?(path: string): boolean;
  roundTrips?: number;
}

export interface NodeEdges {
  node: Node;
  /** One for each use, so a pair of nodes can have several. */
  incoming: Edge[];
  outgoing: Edge[];
  /** False when the node may have more users than were looked for. */
  complete: boolean;
}

/** The users and callees of the definitions and files that these ids, paths or names stand for. */
export function findEdges(
  graph: CodeGraph,
  terms: string[],
  options: EdgesOptions = {},
): Promise<Solution<NodeEdges[]>> {
  const { incoming = PREDICATES, outgoing = PREDICATES, maxFiles = DEFAULT_MAX_FILES, prefers } = options;
  return graph.solve(options.roundTrips ?? ROUND_TRIPS, (resolver) => {
    const files = new UsingFiles(resolver.loaded, { starts: [], portion: 0, portionBytes: 0, maxFiles, prefers });
    const users = new Neighbours(resolver, new Set(incoming), files);
    const used = new Neighbours(resolver, new Set(outgoing), files);
    const nodes = new Set(terms.flatMap((term) => findRoots(resolver.loaded, term).nodes));
    return [...nodes].map((node) => ({
      node,
      incoming: users.incoming(node),
      outgoing: used.outgoing(node),
      complete: !users.cut.has(node),
    }));
  });
}
