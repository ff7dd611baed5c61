import * as z from "zod";
import { byPriority, newestFirst, type Ranked } from "../../board/entries.ts";
import { FIELDS } from "../../board/fields.ts";
import { LABELS } from "../../board/labels.ts";
import { hasTags, readyTasks } from "../../board/queue.ts";
import { type Ending, PRIORITIES, STATUSES, type TaskSummary } from "../../model/board.ts";
import type { Context } from "../context.ts";
import { type Continuation, continuation, cursorArgument, unknownCursor } from "../paging.ts";
import { PERIOD_ARGUMENTS, periodOf } from "../period.ts";
import { openTasks } from "./records.ts";

export const LISTING_ARGUMENTS = {
  status: z.enum(STATUSES).optional(),
  ready: z.boolean().optional().describe("Only todo tasks that nothing blocks"),
  tags: FIELDS.tags.optional(),
  assignee: FIELDS.nameOrNone.optional(),
  agent: FIELDS.nameOrNone.optional().describe("Holder or finisher"),
  ...PERIOD_ARGUMENTS,
  parent: FIELDS.idOrNone.optional(),
  limit: z.number().int().min(1).optional(),
  cursor: cursorArgument,
};

type Listing = z.output<z.ZodObject<typeof LISTING_ARGUMENTS>>;

/** A cursor is a place in the board's order and not a count, so tasks that finish between pages shift nothing. */
function placeOf(cursor: string): Ranked {
  const [, name, created_at, position] = /^(\w+)\.(-?\d+)\.(\d+)$/.exec(cursor) ?? [];
  const priority = PRIORITIES.find((known) => known === name);
  if (!priority) throw unknownCursor();
  return { priority, created_at: Number(created_at), position: Number(position) };
}

/** A task for `ann/builder` is found by that, by `ann` and by `builder`. */
function isNamed(label: string | undefined, name: string): boolean {
  return [label, ...(label?.split("/") ?? [])].some((part) => part?.toLowerCase() === name.toLowerCase());
}

/** The tasks that a listing asks for, in the board's order, from its cursor on. */
export async function listTasks(context: Context, listing: Listing): Promise<TaskSummary[]> {
  const { status, ready, tags = [], assignee, agent, parent, cursor } = listing;
  const { since = -Infinity, until = Infinity } = periodOf(listing, context.now);
  const after = cursor ? placeOf(cursor) : undefined;
  // Whether a task is ready depends on tasks of every status.
  const tasks = await openTasks(context, status && !ready ? [LABELS.tag(status)] : []);
  return (ready ? readyTasks(tasks) : tasks)
    .filter((task) => (!status || task.status === status) && (!parent || task.parent === parent))
    .filter((task) => hasTags(task, tags) && (!assignee || isNamed(task.assignee, assignee)))
    .filter((task) => !agent || isNamed(task.work?.agent.label ?? task.claim?.agent.label, agent))
    .filter(({ created_at }) => created_at >= since && created_at <= until)
    .filter((task) => !after || byPriority(task, after) > 0)
    .sort(byPriority);
}

export function continuedAfter(tasks: TaskSummary[], shown: number): Continuation {
  const last = shown < tasks.length ? tasks[shown - 1] : undefined;
  return continuation(last && `${last.priority}.${last.created_at}.${last.position}`);
}

/** Up to `count` finished tasks that a listing asks for, newest first, from its cursor on. */
export async function listFinished(context: Context, listing: Listing, count: number): Promise<Ending[]> {
  const { tags, assignee, agent, parent, cursor } = listing;
  const [, created_at, position] = /^done\.(-?\d+)\.(\d+)$/.exec(cursor ?? "") ?? [];
  if (cursor && !created_at) throw unknownCursor();
  const before = cursor ? { created_at: Number(created_at), position: Number(position) } : undefined;
  const filter = { tags, assignee, agent, parent, before, ...periodOf(listing, context.now) };
  return (await context.services.board.finished(context.projectId, filter, count)).sort(newestFirst);
}

export function continuedAfterFinished(tasks: Ending[], shown: number): Continuation {
  const last = shown < tasks.length ? tasks[shown - 1] : undefined;
  return continuation(last && `done.${last.created_at}.${last.position}`);
}
