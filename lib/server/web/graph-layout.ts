import { roleOf } from "../../model/file-roles.ts";
import { formatOf } from "../../model/formats.ts";
import { groupBy } from "../../model/lists.ts";
import { clip } from "../../model/text.ts";
import type { TraceEdge, TraceNode } from "../../tools/code/trace-reply.ts";

/** About as many boxes as can be told apart in one drawing. */
const NODES_DRAWN = 40;
const OTHERS_DRAWN = 5;
const LABEL_CHARS = 34;
/** The widths of a character in the style sheet's two monospace sizes. */
const LABEL_CHAR_WIDTH = 7.3;
const DETAIL_CHAR_WIDTH = 6.4;
export const NODE_PADDING = 10;
const NODE_HEIGHT = 42;
/** Layout time grows much faster than the edges do, and a denser drawing cannot be read anyway. */
const ARROWS_PER_NODE = 1.25;
const ARROWS_ALWAYS_DRAWN = 16;

interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  node: TraceNode;
  /** The line that it opens. */
  line: number;
  label: string;
  detail: string;
  width: number;
  height: number;
}

/** All the edges from one node to another. */
export interface Arrow {
  edges: TraceEdge[];
  path: string;
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
  /** False when the graph was too dense for every arrow to be drawn. */
  complete: boolean;
}

/** A name's end says more than its start. */
function tail(text: string): string {
  return text.length <= LABEL_CHARS ? text : `…${text.slice(1 - LABEL_CHARS)}`.toWellFormed();
}

/** For a node that was reached because it uses another, the line of that use. Otherwise its own first line. */
function lineOf(node: TraceNode, edges: TraceEdge[], depths: Map<string, number>): number {
  const uses = edges.filter(
    ({ subject_id, object_id, predicate }) =>
      subject_id === node.id && predicate !== "contains" && (depths.get(object_id) ?? node.depth) < node.depth,
  );
  const use = uses.find(({ predicate }) => predicate === "calls") ?? uses[0];
  return use?.line ?? node.provenance.start_line;
}

function boxOf(node: TraceNode, line: number): Box {
  const { source_path } = node.provenance;
  const label = tail(node.label);
  const place = node.label === source_path ? "" : ` · ${source_path.split("/").at(-1)}:${line}`;
  const detail = clip(node.kind + place, LABEL_CHARS);
  const width = Math.ceil(Math.max(label.length * LABEL_CHAR_WIDTH, detail.length * DETAIL_CHAR_WIDTH));
  return { node, line, label, detail, width: width + 2 * NODE_PADDING, height: NODE_HEIGHT, x: 0, y: 0 };
}

/** Leaves one box's side and enters the other's, level at each point on the way. */
function curve(from: Box, to: Box, between: Point[]): string {
  const way = Math.sign(to.x - from.x) || 1;
  const side = (box: Box, sign: number): Point => ({ x: box.x + (sign * box.width) / 2, y: box.y });
  const points = [side(from, way), ...between, side(to, from === to ? way : -way)];
  const steps = points.map(({ x, y }, index) => {
    const before = points[index - 1];
    const middle = before && (before.x + x) / 2;
    return before ? `C${middle} ${before.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
  });
  return steps.join("");
}

/** A small hook on the box's side, for a function that calls itself. */
function loop({ x, y, width }: Box): string {
  return `M${x + width / 2} ${y - 8}c26 -10 26 26 0 16`;
}

/** In a dense graph, only the link by which the walk first reached each node. */
function legible<Link extends { from: Box; to: Box }>(links: Link[], nodes: number): Link[] {
  if (links.length <= Math.max(ARROWS_ALWAYS_DRAWN, nodes * ARROWS_PER_NODE)) return links;
  const outward = links.filter(({ from, to }) => from.node.depth !== to.node.depth);
  const byFarEnd = groupBy(outward, ({ from, to }) => (from.node.depth > to.node.depth ? from : to));
  return [...byFarEnd.values()].flatMap((reaching) => reaching.slice(0, 1));
}

/** The nodes to draw. A reader looks for a function's callers, and it has many more tests, examples and mentions. */
function worthDrawing(nodes: TraceNode[]): TraceNode[] {
  const isProduct = ({ depth, provenance: { source_path: path } }: TraceNode): boolean =>
    depth === 0 || roleOf({ path, kind: formatOf(path)?.kind ?? "code" }) === undefined;
  const others = nodes.filter((node) => !isProduct(node));
  return [...nodes.filter(isProduct), ...others.slice(0, OTHERS_DRAWN)].slice(0, NODES_DRAWN);
}

/** Places a trace from left to right, users before what they use. */
export async function layOut(traced: TraceNode[], edges: TraceEdge[]): Promise<Drawing> {
  const nodes = worthDrawing(traced);
  const { default: dagre } = await import("@dagrejs/dagre");
  const depths = new Map(nodes.map(({ id, depth }) => [id, depth]));
  const boxes = new Map(nodes.map((node) => [node.id, boxOf(node, lineOf(node, edges, depths))]));
  const links = [...groupBy(edges, (edge) => `${edge.subject_id} ${edge.object_id}`).values()].flatMap((group) => {
    const [from, to] = [group[0]?.subject_id, group[0]?.object_id].map((id) => boxes.get(id ?? ""));
    return from && to ? { group, from, to } : [];
  });
  const drawn = legible(links, nodes.length);

  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 10, edgesep: 6, ranksep: 64, marginx: 28, marginy: 20 });
  for (const [id, box] of boxes) graph.setNode(id, box);
  for (const { from, to } of drawn) if (from !== to) graph.setEdge(from.node.id, to.node.id, {});
  dagre.layout(graph);
  // With one width to a column, no arrow has to pass behind a wider neighbour.
  for (const column of groupBy(boxes.values(), (box) => box.x).values()) {
    const widest = Math.max(...column.map((box) => box.width));
    for (const box of column) box.width = widest;
  }

  const arrows = drawn.map(({ group, from, to }) => {
    if (from === to) return { edges: group, path: loop(from) };
    // Dagre bends an edge in every gap between columns. Only the points inside columns keep it clear of boxes.
    const between = graph.edge(from.node.id, to.node.id).points.slice(1, -1);
    return {
      edges: group,
      path: curve(
        from,
        to,
        between.filter((_, index) => index % 2 === 1),
      ),
    };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes: [...boxes.values()], arrows, complete: drawn.length === links.length };
}
