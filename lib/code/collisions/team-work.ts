/** Who is changing what: the work of every live ref that the default ref does not have yet. */
import { LRUCache } from "lru-cache";
import type { Ref } from "../../model/catalog.ts";
import type { ChangeStore, FileVersion } from "../../model/changes.ts";
import { sha256Hex } from "../../model/ids.ts";
import type { Services } from "../../model/services.ts";
import type { View } from "../../model/view.ts";
import { changedFiles, type FileChange, pathsOf } from "../changes/files.ts";
import { type FileEdit, FileEdits, hasLines, type Step } from "./file-edits.ts";
import { hasCommit, hasCommitOf, isUncommitted } from "./live-refs.ts";
import { isAmong } from "./merge.ts";

/** Changed files, over all the refs whose work is kept. */
const CACHED_FILES = 20_000;

export type WorkStores = Pick<Services, "changes" | "code" | "graph" | "grep" | "wells">;

export interface WorkFile extends FileChange {
  /** What the default ref has done to the file since the fork, if anything. */
  gain?: Step;
}

export interface Work {
  ref: Ref;
  fork: View;
  files: WorkFile[];
}

/** A file's edit, less what the default ref has too. */
export interface PendingEdit extends FileEdit {
  file: WorkFile;
}

/** Names one ref's change of one file, for the record of what was merged. It gives nothing away. */
function changeKey({ fork }: Ref, { path, after }: FileChange): string {
  return sha256Hex(`${fork?.commit} ${path} ${after?.sha256}`).slice(0, 20);
}

/** Where a file was at the fork, which is where another side would have changed it. */
export const originOf = ({ before, path }: FileChange): string => before?.path ?? path;

const knownFiles = new LRUCache<string, WorkFile[]>({
  maxSize: CACHED_FILES,
  sizeCalculation: (files) => files.length + 1,
});

/** Whether the default ref has moved on from a ref's fork. Its index can also lag behind that. */
function isAheadOf(main: Ref, ref: Ref): boolean {
  if (main.snapshot === ref.fork?.snapshot) return false;
  return hasCommit(main, ref.fork?.commit) || !hasCommitOf(ref, main);
}

async function readFiles(store: ChangeStore, ref: Ref, fork: View, main?: Ref): Promise<WorkFile[]> {
  const files = changedFiles(await store.differences(fork, ref));
  if (!main || !isAheadOf(main, ref)) return files;
  const keys = files.map((file) => changeKey(ref, file));
  const [versions, merged] = await Promise.all([
    store.versionsAt(main, files.flatMap(pathsOf)),
    store.merged(ref.project, keys),
  ]);
  const onMain = new Map<string, FileVersion>(versions.map((file) => [file.path, file]));
  const isMergedWhole = hasCommitOf(main, ref);
  return files.flatMap((file, index) => {
    const { path, before, after } = file;
    if (merged.has(keys[index] ?? "") || (isMergedWhole && !isUncommitted(ref, path))) return [];
    if (onMain.get(path)?.sha256 === after?.sha256) return [];
    const now = onMain.get(originOf(file));
    return now?.sha256 === before?.sha256 ? file : { ...file, gain: { before, after: now } };
  });
}

/** Two round trips, and none for a ref that is as an earlier call saw it. */
async function readWork(store: ChangeStore, ref: Ref, fork: View, main?: Ref): Promise<Work> {
  const key = `${fork.stamp} ${ref.stamp} ${main?.stamp}`;
  const files = knownFiles.get(key) ?? (await readFiles(store, ref, fork, main));
  knownFiles.set(key, files);
  return { ref, fork, files };
}

export class TeamWork {
  readonly edits: FileEdits;
  /** Of the live refs that have any. */
  readonly works: Work[];
  #isPartial = false;

  private constructor(
    readonly stores: WorkStores,
    readonly main: Ref | undefined,
    private readonly live: Work[],
  ) {
    this.edits = new FileEdits(stores.changes);
    this.works = live.filter(({ files }) => files.length > 0);
  }

  static async read(stores: WorkStores, live: Ref[], main: Ref | undefined): Promise<TeamWork> {
    const works = await Promise.all(live.map((ref) => readWork(stores.changes, ref, ref.fork ?? ref, main)));
    return new TeamWork(stores, main, works);
  }

  /** Whether some of the work was too much to read. */
  get isPartial(): boolean {
    return this.#isPartial || this.edits.isPartial;
  }

  markPartial(): void {
    this.#isPartial = true;
  }

  get refs(): Ref[] {
    return this.live.map(({ ref }) => ref);
  }

  /** Of any ref, live or not. */
  workOf(ref: Ref): Promise<Work> {
    return readWork(this.stores.changes, ref, ref.fork ?? ref, ref.name === this.main?.name ? undefined : this.main);
  }

  /** What the default ref has gained since some work left it, as if that were another's work. */
  async gainsSince({ ref, fork }: Work): Promise<Work | undefined> {
    const { stores, main } = this;
    if (!main || main.snapshot === fork.snapshot || main.name === ref.name || hasCommitOf(ref, main)) return undefined;
    return readWork(stores.changes, main, fork);
  }

  /** Makes `pending` answer for these files. */
  read(files: WorkFile[]): Promise<void> {
    return this.edits.read(files.flatMap((file) => (file.gain ? [file, file.gain] : [file])));
  }

  /** Nothing for a file that was not read, or whose every edit the default ref has, as after a squash. */
  pending(file: WorkFile): PendingEdit | undefined {
    const edit = this.edits.get(file);
    const gained = file.gain && hasLines(file.after) && this.edits.get(file.gain);
    if (!edit || !gained || edit.hunks.length === 0) return edit && { ...edit, file };
    const hunks = edit.hunks.filter((hunk) => !isAmong(hunk, gained.hunks));
    if (hunks.length === 0) return undefined;
    const touched = new Set(hunks.flatMap(({ definitions }) => definitions));
    const definitions = edit.definitions.filter(({ qualified_name }) => touched.has(qualified_name));
    return { ...edit, file, hunks, definitions };
  }

  /** False once a file was read and found merged. */
  isOpen(file: WorkFile): boolean {
    return !this.edits.get(file) || this.pending(file) !== undefined;
  }

  /**
   * The keys of the changes that the default ref now has. Later commits there may rewrite the same
   * lines, and then only a record can tell merged work from a conflict.
   */
  async mergedKeys(): Promise<string[]> {
    const { stores, main } = this;
    if (!main) return [];
    const keys = await Promise.all(
      this.live.map(async ({ ref, fork, files }) => {
        if (!isAheadOf(main, ref)) return [];
        await this.read(files.filter(({ gain }) => gain));
        const open = new Set(files.filter((file) => this.isOpen(file)).map(({ path }) => path));
        const all = changedFiles(await stores.changes.differences(fork, ref));
        return all.filter(({ path }) => !open.has(path)).map((file) => changeKey(ref, file));
      }),
    );
    return keys.flat();
  }
}
