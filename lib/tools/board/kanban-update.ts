import * as z from "zod";
import { renewed } from "../../board/claims.ts";
import { changedFields, requireUnchangedSince, withEditCounted } from "../../board/edits.ts";
import { isTask, keptFor, newRecord, restorableUntil } from "../../board/entries.ts";
import { FIELDS, requireStorable } from "../../board/fields.ts";
import { MEMBERS } from "../../model/access.ts";
import { DURATIONS, type Note, PRIORITIES, type Task } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { ANCHOR_EDITS, editAnchors } from "./anchor-edits.ts";
import { checkLinks, requireLinkedTasks } from "./links.ts";
import { draftSubtasks, outsideDependencies, subtasksArgument } from "./plan.ts";
import { ACTIONS, commit, lookUp, lookUpKey, notFound, retrying, warnOfExpiry } from "./records.ts";
import { detailFirstPage } from "./task-details.ts";
import { renderSlim, type TaskView } from "./task-view.ts";

const ARGUMENTS = {
  task_id: FIELDS.id,
  title: FIELDS.title.optional(),
  priority: z.enum(PRIORITIES).optional(),
  context: FIELDS.context.optional(),
  note: FIELDS.note.optional(),
  duration: z.enum(DURATIONS).optional(),
  depends_on: FIELDS.dependencies.optional(),
  ...ANCHOR_EDITS,
  parent: FIELDS.idOrNone.optional(),
  tags: FIELDS.tags.optional(),
  assignee: FIELDS.nameOrNone.optional(),
  subtasks: subtasksArgument,
  restore: z.boolean().optional().describe("An expired task"),
  revision: FIELDS.revision.optional().describe("Refuse if your fields changed since"),
  agent_id: SCOPE_ARGUMENTS.agent_id,
};
type Arguments = z.output<z.ZodObject<typeof ARGUMENTS>>;

/** The open task, or the expired one as it will be once it is back: with its whole duration ahead of it. */
async function taskToEdit(context: Context, { task_id, restore }: Arguments): Promise<[Task, isRestored: boolean]> {
  const [record] = await lookUp(context, [task_id]);
  if (isTask(record)) return [record, false];
  const task = restore && record?.kind === "ending" && restorableUntil(record, context.now) ? record.task : undefined;
  if (!record || !task) throw notFound(context, task_id, record);
  const { owner, release } = await lookUpKey(context, task.key);
  const keyIsTaken = [...(owner ? [owner] : []), ...release.writes].some(({ id }) => id !== task_id);
  const life = keptFor(task.duration, context.now);
  return [{ ...task, ...life, revision: record.revision, key: keyIsTaken ? undefined : task.key }, true];
}

async function applyEdits(context: Context, task: Task, args: Arguments): Promise<Task> {
  return {
    ...task,
    ...(args.duration && keptFor(args.duration, context.now)),
    title: args.title ?? task.title,
    priority: args.priority ?? task.priority,
    context: args.context ?? task.context,
    depends_on: args.depends_on ?? task.depends_on,
    parent: (args.parent ?? task.parent) || undefined,
    tags: args.tags ?? task.tags,
    assignee: (args.assignee ?? task.assignee) || undefined,
    anchors: await editAnchors(context, task, args),
    // What release 0.1.0 kept from an Org file gives way to the board's own fields.
    org: task.org && {
      ...task.org,
      ...(args.parent !== undefined && { parent: undefined }),
      ...(args.tags && { tags: undefined }),
    },
  };
}

async function newNotes(context: Context, { task_id, note: text }: Arguments): Promise<Note[]> {
  if (text === undefined) return [];
  if ((await context.services.board.countNotes(context.projectId, task_id)) >= LIMITS.notesPerTask) {
    throw new HiveError("too_large", `A task takes ${LIMITS.notesPerTask} notes. Continue in a new task.`);
  }
  return [{ ...newRecord("note", context.agent.label, context.now), task_id, text }];
}

export const kanbanUpdate = defineTool({
  name: "mcp_mem_kanban_update",
  description:
    "Edit a task or append a note, which its dependents and parent inherit. Renews your claim. duration restarts " +
    "expiry; lists replace the old ones.",
  toolset: "board",
  command: "task update",
  effect: "update",
  scope: "project",
  roles: MEMBERS,
  positional: ["task_id"],
  input: ARGUMENTS,

  run: (args, context) =>
    retrying(async (): Promise<{ task: TaskView; truncated: boolean; restored?: true }> => {
      const { agent, now } = context;
      const [[before, restored], notes] = await Promise.all([taskToEdit(context, args), newNotes(context, args)]);
      const edited = await applyEdits(context, before, args);
      requireUnchangedSince(args.revision, before, changedFields(before, edited));
      const after = withEditCounted(before, renewed(edited, agent, now));
      const differs = (task: Task): boolean => JSON.stringify(task) !== JSON.stringify(before);
      if (differs(edited)) requireStorable(after);

      const subtasks = await draftSubtasks(context, after, args.subtasks);
      const dependencies = after.depends_on.filter((id) => !before.depends_on.includes(id));
      const parent = after.parent === before.parent ? undefined : after.parent;
      const isRelinked = restored || dependencies.length + subtasks.length > 0 || after.parent !== before.parent;
      const [, links, task] = await Promise.all([
        requireLinkedTasks(context, [...dependencies, ...outsideDependencies(subtasks)], parent),
        isRelinked ? checkLinks(context, [after, ...subtasks]) : {},
        detailFirstPage(context, after, { subtasks, notes }),
      ]);

      const logged = (action: string, happened: boolean): string[] => (happened ? [action] : []);
      const actions = [
        ...logged(ACTIONS.restored, restored),
        ...logged(ACTIONS.updated, differs(edited)),
        ...logged(ACTIONS.noted, notes.length > 0),
      ];
      await commit(context, links, {
        // A bare note leaves the task itself alone, so that notes never have to wait for each other.
        writes: [...(isRelinked || differs(after) ? [{ ...after, updated_at: now }] : []), ...notes, ...subtasks],
        activity: [
          ...actions.map((action) => context.activity(action, after.id, after.title)),
          ...subtasks.map(({ id, title }) => context.activity(ACTIONS.created, id, title)),
        ],
      });
      warnOfExpiry(context, after);
      return { task, truncated: context.truncated, ...(restored && { restored }) };
    }),

  render: ({ task, restored }) =>
    [
      `${restored ? "Restored" : "Updated"} ${renderSlim(task)} (revision ${task.revision})`,
      ...(task.subtasks ?? []).map((subtask) => `- ${renderSlim(subtask)}`),
    ].join("\n"),
});
