import type { Caller } from "../../model/access.ts";
import { isDirty, type Ref, type Source } from "../../model/catalog.ts";
import { LIMITS } from "../../model/limits.ts";
import { isBranchRef } from "../../model/names.ts";
import { isSelected, isWithin, type Selection } from "../../model/paths.ts";
import { mergeUncommitted } from "../../model/upload.ts";

/**
 * The ref at the nearest of a checkout's commits, which come newest first. A new ref keeps what it
 * does not replace of its parent's text, so it never starts from a pull request or from someone
 * else's ref.
 */
export function nearestRef(refs: Ref[], ancestors: string[], caller: Caller): Ref | undefined {
  const distance = ({ source }: Ref): number => ancestors.indexOf(source.commit ?? "");
  return refs
    .filter(({ name }) => isBranchRef(name) || name.startsWith(`~${caller.name}/`))
    .filter((ref) => distance(ref) >= 0)
    .sort((a, b) => distance(a) - distance(b) || Number(isDirty(a.source)) - Number(isDirty(b.source)))[0];
}

function includes(outer: Selection, inner: Selection): boolean {
  return outer.recursive ? isWithin(inner.subtree, outer.subtree) : !inner.recursive && inner.subtree === outer.subtree;
}

/**
 * What a ref covers once this part is added. With too many parts to list, it covers the whole
 * project.
 */
function coversWith(covers: Selection[] | undefined, part: Selection): Selection[] | undefined {
  if (!covers || covers.some((earlier) => includes(earlier, part))) return covers;
  const merged = [...covers.filter((earlier) => !includes(part, earlier)), part];
  return merged.length > LIMITS.partsPerRef ? undefined : merged;
}

/**
 * The files that an upload leaves as the parent had them, where that may not be as the new commit
 * has them.
 */
function carriedOver(source: Source, parent: Source, replaces: (path: string) => boolean): Source["uncommitted"] {
  const { uncommitted = [], commit } = parent;
  return commit !== source.commit || uncommitted === "all" ? "all" : uncommitted.filter((path) => !replaces(path));
}

/** The source of an upload that replaces only one file or folder. */
export function sourceOfPart(source: Source, parent: Source | undefined, part: Selection): Source {
  const covers = coversWith(parent ? parent.covers : [], part);
  const own = { ...source, covers, digest: undefined };
  if (!parent || parent.covers?.every((earlier) => includes(part, earlier))) return own;
  const kept = carriedOver(source, parent, (path) => isSelected(path, part));
  const rules = parent.rules === source.rules ? source.rules : undefined;
  return { ...own, rules, uncommitted: mergeUncommitted(kept, source.uncommitted) };
}

/**
 * The source of an upload from a sparse checkout, which leaves the files that it lacks as the
 * parent had them.
 */
export function sourceOfSparse(source: Source, parent: Source | undefined): Source {
  if (!parent) return source;
  // With the same rules it lacked the same files, so all that was uncommitted is among those that
  // it has.
  const kept = carriedOver(source, parent, () => parent.rules === source.rules);
  return { ...source, uncommitted: mergeUncommitted(kept, source.uncommitted) };
}
