import type { Agent } from "../model/access.ts";
import { PRIORITIES, type TaskSummary } from "../model/board.ts";
import { isWithin } from "../model/paths.ts";
import { activeClaim, isHolder, namesAgent } from "./claims.ts";
import { unblocked } from "./dependencies.ts";
import { oldestFirst } from "./entries.ts";

/** Another agent's task in progress, and the first of its paths that a task also touches. */
export interface Overlap {
  task: TaskSummary;
  holder: string;
  path: string;
}

/** The todos of a whole board that nothing blocks. */
export function readyTasks(open: TaskSummary[]): TaskSummary[] {
  return unblocked(open).filter((task) => task.status === "todo");
}

export function hasTags(task: TaskSummary, tags: string[]): boolean {
  return tags.every((tag) => task.tags.includes(tag));
}

export function isOwnOrUnassigned({ assignee }: TaskSummary, agent: Agent): boolean {
  return assignee === undefined || namesAgent(assignee, agent);
}

/** Gives a function that finds the tasks which other agents hold on a task's files. */
export function overlapFinder(open: TaskSummary[], agent: Agent, now: number): (task: TaskSummary) => Overlap[] {
  const held = open.filter((task) => task.anchors.length > 0 && activeClaim(task, now) && !isHolder(task, agent));
  return ({ id, anchors }) => {
    const touches = (path: string): boolean =>
      anchors.some((anchor) => isWithin(anchor.path, path) || isWithin(path, anchor.path));
    return held.flatMap((task) => {
      const path = task.id === id ? undefined : task.anchors.find((anchor) => touches(anchor.path))?.path;
      return path === undefined ? [] : { task, holder: task.claim?.agent.label ?? "", path };
    });
  };
}

/**
 * The candidate that an agent should take: the most urgent. Among equals it prefers one on files that nobody else
 * holds, then one that is assigned to it, then the oldest.
 */
export function bestFor(
  candidates: TaskSummary[],
  open: TaskSummary[],
  agent: Agent,
  now: number,
): TaskSummary | undefined {
  const own = candidates.filter((task) => isOwnOrUnassigned(task, agent));
  const priority = PRIORITIES.find((level) => own.some((task) => task.priority === level));
  const unassigned = (task: TaskSummary): number => Number(task.assignee === undefined);
  const urgent = own
    .filter((task) => task.priority === priority)
    .sort((a, b) => unassigned(a) - unassigned(b) || oldestFirst(a, b));
  const overlapsOf = overlapFinder(open, agent, now);
  return urgent.find((task) => overlapsOf(task).length === 0) ?? urgent[0];
}
