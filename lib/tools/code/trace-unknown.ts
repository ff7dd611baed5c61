import { distance } from "fastest-levenshtein";
import { nameSegments } from "../../code/graph/terms.ts";
import { HiveError } from "../../model/errors.ts";
import { isArtifactId, isSpanId } from "../../model/ids.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { noSuchCode } from "./find.ts";
import { partialFilesNote } from "./trace-partial.ts";

const MAX_SUGGESTIONS = 5;

/** The error for a term that names nothing, with what it may mean. One round trip. */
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
  const lastName = (text: string): string => (nameSegments(text).at(-1) ?? text).toLowerCase();
  const name = lastName(term);
  const { paths, names } = await services.graph.lookalikes(ref, name, term.slice(term.lastIndexOf("/") + 1));
  const alike = names
    .map((label) => ({ label, apart: distance(name, lastName(label)) }))
    .filter(({ label, apart }) => apart <= name.length / 3 || lastName(label).includes(name))
    .sort((a, b) => a.apart - b.apart || distance(term, a.label) - distance(term, b.label))
    .map(({ label }) => label);
  return (paths.length > 0 && term.includes(".") ? paths : [...paths, ...alike]).slice(0, MAX_SUGGESTIONS);
}
