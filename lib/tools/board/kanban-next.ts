import { activeClaim } from "../../board/claims.ts";
import { isTask } from "../../board/entries.ts";
import { FIELDS } from "../../board/fields.ts";
import { bestFor, hasTags, readyTasks } from "../../board/queue.ts";
import { MEMBERS } from "../../model/access.ts";
import type { Task, TaskSummary } from "../../model/board.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { type Anchored, anchoredTo, renderAnchored } from "./anchored.ts";
import { type AnchoredCode, readAnchoredCode, renderAnchoredCode } from "./anchored-code.ts";
import { adviseClaim, type ClaimOverlap } from "./claim-advice.ts";
import { moveTo } from "./kanban-move.ts";
import { commit, lookUp, Overtaken, openTasks, retrying } from "./records.ts";
import { detailFirstPage } from "./task-details.ts";
import { renderTask, type TaskView } from "./task-view.ts";

const MEMORIES_SHOWN = 5;
const LAPSED_NAMED = 5;

export interface Next {
  task: TaskView | null;
  /** With a task: the code that it is anchored to, and what memory says of that code. */
  code?: AnchoredCode[];
  memories?: Anchored<string>["memories"];
  overlaps?: ClaimOverlap[];
  /** Without one: why the open tasks are not for this agent. */
  reason?: string;
}

function whyNone(open: TaskSummary[], tags: string[], now: number): string {
  const tagged = open.filter((task) => hasTags(task, tags));
  if (tagged.length === 0) return tags.length > 0 ? "No open task has those tags." : "The board is empty.";
  const ready = readyTasks(open).filter((task) => hasTags(task, tags));
  const having = (status: string): TaskSummary[] => tagged.filter((task) => task.status === status);
  const counts = Object.entries({
    "waiting for others": having("todo").length - ready.length,
    "assigned to someone else": ready.length,
    "in progress": having("doing").length,
    "in review": having("review").length,
  }).flatMap(([state, count]) => (count > 0 ? `${count} ${state}` : []));
  const lapsed = having("doing").filter((task) => !activeClaim(task, now));
  const ids = lapsed.slice(0, LAPSED_NAMED).map((task) => task.id);
  const hint = ids.length > 0 ? ` Nobody holds ${ids.join(", ")} any more: move one to doing to take it up.` : "";
  return `No task is ready for you: ${counts.join(", ")}.${hint}`;
}

/** Gives the task, claimed, or the reason why there is none. */
async function claimBest(context: Context, tags: string[]): Promise<Task | string> {
  const open = await openTasks(context);
  const candidates = readyTasks(open).filter((task) => hasTags(task, tags));
  const best = bestFor(candidates, open, context.agent, context.now);
  if (!best) return whyNone(open, tags, context.now);
  const [task] = await lookUp(context, [best.id]);
  if (!isTask(task) || task.revision !== best.revision) throw new Overtaken();
  const { after, change } = moveTo(context, task, "doing");
  await commit(context, change);
  return after;
}

async function brief(context: Context, claimed: Task): Promise<Next> {
  const paths = claimed.anchors.map((anchor) => anchor.path);
  const [task, anchored] = await Promise.all([
    detailFirstPage(context, claimed),
    paths.length > 0 ? anchoredTo(context, { paths, kind: "memory" }, MEMORIES_SHOWN) : undefined,
  ]);
  const advice = await adviseClaim(context, claimed, task);
  const room = (): number => context.budget - JSON.stringify([task, advice, memories]).length;
  const memories = anchored?.memories ?? [];
  while (memories.length > 0 && room() < 0) memories.pop();
  return { task, code: await readAnchoredCode(context, claimed.anchors, room()), memories, ...advice };
}

export const kanbanNext = defineTool({
  name: "mcp_mem_kanban_next",
  description: "Claim the most urgent ready task that is yours or nobody's, with its handover and anchored code.",
  toolset: "board",
  command: "task next",
  effect: "update",
  scope: "project",
  roles: MEMBERS,
  input: { tags: FIELDS.tags.optional(), agent_id: SCOPE_ARGUMENTS.agent_id },

  async run({ tags = [] }, context): Promise<Next> {
    const claimed = await retrying(() => claimBest(context, tags));
    if (typeof claimed === "string") return { task: null, reason: claimed };
    // Read only after the claim is won, since in a crowd most tries lose.
    return brief(context, claimed).catch((error: unknown) => {
      if (!(error instanceof HiveError)) throw error;
      const message = `You now hold ${claimed.id}, but it could not be read. ${messageOf(error)}`;
      throw new HiveError(error.code, `${message} Use mcp_mem_kanban_get, and not this tool.`, { task_id: claimed.id });
    });
  },

  render: ({ task, code = [], memories, reason = "" }) =>
    task
      ? [`Claimed ${renderTask(task)}`, ...renderAnchored({ memories }), ...code.map(renderAnchoredCode)].join("\n")
      : reason,
});
