import { EDGE_KINDS } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import { oneLine, plural } from "../../model/text.ts";
import { renderLinks, renderPlace, renderReading } from "../render.ts";
import type { TraceEdge, TraceGraph, TraceNode } from "./trace-reply.ts";

type Drawn = TraceGraph & Parameters<typeof renderReading>[0] & { well: string | null };

interface Branch {
  edge: TraceEdge;
  from: TraceNode;
  to: TraceNode;
  /** Whether this is the edge by which the walk came to `to`. */
  isFirst: boolean;
}

/** Each edge once, under whichever of its ends the walk reached first. */
export function drawTree(graph: Drawn): string {
  const order = new Map(graph.nodes.map((node, index) => [node.id, index]));
  const attached = new Set<TraceNode>();
  const branches = graph.edges.flatMap((edge): Branch[] => {
    const [from, to] = [edge.subject_id, edge.object_id]
      .map((id) => order.get(id) ?? -1)
      .sort((a, b) => a - b)
      .map((index) => graph.nodes[index]);
    if (!from || !to) return [];
    const isFirst = to.depth > from.depth && !attached.has(to);
    if (isFirst) attached.add(to);
    return [{ edge, from, to, isFirst }];
  });
  const below = groupBy(branches, ({ from }) => from);

  const linesBelow = (node: TraceNode, indent: string): string[] => {
    const own = [...groupBy(below.get(node) ?? [], verbOf).values()].flat();
    return own.flatMap((branch, index) => {
      const { edge, to, isFirst } = branch;
      const [twig, stem] = index === own.length - 1 ? ["└ ", "  "] : ["├ ", "│ "];
      const notes = [
        edge.predicate !== "contains" && `line ${edge.line}`,
        edge.confidence === "by_name" && "by name",
        edge.rule === "dispatch" && "by dispatch",
      ];
      const note = notes.some(Boolean) ? ` (${notes.filter(Boolean).join(", ")})` : "";
      const text = `${verbOf(branch)} ${isFirst ? describe(to, note) : `${to.label}${note} [${to.id}]`}`;
      return [indent + twig + oneLine(text), ...(isFirst ? linesBelow(to, indent + stem) : [])];
    });
  };
  const well = graph.well === null ? "" : `, well ${oneLine(graph.well)}`;
  return [
    `${plural(graph.nodes.length, "node")}, ${plural(graph.edges.length, "edge")} in ${renderReading(graph)}${well}`,
    ...graph.nodes
      .filter((node) => !attached.has(node))
      .flatMap((top) => [oneLine(describe(top)), ...linesBelow(top, "")]),
    ...renderLinks(graph.nodes),
  ].join("\n");
}

function verbOf({ edge, from }: Branch): string {
  return edge.subject_id === from.id ? edge.predicate.replace("_", " ") : EDGE_KINDS[edge.predicate].passive;
}

function describe({ id, kind, label, provenance }: TraceNode, note = ""): string {
  return `${kind} ${label}${note} [${id}]${kind === "file" ? "" : ` ${renderPlace(provenance)}`}`;
}

/** A guess is a dotted arrow, and where the walk started has a thick border. */
export function drawMermaid({ nodes, edges }: TraceGraph): string {
  const boxes = nodes.map(({ id, kind, label, provenance: at }) => {
    const place = kind === "file" ? "" : `<br>${escapeLabel(at.source_path)}:${at.start_line}`;
    return `${id}["${escapeLabel(label)}${place}"]`;
  });
  const arrows = edges.map(
    ({ subject_id, predicate, object_id, confidence }) =>
      `${subject_id} ${confidence === "resolved" ? "-->" : "-.->"}|${predicate}| ${object_id}`,
  );
  const borders = nodes.filter(({ depth }) => depth === 0).map(({ id }) => `style ${id} stroke-width:3px`);
  return ["flowchart LR", ...[...boxes, ...arrows, ...borders].map((line) => `  ${line}`)].join("\n");
}

/** Mermaid reads `#34;` as the character with that code. */
function escapeLabel(text: string): string {
  return oneLine(text).replace(/[^\p{L}\p{N} ./,-]/gu, (character) => `#${character.codePointAt(0)};`);
}
