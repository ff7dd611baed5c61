import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "../../model/paths.ts";
import { excluder, type IgnoreFiles, ignoreFilesIn, isIgnored } from "./ignore-rules.ts";

/** A project's files on disk. */
export interface Tree {
  root: string;
  /** Set when git tracks the root. */
  repository?: {
    prefix: string;
    remote?: string;
    isDetached: boolean;
    /** Whether git fetches the contents of files only when they are needed. */
    isPartial: boolean;
    /** The filters that git is set up to run. */
    filters: string[];
  };
  /** From kairos.toml. */
  exclude: string[];
}

/**
 * Never a project's own work. Each stands in the list as one path, so it is reported once and not
 * by the thousand.
 */
const INSTALLED_FOLDERS = ["node_modules", "__pycache__", ".venv"];
const INSTALLED = new RegExp(`(?<=/)(?:${INSTALLED_FOLDERS.join("|").replaceAll(".", "\\.")})(?=/)`);

export function isInstalledFolder(path: string): boolean {
  return INSTALLED_FOLDERS.includes(path.slice(path.lastIndexOf("/") + 1));
}

/** The folder that holds a path. The root is the empty path. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/**
 * The installed folder that stands for a path, else the path. One that `subtree` names is entered.
 */
export function collapseInstalled(path: string, subtree = ""): string {
  const installed = INSTALLED.exec(`/${path.slice(subtree.length)}`);
  return installed ? path.slice(0, subtree.length + installed.index - 1 + installed[0].length) : path;
}

/** Of the paths that git or the disk gave, those that a manifest has, each once. */
export function listable({ root, exclude }: Tree, found: string[], subtree = ""): string[] {
  const isExcluded = excluder(root, exclude);
  const paths = found
    .map((path) => path.replace(/\/$/, ""))
    .filter((path) => path !== "" && !/(^|\/)\.kairos\//.test(path) && !isExcluded(path))
    .map((path) => collapseInstalled(path, subtree));
  return [...new Set(paths)];
}

export function entriesIn(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

/**
 * The files at or below some paths, outside a repository, where .gitignore files still count. A
 * folder that cannot be read is listed, to be reported.
 */
export function notIgnored(root: string, scopes: string[], folder = "", above: IgnoreFiles = []): string[] {
  const entries = entriesIn(join(root, folder));
  if (!entries) return [folder];
  const ignoreFiles = ignoreFilesIn(root, folder, entries, above);
  return entries.flatMap((entry) => {
    const path = folder + entry.name;
    const isWanted = scopes.some((scope) => isWithin(path, scope) || isWithin(scope, path));
    if (!isWanted || entry.name === ".git") return [];
    if (isIgnored(entry.isDirectory() ? `${path}/` : path, ignoreFiles)) return [];
    return entry.isDirectory() && !isInstalledFolder(path) ? notIgnored(root, scopes, `${path}/`, ignoreFiles) : path;
  });
}
