/** Who is changing what: the work of every live ref since it left the default ref. */
import { isDirty, type Ref } from "../../model/catalog.ts";
import type { ChangeStore } from "../../model/changes.ts";
import { groupBy } from "../../model/lists.ts";
import { isPersonalRef } from "../../model/names.ts";
import { DAY } from "../../model/time.ts";
import type { FileList, ListedFile, View } from "../../model/view.ts";
import { chooseReadable, codeIn, compareSources, outlineIn } from "./compare.ts";
import { type DefinitionChange, placeOf } from "./definitions.ts";
import { changedFiles, type FileChange, pathsOf } from "./files.ts";
import type { Definition } from "./outline.ts";

/** A ref that nothing has written for this long is idle. */
const LIVE_FOR = 7 * DAY;
/** The most recently written. */
export const MAX_LIVE_REFS = 100;

export interface WorkStores {
  changes: ChangeStore;
  code: { files(view: View): Promise<FileList> };
}

export interface Work {
  ref: Ref;
  /** Without those that the default ref has taken over as they are. */
  files: FileChange[];
}

/** A definition that a ref is changing. */
export interface Edit {
  ref: Ref;
  change: DefinitionChange;
}

/** `git switch` takes uncommitted edits along, but the ref of the branch that was left goes on showing them. */
function wasLeft(ref: Ref, all: Ref[], defaultRef: string | null): boolean {
  const { name, writer, source, snapshot } = ref;
  if (!isDirty(source) || source.folder_key === undefined || !(isPersonalRef(name) || name === defaultRef))
    return false;
  return all.some(
    (other) => other.snapshot > snapshot && other.writer === writer && other.source.folder_key === source.folder_key,
  );
}

/** The refs that differ from their fork, and on which someone is still working. */
export function liveRefs(all: Ref[], defaultRef: string | null, now: number): Ref[] {
  const recent = all.filter(({ indexed_at }) => indexed_at > now - LIVE_FOR);
  return recent.filter((ref) => ref.fork && ref.fork.snapshot !== ref.snapshot && !wasLeft(ref, recent, defaultRef));
}

/** What two refs would both change: the definition as it was, or the new one that both add. */
export function subjectOf({ before, after }: DefinitionChange): Definition {
  return before ?? placeOf({ change: "added", after });
}

const keyOf = ({ file, span }: Definition): string => `${file.path}\0${span.qualified_name}`;
const linesOf = (definition?: Definition): Set<string> => new Set(definition?.ownText.split("\n"));
const branchOf = ({ name }: Ref): string => (isPersonalRef(name) ? name.split("/").slice(2).join("/") : name);

/** Whether the default ref has this change, perhaps with later ones on top. */
function isMerged({ before, after }: DefinitionChange, current: Map<string, Definition[]>): boolean {
  if (!after) return before !== undefined && !current.has(keyOf(before));
  const [was, is] = [linesOf(before), linesOf(after)];
  const [gained, lost] = [[...is].filter((line) => !was.has(line)), [...was].filter((line) => !is.has(line))];
  return (current.get(keyOf(after)) ?? []).some((definition) => {
    if (definition.ownText === after.ownText) return true;
    const has = linesOf(definition);
    return gained.length > 0 && gained.every((line) => has.has(line)) && !lost.some((line) => has.has(line));
  });
}

/** Whether two edits would collide. A pull request, its branch and the checkout that pushed it are one piece of work. */
export function collide(one: Edit, other: Edit): boolean {
  const [a, b] = [one.ref, other.ref];
  if (a.name === b.name || one.change.after?.ownText === other.change.after?.ownText) return false;
  if (isPersonalRef(a.name) && isPersonalRef(b.name)) return true;
  const isCommitted = a.source.commit !== undefined && a.source.commit !== a.fork?.commit;
  const isSameCommit = isCommitted && a.source.commit === b.source.commit;
  return !isSameCommit && !(branchOf(a) === branchOf(b) && (isCommitted || b.source.commit !== b.fork?.commit));
}

/** The edits of each definition that more than one piece of work is changing. */
export function collisionsIn(edits: Edit[]): Edit[][] {
  return [...groupBy(edits, ({ change }) => keyOf(subjectOf(change))).values()]
    .map((same) => same.filter((edit) => same.some((other) => collide(edit, other))))
    .filter((same) => same.length > 0);
}

export class TeamWork {
  /** Whether some of the work was too large to read. */
  isPartial = false;

  private constructor(
    private readonly stores: WorkStores,
    private readonly main: { ref?: Ref; files: Map<string, ListedFile> },
    readonly works: Work[],
  ) {}

  /** One round trip, and none when no ref is live. */
  static async read(stores: WorkStores, live: Ref[], defaultRef: Ref | undefined): Promise<TeamWork> {
    const [mainFiles, works] = await Promise.all([
      defaultRef && live.length > 0 ? stores.code.files(defaultRef) : undefined,
      Promise.all(
        live.map(async (ref) => ({ ref, files: changedFiles(await stores.changes.differences(ref.fork ?? ref, ref)) })),
      ),
    ]);
    const paths = new Set(works.flatMap(({ files }) => files.flatMap(pathsOf)));
    const files = new Map<string, ListedFile>();
    for (const file of mainFiles?.values() ?? []) if (paths.has(file.path)) files.set(file.path, file);
    const isPending = (ref: Ref, { path, after }: FileChange): boolean =>
      ref.name === defaultRef?.name || files.get(path)?.version !== after?.version;
    const pending = works.map(({ ref, files: own }) => ({ ref, files: own.filter((file) => isPending(ref, file)) }));
    return new TeamWork(
      stores,
      { ref: defaultRef, files },
      pending.filter((work) => work.files.length > 0),
    );
  }

  /** The paths that any ref is changing. */
  get paths(): string[] {
    return [...new Set(this.works.flatMap(({ files }) => files.flatMap(pathsOf)))];
  }

  /** The paths that more than one ref is changing. */
  get sharedPaths(): string[] {
    const byPath = groupBy(
      this.works.flatMap(({ files }) => files.flatMap(pathsOf)),
      (path) => path,
    );
    return [...byPath].filter(([, each]) => each.length > 1).map(([path]) => path);
  }

  /** The definitions that are being changed in these files, or in all. One round trip, and none if nobody is. */
  async edits(paths?: string[], isWanted = (_ref: Ref): boolean => true): Promise<Edit[]> {
    const wanted = paths && new Set(paths);
    const works = this.works.filter(({ ref }) => isWanted(ref));
    const touched = works.flatMap(({ files }) =>
      files.filter((file) => pathsOf(file).some((path) => wanted?.has(path) ?? true)),
    );
    const { read, unread } = chooseReadable(touched);
    this.isPartial ||= unread.length > 0;
    const onMain = [...new Set(read.flatMap(pathsOf))].flatMap((path) => this.main.files.get(path) ?? []);
    const sources = await this.stores.changes.sources(
      [...read.flatMap(codeIn), ...onMain].map(({ version }) => version),
    );
    const current = groupBy(
      onMain.flatMap((file) => outlineIn(sources, file).definitions),
      keyOf,
    );

    const isRead = new Set(read);
    return works.flatMap(({ ref, files }) =>
      compareSources(
        files.filter((file) => isRead.has(file)),
        sources,
      )
        .definitions.filter(({ change }) => change !== "moved")
        .filter((change) => ref.name === this.main.ref?.name || !isMerged(change, current))
        .map((change) => ({ ref, change })),
    );
  }
}
