import { type FSWatcher, lstatSync, statfsSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Tracked } from "../../indexing/upload/git-state.ts";
import { excluder, type IgnoreFiles, ignoreFilesIn, isIgnored } from "../../indexing/upload/ignore-rules.ts";
import { entriesIn, isInstalledFolder, parentOf, type Tree } from "../../indexing/upload/walk.ts";
import { isIndexablePath, isWithin } from "../../model/paths.ts";

/**
 * Linux drops events without a word once 16,384 are waiting, so a count near that means that some
 * may be lost.
 */
const MAX_EVENTS = 10_000;
/** With more changed paths than this, asking git about each costs more than asking about all. */
const MAX_PATHS = 200;
/** Every program of a user shares one allowance of watches. */
const MAX_FOLDERS = 30_000;
/**
 * ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs. Elsewhere another machine may write
 * unseen.
 */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e];

/** All of a process's watchers share one queue in the kernel, and so one count. */
let eventsInProcess = 0;

/**
 * Whether a write to a folder is certain to be heard of before a request that follows it. On Linux
 * the write itself queues the event, and Node reads that queue on its own loop. macOS and Windows
 * deliver events later.
 */
export function canWatch(root: string): boolean {
  const isNode = !process.versions.deno && !process.versions.bun;
  return process.platform === "linux" && isNode && LOCAL_FILE_SYSTEMS.includes(statfsSync(root).type >>> 0);
}

const prefixOf = (folder: string): string => folder && `${folder}/`;

/**
 * Hears of writes in the folders of a tree that may hold indexed files. Any method throws when
 * watching fails.
 */
export class Watcher {
  readonly #folders = new Map<string, { handle: FSWatcher; ignoreFiles: IgnoreFiles }>();
  /** Folders that are left unwatched because they are ignored. */
  readonly #ignored = new Set<string>();
  readonly #isExcluded: (path: string) => boolean;
  #heard = new Set<string>();
  #eventsBefore = eventsInProcess;
  #hasFailed = false;

  constructor(
    private readonly tree: Tree,
    private tracked?: Tracked,
  ) {
    this.#isExcluded = excluder(tree.root, tree.exclude);
  }

  start(): void {
    this.#watch("", []);
  }

  close(): void {
    this.#unwatch("");
  }

  /**
   * Takes a newer list of tracked files. False when one is in an ignored folder, so that writes to
   * it go unheard.
   */
  follows(tracked: Tracked | undefined): boolean {
    this.tracked = tracked;
    return ![...this.#ignored].some((folder) => tracked?.hasFolder(folder));
  }

  /**
   * The files and folders that were written since the last call. Undefined when a new watcher is
   * needed to tell.
   */
  async changes(): Promise<string[] | undefined> {
    // The first turn may end a poll that began before the write. The second follows a whole one.
    await nextTurn();
    await nextTurn();
    const [heard, events] = [[...this.#heard], eventsInProcess - this.#eventsBefore];
    this.#heard = new Set();
    this.#eventsBefore = eventsInProcess;
    if (this.#hasFailed || events >= MAX_EVENTS || heard.some(changesWhatIsListed)) return undefined;
    const paths = heard.filter((path) => this.#matters(path));
    if (paths.length > MAX_PATHS) return undefined;

    // A folder that moved keeps its watch under the old name, so all are dropped before any is
    // added.
    for (const path of paths) if (this.#folders.has(path)) this.#unwatch(path);
    for (const path of paths) {
      const parent = this.#folders.get(parentOf(path));
      if (parent && lstatSync(join(this.tree.root, path), { throwIfNoEntry: false })?.isDirectory()) {
        this.#enter(path, parent.ignoreFiles);
      }
    }
    return paths;
  }

  #matters(path: string): boolean {
    if (basename(path) === ".kairos") return false;
    const ignoreFiles = this.#folders.get(parentOf(path))?.ignoreFiles ?? [];
    const isIgnoredEitherWay = isIgnored(path, ignoreFiles) && isIgnored(`${path}/`, ignoreFiles);
    return !isIgnoredEitherWay || Boolean(this.tracked?.file(path) ?? this.tracked?.hasFolder(path));
  }

  #enter(folder: string, above: IgnoreFiles): void {
    const isOurs = ![".git", ".kairos"].includes(basename(folder)) && !isInstalledFolder(folder);
    if (!isOurs || this.#folders.has(folder) || this.#isExcluded(folder)) return;
    if (isIgnored(`${folder}/`, above) && !this.tracked?.hasFolder(folder)) this.#ignored.add(folder);
    else this.#watch(folder, above);
  }

  /**
   * The watch comes before the listing, so that a folder made in between is either listed or heard
   * of.
   */
  #watch(folder: string, above: IgnoreFiles): void {
    if (this.#folders.size >= MAX_FOLDERS) throw new Error("There are too many folders to watch.");
    const { root, repository } = this.tree;
    const handle = this.#open(folder);
    if (!handle) return;
    const watched = { handle, ignoreFiles: above };
    this.#folders.set(folder, watched);
    const entries = entriesIn(join(root, folder)) ?? [];
    const isOtherRepository = repository && folder !== "" && entries.some(({ name }) => name === ".git");
    if (isOtherRepository && !this.tracked?.hasFolder(folder)) {
      this.#ignored.add(folder);
      return;
    }
    watched.ignoreFiles = ignoreFilesIn(root, prefixOf(folder), entries, above);
    for (const entry of entries)
      if (entry.isDirectory()) this.#enter(prefixOf(folder) + entry.name, watched.ignoreFiles);
  }

  /**
   * Gives nothing for a folder that is gone or may not be read. Its parent's watch hears when that
   * changes.
   */
  #open(folder: string): FSWatcher | undefined {
    try {
      const handle = watch(join(this.tree.root, folder), { persistent: false }, (_event, name) => {
        if (++eventsInProcess - this.#eventsBefore < MAX_EVENTS) this.#heard.add(prefixOf(folder) + (name ?? ""));
      });
      return handle.on("error", () => {
        this.#hasFailed = true;
      });
    } catch (error) {
      if (["ENOENT", "ENOTDIR", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
      throw error;
    }
  }

  #unwatch(top: string): void {
    for (const [folder, { handle }] of this.#folders) {
      if (!isWithin(folder, top)) continue;
      handle.close();
      this.#folders.delete(folder);
    }
  }
}

/**
 * Whether a write to this path can change other files than itself, or has a name that git cannot be
 * asked about.
 */
function changesWhatIsListed(path: string): boolean {
  const name = basename(path);
  return [".gitignore", ".gitattributes", ".git"].includes(name) || !isIndexablePath(path) || path.includes("\ufffd");
}
