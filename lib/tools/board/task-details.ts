import { byId } from "../../board/dependencies.ts";
import { isFinished } from "../../board/entries.ts";
import type { Note, Task } from "../../model/board.ts";
import { groupBy } from "../../model/lists.ts";
import { clip } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";
import { type Continuation, continuation, offsetOf } from "../paging.ts";
import { readAnchors } from "./anchors.ts";
import { type Relatives, readRelatives } from "./relatives.ts";
import { MENTION_CHARS, mention, type NoteView, type SlimTask, type TaskView, toTaskView } from "./task-view.ts";

/** A stored note has ids and counts beside its text, and a character may take three bytes. */
const STORED_BYTES_A_CHARACTER = 4;

interface DetailOptions {
  cursor?: string;
  /** The subtasks and the note that the same call is about to write. */
  unsaved?: { subtasks?: Task[]; notes?: Note[] };
}

const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/** The leading items that fit, which may be none. */
function leading<Item>(items: Item[], room: number, size: (item: Item) => number): Item[] {
  let used = 0;
  return items.filter((item) => {
    used += size(item) + 1;
    return used <= room;
  });
}

function noteView({ text, created_by, created_at }: Note): NoteView {
  return { text, agent: created_by, created_at: iso(created_at) };
}

/** A finished subtask keeps no priority, so it shows its parent's. */
function subtaskViews(context: Context, parent: Task, { subtasks }: Relatives, room: number): SlimTask[] {
  const views = subtasks.map((subtask) =>
    mention(subtask.kind === "task" ? subtask : { ...subtask, status: "done", priority: parent.priority }),
  );
  const shown = leading(views, room, sizeOf);
  if (shown.length < views.length)
    context.leaveOut(`There are more subtasks. List tasks with the parent ${parent.id}.`);
  return shown;
}

/**
 * One task with its subtasks, its notes, and the notes of its finished dependencies and subtasks. The newest notes
 * that fit come first, whichever task they are on, and the cursor leads to older ones.
 */
export async function detailTask(
  context: Context,
  task: Task,
  { cursor, unsaved = {} }: DetailOptions = {},
): Promise<{ task: TaskView } & Continuation> {
  const [relativesOf, viewAnchor] = await Promise.all([
    readRelatives(context, [task], unsaved.subtasks),
    readAnchors(context, task.anchors),
  ]);
  const relatives = relativesOf(task);
  const view = toTaskView(context, task, relatives, task.anchors.map(viewAnchor));
  const finished = byId([...relatives.dependencies, ...relatives.subtasks].filter(isFinished));
  const heading = (id: string): { task_id: string; title: string } => ({
    task_id: id,
    title: clip(finished.get(id)?.title ?? "", MENTION_CHARS),
  });

  // A long context and a long note may not fit together, so later pages give the context's start alone.
  const head = cursor
    ? { ...view, context: clip(view.context, MENTION_CHARS) }
    : { ...view, subtasks: subtaskViews(context, task, relatives, (context.budget - sizeOf(view)) / 2) };
  // A dependency that left no note is named all the same. A subtask is among the subtasks already.
  const named = cursor ? [] : task.depends_on.filter((id) => finished.has(id));
  const room = context.budget - sizeOf(head) - sizeOf(named.map((id) => ({ ...heading(id), notes: [] })));

  const skip = offsetOf(cursor);
  const sources = [...(task.revision > 0 ? [task.id] : []), ...finished.keys()];
  const range = { skip, bytes: context.budget * STORED_BYTES_A_CHARACTER };
  const stored = sources.length > 0 ? await context.services.board.notes(context.projectId, sources, range) : undefined;
  const newestFirst = [...(unsaved.notes ?? []), ...(stored?.notes ?? [])];
  const size = (note: Note): number =>
    sizeOf(noteView(note)) + (note.task_id === task.id ? 0 : sizeOf(heading(note.task_id)) + sizeOf({ notes: [] }));
  const fitting = leading(newestFirst, room, size);
  const shown = cursor && fitting.length === 0 ? newestFirst.slice(0, 1) : fitting;

  const byTask = groupBy(shown.toReversed(), (note) => note.task_id);
  const notesOf = (id: string): NoteView[] => (byTask.get(id) ?? []).map(noteView);
  const handover = [...finished.keys()]
    .filter((id) => named.includes(id) || byTask.has(id))
    .map((id) => ({ ...heading(id), notes: notesOf(id) }));
  const next = skip + shown.length;
  const total = (stored?.total ?? 0) + (unsaved.notes?.length ?? 0);
  return { task: { ...head, handover, notes: notesOf(task.id) }, ...continuation(next < total ? next : undefined) };
}

/** For a tool that takes no cursor: says where the rest is. */
export async function detailFirstPage(
  context: Context,
  task: Task,
  unsaved?: DetailOptions["unsaved"],
): Promise<TaskView> {
  const details = await detailTask(context, task, { unsaved });
  if (details.truncated) context.leaveOut(`${task.id} has more notes than fit here. mcp_mem_kanban_get pages them.`);
  return details.task;
}
