import { hash } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../model/limits.ts";
import { entriesOf, git } from "./git.ts";
import { listedName } from "./scan.ts";
import { collapseInstalled, parentOf } from "./walk.ts";

export interface Status {
  /** Undefined before the first commit. */
  commit?: string;
  /** The tracked paths that are edited, new or deleted on disk. */
  changed: string[];
  untracked: string[];
  /** The commit's paths that git no longer tracks. One that is not in `untracked` too is deleted or ignored. */
  dropped: string[];
}

/** The fields before the path, by the first character of an entry in git's porcelain format 2. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/**
 * What `git status` says of some files or folders. Git's index is the stat cache, and minds its own
 * racy case.
 */
export async function readStatus(root: string, prefix: string, scopes: string[]): Promise<Status> {
  const format = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
  const extent = ["--untracked-files=all", "--ignore-submodules=dirty", "--", ...scopes.map((scope) => scope || ".")];
  const status: Status = { changed: [], untracked: [], dropped: [] };
  for (const entry of entriesOf(await git(root, "--literal-pathspecs", "status", ...format, ...extent))) {
    status.commit ??= /^# branch\.oid ([0-9a-f]+)$/.exec(entry)?.[1];
    const fields = FIELDS_BEFORE_PATH[entry.charAt(0)];
    if (fields === undefined) continue;
    const path = entry.split(" ").slice(fields).join(" ").slice(prefix.length);
    if (entry.startsWith("?")) status.untracked.push(path);
    else (entry.startsWith("1 D") ? status.dropped : status.changed).push(path);
  }
  return status;
}

/** The id that git would give a regular file's bytes, unless they might be converted on the way. */
function blobId(file: string, like: string): string | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const bytes = stats?.isFile() && stats.size <= LIMITS.fileBytes ? readFileSync(file) : undefined;
  if (!bytes || bytes.includes("\r\n") || bytes.includes("$Id")) return undefined;
  return hash(like.length === 40 ? "sha1" : "sha256", Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));
}

/**
 * Whether all of these are files that a commit has, with other bytes. That is the usual save, and
 * this tells it without git's index, which takes longer to read the larger the repository is.
 */
export async function areEdited(root: string, commit: string, paths: string[]): Promise<boolean> {
  if (paths.length > LIMITS.pathsPerCommand) return false;
  const entries = entriesOf(await git(root, "--literal-pathspecs", "ls-tree", "-z", commit, "--", ...paths));
  const isEdited = (entry: string): boolean => {
    const [, committed = "", path] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return path !== undefined && (blobId(join(root, path), committed) ?? committed) !== committed;
  };
  try {
    return entries.length === paths.length && entries.every(isEdited);
  } catch {
    return false;
  }
}

function isOnDisk(file: string): boolean {
  try {
    return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** About as many searches as cost what a map does. */
const SEARCHES_BEFORE_MAP = 200;

/** The paths in git's index. */
export class Tracked {
  /** Files that `git status` never looks at: they are marked assume-unchanged or skip-worktree. */
  readonly unchecked: string[] = [];
  /** Files that a sparse checkout leaves out. */
  readonly absent: string[] = [];
  #files?: Map<string, string>;
  #folders?: Set<string>;
  #searches = 0;

  /** Each entry of the listing is a tag, a space and a path. An ordinary file's tag is H. */
  private constructor(
    root: string,
    private readonly listing: string,
  ) {
    for (const [, tag, path = ""] of `\0${listing}`.matchAll(/\0([Ssh]) ([^\0]+)/g)) {
      (tag === "h" || isOnDisk(join(root, path)) ? this.unchecked : this.absent).push(path);
    }
  }

  static async read(root: string): Promise<Tracked> {
    return new Tracked(root, await git(root, "ls-files", "-z", "-v"));
  }

  paths(): string[] {
    return entriesOf(this.listing).map((entry) => entry.slice(2));
  }

  /** Whether git tracks a file, and looks at it. A search of the listing is far quicker than making a map of it. */
  has(path: string): boolean {
    return this.listing.startsWith(`H ${path}\0`) || this.listing.includes(`\0H ${path}\0`);
  }

  /** The path on disk of the tracked file that a manifest would list under this name. */
  file(name: string): string | undefined {
    if (this.#searches++ < SEARCHES_BEFORE_MAP && name === listedName(collapseInstalled(name)) && this.has(name)) {
      return name;
    }
    this.#files ??= new Map(this.paths().map((path) => [listedName(collapseInstalled(path)), collapseInstalled(path)]));
    return this.#files.get(name);
  }

  /** Whether a folder has a tracked file somewhere below it. */
  hasFolder(folder: string): boolean {
    if (!this.#folders) {
      const folders = new Set<string>();
      for (const path of this.paths()) {
        for (let above = parentOf(path); above !== "" && !folders.has(above); above = parentOf(above))
          folders.add(above);
      }
      this.#folders = folders;
    }
    return this.#folders.has(folder);
  }
}
