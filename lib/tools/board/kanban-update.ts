import * as z from "zod";
import { renewed } from "../../board/claims.ts";
import { changedFields, requireUnchangedSince, withEditCounted } from "../../board/edits.ts";
import { isFinished, isTask, keptFor, restorableUntil } from "../../board/entries.ts";
import { FIELDS, requireStorable } from "../../board/fields.ts";
import { MEMBERS } from "../../model/access.ts";
import { type BoardRecord, DURATIONS, type Ending, PRIORITIES, type Task } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { ANCHOR_EDITS, editAnchors } from "./anchor-edits.ts";
import { converse } from "./conversation.ts";
import { noteRemoval, retraction } from "./erasing.ts";
import { checkLinks, requireLinkedTasks } from "./links.ts";
import { adoptedBy, draftSubtasks, outsideDependencies, partsFollowing, subtasksArgument } from "./plan.ts";
import { ACTIONS, commit, lookUp, lookUpKey, masked, notFound, retrying, warnOfExpiry } from "./records.ts";
import { detailFirstPage } from "./task-details.ts";
import { renderQuestion, renderSlim, type TaskView, viewFinishedAsTask } from "./task-view.ts";
import { deliverSoon } from "./webhook.ts";

const ARGUMENTS = {
  task_id: FIELDS.id,
  title: FIELDS.title.optional(),
  priority: z.enum(PRIORITIES).optional(),
  context: FIELDS.context.optional(),
  note: FIELDS.note.optional(),
  remove_note: FIELDS.idOrNone.optional().describe("Its id"),
  ask: FIELDS.question.optional().describe("The task waits for the answer"),
  to: FIELDS.nameOrNone.optional().describe("An agent; by default, people"),
  answer: FIELDS.note.optional(),
  question_id: FIELDS.idOrNone.optional(),
  duration: z.enum(DURATIONS).optional(),
  depends_on: FIELDS.dependencies.optional(),
  add_depends_on: FIELDS.dependencies.optional(),
  remove_depends_on: FIELDS.dependencies.optional(),
  ...ANCHOR_EDITS,
  parent: FIELDS.idOrNone.optional(),
  tags: FIELDS.tags.optional(),
  assignee: FIELDS.nameOrNone.optional(),
  subtasks: subtasksArgument,
  restore: z.boolean().optional().describe("An expired task"),
  revision: FIELDS.revision.optional().describe("Refuse if your fields changed since"),
  idempotency_key: FIELDS.name.optional(),
  agent_id: SCOPE_ARGUMENTS.agent_id,
};
type Arguments = z.output<z.ZodObject<typeof ARGUMENTS>>;

export interface Updated {
  task: TaskView;
  truncated: boolean;
  restored?: true;
}

/** An expired task as it will be once it is back: with its whole duration ahead of it. */
async function revived(context: Context, { task_id, restore }: Arguments, record?: BoardRecord): Promise<Task> {
  const task = restore && record?.kind === "ending" && restorableUntil(record, context.now) ? record.task : undefined;
  if (!record || !task) throw notFound(context, task_id, record);
  const { owner, release } = await lookUpKey(context, task.key);
  const keyIsTaken = [...(owner ? [owner] : []), ...release.writes].some(({ id }) => id !== task_id);
  return {
    ...task,
    ...keptFor(task.duration, context.now),
    revision: record.revision,
    key: keyIsTaken ? undefined : task.key,
    work: task.work && { ...task.work, baseline: undefined },
  };
}

function editDependencies(
  task: Task,
  { depends_on, add_depends_on = [], remove_depends_on = [] }: Arguments,
): string[] {
  const all = [...new Set([...(depends_on ?? task.depends_on), ...add_depends_on])];
  const kept = all.filter((id) => !remove_depends_on.includes(id));
  if (kept.length <= LIMITS.dependencies) return kept;
  throw new HiveError("too_large", `A task takes ${LIMITS.dependencies} dependencies.`);
}

async function applyEdits(context: Context, before: Task, args: Arguments): Promise<Task> {
  const [parent] = await lookUp(context, args.parent && args.parent !== before.parent ? [args.parent] : []);
  const task = isTask(parent) ? adoptedBy(parent, before, context.now) : before;
  return {
    ...task,
    ...(args.duration && keptFor(args.duration, context.now)),
    title: args.title ?? task.title,
    priority: args.priority ?? task.priority,
    context: args.context ?? task.context,
    depends_on: editDependencies(task, args),
    parent: (args.parent ?? task.parent) || undefined,
    tags: args.tags ?? task.tags,
    assignee: (args.assignee ?? task.assignee) || undefined,
    anchors: await editAnchors(context, task, args),
    questions: task.questions?.filter(({ id }) => id !== args.remove_note),
  };
}

/** A finished task takes one edit: the removal of a note that it hands over. */
async function removeFromFinished(context: Context, task: Ending, noteId: string): Promise<Updated> {
  const { text, change } = await noteRemoval(context, task, noteId);
  await commit(context, change, await retraction(context, { id: task.id, text }));
  return { task: viewFinishedAsTask(task), truncated: false };
}

function editsNothingElse({ task_id: _task, remove_note: _note, ...rest }: Arguments): boolean {
  return Object.entries(rest).every(([name, value]) => value === undefined || name in SCOPE_ARGUMENTS);
}

async function update(context: Context, args: Arguments): Promise<Updated> {
  const { agent, now } = context;
  const [record] = await lookUp(context, [args.task_id]);
  if (isFinished(record) && args.remove_note && editsNothingElse(args)) {
    return removeFromFinished(context, record, args.remove_note);
  }
  const restored = !isTask(record);
  const before = isTask(record) ? record : await revived(context, args, record);
  const edited = await applyEdits(context, before, args);
  // Only a value that the caller wrote can overwrite another's. Adding to a list, or taking from it, merges.
  const overwritten = changedFields(before, edited).filter((name) => args[name as keyof Arguments] !== undefined);
  requireUnchangedSince(args.revision, before, overwritten);

  const [said, removal] = await Promise.all([
    converse(context, edited, args),
    noteRemoval(context, { ...before, title: edited.title }, args.remove_note),
  ]);
  const after = withEditCounted(before, renewed(said.task, agent, now));
  const differs = (task: Task): boolean => JSON.stringify(task) !== JSON.stringify(before);
  const isEdited = differs({ ...edited, questions: before.questions });
  if (isEdited) requireStorable(after);

  const subtasks = await draftSubtasks(context, after, args.subtasks);
  const notes = said.changes.flatMap(({ writes = [] }) => writes).filter((one) => one.kind === "note");
  const dependencies = after.depends_on.filter((id) => !before.depends_on.includes(id));
  const parent = after.parent === before.parent ? undefined : after.parent;
  const isRelinked = restored || dependencies.length + subtasks.length > 0 || after.parent !== before.parent;
  const [, links, parts, retracted, task] = await Promise.all([
    requireLinkedTasks(context, [...dependencies, ...outsideDependencies(subtasks)], parent),
    isRelinked ? checkLinks(context, [after, ...subtasks]) : {},
    partsFollowing(context, before, after),
    retraction(context, { id: after.id, text: removal.text, title: { from: before.title, to: after.title } }),
    detailFirstPage(context, after, { subtasks, notes, removed: args.remove_note }),
  ]);

  const actions = [...(restored ? [ACTIONS.restored] : []), ...(isEdited ? [ACTIONS.updated] : [])];
  // A bare note leaves the task itself alone, so that notes never have to wait for each other.
  const written = isRelinked || differs(after) ? [{ ...after, updated_at: now }] : [];
  const edit = {
    writes: [...written, ...subtasks, ...parts],
    activity: actions.map((action) => context.activity(action, after.id, after.title)),
  };
  const created = { activity: subtasks.map(({ id, title }) => context.activity(ACTIONS.created, id, title)) };
  await commit(context, links, edit, ...said.changes, removal.change, retracted, created);
  warnOfExpiry(context, written[0] ?? after);
  return { task, truncated: context.truncated, ...(restored && { restored }) };
}

export const kanbanUpdate = defineTool({
  name: "mcp_mem_kanban_update",
  description:
    "Edit a task, append a note (its dependents inherit it), or ask or answer a question. Renews your claim. " +
    "duration restarts expiry; lists replace the old ones.",
  toolset: "board",
  command: "task update",
  effect: "update",
  scope: "project",
  roles: MEMBERS,
  positional: ["task_id"],
  input: ARGUMENTS,

  async run(sent, context) {
    const args = masked(context, sent);
    const updated = await retrying(() => update(context, args));
    if (args.ask && !args.to) deliverSoon(context);
    return updated;
  },

  render: ({ task, restored }) =>
    [
      `${restored ? "Restored" : "Updated"} ${renderSlim(task)} (revision ${task.revision})`,
      ...(task.subtasks ?? []).map((subtask) => `- ${renderSlim(subtask)}`),
      ...task.questions.map(renderQuestion),
    ].join("\n"),
});
