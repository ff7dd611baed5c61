import { CodeGraph } from "../../graph/code-graph.ts";
import { findDefinitions } from "../../graph/questions.ts";
import type { Ref } from "../../model/catalog.ts";
import type { Span } from "../../model/code.ts";
import type { Context } from "../context.ts";

/** The definitions that a name or qualified name stands for, as trace finds them. */
export async function definitionsNamed(
  context: Context,
  ref: Ref,
  term: string,
): Promise<Pick<Span, "id" | "path" | "qualified_name">[]> {
  const { result } = await findDefinitions(new CodeGraph(context.services.graph, ref), [term]);
  return result
    .flatMap(({ nodes }) => nodes)
    .map(({ id, file, label }) => ({ id, path: file.path, qualified_name: label }));
}
