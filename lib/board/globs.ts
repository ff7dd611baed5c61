/** Which paths an anchor stands for, where that may be a file, a folder or a glob. */
import type { Anchor } from "../model/board.ts";
import { pathFilter } from "../model/globs.ts";
import { isWithin } from "../model/paths.ts";

export type Area = Pick<Anchor, "kind" | "path">;

const WILDCARD = /[*?[{]/;

export const hasWildcard = (path: string): boolean => WILDCARD.test(path);

/** The folder below which all that a glob matches lies. */
export function folderOfGlob(glob: string): string {
  const names = glob.split("/");
  return names.slice(0, Math.max(0, names.findIndex(hasWildcard))).join("/");
}

export function covers({ kind, path: anchored }: Area, path: string): boolean {
  return kind === "glob" ? pathFilter([{ kind, id: anchored }])(path) : isWithin(path, anchored);
}

/** A path that the area has: `src/x.ts` for `src/*.{ts,tsx}`. */
function specimenOf({ kind, path }: Area): string {
  if (kind !== "glob") return path;
  return path
    .replace(/\{([^,{}]*)[^{}]*\}/g, "$1")
    .replace(/\[(.)[^\]]*\]/g, "$1")
    .replace(/\*+|\?/g, "x");
}

export function shareFiles(one: Area, other: Area): boolean {
  const reachesInto = (glob: Area, { kind, path }: Area): boolean =>
    glob.kind === "glob" && kind === "folder" && glob.path.includes("**") && isWithin(path, folderOfGlob(glob.path));
  return (
    covers(one, specimenOf(other)) ||
    covers(other, specimenOf(one)) ||
    reachesInto(one, other) ||
    reachesInto(other, one)
  );
}
