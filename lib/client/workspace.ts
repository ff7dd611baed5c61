import { existsSync, realpathSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { askGit, git } from "../indexing/upload/git.ts";
import type { Tree } from "../indexing/upload/walk.ts";
import { sha256Hex } from "../model/ids.ts";
import { DETACHED, normaliseRemote, projectIdFrom } from "../model/names.ts";
import type { Environment } from "../model/services.ts";
import type { Checkout } from "../tools/scope.ts";
import { nearestWith, type Repository, repositoryOf } from "./repository.ts";
import { parseSettings, readSettings, SETTINGS_FILE, type Settings } from "./settings.ts";
import {
  databaseFile,
  firstCheckout,
  MARKER_FOLDER,
  rememberedProjects,
  type StorePlace,
  storeFolder,
  storePlace,
} from "./store/place.ts";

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
  /** Where its index and board are kept, unless a server or `LIBSQL_URL` has them. */
  store: StorePlace;
  /** The other repository inside it that the client is in. Its files are not the workspace's. */
  nested?: string;
}

function markedRoot(folder: string): string | undefined {
  return nearestWith(folder, MARKER_FOLDER, SETTINGS_FILE);
}

/** The same folder in the repository's first checkout. */
function inFirstCheckout(repository?: Repository): string | undefined {
  const first = repository && firstCheckout(repository);
  return first && resolve(first, repository.prefix);
}

/** Whether it was set up, here or in another of the repository's checkouts. */
export function isInUse({ marked, store, git: repository }: Workspace): boolean {
  const first = inFirstCheckout(repository);
  return marked || existsSync(databaseFile(store.folder)) || (first !== undefined && markedRoot(first) === first);
}

/** Whether a folder is the user's home or above it. An agent's host often starts there, and nobody means it as a project. */
export function isHomeOrAbove(folder: string, env: Environment): boolean {
  const homes = [env.HOME || homedir()].filter(existsSync).map((home) => realpathSync.native(home));
  return dirname(folder) === folder || homes.some((home) => (home + sep).startsWith(folder + sep));
}

/** Where git may have the default branch. */
const TRUNKS = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];
const trunkSettings = new WeakMap<Repository, Promise<string | undefined>>();

/** One command asks about all of them, since most repositories have no such file. */
async function settingsOnTrunk(root: string): Promise<string | undefined> {
  const input = TRUNKS.map((trunk) => `${trunk}:./${SETTINGS_FILE}\n`).join("");
  const found = await git({ cwd: root, input }, "cat-file", "--batch-check").catch(() => "");
  const blob = /^(\w+) blob /m.exec(found)?.[1];
  return blob && askGit(root, "cat-file", "blob", blob);
}

/**
 * A worktree lacks kairos.toml until that is committed, and so does a branch that is older. Without it they would have
 * another board, and send what it excludes.
 */
async function settingsOf(root: string, repository?: Repository): Promise<Settings> {
  const folder = [root, inFirstCheckout(repository) ?? root].find((each) => existsSync(join(each, SETTINGS_FILE)));
  if (folder || !repository || TRUNKS.includes(repository.branch ?? "")) return readSettings(folder ?? root);
  if (!trunkSettings.has(repository)) trunkSettings.set(repository, settingsOnTrunk(root));
  return parseSettings((await trunkSettings.get(repository)) ?? "", `${SETTINGS_FILE} of the default branch`);
}

/** The workspace whose root is exactly this folder. */
export async function workspaceAt(root: string): Promise<Workspace> {
  const repository = await repositoryOf(root);
  const { project, url, exclude, sync } = await settingsOf(root, repository);
  const remoteName = repository?.remote
    ?.replace(/(\/?\.git)?\/*$/, "")
    .split(/[/:\\]/)
    .at(-1);
  const folderName = repository?.prefix === "" ? repository.name : basename(root);
  const candidates = [remoteName ?? "", folderName, "project"].map(projectIdFrom).filter((id) => id !== "");
  const place = sha256Hex(`${hostname()} ${root}`).slice(0, 6);
  return {
    root,
    marked: markedRoot(root) === root,
    project: project ?? candidates[0] ?? "",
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
    store: storePlace(root, repository, { set: project, candidates }),
  };
}

/** `git clean` takes a marker away, but the store remembers which folders were workspaces. */
function unmarkedRoot(repository?: Repository): string | undefined {
  if (!repository) return undefined;
  const prefixes = [...rememberedProjects(storeFolder(repository.top, repository)).keys()];
  const above = prefixes.filter((prefix) => repository.prefix.startsWith(prefix));
  return resolve(repository.top, above.sort().at(-1) ?? "");
}

/** The nearest marked folder upward, else the git root, else the folder itself. */
export async function findWorkspace(from: string): Promise<Workspace> {
  const folder = realpathSync.native(from);
  const marked = markedRoot(folder);
  if (!marked) return workspaceAt(unmarkedRoot(await repositoryOf(folder)) ?? folder);
  const workspace = await workspaceAt(marked);
  const inner = nearestWith(folder, ".git");
  if (!workspace.git || !inner || inner.length <= marked.length) return workspace;
  // Agents keep worktrees inside the first checkout. Each is a checkout of its own.
  const isWorktree = (await repositoryOf(inner))?.commonFolder === workspace.git.commonFolder;
  return isWorktree ? workspaceAt(inner) : { ...workspace, nested: inner };
}
