/** Where a repository's own store is, and which of its projects a folder is. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Repository } from "../repository.ts";

/** It marks a workspace. Outside git it holds the store too. */
export const MARKER_FOLDER = ".kairos";

export interface StorePlace {
  folder: string;
  /** The workspace's folder within the repository. */
  prefix: string;
  /** The workspace's project there. It outlasts a new remote, a new name of the folder, and kairos.toml. */
  project: string;
  /** Whether kairos.toml names it. */
  isSet: boolean;
  isRemembered: boolean;
}

const PROJECTS = "projects.json";
const notesSchema = z.record(z.string(), z.string());

/** Git's common directory is shared by every worktree, and neither `git clean` nor `git stash` enters it. */
export function storeFolder(root: string, repository?: Repository): string {
  return repository ? join(repository.commonFolder, "kairos") : join(root, MARKER_FOLDER);
}

export function databaseFile(folder: string): string {
  return join(folder, "index.db");
}

/** It holds code and tokens, so it is private, and ignores itself in git. */
export function ensureFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!existsSync(join(folder, ".gitignore"))) writeFileSync(join(folder, ".gitignore"), "*\n");
  return folder;
}

export function ensureMarker(root: string): string {
  return ensureFolder(join(root, MARKER_FOLDER));
}

/** A small file beside the database, which says what is needed before that is opened. */
export function readNotes(folder: string, name: string): Map<string, string> {
  const file = join(folder, name);
  if (!existsSync(file)) return new Map();
  try {
    return new Map(Object.entries(notesSchema.parse(JSON.parse(readFileSync(file, "utf8")))));
  } catch {
    return new Map();
  }
}

/** A store that cannot be written is still read, so a failure is no error. */
export function writeNotes(folder: string, name: string, notes: Map<string, string>): void {
  const file = join(folder, name);
  try {
    writeFileSync(`${file}.${process.pid}`, JSON.stringify(Object.fromEntries(notes)));
    renameSync(`${file}.${process.pid}`, file);
  } catch {}
}

/** The project of each workspace that has used a store, by prefix. */
export function rememberedProjects(folder: string): Map<string, string> {
  return readNotes(folder, PROJECTS);
}

export function rememberProject({ folder, prefix, project }: StorePlace): void {
  writeNotes(folder, PROJECTS, rememberedProjects(folder).set(prefix, project));
}

/** `set` is the id in kairos.toml. Of `candidates`, the first counts that is not another folder's. */
export function storePlace(
  root: string,
  repository: Repository | undefined,
  { set, candidates }: { set?: string; candidates: string[] },
): StorePlace {
  const folder = storeFolder(root, repository);
  const prefix = repository?.prefix ?? "";
  const remembered = rememberedProjects(folder);
  const isTaken = (id: string): boolean =>
    [...remembered].some(([other, project]) => project === id && existsSync(join(repository?.top ?? root, other)));
  const project = set ?? remembered.get(prefix) ?? candidates.find((id) => !isTaken(id)) ?? candidates[0] ?? "";
  return { folder, prefix, project, isSet: set !== undefined, isRemembered: remembered.get(prefix) === project };
}

/** The folder of the repository's first checkout. A bare repository has none. */
export function firstCheckout({ commonFolder }: Repository): string | undefined {
  return /[\\/]\.git$/.test(commonFolder) ? join(commonFolder, "..") : undefined;
}
