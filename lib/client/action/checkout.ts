import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { join, sep } from "node:path";
import { askGit, git } from "../../indexing/upload/git.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { SETTINGS_FILE } from "../settings.ts";

async function isShallow(folder: string): Promise<boolean> {
  return (await git(folder, "rev-parse", "--is-shallow-repository")) === "true";
}

async function requireCommit(folder: string, commit: string): Promise<void> {
  if ((await askGit(folder, "cat-file", "-e", `${commit}^{commit}`)) !== undefined) return;
  // A depth would make a full clone shallow. In a shallow one it cuts nothing, since the commit is new there.
  const depth = (await isShallow(folder)) ? ["--depth=1"] : [];
  if ((await askGit(folder, "fetch", "--quiet", "--no-tags", ...depth, "origin", commit)) !== undefined) return;
  const advice = "Give actions/checkout `ref: github.event.pull_request.head.sha`, or let it keep its credentials.";
  throw new HiveError("not_found", `The commit ${commit} is not in the checkout, and cannot be fetched. ${advice}`);
}

/** How much more history is fetched in turn. Most branches are a few commits from the default one. */
const FORK_DEPTHS = [20, 200, 2000];

/**
 * Fetches enough history for git to know where a commit left the default branch. A job's checkout has one commit
 * unless it asks for more. Failing is no error: the ref then gets a stand-in for its fork, and says so.
 */
export async function fetchForkPoint(folder: string, commit: string, defaultBranch: string): Promise<void> {
  const tracking = `refs/remotes/origin/${defaultBranch}`;
  const isJoined = async (): Promise<boolean> => Boolean(await askGit(folder, "merge-base", commit, tracking));
  if (await isJoined()) return;
  try {
    const [tip = ""] = (await git(folder, "ls-remote", "origin", `refs/heads/${defaultBranch}`)).split("\t");
    for (const wanted of [tip, commit]) await requireCommit(folder, wanted);
    await git(folder, "update-ref", tracking, tip);
    // `--depth` would cut off history that later steps of the job may need.
    for (const commits of FORK_DEPTHS) {
      if ((await isJoined()) || !(await isShallow(folder))) return;
      await git(folder, "fetch", "--quiet", "--no-tags", `--deepen=${commits}`, "origin", tip, commit);
    }
  } catch {}
}

/**
 * Gives `use` a folder as a commit has it. The job's checkout may be at a pull request's merge commit, or hold what
 * earlier steps built. Then the commit gets a worktree under `scratch`, and the job's files stay as they are.
 */
export async function atCommit<Result>(
  { folder, commit, scratch }: { folder: string; commit: string; scratch: string },
  use: (root: string) => Promise<Result>,
): Promise<Result> {
  const head = await git(folder, "rev-parse", "HEAD").catch((error: unknown) => {
    throw new HiveError("not_found", `Run actions/checkout before this step. In ${folder}: ${messageOf(error)}`);
  });
  if (head === commit && (await git(folder, "status", "--porcelain", ".")) === "") return use(realpathSync(folder));

  await requireCommit(folder, commit);
  const worktree = realpathSync(mkdtempSync(join(scratch, "kairos-")));
  try {
    await git(folder, "worktree", "add", "--quiet", "--detach", worktree, commit);
    const root = join(worktree, await git(folder, "rev-parse", "--show-prefix"));
    if (!existsSync(root)) throw new HiveError("not_found", `The commit ${commit} lacks the folder in \`path\`.`);
    // The walk follows no links, but these two are opened by name, and a fork could point them at the runner's files.
    const opened = [root, join(root, SETTINGS_FILE)].filter((path) => existsSync(path));
    if (opened.some((path) => !(realpathSync(path) + sep).startsWith(worktree + sep))) {
      throw new HiveError("invalid", `The project's folder or its ${SETTINGS_FILE} links out of the repository.`);
    }
    return await use(realpathSync(root));
  } finally {
    rmSync(worktree, { recursive: true, force: true });
    await askGit(folder, "worktree", "prune");
  }
}
