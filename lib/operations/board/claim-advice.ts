import { namesAgent } from "../../board/claims.ts";
import { LABELS } from "../../board/labels.ts";
import { overlapFinder } from "../../board/queue.ts";
import type { Task } from "../../model/board.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { openTasks, warnOfExpiry } from "./changes.ts";
import { mention, type SlimTask, type TaskView } from "./task-view.ts";

const OVERLAPS_SHOWN = 4;
const BLOCKERS_NAMED = 10;

/** Another agent's task in progress on the same code. */
export interface TaskOverlap extends SlimTask {
  holder: string;
  path: string;
}

async function overlapsOf(context: Context, task: Task): Promise<TaskOverlap[]> {
  if (task.anchors.length === 0) return [];
  const others = await openTasks(context, [LABELS.tag("doing"), LABELS.anchored]);
  const overlaps = overlapFinder(others, context.agent, context.now)(task);
  return overlaps.map(({ task, holder, path }) => ({ ...mention(task), holder, path: clip(path, 200) }));
}

/**
 * What an agent should know before it starts. The task is its own by now, so none of this may fail the call. Overlaps
 * are looked for after the claim, so that of two agents claiming at once at least one is told.
 */
export async function adviseClaim(context: Context, task: Task, view: TaskView): Promise<{ overlaps?: TaskOverlap[] }> {
  const { blockers, expired_dependencies = [], progress } = view;
  const waitsFor = blockers.slice(0, BLOCKERS_NAMED).map(({ id }) => id);
  if (waitsFor.length > 0) context.warn(`This task still waits for ${waitsFor.join(", ")}.`);
  if (progress && progress.done < progress.total) context.warn("This task has open subtasks, which others may take.");
  if (expired_dependencies.length > 0) context.warn("A task that this one depended on expired unfinished.");
  if (task.assignee && !namesAgent(task.assignee, context.agent)) {
    context.warn(`This task is assigned to ${task.assignee}.`);
  }
  warnOfExpiry(context, task);
  const found = await overlapsOf(context, task).catch(() => {
    context.warn("Whether other agents are working on the same files could not be checked.");
    return [];
  });
  const overlaps = found.slice(0, OVERLAPS_SHOWN);
  for (const { holder, path, id } of overlaps) context.warn(`${holder} is also working on ${path}, in task ${id}.`);
  return overlaps.length > 0 ? { overlaps } : {};
}
