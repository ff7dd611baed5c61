import { nameSegments } from "../../code/graph/terms.ts";
import { unwrap } from "../../model/errors.ts";
import { trace } from "../../tools/code/trace.ts";
import type { TraceNode } from "../../tools/code/trace-reply.ts";
import type { Visit } from "./visit.ts";

/** More than any one function uses directly. */
const USES_READ = 1000;
const NAMESAKES_READ = 20;

/** One occurrence of a name in a file. */
export interface Occurrence {
  name: string;
  path: string;
  line: number;
  /** The id of the innermost definition around it, if there is one. */
  within?: string;
}

export interface Definitions {
  /** `resolved`: the index knows that the name means these. `by_name`: they only have that name. */
  confidence: "resolved" | "by_name";
  nodes: TraceNode[];
}

/** What the code around an occurrence uses on that very line. */
async function usedOnLine(visit: Visit, { path, line, within }: Occurrence): Promise<Definitions[]> {
  const asked = { term: within ?? path, depth: 1, direction: "out", well: "", limit: USES_READ };
  const traced = await visit.attempt(trace, asked);
  if (traced.status === "error") return [];
  return traced.edges
    .filter((edge) => edge.line === line && edge.predicate !== "contains")
    .map(({ object_id, confidence }) => ({ confidence, nodes: traced.nodes.filter(({ id }) => id === object_id) }));
}

async function namesakes(visit: Visit, name: string): Promise<TraceNode[]> {
  const traced = await visit.attempt(trace, { term: name, depth: 0, well: "", limit: NAMESAKES_READ });
  if (traced.status === "ok") return traced.nodes;
  return traced.code === "not_found" ? [] : unwrap<never>(traced);
}

/** What a name means where it stands: by the graph's edges if it can, else by every definition of that name. */
export async function definitionsOf(visit: Visit, occurrence: Occurrence): Promise<Definitions> {
  const { name, path } = occurrence;
  const [uses, named] = await Promise.all([usedOnLine(visit, occurrence), namesakes(visit, name)]);
  const hasName = ({ label }: TraceNode): boolean => nameSegments(label).at(-1) === name;
  const resolved = uses.filter(({ confidence }) => confidence === "resolved").flatMap(({ nodes }) => nodes);

  const meant = resolved.filter((node) => hasName(node) && node.label !== node.provenance.source_path);
  // On an import's line the edge leads to the file, and the name to what that file defines.
  const imported = named.filter((node) => resolved.some(({ label }) => label === node.provenance.source_path));
  const certain = meant.length > 0 ? meant : imported.filter((node) => node.label === name);
  if (certain.length > 0) return { confidence: "resolved", nodes: [...new Set(certain)] };

  const isHere = (node: TraceNode): number => Number(node.provenance.source_path === path);
  return { confidence: "by_name", nodes: named.toSorted((a, b) => isHere(b) - isHere(a)) };
}
