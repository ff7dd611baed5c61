import type { Agent } from "../model/access.ts";
import type { Priority, Status, TaskSummary } from "../model/board.ts";
import type { Collision } from "../model/changes.ts";
import { clip } from "../model/text.ts";
import { DAY, iso } from "../model/time.ts";
import { activeClaim, isHolder, isStale } from "./claims.ts";
import { unblocked } from "./dependencies.ts";
import { byPriority, expiresSoon } from "./entries.ts";
import { bestFor, readyTasks } from "./queue.ts";

export const BRIEF_TITLE_CHARS = 110;
const NAME_CHARS = 40;

export interface BriefTask {
  id: string;
  title: string;
  status: Status;
  priority: Priority;
  assignee?: string;
  holder?: string;
  /** Present when the holder's lease has run out, so that anyone may claim the task. */
  lapsed?: true;
  age_days?: number;
  expires_at?: string;
}

export interface BriefMemory {
  id: string;
  content: string;
  created_by: string;
  created_at: string;
}

export interface BriefAnchor {
  /** The task or memory, and the start of its text. */
  id: string;
  title: string;
  path: string;
  name?: string;
  state: string;
  moved_to?: string;
}

export interface BriefLists {
  in_progress: BriefTask[];
  review: BriefTask[];
  ready: BriefTask[];
  stale: BriefTask[];
  expiring: BriefTask[];
  expired: Pick<BriefTask, "id" | "title">[];
  changed_anchors: BriefAnchor[];
  overlaps: Collision[];
  summaries: BriefMemory[];
  decisions: BriefMemory[];
  conventions: BriefMemory[];
  axioms: BriefMemory[];
}

export type Recommendation = BriefTask & { reason: string };

function brief(task: TaskSummary, now: number): BriefTask {
  const { id, title, status, priority, claim, assignee } = task;
  const held = claim && { holder: claim.agent.label, ...(!activeClaim(task, now) && { lapsed: true as const }) };
  return {
    id,
    title: clip(title, BRIEF_TITLE_CHARS),
    status,
    priority,
    ...(assignee && { assignee: clip(assignee, NAME_CHARS) }),
    ...held,
  };
}

/** What to look at on a board. The agent's own tasks come first, so that no cut hides them. */
export function taskLists(
  unsorted: TaskSummary[],
  agent: Agent,
  now: number,
): Pick<BriefLists, "in_progress" | "review" | "ready" | "stale" | "expiring"> {
  const tasks = unsorted.toSorted(
    (a, b) => Number(isHolder(b, agent)) - Number(isHolder(a, agent)) || byPriority(a, b),
  );
  const where = (test: (task: TaskSummary) => boolean): BriefTask[] =>
    tasks.filter(test).map((task) => brief(task, now));
  const expiry = (task: TaskSummary): number => task.expires_at ?? Infinity;
  return {
    in_progress: where((task) => task.status === "doing"),
    review: where((task) => task.status === "review"),
    ready: readyTasks(tasks).map((task) => brief(task, now)),
    stale: tasks
      .filter((task) => isStale(task, now))
      .map((task) => ({ ...brief(task, now), age_days: Math.floor((now - task.created_at) / DAY) })),
    expiring: tasks
      .filter((task) => expiresSoon(task, now))
      .sort((a, b) => expiry(a) - expiry(b))
      .map((task) => ({ ...brief(task, now), expires_at: iso(expiry(task)) })),
  };
}

/** The agent's own task; else the most urgent that it could claim; else a review. Never what another agent holds. */
export function recommend(unsorted: TaskSummary[], agent: Agent, now: number): Recommendation | null {
  const tasks = unsorted.toSorted(byPriority);
  const free = unblocked(tasks).filter((task) => task.status !== "review" && !activeClaim(task, now));
  const task =
    tasks.find((own) => isHolder(own, agent)) ??
    bestFor(free, tasks, agent, now) ??
    tasks.find((waiting) => waiting.status === "review");
  if (!task) return null;
  const reasons = {
    todo: "It is the most urgent task that nothing blocks. Claim it by moving it to doing.",
    doing: "It was started, and no claim on it is in force. Read its notes, then claim it by moving it to doing.",
    review: "Nothing else is free to start, and it waits for review.",
  };
  const reason = isHolder(task, agent) ? "You were working on it. Read its notes and go on." : reasons[task.status];
  return { ...brief(task, now), reason };
}
