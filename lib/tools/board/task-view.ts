import { activeClaim, isStale } from "../../board/claims.ts";
import { revisionOf } from "../../board/edits.ts";
import type { Duration, Priority, Status, Task } from "../../model/board.ts";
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

export interface NoteView {
  text: string;
  agent: string;
  created_at: string;
}

/** What a finished dependency or subtask left behind. */
export interface Handover {
  task_id: string;
  title: string;
  /** Oldest first. */
  notes: NoteView[];
}

export interface TaskView extends SlimTask {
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
  parent: string | null;
  parent_title?: string;
  /** Of its direct subtasks, if it has any. One that expired is not counted. */
  progress?: { done: number; total: number };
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

export function toTaskView(context: Context, task: Task, relatives: Relatives, anchors: AnchorView[]): TaskView {
  const { claim, expires_at } = task;
  const { parent, dependencies, subtasks } = relatives;
  const expired = dependencies
    .filter((record) => record.kind === "ending" && record.reason === "expired")
    .map(({ id, title }) => ({ id, title: clip(title, MENTION_CHARS) }));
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
    parent: task.parent ?? null,
    ...(parent && { parent_title: clip(parent.title, MENTION_CHARS) }),
    ...(subtasks.length > 0 && { progress: { done, total: subtasks.length } }),
    depends_on: task.depends_on,
    blockers: blockers.slice(0, LIMITS.dependencies).map(mention),
    ...(expired.length > 0 && { expired_dependencies: expired.slice(0, LIMITS.dependencies) }),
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

function renderNote({ agent, created_at, text }: NoteView): string {
  return `Note by ${oneLine(agent)} at ${created_at}:\n${quoted(text)}`;
}

function renderHandover({ task_id, title, notes }: Handover): string {
  return [`Handed over by the finished ${task_id}: ${oneLine(title)}`, ...notes.map(renderNote)].join("\n");
}

export function renderTask(task: TaskView): string {
  const { lease, tags, assignee, parent, progress } = task;
  const { expired_dependencies = [], subtasks = [], handover = [], notes = [] } = task;
  const expiry = task.expires_at ? `expires ${task.expires_at}` : "permanent";
  const leaseEnd = lease?.state === "active" ? " until" : ", but the claim lapsed at";
  return [
    renderSlim(task),
    `Created ${task.created_at} by ${oneLine(task.created_by)}; ${expiry}; revision ${task.revision}.`,
    lease && `Held by ${oneLine(task.holder ?? "")}${leaseEnd} ${lease.expires_at}.`,
    assignee && `Assigned to ${oneLine(assignee)}.`,
    tags.length > 0 && `Tags: ${oneLine(tags.join(", "))}`,
    parent && oneLine(`Part of ${parent}${task.parent_title ? `: ${task.parent_title}` : ""}`),
    progress && `Subtasks: ${progress.done} of ${progress.total} done`,
    ...subtasks.map((subtask) => `- ${renderSlim(subtask)}`),
    ...task.blockers.map((blocker) => `Blocked by ${renderSlim(blocker)}`),
    ...expired_dependencies.map(({ id, title }) => `Depended on ${id}, which expired: ${oneLine(title)}`),
    ...task.anchors.map((anchor) => `Anchor ${renderAnchor(anchor)} ${anchor.source_link ?? ""}`.trimEnd()),
    task.context && `Context:\n${quoted(task.context)}`,
    ...notes.map(renderNote),
    ...handover.map(renderHandover),
  ]
    .filter(Boolean)
    .join("\n");
}
