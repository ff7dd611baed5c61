/** Finds what explains the best hits: their callers, callees, implementations and tests. */

import type { Span } from "../../model/code.ts";
import { servesTests } from "../../model/file-roles.ts";
import type { Confidence } from "../../model/graph.ts";
import { artifactId } from "../../model/ids.ts";
import { groupBy } from "../../model/lists.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import { confidenceOf, type Edge, type Node } from "../graph/nodes.ts";
import { findEdges } from "../graph/questions.ts";
import { fileWithId } from "../graph/roots.ts";
import { TERMS } from "../graph/terms.ts";
import { isTestWithinSource } from "../rank/candidates.ts";

/** With how many of each are given for one hit. Trace and references list them all. */
const MOST = { caller: 2, callee: 3, implementation: 3, base: 1, test: 1 } as const;
export type Relation = keyof typeof MOST;
export const RELATIONS = Object.keys(MOST) as Relation[];

/** The files that are read for one hit's users. */
const USING_FILES = 10;
const DERIVING = ["overrides", "implements", "extends"] as const;

export interface Neighbour {
  relation: Relation;
  /** The id of the hit. */
  of: string;
  node: Node;
  confidence: Confidence;
  /** Where the call is made, or the base is named. */
  line: number;
}

export interface Neighbourhood {
  neighbours: Neighbour[];
  /** The ids of the hits that have, or may have, more. */
  partial: string[];
}

function relationOf({ predicate, subject }: Edge, isIncoming: boolean): Relation {
  if (!isIncoming) return predicate === "calls" ? "callee" : "base";
  const isTest =
    servesTests(subject.file.path) || isTestWithinSource({ kind: subject.kind, qualified_name: subject.label });
  if (isTest) return "test";
  return predicate === "calls" || predicate === "references" ? "caller" : "implementation";
}

function neighbourOf(edge: Edge, hit: Node): Neighbour {
  const isIncoming = edge.object === hit;
  const node = isIncoming ? edge.subject : edge.object;
  const relation = relationOf(edge, isIncoming);
  return { relation, of: hit.id, node, confidence: confidenceOf(edge.rule), line: edge.line };
}

export interface RelatedOptions {
  roundTrips: number;
  /** Higher for a definition that has more to do with the question. It picks among many callers or callees. */
  relevanceOf(node: Node): number;
  /** The files that have to do with the question, which are read first. */
  paths: Set<string>;
}

function isWithin(node: Node | undefined, outer: Node): boolean {
  return node !== undefined && (node === outer || isWithin(node.parent, outer));
}

/**
 * One round trip, which can be shared with other reads before the hits are final. The users go by a name that is known
 * already, so they need not wait for the hit's own file.
 */
export function prefetchRelated(graph: CodeGraph, hits: { path: string; name: string }[]): Promise<void> {
  return graph.prefetch(({ loaded }) => {
    for (const { path, name } of hits) {
      fileWithId(loaded, artifactId(path));
      loaded.find({ terms: [TERMS.uses(name)], limit: USING_FILES });
    }
  });
}

export async function findRelated(graph: CodeGraph, hits: Span[], options: RelatedOptions): Promise<Neighbourhood> {
  const { roundTrips, relevanceOf, paths } = options;
  if (hits.length === 0) return { neighbours: [], partial: [] };
  const { result, settled } = await findEdges(
    graph,
    hits.map(({ id }) => id),
    {
      incoming: ["calls", "references", ...DERIVING],
      outgoing: ["calls", ...DERIVING],
      maxFiles: USING_FILES,
      prefers: (path) => paths.has(path),
      roundTrips,
    },
  );

  const neighbourhood: Neighbourhood = { neighbours: [], partial: [] };
  for (const { node: hit, incoming, outgoing, complete } of result) {
    const all = [...incoming, ...outgoing]
      .map((edge) => neighbourOf(edge, hit))
      .filter(({ node }) => !isWithin(node, hit))
      // A guess at what `clone` or `get` may mean explains nothing, unless it matches the question too.
      .filter(
        ({ relation, confidence, node }) => relation !== "callee" || confidence === "resolved" || relevanceOf(node) > 0,
      )
      .sort(
        (a, b) =>
          Number(a.confidence === "by_name") - Number(b.confidence === "by_name") ||
          relevanceOf(b.node) - relevanceOf(a.node),
      );
    const groups = groupBy(all, ({ relation }) => relation);
    let isPartial = !complete || !settled;
    for (const relation of RELATIONS) {
      const distinct = [...groupBy(groups.get(relation) ?? [], ({ node }) => node).values()];
      neighbourhood.neighbours.push(...distinct.slice(0, MOST[relation]).flatMap((edges) => edges.slice(0, 1)));
      isPartial ||= distinct.length > MOST[relation];
    }
    if (isPartial) neighbourhood.partial.push(hit.id);
  }
  return neighbourhood;
}
