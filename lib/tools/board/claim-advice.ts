import { namesAgent } from "../../board/claims.ts";
import { covers, folderOfGlob } from "../../board/globs.ts";
import { LABELS } from "../../board/labels.ts";
import { renderOrigin } from "../../board/outcomes.ts";
import { overlapFinder } from "../../board/queue.ts";
import type { Task } from "../../model/board.ts";
import type { Overlap } from "../../model/changes.ts";
import { clip } from "../../model/text.ts";
import { overlapsAt, readTeamWork, renderOverlaps } from "../changes/overlaps.ts";
import type { Context } from "../context.ts";
import { openTasks, warnOfExpiry } from "./records.ts";
import { mention, type SlimTask, type TaskView } from "./task-view.ts";

const OVERLAPS_SHOWN = 4;
const BLOCKERS_NAMED = 10;

/** Another agent's task in progress on the same code. */
interface TaskOverlap extends SlimTask {
  holder: string;
  path: string;
  guessed?: true;
}

export type ClaimOverlap = TaskOverlap | Overlap;

async function overlapsOf(context: Context, task: Task): Promise<TaskOverlap[]> {
  if (task.anchors.length === 0 && !task.guessed_paths) return [];
  const others = await openTasks(context, [LABELS.tag("doing")]);
  const overlaps = overlapFinder(others, context.agent, context.now)(task);
  return overlaps.map(({ task, path, ...rest }) => ({ ...mention(task), ...rest, path: clip(path, 200) }));
}

/** The other refs that are changing the code that a task is anchored to. */
async function editsUnder(context: Context, { anchors }: Task): Promise<Overlap[]> {
  if (anchors.length === 0) return [];
  const places = anchors.map(({ kind, path, span }) => {
    return { path: kind === "glob" ? folderOfGlob(path) : path, qualified_name: span?.name || undefined };
  });
  const edits = await overlapsAt(context, await readTeamWork(context), places);
  return edits.filter(({ source_path }) => anchors.some((anchor) => covers(anchor, source_path)));
}

/**
 * What an agent should know before it starts. The task is its own by now, so none of this may fail the call. Overlaps
 * are looked for after the claim, so that of two agents claiming at once at least one is told.
 */
export async function adviseClaim(
  context: Context,
  task: Task,
  view: TaskView,
): Promise<{ overlaps?: ClaimOverlap[] }> {
  const { blockers, expired_dependencies = [], handover = [], progress } = view;
  const waitsFor = blockers.slice(0, BLOCKERS_NAMED).map(({ id }) => id);
  if (waitsFor.length > 0) context.warn(`This task still waits for ${waitsFor.join(", ")}.`);
  const { total = 0, done = 0, expired = 0 } = progress ?? {};
  if (done + expired < total) context.warn("This task has open subtasks, which others may take.");
  if (expired > 0) context.warn("Some of this task's subtasks expired undone.");
  if (view.waiting) context.warn("This task waits for an answer.");
  for (const { task_id, ...origin } of handover.filter(({ landed }) => landed === false).slice(0, OVERLAPS_SHOWN)) {
    context.warn(`The default ref does not have the work of ${task_id} yet. It is ${renderOrigin(origin)}.`);
  }
  if (expired_dependencies.length > 0) context.warn("A task that this one depended on expired unfinished.");
  if (task.assignee && !namesAgent(task.assignee, context.agent)) {
    context.warn(`This task is assigned to ${task.assignee}.`);
  }
  warnOfExpiry(context, task);
  const [held, edited] = await Promise.all([overlapsOf(context, task), editsUnder(context, task)]).catch(() => {
    context.warn("Whether other agents are working on the same files could not be checked.");
    return [[], []] as const;
  });
  const [tasks, edits] = [held.slice(0, OVERLAPS_SHOWN), edited.slice(0, OVERLAPS_SHOWN)];
  for (const { holder, path, id, guessed } of tasks) {
    context.warn(`${holder} ${guessed ? "may also be" : "is also"} working on ${path}, in task ${id}.`);
  }
  for (const line of renderOverlaps(edits)) context.warn(`${line}.`);
  if (edited.length > edits.length) context.warn("Other refs change more of this code: `kairos ref work` lists it.");
  const overlaps = [...tasks, ...edits];
  return overlaps.length > 0 ? { overlaps } : {};
}
