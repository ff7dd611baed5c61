/** Whether the work of finished tasks has reached a ref. */
import { byId, dependenciesOf } from "../../board/dependencies.ts";
import { isFinished } from "../../board/entries.ts";
import { hasCommit, showsWork, type Verdict, verdictByHash, verdictByLines } from "../../board/outcomes.ts";
import type { Ending, FileEvidence, TaskSummary } from "../../model/board.ts";
import type { Ref } from "../../model/catalog.ts";
import { artifactId } from "../../model/ids.ts";
import type { Context } from "../context.ts";
import { lookUp } from "./records.ts";

/** In bytes. A larger file is judged by its hash alone. */
export const LARGEST_FILE_READ = 200_000;
/** Bounds the text that one call reads. */
const FILES_READ = 24;
/** Of equally urgent tasks, so many are looked at for one whose dependencies have landed. */
const CANDIDATES_CHECKED = 30;

/** The default ref as the team has it. */
export function defaultRefOf({ catalog, chosen }: Context): Ref | undefined {
  const project = chosen?.record;
  return catalog.refs.find((ref) => ref.project === project?.key && ref.name === project.default_ref);
}

/** By id, whether a ref has each task's work. A task that recorded no work is missing. */
export async function presenceOn(
  context: Context,
  ref: Ref | undefined,
  tasks: Ending[],
): Promise<Map<string, boolean>> {
  const presence = new Map<string, boolean>();
  const unsettled = new Map<string, FileEvidence[]>();
  for (const { id, outcome } of tasks) {
    if (!outcome || !ref) continue;
    if (outcome.landed || (!outcome.dirty && hasCommit(ref.source, outcome.commit))) presence.set(id, true);
    else if (outcome.files.length > 0) unsettled.set(id, outcome.files);
    else if (outcome.commit) presence.set(id, false);
  }
  if (!ref || unsettled.size === 0) return presence;

  // A squash or a rebase leaves no trace of the commit, so the files decide.
  const { code } = context.services;
  const evidence = [...unsettled.values()].flat();
  const found = await code.artifacts(ref, [...new Set(evidence.map(({ path }) => artifactId(path)))]);
  const files = new Map(found.map((file) => [file.path, file]));
  const byHash = (one: FileEvidence): Verdict | undefined => verdictByHash(one, files.get(one.path)?.sha256);
  const toRead = [...new Set(evidence.flatMap((one) => (byHash(one) ? [] : (files.get(one.path) ?? []))))]
    .filter(({ size_bytes }) => size_bytes <= LARGEST_FILE_READ)
    .slice(0, FILES_READ);
  const ranges = toRead.map(({ version, line_count }) => ({ version, start_line: 1, end_line: line_count }));
  const texts = ranges.length > 0 ? await code.lines(ranges) : [];
  const linesAt = new Map(toRead.map(({ path }, index) => [path, texts[index]]));
  const verdictOf = (one: FileEvidence): Verdict => {
    const lines = linesAt.get(one.path);
    return byHash(one) ?? (lines ? verdictByLines(one, lines) : "unclear");
  };
  for (const [id, some] of unsettled) presence.set(id, showsWork(some.map(verdictOf)));
  return presence;
}

/** The first candidate that builds on no work which the caller lacks, else the first. */
export async function preferLanded(
  context: Context,
  candidates: TaskSummary[],
  open: TaskSummary[],
): Promise<TaskSummary | undefined> {
  const tasks = byId(open);
  const needs = (task: TaskSummary): string[] => dependenciesOf(task, tasks);
  const independent = candidates.findIndex((task) => needs(task).length === 0);
  if (independent === 0 || candidates.length < 2) return candidates[0];

  const checked = candidates.slice(0, Math.min(independent < 0 ? Infinity : independent, CANDIDATES_CHECKED));
  const finished = (await lookUp(context, checked.flatMap(needs))).filter(isFinished);
  const refs = [...new Set([defaultRefOf(context), context.findRef()])];
  const [onDefault, onOwn] = await Promise.all(refs.map((ref) => presenceOn(context, ref, finished)));
  const isMissing = (id: string): boolean => onDefault?.get(id) === false && !onOwn?.get(id);
  return checked.find((task) => !needs(task).some(isMissing)) ?? candidates[independent] ?? candidates[0];
}
