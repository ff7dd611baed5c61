/** The `well`, `path` and `language` of search and explore. */
import type { Bounds, Well } from "../../model/wells.ts";
import type { Context } from "../context.ts";
import { whyNoFiles } from "./empty-filters.ts";

/** A hit must lie within each of these. `glob` is from the project's root. */
export function boundsOf(well: Well | undefined, glob: string | undefined): Bounds[] {
  const within: Bounds[] = well ? [well.members] : [];
  return glob ? [...within, [{ kind: "glob", id: glob }]] : within;
}

/** So that a mistyped filter does not pass for code that has no match. The lists of files are at hand by now. */
export async function warnOfEmptyFilters(
  glob: string | undefined,
  language: string | undefined,
  context: Context,
): Promise<void> {
  if (!glob && !language) return;
  const lists = await Promise.all(context.refs.map((ref) => context.services.code.files(ref)));
  const files = lists.flatMap((list) => [...list.values()]);
  const reason = whyNoFiles(files, glob, language);
  if (reason) context.warn(reason);
}
