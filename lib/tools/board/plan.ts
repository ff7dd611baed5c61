import * as z from "zod";
import { keptFor, newRecord } from "../../board/entries.ts";
import { FIELDS, requireStorable } from "../../board/fields.ts";
import { PRIORITIES, type Task } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { resolveAnchors } from "./anchor-targets.ts";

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
