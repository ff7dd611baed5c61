import { confidenceOf, type Edge, type Node, type Rule } from "../../code/graph/nodes.ts";
import type { Reached, Step } from "../../code/graph/walk.ts";
import type { Confidence, Predicate } from "../../model/graph.ts";
import type { Context } from "../context.ts";
import type { Located } from "../links.ts";

export interface TraceNode extends Located {
  id: string;
  kind: Node["kind"];
  label: string;
  depth: number;
}

export interface TraceEdge {
  subject_id: string;
  predicate: Predicate;
  object_id: string;
  confidence: Confidence;
  rule: Rule;
  /** In the subject's file; for `contains`, where the object's name stands. */
  line: number;
}

export interface TraceGraph {
  nodes: TraceNode[];
  edges: TraceEdge[];
}

/** The leading steps that fit the reply, and how many they are. An edge never comes without both its nodes. */
export function fitGraph(steps: Step[], context: Context): TraceGraph & { steps: number } {
  const nodes = new Map<string, TraceNode>();
  const edges: TraceEdge[] = [];
  let used = 0;
  let taken = 0;
  for (const step of steps) {
    const added = step.nodes.filter(({ node }) => !nodes.has(node.id)).map((reached) => toTraceNode(reached, context));
    const edge = step.edge && toEdge(step.edge);
    used += JSON.stringify([added, edge]).length;
    if (used > context.budget && taken > 0) break;
    for (const node of added) nodes.set(node.id, node);
    if (edge) edges.push(edge);
    taken++;
  }
  return { nodes: [...nodes.values()], edges, steps: taken };
}

export function toTraceNode({ node, depth }: Pick<Reached, "node" | "depth">, context: Context): TraceNode {
  const { id, kind, label, file, definition } = node;
  const { start_line, end_line } = definition ?? { start_line: 1, end_line: Math.max(1, file.stored.line_count) };
  return {
    id,
    kind,
    label,
    depth,
    ...context.locate({ path: file.path, start_line, end_line, page: definition?.page }),
  };
}

function toEdge({ subject, predicate, object, rule, line }: Edge): TraceEdge {
  return { subject_id: subject.id, predicate, object_id: object.id, confidence: confidenceOf(rule), rule, line };
}
