/** Which refs are work in progress, and which of them are the same work. */
import { isDirty, type Ref } from "../../model/catalog.ts";
import { branchOfRef, isPersonalRef } from "../../model/names.ts";
import { DAY } from "../../model/time.ts";

/** A ref that nothing has written for this long is idle. */
const LIVE_FOR = 7 * DAY;

/** `git switch` takes uncommitted edits along, but the ref of the branch that was left goes on showing them. */
function wasLeft({ name, writer, source, snapshot }: Ref, all: Ref[]): boolean {
  if (!isDirty(source) || source.folder_key === undefined || !isPersonalRef(name)) return false;
  return all.some(
    (other) =>
      isPersonalRef(other.name) &&
      other.snapshot > snapshot &&
      other.writer === writer &&
      other.source.folder_key === source.folder_key,
  );
}

/** The refs that differ from their fork, and on which someone is still working. */
export function liveRefs(all: Ref[], defaultRef: string | null, now: number): Ref[] {
  const recent = all.filter(({ name, indexed_at }) => name !== defaultRef && indexed_at > now - LIVE_FOR);
  return recent.filter((ref) => ref.fork && ref.fork.snapshot !== ref.snapshot && !wasLeft(ref, recent));
}

/** Whether a ref was built on a commit, as far as its recorded history tells. */
export function hasCommit({ source }: Ref, commit: string | null | undefined): boolean {
  if (!commit) return false;
  return commit === source.commit || (source.history?.some((earlier) => commit.startsWith(earlier)) ?? false);
}

export const hasCommitOf = (ref: Ref, other: Ref): boolean => hasCommit(ref, other.source.commit);

export function isUncommitted({ source: { uncommitted = [] } }: Ref, path: string): boolean {
  return uncommitted === "all" || uncommitted.includes(path);
}

/** A checkout, its branch and its pull request share their commits, so one speaks for them all. */
export function authorOf(ref: Ref, path: string): string {
  const { commit = ref.name } = ref.source;
  return isUncommitted(ref, path) || commit === ref.fork?.commit ? ref.name : commit;
}

/**
 * Whether one of two refs only shows what the other has pushed: its branch, or that branch's pull
 * request. After an amend or a rebase no commit ties them, so the branch's name does.
 */
export function arePushedCopies(one: Ref, other: Ref, all: Ref[]): boolean {
  if (isPersonalRef(one.name) === isPersonalRef(other.name)) return false;
  const [checkout, shared] = isPersonalRef(one.name) ? [one, other] : [other, one];
  const branch = all.find(({ name }) => name === branchOfRef(checkout.name));
  const { commit } = shared.source;
  return branch === shared || (commit !== undefined && branch?.source.commit === commit);
}
