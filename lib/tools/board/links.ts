import { byId, type LinkedTask, requireNoCycle, requireShallow } from "../../board/dependencies.ts";
import { isTask } from "../../board/entries.ts";
import type { Task } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import type { Context } from "../context.ts";
import { lookUp, notFound, openTasks } from "./records.ts";

/**
 * Refuses a dependency that was never a task, and a parent that is not open. A dependency that has been finished
 * meanwhile is no mistake, and blocks nothing.
 */
export async function requireLinkedTasks(context: Context, dependencies: string[], parent?: string): Promise<void> {
  const records = byId(await lookUp(context, parent ? [...dependencies, parent] : dependencies));
  for (const id of dependencies) {
    const record = records.get(id);
    if (!record || !("title" in record) || record.title === "") throw notFound(context, id, record);
  }
  if (parent && !isTask(records.get(parent))) throw notFound(context, parent, records.get(parent));
}

/**
 * Refuses tasks whose links would close a loop or nest too deep. Gives what must be part of the change that writes
 * them, or two agents could each add one half of a cycle: the tasks on which the verdict rests, as unchanged, and the
 * parents, written again as they are. A subtask alone records its link, so only that tells others of it.
 */
export async function checkLinks(context: Context, edited: Task[]): Promise<BoardChange> {
  if (edited.every((task) => task.depends_on.length === 0 && task.parent === undefined)) return { writes: [] };
  const editedById = byId(edited);
  const parentIds = edited.flatMap(({ parent }) => (parent && !editedById.has(parent) ? parent : []));
  const [open, parents] = await Promise.all([openTasks(context), lookUp(context, parentIds)]);
  const after = byId<LinkedTask>([...open, ...edited]);
  const visited = requireNoCycle([...editedById.keys()], after);
  requireShallow(after);
  return { writes: parents.filter(isTask), unchanged: open.filter((task) => visited.has(task.id)) };
}
