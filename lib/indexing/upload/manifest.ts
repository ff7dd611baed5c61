import { statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { chunks } from "../../model/lists.ts";
import { comparePaths, isSelected, type Selection } from "../../model/paths.ts";
import type { ManifestEntry } from "../../model/upload.ts";
import { uploadManifest } from "../../tools/upload/manifest.ts";
import { listedName, type Scanned, scanner } from "./scan.ts";
import type { Send } from "./send.ts";
import type { FileStates, Survey } from "./survey.ts";
import { parsedBy } from "./versions.ts";
import { listable, notIgnored, type Tree } from "./walk.ts";

export const WHOLE_PROJECT: Selection = { subtree: "", recursive: true };

/** Between them, the process answers whoever is waiting. */
const FILES_HASHED_PER_TURN = 500;

/** What an upload says that a ref should hold. */
export interface Manifest {
  files: FileStates;
  /** A patch speaks only for its own paths. Any other manifest removes what it leaves out. */
  isPatch: boolean;
  /** Paths that stay as they are, because a sparse checkout lacks them. */
  kept: string[];
  /** The files that are read from elsewhere than the tree. */
  restored?: Survey["restored"];
}

export function presentFiles({ files }: Manifest): Scanned[] {
  return [...files.values()].filter((file) => file !== null).sort((a, b) => comparePaths(a.path, b.path));
}

/** The files that are not to be read from the tree again. */
function surveyedFiles({ restored, uncommitted }: Survey): FileStates {
  return restored?.files ?? uncommitted;
}

/** Hashes the files that the survey has not. */
export function statesOf({ root }: Tree, survey: Survey, paths: string[]): FileStates {
  const scan = scanner(root, survey.filters);
  return new Map(
    paths.map((path) => {
      const name = listedName(path);
      const surveyed = surveyedFiles(survey).get(name);
      return [name, surveyed === undefined ? (scan(path) ?? null) : surveyed];
    }),
  );
}

/** The paths in some parts of a tree. No untracked file is among them that the survey lacks. */
export function pathsIn(tree: Tree, survey: Survey, parts: Selection[]): string[] {
  const { tracked, withheld } = survey;
  const absent = new Set(tracked?.absent);
  const paths = parts.flatMap((part) => {
    // A survey of the whole does not enter an installed folder, which a part may name.
    const found = tracked?.paths() ?? (withheld ? [] : notIgnored(tree.root, [part.subtree]));
    const selected = [...found, ...surveyedFiles(survey).keys()].filter(
      (path) => !absent.has(path) && isSelected(path.replace(/\/$/, ""), part),
    );
    return listable(tree, selected, part.subtree);
  });
  return [...new Set(paths)];
}

/** Every file in some parts of a tree. */
export async function wholeManifest(tree: Tree, survey: Survey, parts: Selection[]): Promise<Manifest> {
  const paths = pathsIn(tree, survey, parts);
  if (paths.length > LIMITS.filesPerIngest) {
    const problem = `There are ${paths.length} files, and an ingest may have ${LIMITS.filesPerIngest}.`;
    throw new HiveError("too_large", `${problem} List what to leave out under \`exclude\` in kairos.toml.`);
  }
  const files: FileStates = new Map();
  for (const some of chunks(paths, FILES_HASHED_PER_TURN)) {
    for (const [path, file] of statesOf(tree, survey, some)) files.set(path, file);
    await nextTurn();
  }
  const kept = listable(tree, survey.tracked?.absent ?? [])
    .map(listedName)
    .filter((path) => !files.has(path) && parts.some((part) => isSelected(path, part)));
  return { files, isPatch: false, kept, restored: survey.restored };
}

/** The files that are now at some paths, which are named as a manifest names them. */
export function patchManifest(tree: Tree, survey: Survey, names: string[]): Manifest {
  const surveyed = surveyedFiles(survey);
  const files: FileStates = new Map(names.map((name) => [name, surveyed.get(name) ?? null]));
  const clean = names.filter((name) => !surveyed.has(name)).flatMap((name) => survey.tracked?.file(name) ?? []);
  for (const [name, file] of statesOf(tree, survey, clean)) files.set(name, file);
  for (const path of survey.tracked?.absent ?? []) files.delete(listedName(path));
  return { files, isPatch: true, kept: [], restored: survey.restored };
}

/**
 * The files that were clean at the survey, and were written or deleted before the manifest hashed
 * them. Left out of the digest, they would stay in the index once they were put back.
 */
export function lateChanges({ root }: Tree, survey: Survey, { files }: Manifest): FileStates {
  const now = Date.now();
  const isLate = ([path, file]: [string, Scanned | null]): boolean => {
    if (surveyedFiles(survey).has(path) || file?.skipped) return false;
    if (!file) return survey.tracked?.file(path) !== undefined;
    const written = Math.floor(statSync(join(root, path), { throwIfNoEntry: false })?.ctimeMs ?? now);
    // A time in the future is a file server's clock, and says nothing.
    return written > survey.at && written <= now;
  };
  return new Map([...files].filter(isLate));
}

/** Sends a manifest in pages, and gives the paths whose content the workspace lacks. */
export async function sendManifest(send: Send, upload_id: number, manifest: Manifest): Promise<Set<string>> {
  const { files, isPatch } = manifest;
  const kept = new Set(manifest.kept);
  const paths = [...files.keys(), ...kept].sort(comparePaths);
  const named = isPatch ? paths : paths.filter((path) => files.get(path) !== null);
  const pages = named.length > 0 ? chunks(named, LIMITS.filesPerManifestPage) : [[]];
  const needed = new Set<string>();
  for (const [index, page] of pages.entries()) {
    const present = page.flatMap((path) => files.get(path) ?? []);
    const { missing } = await send(uploadManifest, {
      upload_id,
      after: pages[index - 1]?.at(-1),
      files: present.map(({ path, sha256 }): ManifestEntry => [path, sha256, parsedBy(path)]),
      removed: isPatch ? page.filter((path) => files.get(path) === null) : undefined,
      kept: kept.size > 0 ? page.filter((path) => kept.has(path)) : undefined,
      last: index === pages.length - 1,
    });
    for (const path of missing) needed.add(path);
    // A store in this process answers without ever giving way.
    if (pages.length > 1) await nextTurn();
  }
  return needed;
}
