/**
 * What waits for what. A task waits for its dependencies and for its subtasks, and a subtask also waits for whatever
 * its parents depend on. Only an open task is waited for: one that expired can never be finished.
 */
import type { Task } from "../model/board.ts";
import { HiveError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { groupBy } from "../model/lists.ts";

export type LinkedTask = Pick<Task, "id" | "depends_on" | "parent">;
type Tasks<Item = LinkedTask> = ReadonlyMap<string, Item>;

const CYCLE_IDS_SHOWN = 20;

export function byId<Item extends { id: string }>(items: Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]));
}

/** A task's open parents, nearest first. It stops past the deepest nesting allowed, and so also in a loop. */
export function ancestorsOf<Item extends LinkedTask>(task: LinkedTask, open: Tasks<Item>): Item[] {
  const ancestors: Item[] = [];
  let parent = open.get(task.parent ?? "");
  while (parent && ancestors.length < LIMITS.outlineDepth) {
    ancestors.push(parent);
    parent = open.get(parent.parent ?? "");
  }
  return ancestors;
}

/** A parent may well name its own subtasks as dependencies. Those must not come to wait for themselves. */
function passedDown(parent: LinkedTask, open: Tasks): string[] {
  return parent.depends_on.filter((id) => {
    const dependency = open.get(id);
    return !dependency || !ancestorsOf(dependency, open).some((above) => above.id === parent.id);
  });
}

/** The ids that a task depends on, by itself or through its parents, open or not. */
export function dependenciesOf(task: LinkedTask, open: Tasks): string[] {
  const inherited = ancestorsOf(task, open).flatMap((parent) => passedDown(parent, open));
  return [...new Set([...task.depends_on, ...inherited])];
}

/** Those of a whole board's open tasks that wait for nothing. */
export function unblocked<Item extends LinkedTask>(tasks: Item[]): Item[] {
  const open = byId(tasks);
  const parents = new Set(tasks.map((task) => task.parent));
  return tasks.filter((task) => !parents.has(task.id) && !dependenciesOf(task, open).some((id) => open.has(id)));
}

/** A task's end, or the moment at which its subtasks may start. Both are needed to keep the graph small. */
interface Milestone {
  taskId: string;
  waitsFor: Milestone[];
}

function endMilestones(open: Tasks): Map<string, Milestone> {
  const blank = (): Map<string, Milestone> => new Map([...open.keys()].map((id) => [id, { taskId: id, waitsFor: [] }]));
  const [starts, ends] = [blank(), blank()];
  const endsOf = (ids: string[]): Milestone[] => ids.flatMap((id) => ends.get(id) ?? []);
  const subtasks = groupBy(open.values(), (task) => task.parent);
  for (const task of open.values()) {
    const [start, end] = [starts.get(task.id), ends.get(task.id)] as [Milestone, Milestone];
    const parentStart = starts.get(task.parent ?? "");
    const subtaskIds = (subtasks.get(task.id) ?? []).map((subtask) => subtask.id);
    start.waitsFor = [...endsOf(passedDown(task, open)), ...(parentStart ? [parentStart] : [])];
    end.waitsFor = [start, ...endsOf(subtaskIds)];
  }
  return ends;
}

function cycleError(loop: Milestone[]): HiveError {
  const ids = [...new Set(loop.map((milestone) => milestone.taskId))];
  const shown = ids.length > CYCLE_IDS_SHOWN ? [...ids.slice(0, CYCLE_IDS_SHOWN), "…"] : [...ids, ids[0]];
  return new HiveError(
    "invalid",
    `These tasks would wait for each other in a cycle: ${shown.join(" → ")}. Remove one of the links. ` +
      "A parent waits for its subtasks, and they for what it depends on.",
  );
}

/** Refuses a loop that can be reached from the edited tasks. Gives the ids of every task on which that rests. */
export function requireNoCycle(editedIds: string[], open: Tasks): Set<string> {
  const ends = endMilestones(open);
  const visited = new Set<Milestone>();
  const onPath = new Set<Milestone>();
  // A stack of our own, since a chain can be longer than the call stack is deep.
  const stack = editedIds.flatMap((id) => ends.get(id) ?? []).map((milestone) => ({ milestone, leaving: false }));
  for (let step = stack.pop(); step; step = stack.pop()) {
    const { milestone, leaving } = step;
    if (leaving) {
      onPath.delete(milestone);
    } else if (onPath.has(milestone)) {
      const path = [...onPath];
      throw cycleError(path.slice(path.indexOf(milestone)));
    } else if (!visited.has(milestone)) {
      visited.add(milestone);
      onPath.add(milestone);
      stack.push({ milestone, leaving: true });
      for (const next of milestone.waitsFor) stack.push({ milestone: next, leaving: false });
    }
  }
  return new Set([...visited].map((milestone) => milestone.taskId));
}

export function requireShallow(open: Tasks): void {
  const deep = [...open.values()].find((task) => ancestorsOf(task, open).length >= LIMITS.outlineDepth);
  if (deep) throw new HiveError("too_large", `${deep.id} would be nested over ${LIMITS.outlineDepth} tasks deep.`);
}
