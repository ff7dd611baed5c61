import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { askGit } from "../indexing/upload/git.ts";
import { branchOf } from "../model/names.ts";

export interface Repository {
  top: string;
  prefix: string;
  /** The name of the first checkout's folder, on which its worktrees agree. */
  name: string;
  /** During a rebase, the branch that is being rebased. */
  branch?: string;
  isDetached: boolean;
  /** Where git keeps this checkout's HEAD and index, and what all of its worktrees share. */
  ownFolder: string;
  commonFolder: string;
  remote?: string;
}

interface Answer {
  repository?: Repository;
  /** The files in which git keeps what it answered. */
  sources: string[];
}

/** The nearest folder, from this one upward, that has one of these entries. */
export function nearestWith(folder: string, ...entries: string[]): string | undefined {
  if (entries.some((entry) => existsSync(join(folder, entry)))) return folder;
  return dirname(folder) === folder ? undefined : nearestWith(dirname(folder), ...entries);
}

async function ask(folder: string): Promise<Answer> {
  const [place, branch, remotes] = await Promise.all([
    askGit(folder, "rev-parse", "--show-toplevel", "--show-prefix", "--git-common-dir", "--git-dir"),
    askGit(folder, "branch", "--show-current"),
    askGit(folder, "config", "--get-regexp", "^remote\\..*\\.url$"),
  ]);
  const [top, prefix = "", common = "", own = ""] = place?.split("\n") ?? [];
  if (!top) return { sources: [] };
  const rebased = ["rebase-merge", "rebase-apply"].map((state) => resolve(folder, own, state, "head-name"));
  const sources = [
    resolve(folder, own, "HEAD"),
    resolve(folder, own, "reftable/tables.list"),
    resolve(folder, common, "config"),
    resolve(top, ".gitignore"),
    ...rebased,
  ];
  if (prefix !== "" && (await askGit(folder, "check-ignore", ".")) !== undefined) return { sources };
  const url = /^remote\.origin\.url (.*)$/m.exec(remotes ?? "") ?? /^\S+ (.*)$/m.exec(remotes ?? "");
  const name = basename(common) === ".git" ? basename(resolve(folder, common, "..")) : basename(top);
  const folders = { top: resolve(top), ownFolder: resolve(folder, own), commonFolder: resolve(folder, common) };
  const rebasing = rebased.filter(existsSync).map((file) => branchOf(readFileSync(file, "utf8").trim()));
  return {
    sources,
    repository: { ...folders, prefix, name, branch: branch || rebasing[0], isDetached: !branch, remote: url?.[1] },
  };
}

const answers = new Map<string, Answer & { state: string }>();

/**
 * The repository that tracks a folder. One that ignores the folder, such as a home directory's, does not count.
 * Starting git takes longer than a search, so an answer stands while its sources read as they did before it was given.
 */
export async function repositoryOf(folder: string): Promise<Repository | undefined> {
  const known = answers.get(folder);
  const texts = known?.sources.map((file) => existsSync(file) && readFileSync(file, "utf8"));
  const state = JSON.stringify([nearestWith(folder, ".git"), texts]);
  if (known?.state === state) return known.repository;
  const answer = await ask(folder);
  answers.set(folder, { ...answer, state });
  return answer.repository;
}
