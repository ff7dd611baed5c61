/**
 * A store in a checkout's `.kairos/` was made before `git init`, or by an earlier release. There
 * `git clean` would delete it, so it moves to the repository's own.
 */
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { HiveError, messageOf } from "../../model/errors.ts";
import type { Repository } from "../repository.ts";
import { Turns } from "../turns.ts";
import {
  databaseFile,
  ensureFolder,
  firstCheckout,
  MARKER_FOLDER,
  rememberedProjects,
  rememberProject,
  type StorePlace,
} from "./place.ts";

/** A database and the two files that SQLite keeps beside it. */
const SUFFIXES = ["-wal", "-shm", ""];
/** A whole copy of a stray, which has yet to be taken in. */
const ARRIVAL = /^arrival-.*\.db$/;

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);

/** The first checkout comes first, so that its index is the one that is kept. */
function checkoutsOf(repository: Repository): string[] {
  const worktrees = join(repository.commonFolder, "worktrees");
  const linked = namesIn(worktrees)
    .map((name) => join(worktrees, name, "gitdir"))
    .filter((file) => existsSync(file))
    .map((file) => dirname(resolve(dirname(file), readFileSync(file, "utf8").trim())));
  return [...new Set([firstCheckout(repository) ?? repository.top, repository.top, ...linked])];
}

function straysOf(repository: Repository): string[] {
  const files = checkoutsOf(repository).map((top) => databaseFile(join(top, repository.prefix, MARKER_FOLDER)));
  return files.filter((file) => existsSync(file));
}

function arrivalsIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (ARRIVAL.test(name) ? join(folder, name) : []));
}

function removeDatabase(file: string): void {
  for (const suffix of SUFFIXES) rmSync(file + suffix, { force: true });
}

function moveDatabase(from: string, to: string): void {
  for (const suffix of SUFFIXES) if (existsSync(from + suffix)) renameSync(from + suffix, to + suffix);
}

async function bringIn(stray: string, folder: string): Promise<void> {
  const { handOver } = await import("../../stores/libsql/handover.ts");
  const [copy, arrival] = [join(folder, "copying.db"), join(folder, `arrival-${randomUUID()}.db`)];
  removeDatabase(copy);
  try {
    handOver(stray, copy, () => renameSync(copy, arrival));
  } catch (error) {
    removeDatabase(copy);
    if (!/malformed|corrupt/i.test(messageOf(error))) throw error;
    // A damaged file cannot be copied page by page. It is mended when it is opened.
    moveDatabase(stray, arrival);
  }
  try {
    removeDatabase(stray);
  } catch {
    // Windows keeps a file that an older process has open. It refuses writes, and goes next time.
  }
}

/** The folder may have been renamed since the file was made, or have gained a remote. */
function onlyOf(projects: string[]): string | undefined {
  return projects.length === 1 ? projects[0] : undefined;
}

/** The first to arrive becomes the store. The boards of later ones are merged into it. */
async function takeIn(arrival: string, place: StorePlace): Promise<void> {
  const { mergeBoards, migrateFile, projectsIn } = await import("../../stores/libsql/handover.ts");
  const file = databaseFile(place.folder);
  if (!existsSync(file)) {
    moveDatabase(arrival, file);
    rememberProject({ ...place, project: onlyOf(projectsIn(file)) ?? place.project });
    return;
  }
  const remembered = rememberedProjects(place.folder).get(place.prefix);
  const to = place.isSet ? place.project : (remembered ?? place.project);
  for (const each of [file, arrival]) await migrateFile(pathToFileURL(each).href);
  mergeBoards(file, arrival, { from: onlyOf(projectsIn(arrival)) ?? to, to });
  removeDatabase(arrival);
}

/** Says whether there were any. It may be killed at any point, and several processes may call it at once. */
export async function adoptStrays(repository: Repository, place: StorePlace): Promise<boolean> {
  const { folder } = place;
  if (straysOf(repository).length + arrivalsIn(folder).length === 0) return false;
  const takeInAll = async (): Promise<void> => {
    for (const arrival of arrivalsIn(folder)) await takeIn(arrival, place);
  };
  try {
    await new Turns(join(ensureFolder(folder), "move.lock")).take(async () => {
      await takeInAll();
      for (const stray of straysOf(repository)) {
        await bringIn(stray, folder);
        await takeInAll();
      }
    });
    return true;
  } catch (error) {
    const problem = `The store in ${MARKER_FOLDER}/ cannot be moved to ${folder} (${messageOf(error)}).`;
    throw new HiveError("unavailable", `${problem} Nothing was lost. Run any command where both can be written.`);
  }
}
