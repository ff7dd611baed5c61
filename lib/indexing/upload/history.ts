/** What git knows of how commits and branches are related. */
import { LIMITS } from "../../model/limits.ts";
import { branchOfRef, COMPARED_BRANCH, isPersonalRef } from "../../model/names.ts";
import { askGit } from "./git.ts";

/** What a repository's default branch is called, the likeliest first. */
const USUAL_TRUNKS = ["main", "master", "trunk", "develop"];

let lastAsked: { key: string; commits: Promise<string[]> } | undefined;

/** A commit and those before it, newest first. Every edit asks about the same one, so the last answer is kept. */
export function commitsUpTo(root: string, commit: string): Promise<string[]> {
  const key = `${root} ${commit}`;
  if (lastAsked?.key !== key) {
    const listing = askGit(root, "rev-list", `--max-count=${LIMITS.ancestors}`, commit, "--");
    lastAsked = { key, commits: listing.then((commits) => commits?.split("\n") ?? [commit]) };
  }
  return lastAsked.commits;
}

/** The repository's default branch, as far as git can tell. */
export async function trunkOf(root: string): Promise<string | undefined> {
  const remoteHead = await askGit(root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD");
  if (remoteHead) return remoteHead.replace(/^origin\//, "");
  for (const name of USUAL_TRUNKS) if ((await tipsOf(root, name)).length > 0) return name;
  return undefined;
}

/** Where the remotes have a branch, and unless `isPushedOnly` where this repository does. */
export async function tipsOf(root: string, branch: string, isPushedOnly = false): Promise<string[]> {
  const patterns = [`refs/remotes/*/${branch}`, ...(isPushedOnly ? [] : [`refs/heads/${branch}`])];
  const tips = await askGit(root, "for-each-ref", "--format=%(objectname)", ...patterns);
  return tips ? tips.split("\n") : [];
}

/** The latest commit that `commit` has in common with any of the others. */
export async function mergeBase(root: string, commit: string, others: string[]): Promise<string | undefined> {
  return others.length === 0 ? undefined : askGit(root, "merge-base", commit, ...others);
}

/**
 * The commit at which a ref left the default branch: the latest merge base with any copy of that
 * branch, the indexed one too. On the default ref it is the ref's own commit. Undefined when git
 * cannot tell, as in a shallow clone.
 */
export async function forkCommit(
  root: string,
  { ref, commit }: { ref: string; commit: string },
  trunk: { ref?: string; commit?: string },
): Promise<string | undefined> {
  const { ref: name = "main", commit: indexed } = trunk;
  // A commit that is indexed only to be compared with is nobody's work.
  if (ref === name || commit === indexed || branchOfRef(ref) === COMPARED_BRANCH) return commit;
  // On one's own copy of the default branch, commits that nobody else has are changes too.
  const isCopyOfTrunk = isPersonalRef(ref) && branchOfRef(ref) === name;
  const tips = await tipsOf(root, name, isCopyOfTrunk);
  // Git refuses the question when it lacks the indexed commit.
  const base =
    (indexed && (await mergeBase(root, commit, [indexed, ...tips]))) || (await mergeBase(root, commit, tips));
  return base ?? (isCopyOfTrunk && !indexed && tips.length === 0 ? commit : undefined);
}
