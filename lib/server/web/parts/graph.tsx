import { type Box, type Drawing, NODE_PADDING } from "../graph-layout.ts";
import { useVisit } from "../visit.ts";
import type { Html } from "./html.ts";

/** A drawing up to this wide is still legible when shrunk to a laptop's window. A wider one scrolls. */
const SHRINKS_UP_TO = 1300;

function Node({ box: { node, line, label, detail, x, y, width, height } }: { box: Box }): Html {
  const { source_path } = node.provenance;
  return (
    <a href={useVisit().toSource(source_path, line)} class={node.depth === 0 ? "node root" : "node"}>
      <title>{`${node.label} in ${source_path}`}</title>
      <g transform={`translate(${x - width / 2} ${y - height / 2})`}>
        <rect width={width} height={height} rx="7" />
        <text x={NODE_PADDING} y="18">
          {label}
        </text>
        <text x={NODE_PADDING} y="33" class="detail">
          {detail}
        </text>
      </g>
    </a>
  );
}

export function Graph({ drawing: { width, height, boxes, arrows } }: { drawing: Drawing }): Html {
  return (
    <div class="graph">
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: a title would show as a tooltip over the whole drawing. */}
      <svg
        class={width <= SHRINKS_UP_TO ? "shrinks" : undefined}
        width={width}
        height={height}
        viewBox={`0 0 ${width} ${height}`}
      >
        <marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {arrows.map(({ edges, path }) => {
          const isGuess = edges.every(({ confidence }) => confidence === "by_name");
          const isCall = edges.some(({ predicate }) => predicate === "calls");
          return (
            <path d={path} class={`arrow${isCall ? " call" : ""}${isGuess ? " guess" : ""}`} marker-end="url(#head)">
              <title>{[...new Set(edges.map(({ predicate }) => predicate))].join(", ")}</title>
            </path>
          );
        })}
        {boxes.map((box) => (
          <Node box={box} />
        ))}
      </svg>
    </div>
  );
}
