import { opposingClaim } from "../../board/claims.ts";
import { byId } from "../../board/dependencies.ts";
import { endingOf, isFinished, isTask } from "../../board/entries.ts";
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

interface Manner {
  force?: boolean;
  arrival?: Arrival;
}

/** A merged branch's tasks are looked for among so many of the latest finished ones. */
const FINISHED_READ = 200;

/** The change that deletes a task as done. It leaves a record with what the task did, and its notes to hand over. */
export function completion(context: Context, task: Task, outcome: Outcome | undefined): Partial<BoardChange>[] {
  const ending = { ...endingOf(task, "done", context.agent.label, context.now), outcome };
  return [
    ...leftUnanswered(context, task),
    ...takenOver(context, task, "done").changes,
    { writes: [ending], activity: [context.activity(ACTIONS.finished, task.id, task.title)] },
  ];
}

/** Finishes, in one write, those of the tasks that are open and that the caller may move. */
export function finishTasks(context: Context, ids: string[], { force, arrival }: Manner = {}): Promise<Finished> {
  const wanted = [...new Set(ids)];
  const outcomeOf = outcomeReader(context, arrival);
  return retrying(async () => {
    const open = byId((await lookUp(context, wanted)).filter(isTask));
    const tasks = wanted.flatMap((id) => open.get(id) ?? []);
    const held = force ? [] : tasks.filter((task) => opposingClaim(task, "done", context.agent, context.now));
    const completed = tasks.filter((task) => !held.includes(task));
    const outcomes = await Promise.all(completed.map(outcomeOf));
    await commit(context, ...completed.flatMap((task, index) => completion(context, task, outcomes[index])));
    return { completed, not_found: wanted.filter((id) => !open.has(id)), held };
  });
}

/** Tells tasks that were finished earlier that their work has landed: those named, and those of the merged branch. */
export function recordArrival(context: Context, ids: string[], arrival: Arrival): Promise<void> {
  const { services, projectId } = context;
  const outcomeOf = outcomeReader(context, arrival);
  return retrying(async () => {
    const [named, recent] = await Promise.all([
      lookUp(context, ids),
      arrival.branch ? services.board.finished(projectId, {}, FINISHED_READ) : [],
    ]);
    const ofBranch = recent.filter(({ outcome }) => outcome?.branch === arrival.branch && !outcome?.landed);
    const tasks = [...byId([...named.filter(isFinished), ...ofBranch]).values()].filter(
      ({ outcome }) => !outcome?.landed || (arrival.pull_request && !outcome.pull_request),
    );
    const writes = await Promise.all(
      tasks.map(async (task) => {
        const known = task.outcome?.files.length ? task.outcome : await outcomeOf({});
        const pull_request = arrival.pull_request ?? known?.pull_request;
        return { ...task, outcome: known && { ...known, pull_request, landed: true } };
      }),
    );
    await commit(context, { writes });
  });
}
