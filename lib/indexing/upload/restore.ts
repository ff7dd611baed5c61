/** Sees a commit's files in a checkout that is at another commit, or has uncommitted edits. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LIMITS } from "../../model/limits.ts";
import { chunks } from "../../model/lists.ts";
import { withoutFilters } from "./filters.ts";
import { askGit, changedBetween, entriesOf, git } from "./git.ts";
import { listedName, scanner, skippedUnread } from "./scan.ts";
import { type FileStates, type Survey, surveyOfCommit } from "./survey.ts";
import { listable, type Tree } from "./walk.ts";

const PLAIN_INDEX = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"];

const LACKING = "This clone lacks its content at that commit.";

/** Whether the repository is without the content of one of these entries of a tree. */
async function lacksAny({ root }: Tree, entries: string[]): Promise<boolean> {
  const objects = entries.map((entry) => `${entry.split(/\s/)[2]}\n`).join("");
  return / missing$/m.test(await git({ cwd: root, input: objects }, "cat-file", "--batch-check"));
}

/**
 * Writes those of the paths that a commit has below `scratch`, as a checkout would, and gives them.
 * It uses an index of its own, so the repository stays as it is.
 */
async function checkOut(tree: Tree, commit: string, wanted: string[], scratch: string): Promise<string[]> {
  const entries: string[] = [];
  for (const paths of chunks(wanted, LIMITS.pathsPerCommand)) {
    const listing = ["ls-tree", "-r", "-z", "--full-name", commit, "--", ...paths];
    entries.push(...entriesOf(await git(tree.root, "--literal-pathspecs", ...listing)));
  }
  if (entries.length === 0) return [];
  const place = { cwd: tree.root, env: { GIT_INDEX_FILE: join(scratch, "index") } };
  await git({ ...place, input: entries.join("\0") }, ...PLAIN_INDEX, "update-index", "-z", "--index-info");
  try {
    await git(place, ...PLAIN_INDEX, ...withoutFilters(tree), "checkout-index", "--all", `--prefix=${scratch}/files/`);
  } catch (error) {
    // Git has written all the others.
    if (!(await lacksAny(tree, entries))) throw error;
  }
  const prefix = tree.repository?.prefix ?? "";
  return entries.map((entry) => entry.slice(entry.indexOf("\t") + 1 + prefix.length));
}

/** Gives `use` a survey of the tree as a commit has it. Only the files that differ on disk are written out. */
export async function withCommit<Result>(
  tree: Tree,
  onDisk: Survey,
  commit: string,
  use: (survey: Survey) => Promise<Result>,
): Promise<Result> {
  const committed = await changedBetween(tree.root, commit, onDisk.commit ?? commit);
  if (!committed) throw new Error(`Git cannot compare ${commit} with the checkout.`);
  const absent = new Set(onDisk.tracked?.absent);
  const differing = listable(tree, [...committed, ...onDisk.uncommitted.keys()]).filter((path) => !absent.has(path));
  if (differing.length === 0) return use(surveyOfCommit(onDisk, commit));

  // A comparison fetches all the contents that it lacks at once. A checkout would fetch each by itself.
  if (tree.repository?.isPartial && committed.length > 0) {
    await askGit(tree.root, "diff-tree", "-r", "--shortstat", "--relative", commit, onDisk.commit ?? commit, "--");
  }
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "kairos-commit-")));
  try {
    const root = join(scratch, "files", tree.repository?.prefix ?? "").replace(/[\\/]$/, "");
    mkdirSync(root, { recursive: true });
    const files: FileStates = new Map(differing.map((path) => [listedName(path), null]));
    const scan = scanner(root, onDisk.filters);
    for (const path of listable(tree, await checkOut(tree, commit, differing, scratch))) {
      files.set(listedName(path), scan(path) ?? skippedUnread(listedName(path), 0, LACKING));
    }
    return await use({ ...surveyOfCommit(onDisk, commit), restored: { root, files } });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
