import type { Agent } from "../model/access.ts";
import type { Priority, Status, TaskNews, TaskSummary } from "../model/board.ts";
import type { Collision } from "../model/changes.ts";
import { clip } from "../model/text.ts";
import { DAY, iso } from "../model/time.ts";
import { activeClaim, isHolder, isStale } from "./claims.ts";
import { byPriority, endOfLife, expiresSoon } from "./entries.ts";
import { isPutTo, isWaiting } from "./questions.ts";
import { freeTasks, mostUrgent, readyTasks } from "./queue.ts";

export const BRIEF_TITLE_CHARS = 110;
const NAME_CHARS = 40;
export const BRIEF_TEXT_CHARS = 240;

export interface BriefTask {
  id: string;
  title: string;
  status: Status;
  priority: Priority;
  assignee?: string;
  holder?: string;
  /** Present when the holder's lease has run out, so that anyone may claim the task. */
  lapsed?: true;
  /** Present while a question on it is open. */
  waiting?: true;
  branch?: string;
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

export interface BriefQuestion {
  id: string;
  task_id: string;
  text: string;
  from: string;
  /** Null for the team's people. */
  to: string | null;
  /** Present when it is put to the agent that is catching up. */
  for_you?: true;
}

/** An answer that the agent was given, or a takeover of its task. */
export interface BriefNews {
  kind: TaskNews["kind"];
  task_id: string;
  from: string;
  answer?: string;
}

export interface BriefLists {
  questions: BriefQuestion[];
  news: BriefNews[];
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
    ...(isWaiting(task) && { waiting: true }),
    ...(task.work?.branch && { branch: clip(task.work.branch, NAME_CHARS) }),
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
  const expiry = (task: TaskSummary): number => endOfLife(task) ?? Infinity;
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

/** Those put to the agent come first, then its own, so that no cut hides them. */
export function openQuestions(tasks: TaskSummary[], agent: Agent): BriefQuestion[] {
  const rank = ({ for_you, from }: BriefQuestion): number => (for_you ? 0 : from === agent.label ? 1 : 2);
  return tasks
    .flatMap(({ id: task_id, questions = [] }) =>
      questions.map((question) => ({
        ...{ id: question.id, task_id, text: clip(question.text, BRIEF_TEXT_CHARS) },
        ...{ from: question.agent.label, to: question.to ?? null },
        ...(isPutTo(question, agent) && { for_you: true as const }),
      })),
    )
    .sort((a, b) => rank(a) - rank(b));
}

/** The most urgent tasks that the agent could claim, best first. */
export function startable(tasks: TaskSummary[], agent: Agent, now: number): TaskSummary[] {
  const free = freeTasks(tasks).filter((task) => task.status !== "review" && !activeClaim(task, now));
  return mostUrgent(free, tasks, agent, now);
}

/** The agent's own task; else `best` of those that it could claim; else a review. Never one that waits for an answer. */
export function recommend(
  all: TaskSummary[],
  best: TaskSummary | undefined,
  agent: Agent,
  now: number,
): Recommendation | null {
  const tasks = all.filter((task) => !isWaiting(task)).sort(byPriority);
  const task = tasks.find((own) => isHolder(own, agent)) ?? best ?? tasks.find(({ status }) => status === "review");
  if (!task) return null;
  const reasons = {
    todo: "It is the most urgent task that nothing blocks. Claim it by moving it to doing.",
    doing: "It was started, and no claim on it is in force. Read its notes, then claim it by moving it to doing.",
    review: "Nothing else is free to start, and it waits for review.",
  };
  const reason = isHolder(task, agent) ? "You were working on it. Read its notes and go on." : reasons[task.status];
  return { ...brief(task, now), reason };
}
