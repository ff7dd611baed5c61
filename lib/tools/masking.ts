import { artifactId } from "../model/ids.ts";
import { MASK, wasMasked } from "../model/masking.ts";
import type { View } from "../model/view.ts";
import type { Context } from "./context.ts";

const PATHS_NAMED = 3;

/**
 * Warns when a reply shows text in which a secret was masked, so that nobody copies the mask into the file. Only text
 * that has the word costs a round trip, which tells a mask from source that happens to say it.
 */
export async function warnOfMasking(
  context: Context,
  shown: { path: string; text: string }[],
  view?: View,
): Promise<void> {
  const ids = new Set(shown.filter(({ text }) => text.includes(MASK)).map(({ path }) => artifactId(path)));
  if (ids.size === 0) return;
  const artifacts = await context.services.code.artifacts(view ?? context.ref, [...ids]);
  const paths = artifacts
    .filter(wasMasked)
    .map(({ path }) => path)
    .sort();
  if (paths.length === 0) return;
  const others = paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : "";
  const files = paths.slice(0, PATHS_NAMED).join(", ") + others;
  context.warn(`${MASK} stands for a secret that was left out of the index. The real text differs in ${files}.`);
}
