import * as z from "zod";
import { moved, opposingClaim } from "../../board/claims.ts";
import { changedFields, requireUnchangedSince, withEditCounted } from "../../board/edits.ts";
import { FIELDS } from "../../board/fields.ts";
import { MEMBERS } from "../../model/access.ts";
import { type Claim, type OpenStatus, STATUSES, type Task } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { oneLine, plural } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { adviseClaim, type ClaimOverlap } from "./claim-advice.ts";
import { completion } from "./finish.ts";
import { ACTIONS, commit, requireTask, retrying, warnOfExpiry } from "./records.ts";
import { detailFirstPage } from "./task-details.ts";
import { renderSlim, renderTask, type TaskView, viewTask } from "./task-view.ts";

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

/** The task in another column, and the change that puts it there. */
export function moveTo(context: Context, task: Task, status: OpenStatus): { after: Task; change: BoardChange } {
  const { agent, now } = context;
  const after = withEditCounted(task, { ...moved(task, status, agent, now), updated_at: now });
  const opposed = opposingClaim(task, status, agent, now);
  const takenOver = opposed ? `, overriding ${opposed.agent.label}` : "";
  const line = context.activity(ACTIONS.moved, task.id, `${task.title} (to ${status}${takenOver})`);
  return { after, change: { writes: [after], activity: [line] } };
}

async function finish(context: Context, task: Task): Promise<Moved> {
  const view = await viewTask(context, { ...task, claim: null });
  await commit(context, completion(context, [task]));
  const open = (view.progress?.total ?? 0) - (view.progress?.done ?? 0);
  if (open > 0) context.warn(`It had ${plural(open, "open subtask")}, which stay on the board.`);
  return { task: { ...view, status: "done" }, deleted: true };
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
  positional: ["task_id", "new_status"],
  input: {
    task_id: FIELDS.id,
    new_status: z.enum(STATUSES),
    agent_id: SCOPE_ARGUMENTS.agent_id,
    force: z.boolean().optional().describe("Override another's claim"),
    revision: FIELDS.revision.optional(),
  },

  run: ({ task_id, new_status, force, revision }, context) =>
    retrying(async (): Promise<Moved> => {
      const before = await requireTask(context, task_id);
      const opposed = opposingClaim(before, new_status, context.agent, context.now);
      if (opposed && !force) throw heldError(before, opposed, context);
      if (new_status === "done") {
        requireUnchangedSince(revision, before, ["status", "holder"]);
        return finish(context, before);
      }

      const { after, change } = moveTo(context, before, new_status);
      requireUnchangedSince(revision, before, changedFields(before, after));
      const task = await (new_status === "doing" ? detailFirstPage(context, after) : viewTask(context, after));
      await commit(context, change);
      warnOfExpiry(context, after);
      return { task, ...(new_status === "doing" && (await adviseClaim(context, after, task))) };
    }),

  render({ task, deleted }) {
    if (deleted) return `Finished and deleted ${renderSlim(task)}`;
    return task.status === "doing" ? `Claimed ${renderTask(task)}` : `Moved ${renderSlim(task)}`;
  },
});
