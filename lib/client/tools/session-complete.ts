import { statSync } from "node:fs";
import { resolve } from "node:path";
import { askGit, git } from "../../indexing/upload/git.ts";
import { HiveError, messageOf, unwrap } from "../../model/errors.ts";
import { clip } from "../../model/text.ts";
import { type SessionCompleted, sessionComplete } from "../../tools/memory/session-complete.ts";
import { defineLocalTool } from "../local-tool.ts";

/** Commits what is staged, if anything is, and gives the commit's id. It never stages or pushes. */
async function commitStaged(folder: string, message: string): Promise<string | undefined> {
  if ((await askGit(folder, "rev-parse", "--is-inside-work-tree")) !== "true") return undefined;
  try {
    if ((await git(folder, "diff", "--cached", "--name-only", "--no-relative")) === "") return undefined;
    await git(folder, "commit", `--message=${message}`);
    return await git(folder, "rev-parse", "HEAD");
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
    throw new HiveError("conflict", `The commit failed, so no task was closed. Git said: ${clip(said, 2000)}`);
  }
}

const { roles: _roles, run: _run, ...declaration } = sessionComplete;

export const localSessionComplete = defineLocalTool({
  ...declaration,
  description: "Commit what is staged, finish tasks and wrap. It never stages or pushes.",

  async run(args, session): Promise<SessionCompleted> {
    const workspace = await session.workspace();
    const named = resolve(workspace.root, args.directory ?? ".");
    const folder = statSync(named, { throwIfNoEntry: false })?.isDirectory() ? named : workspace.root;
    const commit = await commitStaged(folder, args.commit_msg);
    try {
      const result = unwrap(await session.call(sessionComplete, args));
      return commit ? { ...result, committed: true, commit } : result;
    } catch (error) {
      if (!commit || !(error instanceof HiveError)) throw error;
      const message = `Committed ${commit}, but the board step failed. ${error.message} A repeat will not commit twice.`;
      throw new HiveError(error.code, message, { ...error.details, committed: true, commit });
    }
  },
});
