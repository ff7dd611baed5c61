import * as z from "zod";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { MAX_ROOTS, type PageStart, type Trace, trace as traceGraph } from "../../code/graph/trace.ts";
import { READERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { DIRECTIONS, PREDICATES } from "../../model/graph.ts";
import { isSpanId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { continuation, cursorArgument, offsetOf } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { appliedWell, wellArgument } from "../wells/applied.ts";
import { linesIn, projectPath } from "./find.ts";
import { drawMermaid, drawTree } from "./trace-drawing.ts";
import { partialFilesNote } from "./trace-partial.ts";
import { fitGraph } from "./trace-reply.ts";
import { unknownTerm } from "./trace-unknown.ts";

const MAX_HUBS_NAMED = 3;

export const trace = defineTool({
  name: "kairos_trace",
  description:
    "Find what calls a symbol, what it uses and where it is documented. " +
    "Each edge has its line, and is `resolved` or a guess `by_name`.",
  toolset: "code",
  command: "trace",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    term: z.string().trim().min(1).max(LIMITS.pathChars).describe("A name, qualified name, id or path"),
    depth: z.int().min(0).max(5).default(2),
    direction: z.enum(DIRECTIONS).default("both"),
    predicates: z.array(z.enum(PREDICATES)).max(PREDICATES.length).optional(),
    well: wellArgument,
    limit: z.int().min(1).max(1000).default(50).describe("Nodes"),
    format: z.enum(["tree", "mermaid"]).optional(),
    cursor: cursorArgument,
  },
  positional: ["term"],

  async run({ term, depth, direction, predicates, limit, format = "tree", ...args }, context) {
    const { services, ref } = context;
    context.warnIfStale("names");
    const well = appliedWell(args.well, context);
    const { portion, offset } = positionOf(args.cursor);
    const found = await traceGraph(new CodeGraph(services.graph, ref), {
      term,
      path: projectPath(term, context),
      lines: linesIn(term, context),
      span: isSpanId(term) ? services.code.spans(ref, [term]).then(([span]) => span) : undefined,
      depth,
      direction,
      predicates: new Set(predicates?.length ? predicates : PREDICATES),
      bounds: well?.members,
      portion,
      offset,
      limit,
    });
    if (found.roots.nodes.length === 0) {
      if (found.settled) throw await unknownTerm(term, context);
      throw new HiveError("too_large", `The file with "${clip(term, 100)}" is too large to trace.`);
    }
    if (well?.members.length && found.starts.length === 0) {
      context.warn(`"${clip(term, 100)}" is outside the well "${well.name}". Pass well "" to look everywhere.`);
    }

    const { nodes, edges, steps } = fitGraph(found.steps, context);
    const hasMore = found.hasMore || steps < found.steps.length;
    const nextPortion = found.hasMorePortions ? { portion: portion + 1, offset: 0 } : undefined;
    const next = hasMore ? { portion, offset: offset + steps } : nextPortion;
    const gaps = gapsIn(found);
    for (const warning of [...gaps, ...(await partialNotes(found, context))]) context.warn(warning);
    return {
      nodes,
      edges,
      ...context.reading,
      well: well?.name ?? null,
      format,
      ...continuation(next && cursorOf(next)),
      truncated: next !== undefined || gaps.length > 0,
    };
  },

  render: (result) => (result.format === "mermaid" ? drawMermaid(result) : drawTree(result)),
  commentMark: ({ format }) => (format === "mermaid" ? "%% " : ""),
});

/** What is missing from the walk and no cursor would bring. */
function gapsIn({ roots, starts, hubs, settled }: Trace): string[] {
  const named = hubs.slice(0, MAX_HUBS_NAMED).map(({ label }) => clip(label, 100));
  return [
    (starts.length > MAX_ROOTS || !roots.complete) &&
      `Many definitions have this name; ${MAX_ROOTS} at most are traced. Pass a qualified name, an id or a well.`,
    hubs.length > 0 &&
      `Too many files may use ${named.join(", ")} to read them all here. Trace one by itself for all its users.`,
    !settled &&
      "Some references were not followed to their end, so edges may be missing. Trace a nearer node for them.",
  ].filter((gap) => gap !== false);
}

/** Where a parser lost something that the walk might have followed. */
async function partialNotes({ starts: [start] }: Trace, context: Context): Promise<string[]> {
  if (!start) return [];
  if (start.definition) return [(await partialFilesNote(start.name, context)) ?? []].flat();
  return start.file.stored.partial ? [`${start.file.path} was parsed only in part, so edges may be missing.`] : [];
}

/** A cursor counts the steps already given: `40`, or `2.40` within a later portion of the term's users. */
function positionOf(cursor = "0"): PageStart {
  const [, portion = "0", offset] = /^(?:(\d{1,4})\.)?(.*)$/s.exec(cursor) ?? [];
  return { portion: Number(portion), offset: offsetOf(offset) };
}

function cursorOf({ portion, offset }: PageStart): string {
  return portion === 0 ? String(offset) : `${portion}.${offset}`;
}
