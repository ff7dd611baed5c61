import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { Tree } from "../indexing/upload/walk.ts";
import { sha256Hex } from "../model/ids.ts";
import { DETACHED, normaliseRemote, projectIdFrom } from "../model/names.ts";
import type { Environment } from "../model/services.ts";
import type { Checkout } from "../tools/scope.ts";
import { nearestWith, type Repository, repositoryOf } from "./repository.ts";
import { readSettings, SETTINGS_FILE } from "./settings.ts";

const DATA_FOLDER = ".kairos";

export interface Workspace extends Tree {
  /** Whether the root has `.kairos/` or kairos.toml, and so is more than a guess. */
  marked: boolean;
  project: string;
  checkout: Checkout;
  /** The server that kairos.toml names. */
  url?: string;
  /** False when kairos.toml turns sync off. */
  sync: boolean;
  git?: Repository;
  /** The folder whose `.kairos/` it uses. A worktree without one shares its first checkout's, and so its board. */
  dataRoot: string;
  /** The other repository inside it that the client is in. Its files are not the workspace's. */
  nested?: string;
}

export function dataFolder(root: string): string {
  return join(root, DATA_FOLDER);
}

/** It holds the index and a token, so it is private and ignores itself in git. */
export function ensureDataFolder(root: string): string {
  const folder = dataFolder(root);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!existsSync(join(folder, ".gitignore"))) writeFileSync(join(folder, ".gitignore"), "*\n");
  return folder;
}

function markedRoot(folder: string): string | undefined {
  return nearestWith(folder, DATA_FOLDER, SETTINGS_FILE);
}

function dataRootOf(root: string, repository?: Repository): string {
  if (!repository || basename(repository.commonFolder) !== ".git" || existsSync(dataFolder(root))) return root;
  const first = resolve(repository.commonFolder, "..", repository.prefix);
  return existsSync(dataFolder(first)) ? first : root;
}

/** Whether a folder is the user's home or above it. An agent's host often starts there, and nobody means it as a project. */
export function isHomeOrAbove(folder: string, env: Environment): boolean {
  const homes = [env.HOME || homedir()].filter(existsSync).map((home) => realpathSync.native(home));
  return dirname(folder) === folder || homes.some((home) => (home + sep).startsWith(folder + sep));
}

/** The workspace whose root is exactly this folder. */
export async function workspaceAt(root: string): Promise<Workspace> {
  const repository = await repositoryOf(root);
  const dataRoot = dataRootOf(root, repository);
  // A worktree lacks its first checkout's kairos.toml until that is committed.
  const { project, url, exclude, sync } = readSettings(existsSync(join(root, SETTINGS_FILE)) ? root : dataRoot);
  const remoteName = repository?.remote
    ?.replace(/(\/?\.git)?\/*$/, "")
    .split(/[/:\\]/)
    .at(-1);
  const folderName = repository?.prefix === "" ? repository.name : basename(root);
  const place = sha256Hex(`${hostname()} ${root}`).slice(0, 6);
  return {
    root,
    marked: markedRoot(root) === root,
    project: project ?? (projectIdFrom(remoteName ?? "") || projectIdFrom(folderName) || "project"),
    checkout: {
      name: `${basename(root)
        .replace(/[^\w.-]+/g, "-")
        .slice(0, 40)}-${place}`,
      branch: repository ? (repository.branch ?? DETACHED) : "main",
    },
    repository: repository && { ...repository, remote: normaliseRemote(repository.remote ?? "") },
    url,
    exclude,
    sync,
    git: repository,
    dataRoot,
  };
}

/** The nearest marked folder upward, else the git root, else the folder itself. */
export async function findWorkspace(from: string): Promise<Workspace> {
  const folder = realpathSync.native(from);
  const marked = markedRoot(folder);
  if (!marked) return workspaceAt((await repositoryOf(folder))?.top ?? folder);
  const workspace = await workspaceAt(marked);
  const inner = nearestWith(folder, ".git");
  if (!workspace.git || !inner || inner.length <= marked.length) return workspace;
  // Agents keep worktrees inside the first checkout. Each is a checkout of its own.
  const isWorktree = (await repositoryOf(inner))?.commonFolder === workspace.git.commonFolder;
  return isWorktree ? workspaceAt(inner) : { ...workspace, nested: inner };
}
