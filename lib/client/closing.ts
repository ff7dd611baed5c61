/** Finishes the tasks that commits on the default branch name. */
import { askGit, entriesOf } from "../indexing/upload/git.ts";
import type { Send } from "../indexing/upload/send.ts";
import { LIMITS } from "../model/limits.ts";
import { chunks } from "../model/lists.ts";
import type { Environment } from "../model/services.ts";
import { closeTasks } from "../tools/admin/close-tasks.ts";

/** Where the pipeline does not say what was pushed, so many commits are read. Closing twice does nothing. */
const COMMITS_READ = 50;

/** `Closes t_1, t_2 and t_3`, anywhere in a message. */
const IN_A_SENTENCE = /\bclose[sd]?:?[ \t]+(t_\w+(?:(?:,| and|, and)?[ \t]+t_\w+|,t_\w+)*)/gi;
/** An imported task may have any id. It looks like a word, so it counts only on a line of its own. */
const ON_ITS_OWN_LINE = /^close[sd]?:?[ \t]+(\w(?:[\w.-]{0,62}\w)?)\.?[ \t]*$/gim;
/** How GitHub titles a merge and a squash, and how GitLab ends a merge. */
const PULL_REQUEST = /^Merge pull request #(\d{1,9})|^.*\(#(\d{1,9})\)(?=\r?\n|$)|\nSee merge request \S*!(\d{1,9})/;
const TASK_ID = /\bt_\w{1,62}\b/g;

/** The ids of the tasks that commit messages say they close. */
export function closedBy(messages: string[]): string[] {
  const ids = messages.flatMap((message) => [
    ...[...message.matchAll(IN_A_SENTENCE)].flatMap(([, listed = ""]) => listed.match(TASK_ID) ?? []),
    ...[...message.matchAll(ON_ITS_OWN_LINE)].flatMap(([, id]) => id ?? []),
  ]);
  return [...new Set(ids)];
}

export interface LandedCommit {
  commit: string;
  message: string;
}

/** Gives the ids of the tasks that were finished. Each records the commit that names it. */
export async function closeNamed(commits: LandedCommit[], ref: string, send: Send): Promise<string[]> {
  const closed: string[] = [];
  for (const { commit, message } of commits) {
    const pull_request = Number(PULL_REQUEST.exec(message)?.slice(1).find(Boolean)) || undefined;
    for (const task_ids of chunks(closedBy([message]), LIMITS.entriesPerChange)) {
      closed.push(...(await send(closeTasks, { ref, task_ids, commit, pull_request })).completed);
    }
  }
  return closed;
}

/** For a pipeline that has only its checkout to go by. GitLab names the commit before the push. */
export async function closeNamedInLog(folder: string, ref: string, env: Environment, send: Send): Promise<string[]> {
  const log = (...range: string[]): Promise<string | undefined> =>
    askGit(folder, "log", "-z", "--reverse", "--format=%H %B", ...range, "--");
  const before = /^[0-9a-f]{40,64}$/.exec(env.CI_COMMIT_BEFORE_SHA ?? "")?.[0];
  const output = (before && (await log(`${before}..HEAD`))) ?? (await log(`--max-count=${COMMITS_READ}`)) ?? "";
  const commits = entriesOf(output).map((entry) => {
    const space = entry.indexOf(" ");
    return { commit: entry.slice(0, space), message: entry.slice(space + 1) };
  });
  return closeNamed(commits, ref, send);
}
