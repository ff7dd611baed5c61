/** Takes text back from everywhere that it was copied to. The log and the notices are the store's to clear. */
import { endingOf } from "../../board/entries.ts";
import { LABELS } from "../../board/labels.ts";
import { questionAsNote } from "../../board/questions.ts";
import { SUMMARY_TAG, withoutText, withTitle } from "../../board/summary.ts";
import type { Ending, Memory, Task } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { oneLine } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { ACTIONS, lookUp } from "./records.ts";

/** What is taken back of one task or memory. */
export interface Retraction {
  id: string;
  text?: string;
  title?: { from: string; to: string };
}

/** The change that takes it out of the sessions' summaries, and gives the log the new title. */
export async function retraction(context: Context, { id, text, title }: Retraction): Promise<Partial<BoardChange>> {
  const isRetitled = title !== undefined && title.from !== title.to;
  if (text === undefined && !isRetitled) return {};
  const filter = { kind: "memory" as const, allLabels: [LABELS.tag(SUMMARY_TAG)] };
  const summaries = (await context.services.board.find(context.projectId, filter)) as Memory[];
  const writes = summaries.flatMap((summary) => {
    const cleared = text === undefined ? summary.content : withoutText(summary.content, id, text);
    const content = isRetitled ? withTitle(cleared, id, title.from, title.to) : cleared;
    return content === summary.content || summary.id === id ? [] : { ...summary, content };
  });
  return { writes, retitled: isRetitled ? [{ id, ...title }] : [] };
}

/** The change that removes a note or an open question of a task, and the text that it had. */
export async function noteRemoval(
  context: Context,
  task: Task | Ending,
  noteId: string | undefined,
): Promise<{ text?: string; change: Partial<BoardChange> }> {
  if (!noteId) return { change: {} };
  const question = task.kind === "task" ? task.questions?.find(({ id }) => id === noteId) : undefined;
  const [note] = question ? [questionAsNote(task.id, question)] : await lookUp(context, [noteId]);
  if (note?.kind === "ending" && note.title === "" && note.reason === "deleted") return { change: {} };
  if (note?.kind !== "note" || note.task_id !== task.id) {
    throw new HiveError("not_found", `${task.id} has no note "${oneLine(noteId)}". Get the task for its notes' ids.`);
  }
  const change = {
    writes: [endingOf(note, "deleted", context.agent.label, context.now)],
    withdrawn: [noteId],
    activity: [context.activity(ACTIONS.noteRemoved, task.id, task.title)],
  };
  return { text: note.text, change };
}
