/** Which files differ between two snapshots. */
import type { Change, Differences, FileVersion } from "../../model/changes.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";

export interface FileChange {
  change: Change;
  /** Where it is now, or where it was if it has been removed. */
  path: string;
  before?: FileVersion;
  after?: FileVersion;
}

export function pathsOf({ before, after }: FileChange): string[] {
  return [...new Set([after?.path, before?.path])].filter((path) => path !== undefined);
}

export const byPath = (a: { path: string }, b: { path: string }): number => comparePaths(a.path, b.path);

/** In order of path. A file that has another path and the same content is renamed. */
export function changedFiles({ before, after }: Differences): FileChange[] {
  const earlier = new Map(before.map((file) => [file.path, file]));
  const paths = new Set(after.map((file) => file.path));
  // All empty files are alike, and a skipped file's hash may not be of its content.
  const gone = before.filter((file) => !paths.has(file.path)).sort(byPath);
  const goneByContent = groupBy(
    gone.filter((file) => file.line_count > 0),
    (file) => file.sha256,
  );

  const changes = after.toSorted(byPath).flatMap((file): FileChange[] => {
    const { path, sha256 } = file;
    const was = earlier.get(path);
    if (was) return was.sha256 === sha256 ? [] : [{ change: "changed", path, before: was, after: file }];
    const origin = goneByContent.get(sha256)?.pop();
    return [{ change: origin ? "renamed" : "added", path, before: origin, after: file }];
  });
  const renamed = new Set(changes.map((change) => change.before));
  const removals = gone
    .filter((file) => !renamed.has(file))
    .map((file): FileChange => ({ change: "removed", path: file.path, before: file }));
  return [...changes, ...removals].sort(byPath);
}
