import * as z from "zod";
import { withEditCounted } from "../../board/edits.ts";
import { isTask, keptFor, newRecord } from "../../board/entries.ts";
import { FIELDS, requireStorable } from "../../board/fields.ts";
import { DURATIONS, PRIORITIES, type Task } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { resolveAnchors } from "./anchor-targets.ts";
import { lookUp } from "./records.ts";

/** Each may cost a few reads of the index. */
const ANCHORS_A_PLAN = 200;

const lowerCase = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);

/** Agents fill what they do not need with null, inside a list as they do outside it. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}

const subtask = z.strictObject({
  title: FIELDS.title,
  key: FIELDS.id.optional(),
  depends_on: z.array(FIELDS.title).max(LIMITS.dependencies).optional(),
  priority: z.preprocess(lowerCase, z.enum(PRIORITIES)).optional(),
  context: FIELDS.context.optional(),
  tags: FIELDS.tags.optional(),
  assignee: FIELDS.nameOrNone.optional(),
  anchors: FIELDS.anchors.optional(),
});
type Subtask = z.output<typeof subtask>;

export const subtasksArgument = z
  .array(z.preprocess(withoutNulls, subtask))
  .max(LIMITS.entriesPerChange)
  .optional()
  .describe("Made all or none; depends_on may name a sibling's key or title");

/** Gives a function from what `depends_on` holds to an id. What names no sibling is taken for an id already. */
function siblingResolver(given: Subtask[], ids: string[]): (name: string) => string {
  const names = given.flatMap(({ key, title }, index) => [...new Set([key, title])].map((name) => ({ name, index })));
  const named = groupBy(names, ({ name }) => name);
  return (name) => {
    const [first, another] = named.get(name) ?? [];
    if (!another) return (first && ids[first.index]) ?? name;
    throw new HiveError("ambiguous", `Two subtasks are named "${clip(name, 100)}". Give each a \`key\` of its own.`);
  };
}

/** The tasks that a plan asks for, not yet stored. Each has its parent's duration, and its priority by default. */
export async function draftSubtasks(context: Context, parent: Task, given: Subtask[] = []): Promise<Task[]> {
  if (given.flatMap(({ anchors = [] }) => anchors).length > ANCHORS_A_PLAN) {
    throw new HiveError("too_large", `One call takes ${ANCHORS_A_PLAN} anchors for its subtasks. Add the rest later.`);
  }
  const drafts = given.map((fields) => ({ fields, record: newRecord("task", context.agent.label, context.now) }));
  const idOf = siblingResolver(
    given,
    drafts.map(({ record }) => record.id),
  );
  return Promise.all(
    drafts.map(async ({ fields, record }) => {
      const task: Task = {
        ...record,
        ...keptFor(parent.duration, context.now),
        title: fields.title,
        status: "todo",
        priority: fields.priority ?? parent.priority,
        context: fields.context ?? "",
        depends_on: [...new Set(fields.depends_on?.map(idOf))],
        parent: parent.id,
        tags: fields.tags ?? [],
        assignee: fields.assignee || undefined,
        anchors: await resolveAnchors(context, fields.anchors),
        claim: null,
        updated_at: null,
      };
      requireStorable(task);
      return task;
    }),
  );
}

/** What new tasks depend on, other than each other. */
export function outsideDependencies(tasks: Task[]): string[] {
  const own = new Set(tasks.map((task) => task.id));
  return tasks.flatMap((task) => task.depends_on).filter((id) => !own.has(id));
}

/** An existing task that becomes a part takes what it was never given itself, and never a shorter life. */
export function adoptedBy(parent: Task, task: Task, now: number): Task {
  const hasOwnPriority = task.priority !== "medium" || task.edits?.priority !== undefined;
  const isShorter = DURATIONS.indexOf(task.duration) < DURATIONS.indexOf(parent.duration);
  return {
    ...task,
    ...(isShorter && keptFor(parent.duration, now)),
    priority: hasOwnPriority ? task.priority : parent.priority,
  };
}

/** The open parts, at any depth, that had a task's old priority or duration, with its new one. */
export async function partsFollowing(context: Context, before: Task, after: Task): Promise<Task[]> {
  if (before.priority === after.priority && before.expires_at === after.expires_at) return [];
  const { services, projectId, now } = context;
  const ids: string[] = [];
  for (let level = [before.id], depth = 0; level.length > 0 && depth < LIMITS.outlineDepth; depth++) {
    const parts = await services.board.subtasks(projectId, level);
    level = parts.filter((part) => part.kind === "task").map(({ id }) => id);
    ids.push(...level);
  }
  return (await lookUp(context, ids)).filter(isTask).flatMap((part) => {
    const livesLonger = (after.expires_at ?? Infinity) > (part.expires_at ?? Infinity);
    const followed: Task = {
      ...part,
      ...(part.priority === before.priority && { priority: after.priority }),
      ...(part.duration === before.duration &&
        livesLonger && { duration: after.duration, expires_at: after.expires_at }),
    };
    const isSame = followed.priority === part.priority && followed.expires_at === part.expires_at;
    return isSame ? [] : withEditCounted(part, { ...followed, updated_at: now });
  });
}
