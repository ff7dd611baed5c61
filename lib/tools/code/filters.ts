/** The `well`, `path` and `language` of search and explore. */
import type { Bounds, Well } from "../../model/wells.ts";
import type { Context } from "../context.ts";
import { whyNoFiles } from "./empty-filters.ts";

/** A hit must lie within each of these. `glob` is from the project's root. */
export function boundsOf(well: Well | undefined, glob: string | undefined): Bounds[] {
  const within: Bounds[] = well ? [well.members] : [];
  return glob ? [...within, [{ kind: "glob", id: glob }]] : within;
}

/** So that a mistyped filter does not pass for code that has no match. */
export async function warnOfEmptyFilters(
  glob: string | undefined,
  language: string | undefined,
  context: Context,
): Promise<void> {
  const reason = await whyNoFiles(context.services.code, context.refs, glob, language);
  if (reason) context.warn(reason);
}
