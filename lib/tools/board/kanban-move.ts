import * as z from "zod";
import { moved, opposingClaim } from "../../board/claims.ts";
import { changedFields, requireUnchangedSince, revisionOf, withEditCounted } from "../../board/edits.ts";
import { FIELDS } from "../../board/fields.ts";
import { renderOrigin } from "../../board/outcomes.ts";
import { MEMBERS } from "../../model/access.ts";
import {
  type Claim,
  OPEN_STATUSES,
  type OpenStatus,
  STATUSES,
  type Status,
  type Task,
  type Work,
} from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { oneLine, plural } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { adviseClaim, type ClaimOverlap } from "./claim-advice.ts";
import { type Exchange, takenOver } from "./conversation.ts";
import { completion } from "./finish.ts";
import { ACTIONS, commit, requireTask, retrying, warnOfExpiry } from "./records.ts";
import { detailFirstPage } from "./task-details.ts";
import { renderSlim, renderTask, type TaskView, viewOutcome, viewTask } from "./task-view.ts";
import { outcomeReader, workStarted } from "./work.ts";

export interface Moved {
  task: TaskView;
  deleted?: true;
  overlaps?: ClaimOverlap[];
}

function heldError(task: Task, { agent, until }: Claim, context: Context): HiveError {
  const hint = context.agent.id ? "" : " If it is yours, claim with an `agent_id` next time.";
  return new HiveError(
    "conflict",
    `${task.id} is held by ${oneLine(agent.label)} until ${iso(until)}. Take another task, or pass \`force\`.${hint}`,
    { holder: agent.label, lease_expires_at: iso(until) },
  );
}

/** Refuses a move that was decided on when the task was in another column. */
function requireStatus(task: Task, seen: Status | undefined, wanted: Status): void {
  const { id, status, claim } = task;
  if (seen === undefined || status === seen || status === wanted) return;
  const holder = claim ? `, held by ${oneLine(claim.agent.label)}` : "";
  const message = `${id} is no longer in ${seen} but in ${status}${holder}, so it was not moved.`;
  throw new HiveError("conflict", message, { fields: ["status"], revision: revisionOf(task), current: { status } });
}

async function workAfter(context: Context, task: Task, status: OpenStatus): Promise<Work | undefined> {
  if (status === "doing") return workStarted(context, task);
  if (status === "todo" || !task.work) return undefined;
  // Whoever finishes it later may not have the code, and the branch may be gone by then.
  const outcome = await outcomeReader(context)(task);
  return { ...task.work, branch: outcome?.branch ?? task.work.branch, outcome };
}

/** The task in another column, and all that its move changes but the task itself. */
export async function moveTo(context: Context, before: Task, status: OpenStatus): Promise<Exchange> {
  const { agent, now } = context;
  const { task, changes } = takenOver(context, before, status);
  const work = await workAfter(context, before, status);
  const opposed = opposingClaim(before, status, agent, now);
  const overriding = opposed ? `, overriding ${opposed.agent.label}` : "";
  const line = context.activity(ACTIONS.moved, task.id, `${task.title} (to ${status}${overriding})`);
  return {
    task: withEditCounted(before, { ...moved(task, status, agent, now), work, updated_at: now }),
    changes: [...changes, { activity: [line] }],
  };
}

async function finish(context: Context, task: Task): Promise<Moved> {
  const [view, outcome] = await Promise.all([
    viewTask(context, { ...task, claim: null }),
    outcomeReader(context)(task),
  ]);
  await commit(context, ...completion(context, task, outcome));
  const { total = 0, done = 0, expired = 0 } = view.progress ?? {};
  const open = total - done - expired;
  if (open > 0) context.warn(`It had ${plural(open, "open subtask")}, which stay on the board.`);
  return { task: { ...view, status: "done", ...viewOutcome(outcome) }, deleted: true };
}

export const kanbanMove = defineTool({
  name: "mcp_mem_kanban_move",
  description:
    "Move a task. doing claims it for 4 hours, or gives conflict if another agent holds it. done deletes it.",
  toolset: "board",
  command: "task move",
  effect: "destructive",
  scope: "project",
  roles: MEMBERS,
  recordsWork: true,
  positional: ["task_id", "new_status"],
  input: {
    task_id: FIELDS.id,
    new_status: z.enum(STATUSES),
    agent_id: SCOPE_ARGUMENTS.agent_id,
    force: z.boolean().optional().describe("Override another's claim"),
    revision: FIELDS.revision.optional(),
    from_status: z.enum(OPEN_STATUSES).optional().describe("Refuse if it has left this status"),
  },

  run: ({ task_id, new_status, force, revision, from_status }, context) =>
    retrying(async (): Promise<Moved> => {
      const before = await requireTask(context, task_id);
      requireStatus(before, from_status, new_status);
      const opposed = opposingClaim(before, new_status, context.agent, context.now);
      if (opposed && !force) throw heldError(before, opposed, context);
      if (new_status === "done") {
        requireUnchangedSince(revision, before, ["status", "holder"]);
        return finish(context, before);
      }

      const { task: after, changes } = await moveTo(context, before, new_status);
      requireUnchangedSince(revision, before, changedFields(before, after));
      const task = await (new_status === "doing" ? detailFirstPage(context, after) : viewTask(context, after));
      await commit(context, ...changes, { writes: [after] });
      warnOfExpiry(context, after);
      return { task, ...(new_status === "doing" && (await adviseClaim(context, after, task))) };
    }),

  render({ task, deleted }) {
    const origin = oneLine(renderOrigin(task));
    if (deleted) return `Finished and deleted ${renderSlim(task)}${origin && `\nThe work is ${origin}.`}`;
    return task.status === "doing" ? `Claimed ${renderTask(task)}` : `Moved ${renderSlim(task)}`;
  },
});
