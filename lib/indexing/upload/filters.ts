/** Git's filters make a file on disk differ from what is committed: decrypted, or fetched from LFS. */
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { git } from "./git.ts";
import type { Tree } from "./walk.ts";

export const LFS = "lfs";

/** The filter of each path that has one. */
export type Filters = ReadonlyMap<string, string>;

export async function filtersOf({ root, repository }: Tree, paths: () => string[]): Promise<Filters> {
  const filters = new Map<string, string>();
  if (!repository?.filters.length) return filters;
  const output = await git({ cwd: root, input: paths().join("\0") }, "check-attr", "-z", "--stdin", "filter");
  for (const [, path = "", filter = ""] of output.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
    if (repository.filters.includes(filter)) filters.set(path, filter);
  }
  return filters;
}

/** What git's status does not tell of these files. Only its size says whether LFS has fetched one. */
export function stateOfFiltered(root: string, filters: Filters): unknown[] {
  const sizeOf = (path: string): number | undefined => lstatSync(join(root, path), { throwIfNoEntry: false })?.size;
  return [...filters].map(([path, filter]) => [path, filter === LFS ? sizeOf(path) : filter]);
}

/** Settings with which git writes files as they are committed. */
export function withoutFilters({ repository }: Tree): string[] {
  const settings = ["smudge=", "process=", "required=false"];
  return (repository?.filters ?? []).flatMap((name) => settings.flatMap((each) => ["-c", `filter.${name}.${each}`]));
}
