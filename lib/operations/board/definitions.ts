import { trace } from "../../graph/trace.ts";
import type { Ref } from "../../model/catalog.ts";
import type { Span } from "../../model/code.ts";
import type { Context } from "../context.ts";

/** The definitions that a name or qualified name stands for, as trace finds them. */
export async function definitionsNamed(
  context: Context,
  ref: Ref,
  term: string,
): Promise<Pick<Span, "id" | "path" | "qualified_name">[]> {
  const question = { term, path: term, depth: 1, direction: "out", offset: 0, limit: 1 } as const;
  const { roots } = await trace(context.services.graph, ref, { ...question, predicates: new Set() });
  return roots.nodes.map(({ id, file, label }) => ({ id, path: file.path, qualified_name: label }));
}
