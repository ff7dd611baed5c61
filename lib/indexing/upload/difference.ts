/** What may have changed since a snapshot, found without reading the files that have not. */
import type { Source } from "../../model/catalog.ts";
import { isSelected } from "../../model/paths.ts";
import { changedBetween } from "./git.ts";
import { WHOLE_PROJECT } from "./manifest.ts";
import { listedName } from "./scan.ts";
import type { Survey } from "./survey.ts";
import { listable, type Tree } from "./walk.ts";

/**
 * The uncommitted files that may differ from a snapshot's. Knowing its survey spares those that are
 * still the same.
 */
function uncommittedSince(source: Source, survey: Survey, indexed?: Survey): string[] | undefined {
  const now = survey.uncommitted;
  if (indexed && indexed.digest === source.digest) {
    const before = indexed.uncommitted;
    const differs = (path: string): boolean =>
      before.has(path) !== now.has(path) || before.get(path)?.sha256 !== now.get(path)?.sha256;
    return [...before.keys(), ...now.keys()].filter(differs);
  }
  return source.commit && source.uncommitted !== "all" ? [...(source.uncommitted ?? []), ...now.keys()] : undefined;
}

/**
 * The paths at which a tree may differ from a snapshot. Undefined when only comparing every file
 * can tell.
 */
export async function changedSince(
  tree: Tree,
  source: Source,
  survey: Survey,
  indexed?: Survey,
): Promise<string[] | undefined> {
  const uncommitted = source.rules === survey.rules ? uncommittedSince(source, survey, indexed) : undefined;
  if (!uncommitted || Boolean(source.commit) !== Boolean(survey.commit)) return undefined;
  const committed = await changedBetween(tree.root, source.commit ?? "", survey.commit ?? "");
  if (!committed) return undefined;
  const parts = source.covers ?? [WHOLE_PROJECT];
  const paths = new Set([...listable(tree, committed).map(listedName), ...uncommitted]);
  return [...paths].filter((path) => parts.some((part) => isSelected(path, part)));
}
