import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { askGit, git } from "../indexing/upload/git.ts";
import { HiveError, messageOf } from "../model/errors.ts";
import { branchOf } from "../model/names.ts";
import { oneLine } from "../model/text.ts";
import { SECOND } from "../model/time.ts";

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
  isPartial: boolean;
  filters: string[];
}

interface Answer {
  repository?: Repository;
  /** The files in which git keeps what it answered, and the folder of LFS. */
  sources: string[];
}

/** The nearest folder, from this one upward, that has one of these entries. */
export function nearestWith(folder: string, ...entries: string[]): string | undefined {
  if (entries.some((entry) => existsSync(join(folder, entry)))) return folder;
  return dirname(folder) === folder ? undefined : nearestWith(dirname(folder), ...entries);
}

/** What git says where no folder above has a repository. */
const NO_REPOSITORY = /not a git repository \(or any/;
const SETTINGS = "^(remote\\..*\\.(url|promisor)|filter\\..*\\.(clean|process))$";

/** Without git's word on what is tracked and ignored, a checkout would be sent as a plain folder is: whole. */
async function askForPlace(folder: string): Promise<string | undefined> {
  const question = ["rev-parse", "--show-toplevel", "--show-prefix", "--git-common-dir", "--git-dir"];
  try {
    return await git({ cwd: folder, env: { LC_ALL: "C" } }, ...question);
  } catch (error) {
    const message = (error as { stderr?: string }).stderr || messageOf(error);
    if (NO_REPOSITORY.test(message)) return undefined;
    throw new HiveError("unavailable", `Git cannot read the repository at ${folder}: ${oneLine(message).trim()}`);
  }
}

/** The name of the first checkout's folder, or of the bare repository that worktrees were made from. */
function nameOf({ top, ownFolder, commonFolder }: Pick<Repository, "top" | "ownFolder" | "commonFolder">): string {
  if (basename(commonFolder).startsWith(".")) return basename(dirname(commonFolder));
  return ownFolder === commonFolder ? basename(top) : basename(commonFolder, ".git");
}

function filtersIn(settings: string, commonFolder: string): string[] {
  const names = [...settings.matchAll(/^filter\.(.+)\.(?:clean|process) /gm)].map(([, name = ""]) => name);
  // LFS is often set up for all of a user's repositories, and used by few.
  return [...new Set(names)].filter((name) => name !== "lfs" || existsSync(join(commonFolder, "lfs")));
}

async function ask(folder: string): Promise<Answer> {
  if (!nearestWith(folder, ".git") && !process.env.GIT_DIR) return { sources: [] };
  const [place, branch, settings = ""] = await Promise.all([
    askForPlace(folder),
    askGit(folder, "branch", "--show-current"),
    askGit(folder, "config", "--get-regexp", SETTINGS),
  ]);
  const [top, prefix = "", common = "", own = ""] = place?.split("\n") ?? [];
  if (!top) return { sources: [] };
  const rebased = ["rebase-merge", "rebase-apply"].map((state) => resolve(folder, own, state, "head-name"));
  const sources = [
    resolve(folder, own, "HEAD"),
    resolve(folder, own, "reftable/tables.list"),
    resolve(folder, common, "config"),
    resolve(folder, common, "lfs"),
    resolve(top, ".gitignore"),
    ...rebased,
  ];
  if (prefix !== "" && (await askGit(folder, "check-ignore", ".")) !== undefined) return { sources };
  const url = /^remote\.origin\.url (.*)$/m.exec(settings) ?? /^remote\.\S+\.url (.*)$/m.exec(settings);
  const folders = { top: resolve(top), ownFolder: resolve(folder, own), commonFolder: resolve(folder, common) };
  const rebasing = rebased.filter(existsSync).map((file) => branchOf(readFileSync(file, "utf8").trim()));
  const repository = {
    ...folders,
    prefix,
    name: nameOf(folders),
    branch: branch || rebasing[0],
    isDetached: !branch,
    remote: url?.[1],
    isPartial: /\.promisor true$/m.test(settings),
    filters: filtersIn(settings, folders.commonFolder),
  };
  return { sources, repository };
}

const answers = new Map<string, Answer & { state: string }>();
/** The coarsest among file systems, which is FAT's. */
const CLOCK_TICK = 2 * SECOND;

function stateOf(folder: string, sources?: string[]): string {
  const texts = sources?.map((file) => existsSync(file) && (file.endsWith("lfs") || readFileSync(file, "utf8")));
  return JSON.stringify([nearestWith(folder, ".git"), texts]);
}

/**
 * The repository that tracks a folder. One that ignores the folder, such as a home directory's, does not count.
 * Starting git takes longer than a search, so an answer stands while its sources read as they did before it was given.
 */
export async function repositoryOf(folder: string): Promise<Repository | undefined> {
  const known = answers.get(folder);
  const state = stateOf(folder, known?.sources);
  if (known?.state === state) return known.repository;
  const settledBefore = Date.now() - CLOCK_TICK;
  const answer = await ask(folder);
  // The first answer names its sources only afterwards. They read as they did if none was written meanwhile.
  const after = stateOf(folder, answer.sources);
  const isSettled = (file: string): boolean =>
    (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0) < settledBefore;
  answers.set(folder, { ...answer, state: answer.repository && answer.sources.every(isSettled) ? after : state });
  return answer.repository;
}
