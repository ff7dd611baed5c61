import { byId } from "../../board/dependencies.ts";
import { isFinished } from "../../board/entries.ts";
import type { Note, Task } from "../../model/board.ts";
import { groupBy } from "../../model/lists.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { type Continuation, continuation, offsetOf } from "../paging.ts";
import { readAnchors } from "./anchors.ts";
import { defaultRefOf, presenceOn } from "./landing.ts";
import { type Relatives, readRelatives } from "./relatives.ts";
import {
  type Handover,
  MENTION_CHARS,
  mention,
  type NoteView,
  type SlimTask,
  slimFinished,
  type TaskView,
  toTaskView,
  viewNote,
  viewOrigin,
} from "./task-view.ts";

/** A stored note has ids and counts beside its text, and a character may take three bytes. */
const STORED_BYTES_A_CHARACTER = 4;

/** The part of a reply that the parent's context may take. */
const PARENT_SHARE = 1 / 5;

const MISSING_NAMED = 10;

interface DetailOptions {
  cursor?: string;
  /** The subtasks and notes that the same call is about to write, and the note that it is about to remove. */
  unsaved?: { subtasks?: Task[]; notes?: Note[]; removed?: string };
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

function subtaskViews(context: Context, parent: Task, { subtasks }: Relatives, room: number): SlimTask[] {
  const views = subtasks.map((subtask) => mention(subtask.kind === "task" ? subtask : slimFinished(subtask)));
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
  const skip = offsetOf(cursor);
  const sources = [...(task.revision > 0 ? [task.id] : []), ...finished.keys()];
  const range = { skip, bytes: context.budget * STORED_BYTES_A_CHARACTER };
  const [stored, landed] = await Promise.all([
    sources.length > 0 ? context.services.board.notes(context.projectId, sources, range) : undefined,
    presenceOn(context, defaultRefOf(context), [...finished.values()]),
  ]);
  const heading = (id: string): Omit<Handover, "notes"> => ({
    task_id: id,
    title: clip(finished.get(id)?.title ?? "", MENTION_CHARS),
    ...viewOrigin(finished.get(id)?.outcome),
    ...(landed.has(id) && { landed: landed.get(id) }),
  });
  const above = relatives.parent?.kind === "task" ? relatives.parent.context : undefined;
  const parentRoom = Math.floor(Math.min(context.budget * PARENT_SHARE, (context.budget - sizeOf(view)) / 4));
  if (above && !cursor) view.parent_context = clip(above, Math.max(parentRoom, MENTION_CHARS));

  // A long context and a long note may not fit together, so later pages give the context's start alone.
  const head = cursor
    ? { ...view, context: clip(view.context, MENTION_CHARS) }
    : { ...view, subtasks: subtaskViews(context, task, relatives, (context.budget - sizeOf(view)) / 2) };
  // A dependency that left no note is named all the same. So is any other task whose work is missing.
  const missing = [...landed].filter(([, isThere]) => !isThere).map(([id]) => id);
  const named = cursor ? [] : [...task.depends_on.filter((id) => finished.has(id)), ...missing.slice(0, MISSING_NAMED)];
  const room = context.budget - sizeOf(head) - sizeOf(named.map((id) => ({ ...heading(id), notes: [] })));

  const kept = stored?.notes.filter(({ id }) => id !== unsaved.removed) ?? [];
  const newestFirst = [...(unsaved.notes ?? []).toReversed(), ...kept];
  const size = (note: Note): number =>
    sizeOf(viewNote(note)) + (note.task_id === task.id ? 0 : sizeOf(heading(note.task_id)) + sizeOf({ notes: [] }));
  const fitting = leading(newestFirst, room, size);
  const shown = cursor && fitting.length === 0 ? newestFirst.slice(0, 1) : fitting;

  const byTask = groupBy(shown.toReversed(), (note) => note.task_id);
  const notesOf = (id: string): NoteView[] => (byTask.get(id) ?? []).map(viewNote);
  const handover = [...finished.keys()]
    .filter((id) => named.includes(id) || byTask.has(id))
    .map((id) => ({ ...heading(id), notes: notesOf(id) }));
  const next = skip + shown.length;
  const total = (stored?.total ?? 0) - (stored?.notes.length ?? 0) + newestFirst.length;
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
