import * as z from "zod";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { nameAt } from "../../code/references/name-at.ts";
import { READERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { defineTool } from "../tool.ts";
import { findCode, noSuchCode } from "./find.ts";
import { toTraceNode } from "./trace-reply.ts";

/** The file, what it imports, and a few steps through re-exports or types. */
const ROUND_TRIPS = 6;
/** More than anyone chooses among. */
const MAX_DEFINITIONS = 20;

export const definition = defineTool({
  name: "kairos_definition",
  description: "Say where the name at a line and column of a file is defined. The source page jumps by it.",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    path: z.string().min(1).max(LIMITS.pathChars),
    line: z.int().min(1),
    column: z.int().min(1).describe("From 1, in UTF-16 units"),
  },
  positional: ["path", "line", "column"],

  async run({ path, line, column }, context) {
    const { code, graph } = context.services;
    const { artifact } = (await findCode(path, context)) ?? {};
    if (!artifact) throw noSuchCode(path, context);
    if (line > artifact.line_count)
      throw new HiveError("invalid", `${artifact.path} ends at line ${artifact.line_count}.`);
    const [[text = ""] = []] = await code.lines([{ version: artifact.version, start_line: line, end_line: line }]);
    const { result, settled } = await new CodeGraph(graph, context.ref).solve(ROUND_TRIPS, (resolver) => {
      const [file] = resolver.loaded.load([artifact]);
      return file && nameAt(resolver, file, { line, text, offset: column - 1 });
    });
    if (!settled) context.warn("Too many files had to be read, so this may not be what the name means.");
    const { name = "", origin = "unknown", confidence = "by_name", nodes = [] } = result ?? {};
    return {
      name,
      origin,
      confidence: settled ? confidence : "by_name",
      definitions: nodes
        .slice(0, MAX_DEFINITIONS)
        .map((node) => ({ ...toTraceNode({ node, depth: 0 }, context), line: node.line })),
      definition_count: nodes.length,
      ...context.reading,
    };
  },

  render({ name, origin, confidence, definitions }) {
    const doubt = confidence === "by_name" ? " (by name only)" : "";
    const rows = definitions.map(
      ({ kind, label, provenance, line }) => `${kind} ${label} ${provenance.source_path}:${line}${doubt}`,
    );
    return rows.join("\n") || `No definition of "${name}" was found. Its origin is ${origin}.`;
  },
});
