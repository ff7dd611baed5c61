import { distance } from "fastest-levenshtein";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { findLookalikes } from "../../code/graph/lookalikes.ts";
import { nameSegments } from "../../code/graph/terms.ts";
import { HiveError } from "../../model/errors.ts";
import { isArtifactId, isSpanId } from "../../model/ids.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { noSuchCode } from "./find.ts";
import { partialFilesNote } from "./trace-partial.ts";

const MAX_SUGGESTIONS = 5;

/** The error for a term that names nothing, with what it may mean. */
export async function unknownTerm(term: string, context: Context): Promise<HiveError> {
  if (isSpanId(term) || isArtifactId(term)) return noSuchCode(term, context);
  const [suggestions, note] = await Promise.all([
    suggest(term, context),
    partialFilesNote(nameSegments(term).at(-1) ?? term, context),
  ]);
  const advice = suggestions.length > 0 ? `Did you mean ${suggestions.join(", ")}?` : "Look for it with kairos_search.";
  const sentences = [`Nothing on ${context.ref.name} is named "${clip(term, 100)}".`, note, advice];
  return new HiveError("not_found", sentences.filter(Boolean).join(" "), { suggestions });
}

/** The paths that end as the term does, or else the names that are spelt most like it. */
async function suggest(term: string, { services, ref }: Context): Promise<string[]> {
  const name = nameSegments(term).at(-1) ?? term;
  const [files, nodes] = await Promise.all([
    services.code.filesNamed(ref, [term.slice(term.lastIndexOf("/") + 1)]),
    findLookalikes(new CodeGraph(services.graph, ref), name),
  ]);
  const apart = (other: string): number => distance(name.toLowerCase(), other.toLowerCase());
  const alike = nodes
    .sort((a, b) => apart(a.name) - apart(b.name) || distance(term, a.label) - distance(term, b.label))
    .map(({ label }) => label);
  const paths = files.map(({ path }) => path);
  return [...new Set(paths.length > 0 && term.includes(".") ? paths : [...paths, ...alike])].slice(0, MAX_SUGGESTIONS);
}
