import { activeClaim, isStale } from "../../board/claims.ts";
import { revisionOf } from "../../board/edits.ts";
import { renderOrigin } from "../../board/outcomes.ts";
import { isWaiting } from "../../board/questions.ts";
import type { Duration, Ending, Note, Outcome, Priority, Question, Status, Task } from "../../model/board.ts";
import type { Change } from "../../model/changes.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip, oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";
import { type AnchorView, fitAnchors, readAnchors, renderAnchor } from "./anchors.ts";
import { type Relatives, readRelatives } from "./relatives.ts";

/** Of text that is only mentioned beside what was asked for. */
export const MENTION_CHARS = 100;

export interface SlimTask {
  id: string;
  title: string;
  status: Status;
  priority: Priority;
}

export interface QuestionView {
  id: string;
  text: string;
  from: string;
  /** Null for the team's people. */
  to: string | null;
  asked_at: string;
}

/** Where a task's work is. Each field is there when it is known. */
export type Origin = Pick<Outcome, "branch" | "commit" | "dirty" | "pull_request">;

export interface OutcomeView extends Origin {
  definitions?: { source_path: string; qualified_name: string; change: Change }[];
  /** Set when more definitions changed than are listed. */
  more_definitions?: boolean;
}

export interface NoteView {
  id: string;
  role?: Note["role"];
  text: string;
  agent: string;
  created_at: string;
}

/** What a finished dependency or subtask left behind. */
export interface Handover extends Origin {
  task_id: string;
  title: string;
  /** Whether the default ref has its work, where that is known. */
  landed?: boolean;
  /** Oldest first. */
  notes: NoteView[];
}

export interface TaskView extends SlimTask, OutcomeView {
  /** What an edit can name as the state that it was based on. */
  revision: number;
  context: string;
  tags: string[];
  assignee: string | null;
  duration: Duration;
  created_by: string;
  created_at: string;
  expires_at: string | null;
  /** Todo for over five days. */
  stale: boolean;
  holder: string | null;
  lease: { state: "active" | "lapsed"; expires_at: string } | null;
  /** For the answer to one of its `questions`, which are the open ones. */
  waiting: boolean;
  questions: QuestionView[];
  /** The issue that it was imported from. */
  link?: string;
  /** For a task with no anchors: where explore expects the work. */
  guessed_paths?: string[];
  parent: string | null;
  parent_title?: string;
  /** From the tools that show one task. */
  parent_context?: string;
  /** Of its direct subtasks, if it has any. The total includes those that expired undone. */
  progress?: { done: number; total: number; expired?: number };
  expired_subtasks?: Pick<SlimTask, "id" | "title">[];
  depends_on: string[];
  /** The dependencies that are still open, its parents' included. */
  blockers: SlimTask[];
  /** The dependencies that expired unfinished, if any did. They no longer block. */
  expired_dependencies?: Pick<SlimTask, "id" | "title">[];
  anchors: AnchorView[];
  /** These three come from the tools that show one task. Subtasks and notes are oldest first. */
  subtasks?: SlimTask[];
  handover?: Handover[];
  notes?: NoteView[];
}

export function slim({ id, title, status, priority }: SlimTask): SlimTask {
  return { id, title, status, priority };
}

export function mention(task: SlimTask): SlimTask {
  return { ...slim(task), title: clip(task.title, MENTION_CHARS) };
}

export function viewQuestion({ id, text, agent, to, asked_at }: Question): QuestionView {
  return { id, text, from: agent.label, to: to ?? null, asked_at: iso(asked_at) };
}

export function viewNote({ id, role, text, created_by, created_at }: Note): NoteView {
  return { id, ...(role && { role }), text, agent: created_by, created_at: iso(created_at) };
}

export function viewOrigin({ branch, commit, dirty, pull_request }: Origin = {}): Origin {
  return Object.fromEntries(Object.entries({ branch, commit, dirty, pull_request }).filter(([, value]) => value));
}

export function viewOutcome(outcome: Outcome | undefined): OutcomeView {
  if (!outcome) return {};
  const definitions = outcome.definitions.map(({ path, name, change }) => {
    return { source_path: path, qualified_name: name, change };
  });
  return { ...viewOrigin(outcome), definitions, ...(outcome.partial && { more_definitions: true }) };
}

/** A record from before priorities were kept shows the default. */
export function slimFinished({ id, title, priority = "medium" }: Ending): SlimTask {
  return { id, title, status: "done", priority };
}

/** What is left of a finished task, for a reply that has to give a task. */
export function viewFinishedAsTask(ending: Ending): TaskView {
  const { tags = [], assignee = null, parent = null, created_by, created_at, outcome } = ending;
  return {
    ...slimFinished(ending),
    ...{ tags, assignee, parent, created_by, created_at: iso(created_at), ...viewOutcome(outcome) },
    ...{ revision: 1, context: "", duration: "long", expires_at: null, stale: false, holder: null, lease: null },
    ...{ waiting: false, questions: [], depends_on: [], blockers: [], anchors: [] },
  };
}

export function toTaskView(context: Context, task: Task, relatives: Relatives, anchors: AnchorView[]): TaskView {
  const { claim, expires_at } = task;
  const { parent, dependencies, subtasks, expiredSubtasks } = relatives;
  const named = (some: Pick<SlimTask, "id" | "title">[]): Pick<SlimTask, "id" | "title">[] =>
    some.slice(0, LIMITS.dependencies).map(({ id, title }) => ({ id, title: clip(title, MENTION_CHARS) }));
  const expired = dependencies.filter((record) => record.kind === "ending" && record.reason === "expired");
  const total = subtasks.length + expiredSubtasks.length;
  const blockers = dependencies.filter((record) => record.kind === "task");
  const done = subtasks.filter((subtask) => subtask.kind === "ending").length;
  return {
    ...slim(task),
    revision: revisionOf(task),
    context: task.context,
    tags: task.tags,
    assignee: task.assignee ?? null,
    duration: task.duration,
    created_by: task.created_by,
    created_at: iso(task.created_at),
    expires_at: expires_at === null ? null : iso(expires_at),
    stale: isStale(task, context.now),
    holder: claim?.agent.label ?? null,
    lease: claim && { state: activeClaim(task, context.now) ? "active" : "lapsed", expires_at: iso(claim.until) },
    ...viewOrigin(task.work?.outcome ?? task.work),
    waiting: isWaiting(task),
    questions: task.questions?.map(viewQuestion) ?? [],
    ...(task.link && { link: task.link }),
    ...(task.anchors.length === 0 && task.guessed_paths?.length && { guessed_paths: task.guessed_paths }),
    parent: task.parent ?? null,
    ...(parent && { parent_title: clip(parent.title, MENTION_CHARS) }),
    ...(total > 0 && { progress: { done, total } }),
    ...(expiredSubtasks.length > 0 && {
      progress: { done, total, expired: expiredSubtasks.length },
      expired_subtasks: named(expiredSubtasks),
    }),
    depends_on: task.depends_on,
    blockers: blockers.slice(0, LIMITS.dependencies).map(mention),
    ...(expired.length > 0 && { expired_dependencies: named(expired) }),
    anchors: fitAnchors(context, anchors),
  };
}

/** Several tasks, without their notes. */
export async function viewTasks(context: Context, tasks: Task[]): Promise<TaskView[]> {
  const anchors = tasks.flatMap((task) => task.anchors);
  const [relativesOf, viewAnchor] = await Promise.all([readRelatives(context, tasks), readAnchors(context, anchors)]);
  return tasks.map((task) => toTaskView(context, task, relativesOf(task), task.anchors.map(viewAnchor)));
}

export async function viewTask(context: Context, task: Task): Promise<TaskView> {
  return (await viewTasks(context, [task]))[0] as TaskView;
}

export function renderSlim({ id, status, priority, title }: SlimTask): string {
  return `${id} ${status} ${priority}: ${oneLine(title)}`;
}

/** Marked line by line, so that a user's text can pass neither for ours nor for a command to a CI runner. */
export function quoted(text: string): string {
  return `> ${text.trimEnd().replace(/\r?\n/g, "\n> ")}`;
}

const NOTE_NAMES = { note: "Note", question: "Question", answer: "Answer" };

export function renderNote({ id, role, agent, created_at, text }: NoteView): string {
  return `${NOTE_NAMES[role ?? "note"]} by ${oneLine(agent)} at ${created_at} (${id}):\n${quoted(text)}`;
}

export function renderQuestion({ id, from, to, asked_at, text }: QuestionView): string {
  const heading = `Waiting for an answer from ${to ?? "the team's people"}. ${from} asked at ${asked_at} (${id}):`;
  return `${oneLine(heading)}\n${quoted(text)}`;
}

/** A sentence on where finished work is, or nothing if that is unknown. */
export function renderLanding({ landed, ...origin }: Origin & { landed?: boolean }): string[] {
  const place = oneLine(renderOrigin(origin));
  const verdict =
    landed === undefined ? "" : landed ? " The default ref has it." : " The default ref does not have it yet.";
  return place ? [`Its work is ${place}.${verdict}`] : [];
}

function renderHandover({ task_id, title, notes, ...origin }: Handover): string {
  const heading = `Handed over by the finished ${task_id}: ${oneLine(title)}`;
  return [heading, ...renderLanding(origin), ...notes.map(renderNote)].join("\n");
}

export function renderTask(task: TaskView): string {
  const { lease, tags, assignee, parent, progress } = task;
  const { expired_dependencies = [], expired_subtasks = [], subtasks = [], handover = [], notes = [] } = task;
  const expiry = task.expires_at ? `expires ${task.expires_at}` : "permanent";
  const leaseEnd = lease?.state === "active" ? " until" : ", but the claim lapsed at";
  return [
    renderSlim(task),
    `Created ${task.created_at} by ${oneLine(task.created_by)}; ${expiry}; revision ${task.revision}.`,
    lease && `Held by ${oneLine(task.holder ?? "")}${leaseEnd} ${lease.expires_at}.`,
    ...renderLanding(task),
    ...task.questions.map(renderQuestion),
    task.link && `From ${oneLine(task.link)}`,
    assignee && `Assigned to ${oneLine(assignee)}.`,
    tags.length > 0 && `Tags: ${oneLine(tags.join(", "))}`,
    parent && oneLine(`Part of ${parent}${task.parent_title ? `: ${task.parent_title}` : ""}`),
    task.parent_context && `Its context:\n${quoted(task.parent_context)}`,
    progress && `Subtasks: ${progress.done} of ${progress.total} done`,
    ...subtasks.map((subtask) => `- ${renderSlim(subtask)}`),
    ...expired_subtasks.map(({ id, title }) => `- ${id} expired undone: ${oneLine(title)}`),
    ...task.blockers.map((blocker) => `Blocked by ${renderSlim(blocker)}`),
    ...expired_dependencies.map(({ id, title }) => `Depended on ${id}, which expired: ${oneLine(title)}`),
    ...task.anchors.map((anchor) => `Anchor ${renderAnchor(anchor)} ${anchor.source_link ?? ""}`.trimEnd()),
    task.guessed_paths && `No anchors. A guess at where the work is: ${oneLine(task.guessed_paths.join(", "))}`,
    task.context && `Context:\n${quoted(task.context)}`,
    ...notes.map(renderNote),
    ...handover.map(renderHandover),
  ]
    .filter(Boolean)
    .join("\n");
}
