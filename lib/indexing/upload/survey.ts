import type { Source } from "../../model/catalog.ts";
import { ENGINE_VERSION, FORMATS } from "../../model/formats.ts";
import { isWithin } from "../../model/paths.ts";
import { mergeUncommitted, sourceSchema } from "../../model/upload.ts";
import { folderKey } from "../../tools/scope.ts";
import { type Filters, filtersOf, stateOfFiltered } from "./filters.ts";
import { areEdited, readStatus, type Status, Tracked } from "./git-state.ts";
import { type HashCache, listedName, type Scanned, scanner, sha256Of } from "./scan.ts";
import { hasBinaryName } from "./skip-rules.ts";
import { MASKING_VERSION, TEXT_VERSION } from "./versions.ts";
import { listable, notIgnored, type Tree } from "./walk.ts";

/** Paths as a manifest names them, each with its file, or with null when there is none. */
export type FileStates = Map<string, Scanned | null>;

/**
 * The state of a tree's files, told as a commit and what differs from it. Clean files are not read.
 */
export interface Survey {
  /** When it began. It does not account for a file that was written later. */
  at: number;
  commit?: string;
  /** With no commit, every file. */
  uncommitted: FileStates;
  /** Those of them that git does not track, each with whether the commit has its path. */
  untracked: Map<string, boolean>;
  /** In a survey of what may be sent: the untracked files that it lacks, and would otherwise index. */
  withheld?: string[];
  /** In a survey of a commit: the paths that are otherwise on disk, with the commit's files under `root`. */
  restored?: { root: string; files: FileStates };
  tracked?: Tracked;
  filters: Filters;
  /** See `Source.rules`. */
  rules: string;
  /** Two surveys with one digest give the same index. */
  digest: string;
}

/** 128 bits: a digest travels in the address of every read. */
const shortHash = (value: unknown): string => sha256Of(JSON.stringify(value)).slice(0, 32);

function rulesOf({ root, exclude, repository }: Tree, filters: Filters, tracked?: Tracked): string {
  const formats = FORMATS.map(({ language, files, version }) => [language, files, version]);
  const versions = [ENGINE_VERSION, TEXT_VERSION, MASKING_VERSION];
  // A binary file is skipped whether or not LFS has fetched it.
  const readable = new Map([...filters].filter(([path]) => !hasBinaryName(path)));
  const checkout = [repository?.prefix ?? "", tracked?.absent ?? [], stateOfFiltered(root, readable)];
  return shortHash([formats, versions, exclude, checkout]);
}

function withDigest(survey: Omit<Survey, "digest">): Survey {
  const files = [...survey.uncommitted].map(([path, file]) => `${path}\n${file?.sha256}`).sort();
  return { ...survey, digest: shortHash([survey.rules, survey.commit, files]) };
}

async function statusOf({ root, repository }: Tree, scopes: string[]): Promise<Status> {
  return repository
    ? readStatus(root, repository.prefix, scopes)
    : { changed: [], untracked: notIgnored(root, scopes), dropped: [] };
}

/** An installed folder is entered when `scope` names it. */
function scanUncommitted(
  tree: Tree,
  status: Status,
  { filters, hashes, scope }: { filters: Filters; hashes?: HashCache; scope?: string },
): Pick<Survey, "uncommitted" | "untracked"> {
  const namesOf = (paths: string[]): string[] => listable(tree, paths, scope).map(listedName);
  const uncommitted: FileStates = new Map(namesOf(status.dropped).map((name) => [name, null]));
  const untracked = new Map(namesOf(status.untracked).map((name) => [name, uncommitted.has(name)]));
  const scan = scanner(tree.root, filters, hashes);
  for (const path of listable(tree, [...status.changed, ...status.untracked], scope)) {
    uncommitted.set(listedName(path), scan(path) ?? null);
  }
  return { uncommitted, untracked };
}

/** Surveys a whole tree, or with `scope` one file or folder of it. */
export async function takeSurvey(tree: Tree, hashes?: HashCache, scope = ""): Promise<Survey> {
  const at = Date.now();
  const [status, tracked] = await Promise.all([statusOf(tree, [scope]), tree.repository && Tracked.read(tree.root)]);
  status.changed.push(...(tracked?.unchecked.filter((path) => isWithin(path, scope)) ?? []));
  const filters = await filtersOf(tree, () => [...(tracked?.paths() ?? []), ...status.untracked]);
  const files = scanUncommitted(tree, status, { filters, hashes, scope });
  return withDigest({ at, commit: status.commit, ...files, tracked, filters, rules: rulesOf(tree, filters, tracked) });
}

/**
 * A new survey, given that nothing has changed since an earlier one but these files and folders: not
 * the commit, nor git's index.
 */
export async function updateSurvey(tree: Tree, earlier: Survey, paths: string[], hashes?: HashCache): Promise<Survey> {
  const at = Date.now();
  const { filters } = earlier;
  const isTouched = (path: string): boolean => paths.some((scope) => isWithin(path, scope));
  const { commit, tracked } = earlier;
  const isKnown = (path: string): boolean => !earlier.untracked.has(path) && tracked?.has(path) === true;
  const isPlainSave = commit && paths.every(isKnown) && (await areEdited(tree.root, commit, paths));
  const status = isPlainSave
    ? { commit, changed: [...paths], untracked: [], dropped: [] }
    : await statusOf(tree, paths);
  const newlyFiltered = status.untracked.length > 0 && (await filtersOf(tree, () => status.untracked)).size > 0;
  // Filtered files are part of the rules.
  const hasNewRules = newlyFiltered || [...filters.keys()].some(isTouched);
  if (status.commit !== earlier.commit || hasNewRules) return takeSurvey(tree, hashes);
  const untouched = <Value>(files: Map<string, Value>): [string, Value][] =>
    [...files].filter(([path]) => !isTouched(path));
  status.changed.push(...(earlier.tracked?.unchecked.filter(isTouched) ?? []));
  const touched = scanUncommitted(tree, status, { filters, hashes });
  const uncommitted = new Map([...untouched(earlier.uncommitted), ...touched.uncommitted]);
  const untracked = new Map([...untouched(earlier.untracked), ...touched.untracked]);
  return withDigest({ ...earlier, at, uncommitted, untracked });
}

/** Files that have no commit count too, since nothing can differ from it. */
export function isExactlyCommitted({ commit, uncommitted }: Survey): boolean {
  return commit === undefined || uncommitted.size === 0;
}

/** The survey that the same tree would have with a commit checked out, and no edits. */
export function surveyOfCommit({ at, tracked, filters, rules }: Survey, commit: string): Survey {
  return withDigest({ at, commit, uncommitted: new Map(), untracked: new Map(), tracked, filters, rules });
}

/** The survey as if some untracked files were not there. */
export function withoutUntracked(survey: Survey, isLeftOut: (path: string) => boolean): Survey {
  const uncommitted = new Map(survey.uncommitted);
  const withheld: string[] = [];
  for (const [path, isInCommit] of [...survey.untracked].filter(([each]) => isLeftOut(each))) {
    if (uncommitted.get(path)?.skipped === undefined) withheld.push(path);
    if (isInCommit) uncommitted.set(path, null);
    else uncommitted.delete(path);
  }
  return withDigest({ ...survey, uncommitted, withheld: withheld.sort() });
}

/** A survey that also accounts for files that changed after it was taken. */
export function amendSurvey(survey: Survey, late: FileStates): Survey {
  return withDigest({ ...survey, uncommitted: new Map([...survey.uncommitted, ...late]) });
}

/** What a snapshot records of the survey that it was made from. */
export function sourceOf({ root, repository }: Tree, { commit, uncommitted, rules, digest }: Survey): Source {
  return {
    commit,
    remote: sourceSchema.shape.remote.safeParse(repository?.remote).data,
    prefix: repository?.prefix,
    uncommitted: commit === undefined ? undefined : mergeUncommitted([...uncommitted.keys()]),
    folder_key: folderKey(root),
    rules,
    digest,
  };
}
