import { opposingClaim } from "../../board/claims.ts";
import { byId } from "../../board/dependencies.ts";
import { endingOf, isTask } from "../../board/entries.ts";
import type { Outcome, Task } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import type { Context } from "../context.ts";
import { leftUnanswered, takenOver } from "./conversation.ts";
import { ACTIONS, commit, lookUp, retrying } from "./records.ts";
import { type Arrival, outcomeReader } from "./work.ts";

export interface Finished {
  completed: Task[];
  not_found: string[];
  /** Tasks left open because another agent holds them. */
  held: Task[];
}

/** The change that deletes a task as done. It leaves a record with what the task did, and its notes to hand over. */
export function completion(context: Context, task: Task, outcome: Outcome | undefined): Partial<BoardChange>[] {
  const ending = { ...endingOf(task, "done", context.agent.label, context.now), outcome };
  return [
    ...leftUnanswered(context, task),
    ...takenOver(context, task, "done").changes,
    { writes: [ending], activity: [context.activity(ACTIONS.finished, task.id, task.title)] },
  ];
}

/**
 * Finishes, in one write, those of the tasks that are open and that the caller may move. Work that
 * has arrived on the default branch is done, whoever holds its task.
 */
export function finishTasks(context: Context, ids: string[], arrival?: Arrival): Promise<Finished> {
  const wanted = [...new Set(ids)];
  const outcomeOf = outcomeReader(context, arrival);
  return retrying(async () => {
    const open = byId((await lookUp(context, wanted)).filter(isTask));
    const tasks = wanted.flatMap((id) => open.get(id) ?? []);
    const held = arrival ? [] : tasks.filter((task) => opposingClaim(task, "done", context.agent, context.now));
    const completed = tasks.filter((task) => !held.includes(task));
    const outcomes = await Promise.all(completed.map(outcomeOf));
    await commit(context, ...completed.flatMap((task, index) => completion(context, task, outcomes[index])));
    return { completed, not_found: wanted.filter((id) => !open.has(id)), held };
  });
}
