import { byId, dependenciesOf } from "../../board/dependencies.ts";
import { isLive, oldestFirst } from "../../board/entries.ts";
import type { Ending, Task, TaskSummary } from "../../model/board.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import type { Context } from "../context.ts";
import { lookUp } from "./records.ts";

/** A task that is open, or what is left of one that has ended. */
type Relative = (TaskSummary & { context?: string }) | Ending;

export interface Relatives {
  parent?: Relative;
  /** Its own and its parents'. */
  dependencies: Relative[];
  /** Open or finished, in the order in which they were made. */
  subtasks: Relative[];
  expiredSubtasks: Relative[];
}

/** Reads the tasks that these depend on and are parts of, one round trip for each level of parents. */
async function readLinked(context: Context, tasks: Task[], unsaved: Task[]): Promise<Map<string, Relative>> {
  const known = byId<Relative>([...tasks, ...unsaved]);
  const asked = new Set(known.keys());
  let level: TaskSummary[] = tasks;
  for (let depth = 0; level.length > 0 && depth <= LIMITS.outlineDepth; depth++) {
    const parentIds = level.flatMap((task) => task.parent ?? []);
    const wanted = [...parentIds, ...level.flatMap((task) => task.depends_on)].filter((id) => !asked.has(id));
    for (const id of wanted) asked.add(id);
    for (const record of await lookUp(context, wanted)) {
      if (record.kind === "task" || record.kind === "ending") known.set(record.id, record);
    }
    level = [...new Set(parentIds)].map((id) => known.get(id)).filter((record) => record?.kind === "task");
  }
  return known;
}

/** Gives a function that tells any of the tasks' relatives. `unsaved` are subtasks that are about to be written. */
export async function readRelatives(
  context: Context,
  tasks: Task[],
  unsaved: Task[] = [],
): Promise<(task: Task) => Relatives> {
  const stored = tasks.filter((task) => task.revision > 0).map((task) => task.id);
  const [known, subtasks] = await Promise.all([
    readLinked(context, tasks, unsaved),
    stored.length > 0 ? context.services.board.subtasks(context.projectId, stored) : [],
  ]);
  // An ending's time is that of its end, and its position is still the task's.
  subtasks.sort((a, b) => a.position - b.position || oldestFirst(a, b));
  const byParent = groupBy([...subtasks, ...unsaved], (subtask) => subtask.parent);
  const hasExpired = (part: Relative): boolean =>
    part.kind === "ending" ? part.reason === "expired" : !isLive(part, context.now);
  const open = byId([...known.values()].filter((record) => record.kind === "task"));
  return (task) => ({
    parent: known.get(task.parent ?? ""),
    dependencies: dependenciesOf(task, open).flatMap((id) => known.get(id) ?? []),
    subtasks: byParent.get(task.id)?.filter((part) => !hasExpired(part)) ?? [],
    expiredSubtasks: byParent.get(task.id)?.filter(hasExpired) ?? [],
  });
}
