import { opposingClaim } from "../../board/claims.ts";
import { byId } from "../../board/dependencies.ts";
import { endingOf, isTask } from "../../board/entries.ts";
import type { Task } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import type { Context } from "../context.ts";
import { ACTIONS, commit, lookUp, retrying } from "./records.ts";

export interface Finished {
  completed: Task[];
  not_found: string[];
  /** Tasks left open because another agent holds them. */
  held: Task[];
}

/** The change that deletes tasks as done, leaving one line of activity for each, and their notes to hand over. */
export function completion(context: Context, tasks: Task[]): BoardChange {
  return {
    writes: tasks.map((task) => endingOf(task, "done", context.agent.label, context.now)),
    activity: tasks.map((task) => context.activity(ACTIONS.finished, task.id, task.title)),
  };
}

/** Finishes, in one write, those of the tasks that are open and that the caller may move. */
export function finishTasks(context: Context, ids: string[], force = false): Promise<Finished> {
  const wanted = [...new Set(ids)];
  return retrying(async () => {
    const open = byId((await lookUp(context, wanted)).filter(isTask));
    const tasks = wanted.flatMap((id) => open.get(id) ?? []);
    const held = force ? [] : tasks.filter((task) => opposingClaim(task, "done", context.agent, context.now));
    const completed = tasks.filter((task) => !held.includes(task));
    await commit(context, completion(context, completed));
    return { completed, not_found: wanted.filter((id) => !open.has(id)), held };
  });
}
