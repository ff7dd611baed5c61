import type { Source } from "../../model/catalog.ts";
import { ENGINE_VERSION, FORMATS } from "../../model/formats.ts";
import { isWithin } from "../../model/paths.ts";
import { mergeUncommitted, sourceSchema } from "../../model/upload.ts";
import { folderKey } from "../../tools/scope.ts";
import { readStatus, type Status, Tracked } from "./git-state.ts";
import { type HashCache, listedName, type Scanned, scanner, sha256Of } from "./scan.ts";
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
  tracked?: Tracked;
  /** See `Source.rules`. */
  rules: string;
  /** Two surveys with one digest give the same index. */
  digest: string;
}

/** 128 bits: a digest travels in the address of every read. */
const shortHash = (value: unknown): string => sha256Of(JSON.stringify(value)).slice(0, 32);

function rulesOf({ exclude, repository }: Tree, tracked?: Tracked): string {
  const formats = FORMATS.map(({ language, files, version }) => [language, files, version]);
  const versions = [ENGINE_VERSION, TEXT_VERSION, MASKING_VERSION];
  return shortHash([formats, versions, exclude, repository?.prefix ?? "", tracked?.absent ?? []]);
}

function withDigest(survey: Omit<Survey, "digest">): Survey {
  const files = [...survey.uncommitted].map(([path, file]) => `${path}\n${file?.sha256}`).sort();
  return { ...survey, digest: shortHash([survey.rules, survey.commit, files]) };
}

async function statusOf({ root, repository }: Tree, scopes: string[]): Promise<Status> {
  return repository
    ? readStatus(root, repository.prefix, scopes)
    : { changed: notIgnored(root, scopes), untracked: [] };
}

function scanUncommitted(tree: Tree, status: Status, unchecked: string[], hashes?: HashCache): FileStates {
  const states: FileStates = new Map(listable(tree, status.untracked).map((path) => [listedName(path), null]));
  const scan = scanner(tree.root, hashes);
  for (const path of listable(tree, [...status.changed, ...unchecked]))
    states.set(listedName(path), scan(path) ?? null);
  return states;
}

/** Surveys a whole tree, or with `scope` one file or folder of it. */
export async function takeSurvey(tree: Tree, hashes?: HashCache, scope = ""): Promise<Survey> {
  const at = Date.now();
  const [status, tracked] = await Promise.all([statusOf(tree, [scope]), tree.repository && Tracked.read(tree.root)]);
  const unchecked = tracked?.unchecked.filter((path) => isWithin(path, scope)) ?? [];
  const uncommitted = scanUncommitted(tree, status, unchecked, hashes);
  return withDigest({ at, commit: status.commit, uncommitted, tracked, rules: rulesOf(tree, tracked) });
}

/**
 * A new survey, given that nothing has changed since an earlier one but these files and folders.
 */
export async function updateSurvey(tree: Tree, earlier: Survey, paths: string[], hashes?: HashCache): Promise<Survey> {
  const at = Date.now();
  const status = await statusOf(tree, paths);
  if (status.commit !== earlier.commit) return takeSurvey(tree, hashes);
  const isTouched = (path: string): boolean => paths.some((scope) => isWithin(path, scope));
  const untouched = [...earlier.uncommitted].filter(([path]) => !isTouched(path));
  const touched = scanUncommitted(tree, status, earlier.tracked?.unchecked.filter(isTouched) ?? [], hashes);
  return withDigest({ ...earlier, at, uncommitted: new Map([...untouched, ...touched]) });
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
