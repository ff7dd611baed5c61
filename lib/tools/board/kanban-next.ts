import { activeClaim, isHolder } from "../../board/claims.ts";
import { isTask } from "../../board/entries.ts";
import { FIELDS } from "../../board/fields.ts";
import { folderOfGlob } from "../../board/globs.ts";
import { isWaiting } from "../../board/questions.ts";
import { hasTags, mostUrgent, readyTasks } from "../../board/queue.ts";
import { MEMBERS } from "../../model/access.ts";
import type { Task, TaskSummary } from "../../model/board.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { type Anchored, anchoredTo, renderAnchored } from "./anchored.ts";
import { type AnchoredCode, readAnchoredCode, renderAnchoredCode } from "./anchored-code.ts";
import { adviseClaim, type ClaimOverlap } from "./claim-advice.ts";
import { awaitsGuess, withGuesses } from "./guesses.ts";
import { moveTo } from "./kanban-move.ts";
import { defaultRefOf, preferLanded } from "./landing.ts";
import { commit, lookUp, Overtaken, openTasks, retrying } from "./records.ts";
import { detailFirstPage } from "./task-details.ts";
import { renderTask, type TaskView } from "./task-view.ts";

const MEMORIES_SHOWN = 5;
const LAPSED_NAMED = 5;
const GUESSES_AHEAD = 5;

export interface Next {
  task: TaskView | null;
  /** Set when the caller held this task already, from a `next` whose reply it may not have had. */
  repeated?: true;
  /** With a task: the code that it is anchored to, and what memory says of that code. */
  code?: AnchoredCode[];
  memories?: Anchored<string>["memories"];
  overlaps?: ClaimOverlap[];
  /** Without one: why the open tasks are not for this agent. */
  reason?: string;
}

interface Claimed {
  task: Task;
  isRepeat: boolean;
}

function whyNone(open: TaskSummary[], tags: string[], now: number): string {
  const tagged = open.filter((task) => hasTags(task, tags));
  if (tagged.length === 0) return tags.length > 0 ? "No open task has those tags." : "The board is empty.";
  const ready = readyTasks(open).filter((task) => hasTags(task, tags));
  const having = (status: string): TaskSummary[] => tagged.filter((task) => task.status === status);
  const unanswered = having("todo").filter(isWaiting);
  const cutShort = having("todo").filter((task) => task.expired_parts && !isWaiting(task));
  const counts = Object.entries({
    "waiting for others": having("todo").length - ready.length - unanswered.length - cutShort.length,
    "waiting for an answer": unanswered.length,
    "with subtasks that expired undone": cutShort.length,
    "assigned to someone else": ready.length,
    "in progress": having("doing").length,
    "in review": having("review").length,
  }).flatMap(([state, count]) => (count > 0 ? `${count} ${state}` : []));
  const lapsed = having("doing").filter((task) => !activeClaim(task, now) && !isWaiting(task));
  const ids = lapsed.slice(0, LAPSED_NAMED).map((task) => task.id);
  const hint = ids.length > 0 ? ` Nobody holds ${ids.join(", ")} any more: move one to doing to take it up.` : "";
  return `No task is ready for you: ${counts.join(", ")}.${hint}`;
}

/**
 * Whether an earlier `next` gave the caller this task, and its reply may have been lost. A key tells
 * that. Without one, a named agent that has not written to the task since is taken to be asking again.
 */
function wasHandedOut(task: TaskSummary, { agent, now }: Context, key: string | undefined): boolean {
  const claim = activeClaim(task, now);
  if (!claim?.untouched || claim.agent.label !== agent.label) return false;
  return key ? claim.untouched.key === key : isHolder(task, agent);
}

/** Tasks that were imported before the code was indexed get their guesses now, and the choice is made again. */
async function saveGuesses(context: Context, tasks: TaskSummary[]): Promise<void> {
  const ids = tasks.filter(awaitsGuess).map(({ id }) => id);
  const stored = defaultRefOf(context) ? (await lookUp(context, ids.slice(0, 2 * GUESSES_AHEAD))).filter(isTask) : [];
  const writes = (await withGuesses(context, stored)).filter((task) => !awaitsGuess(task));
  if (writes.length === 0) return;
  await commit(context, { writes });
  throw new Overtaken();
}

/** Gives the task, claimed, or the reason why there is none. */
async function claimBest(context: Context, tags: string[], key?: string): Promise<Claimed | string> {
  const open = await openTasks(context);
  const tagged = (task: TaskSummary): boolean => hasTags(task, tags);
  const earlier = open.find((task) => tagged(task) && wasHandedOut(task, context, key));
  const urgent = mostUrgent(readyTasks(open).filter(tagged), open, context.agent, context.now);
  await saveGuesses(context, [...open.filter((task) => task.status === "doing"), ...urgent.slice(0, GUESSES_AHEAD)]);
  const best = earlier ?? (await preferLanded(context, urgent, open));
  if (!best) return whyNone(open, tags, context.now);
  const [before] = await lookUp(context, [best.id]);
  if (!isTask(before) || before.revision !== best.revision) throw new Overtaken();

  const { task: moved, changes } = await moveTo(context, before, "doing");
  const task = { ...moved, claim: moved.claim && { ...moved.claim, untouched: { key } } };
  await commit(context, ...(earlier ? [] : changes), { writes: [task] });
  return { task, isRepeat: earlier !== undefined };
}

async function brief(context: Context, claimed: Task): Promise<Next> {
  const paths = claimed.anchors.map(({ kind, path }) => (kind === "glob" ? folderOfGlob(path) : path));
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
  recordsWork: true,
  input: { tags: FIELDS.tags.optional(), agent_id: SCOPE_ARGUMENTS.agent_id, idempotency_key: FIELDS.name.optional() },

  async run({ tags = [], idempotency_key }, context): Promise<Next> {
    const outcome = await retrying(() => claimBest(context, tags, idempotency_key));
    if (typeof outcome === "string") return { task: null, reason: outcome };
    const { task: claimed, isRepeat } = outcome;
    if (isRepeat) context.warn(`You already held ${claimed.id}. To take another as well, first add a note to it.`);
    // Read only after the claim is won, since in a crowd most tries lose.
    const next = await brief(context, claimed).catch((error: unknown) => {
      if (!(error instanceof HiveError)) throw error;
      const message = `You now hold ${claimed.id}, but it could not be read. ${messageOf(error)}`;
      throw new HiveError(error.code, `${message} Use mcp_mem_kanban_get, and not this tool.`, { task_id: claimed.id });
    });
    return { ...next, ...(isRepeat && { repeated: true }) };
  },

  render: ({ task, code = [], memories, reason = "" }) =>
    task
      ? [`Claimed ${renderTask(task)}`, ...renderAnchored({ memories }), ...code.map(renderAnchoredCode)].join("\n")
      : reason,
});
