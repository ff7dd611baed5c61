import * as z from "zod";
import { isFinished } from "../../board/entries.ts";
import { FIELDS } from "../../board/fields.ts";
import { READERS } from "../../model/access.ts";
import type { Ending } from "../../model/board.ts";
import { groupBy } from "../../model/lists.ts";
import { clip, oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";
import { fit } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { defaultRefOf, presenceOn } from "./landing.ts";
import { continuedAfterFinished, LISTING_ARGUMENTS, listFinished } from "./listing.ts";
import { lookUp, notFound } from "./records.ts";
import {
  type NoteView,
  type OutcomeView,
  renderLanding,
  renderNote,
  type SlimTask,
  slimFinished,
  viewNote,
  viewOutcome,
} from "./task-view.ts";

/** Of all the notes on one page of tasks. */
const NOTE_BYTES = 700_000;
/** In a list, each task shows the start of its last few notes. Asked for by id, it shows all that fit. */
const NOTES_LISTED = 3;
const LISTED_NOTE_CHARS = 1000;

export interface FinishedView extends SlimTask, OutcomeView {
  finished_by: string;
  finished_at: string;
  /** The agent that last claimed it. */
  worker: string | null;
  tags: string[];
  assignee: string | null;
  parent: string | null;
  link?: string;
  /** Whether the default ref has its work, where that is known. */
  landed?: boolean;
  /** Oldest first. */
  notes: NoteView[];
  more_notes?: true;
}

async function viewFinished(context: Context, tasks: Ending[], isWhole: boolean): Promise<FinishedView[]> {
  const ids = tasks.map(({ id }) => id);
  const [{ notes, total }, landed] = await Promise.all([
    context.services.board.notes(context.projectId, ids, { bytes: NOTE_BYTES }),
    presenceOn(context, defaultRefOf(context), tasks),
  ]);
  if (notes.length < total) context.leaveOut("Some older notes are left out. Ask for fewer tasks, or for one.");
  const newestByTask = groupBy(notes, (note) => note.task_id);
  return tasks.map((task) => {
    const { id, created_by, created_at, worker = null, tags = [], assignee = null, parent = null, link } = task;
    const all = (newestByTask.get(id) ?? []).map(viewNote);
    const listed = all.slice(0, NOTES_LISTED).map((note) => ({ ...note, text: clip(note.text, LISTED_NOTE_CHARS) }));
    const shown = isWhole ? fit(all, context.budget / 2) : listed;
    return {
      ...slimFinished(task),
      ...{ finished_by: created_by, finished_at: iso(created_at), worker, tags, assignee, parent, link },
      ...viewOutcome(task.outcome),
      landed: landed.get(id),
      notes: shown.toReversed(),
      ...(shown.length < all.length && { more_notes: true }),
    };
  });
}

function renderFinished(task: FinishedView): string {
  const { id, title, finished_by, finished_at, worker, link, definitions = [], more_definitions } = task;
  const changed = definitions.map(({ source_path, qualified_name }) => `${source_path}:${qualified_name}`);
  return [
    oneLine(`${id} done: ${title}`),
    oneLine(`Finished ${finished_at} by ${finished_by}${worker && worker !== finished_by ? `, for ${worker}` : ""}.`),
    ...(link ? [`From ${oneLine(link)}`] : []),
    ...renderLanding(task),
    ...(changed.length > 0 ? [oneLine(`Changed ${changed.join(", ")}${more_definitions ? ", and more" : ""}`)] : []),
    ...task.notes.map(renderNote),
  ].join("\n");
}

const { status: _status, ready: _ready, ...FILTERS } = LISTING_ARGUMENTS;

export const kanbanFinished = defineTool({
  name: "mcp_mem_kanban_finished",
  description: "Show the work finished in the last 90 days, newest first, with commits, definitions and notes.",
  command: "task finished",
  effect: "read",
  scope: "project",
  roles: READERS,
  positional: ["task_id"],
  input: {
    task_id: FIELDS.id.optional().describe("Just this task, with all its notes"),
    ...FILTERS,
    limit: z.int().min(1).max(100).default(20),
  },

  async run({ task_id, ...listing }, context) {
    if (task_id) {
      const [record] = await lookUp(context, [task_id]);
      if (!isFinished(record)) throw notFound(context, task_id, record);
      return { tasks: await viewFinished(context, [record], true), truncated: false };
    }
    const found = await listFinished(context, listing, listing.limit + 1);
    const tasks = fit(await viewFinished(context, found.slice(0, listing.limit), false), context.budget);
    return { tasks, ...continuedAfterFinished(found, tasks.length) };
  },

  render: ({ tasks, project }) => tasks.map(renderFinished).join("\n\n") || `No such finished tasks in ${project}.`,
});
