import * as z from "zod";
import { byPriority, type Ranked } from "../../board/entries.ts";
import { FIELDS } from "../../board/fields.ts";
import { LABELS } from "../../board/labels.ts";
import { hasTags, readyTasks } from "../../board/queue.ts";
import { PRIORITIES, STATUSES, type TaskSummary } from "../../model/board.ts";
import type { Context } from "../context.ts";
import { type Continuation, continuation, cursorArgument, unknownCursor } from "../paging.ts";
import { openTasks } from "./records.ts";

export const LISTING_ARGUMENTS = {
  status: z.enum(STATUSES).optional(),
  ready: z.boolean().optional().describe("Only todo tasks that nothing blocks"),
  tags: FIELDS.tags.optional(),
  assignee: FIELDS.nameOrNone.optional(),
  parent: FIELDS.idOrNone.optional(),
  limit: z.number().int().min(1).optional(),
  cursor: cursorArgument,
};

/** A cursor is a place in the board's order and not a count, so tasks that finish between pages shift nothing. */
function placeOf(cursor: string): Ranked {
  const [, name, created_at, position] = /^(\w+)\.(-?\d+)\.(\d+)$/.exec(cursor) ?? [];
  const priority = PRIORITIES.find((known) => known === name);
  if (!priority) throw unknownCursor();
  return { priority, created_at: Number(created_at), position: Number(position) };
}

/** A task for `ann/builder` is found by that, by `ann` and by `builder`. */
function isAssignedTo({ assignee = "" }: TaskSummary, name: string): boolean {
  return [assignee, ...assignee.split("/")].some((part) => part.toLowerCase() === name.toLowerCase());
}

/** The tasks that a listing asks for, in the board's order, from its cursor on. */
export async function listTasks(
  context: Context,
  { status, ready, tags = [], assignee, parent, cursor }: z.output<z.ZodObject<typeof LISTING_ARGUMENTS>>,
): Promise<TaskSummary[]> {
  const after = cursor ? placeOf(cursor) : undefined;
  // Whether a task is ready depends on tasks of every status.
  const tasks = await openTasks(context, status && !ready ? [LABELS.tag(status)] : []);
  return (ready ? readyTasks(tasks) : tasks)
    .filter((task) => (!status || task.status === status) && (!parent || task.parent === parent))
    .filter((task) => hasTags(task, tags) && (!assignee || isAssignedTo(task, assignee)))
    .filter((task) => !after || byPriority(task, after) > 0)
    .sort(byPriority);
}

export function continuedAfter(tasks: TaskSummary[], shown: number): Continuation {
  const last = shown < tasks.length ? tasks[shown - 1] : undefined;
  return continuation(last && `${last.priority}.${last.created_at}.${last.position}`);
}
