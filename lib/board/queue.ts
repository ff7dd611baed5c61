import type { Agent } from "../model/access.ts";
import { PRIORITIES, type TaskSummary } from "../model/board.ts";
import { activeClaim, isHolder, namesAgent } from "./claims.ts";
import { unblocked } from "./dependencies.ts";
import { oldestFirst } from "./entries.ts";
import { bareTag } from "./fields.ts";
import { type Area, shareFiles } from "./globs.ts";
import { isWaiting } from "./questions.ts";

/** Another agent's task in progress, and the first of its paths that a task also touches. */
export interface Overlap {
  task: TaskSummary;
  holder: string;
  path: string;
  /** Set when one of the two has no anchors, so that where its work lies is a guess. */
  guessed?: true;
}

/** The tasks of a whole board that wait for nothing: no task, no answer, and no part that expired undone. */
export function freeTasks(open: TaskSummary[]): TaskSummary[] {
  return unblocked(open).filter((task) => !isWaiting(task) && !task.expired_parts);
}

/** The todos of a whole board that nothing blocks. */
export function readyTasks(open: TaskSummary[]): TaskSummary[] {
  return freeTasks(open).filter((task) => task.status === "todo");
}

export function hasTags(task: TaskSummary, tags: string[]): boolean {
  return tags.every((tag) => task.tags.map(bareTag).includes(tag));
}

export function isOwnOrUnassigned({ assignee }: TaskSummary, agent: Agent): boolean {
  return assignee === undefined || namesAgent(assignee, agent);
}

function areasOf({ anchors, guessed_paths }: TaskSummary): Area[] {
  return anchors.length > 0 ? anchors : (guessed_paths ?? []).map((path) => ({ kind: "file", path }));
}

/** Gives a function that finds the tasks which other agents hold on a task's files. */
export function overlapFinder(open: TaskSummary[], agent: Agent, now: number): (task: TaskSummary) => Overlap[] {
  const held = open.filter((task) => activeClaim(task, now) && !isHolder(task, agent));
  return (own) =>
    held.flatMap((task) => {
      const shared = areasOf(task).find((area) => areasOf(own).some((other) => shareFiles(area, other)));
      if (!shared || task.id === own.id) return [];
      const isGuess = task.anchors.length === 0 || own.anchors.length === 0;
      return { task, holder: task.claim?.agent.label ?? "", path: shared.path, ...(isGuess && { guessed: true }) };
    });
}

/**
 * The most urgent of the candidates that are this agent's or nobody's, best first: those on files
 * that nobody else holds, then those that are assigned to it, then the oldest.
 */
export function mostUrgent(candidates: TaskSummary[], open: TaskSummary[], agent: Agent, now: number): TaskSummary[] {
  const own = candidates.filter((task) => isOwnOrUnassigned(task, agent));
  const priority = PRIORITIES.find((level) => own.some((task) => task.priority === level));
  const urgent = own.filter((task) => task.priority === priority);
  const overlapsOf = overlapFinder(open, agent, now);
  const crowded = new Set(urgent.filter((task) => overlapsOf(task).length > 0));
  const rank = (task: TaskSummary): number => 2 * Number(crowded.has(task)) + Number(task.assignee === undefined);
  return urgent.sort((a, b) => rank(a) - rank(b) || oldestFirst(a, b));
}
