import * as z from "zod";
import { endingOf, isTask } from "../../board/entries.ts";
import { toEntry } from "../../board/trackers/fields.ts";
import { readIssue } from "../../board/trackers/github.ts";
import type { Task } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { applyImport } from "../board/board-import.ts";
import { leftUnanswered, takenOver } from "../board/conversation.ts";
import { ACTIONS, commit, lookUp, retrying } from "../board/records.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";

/** `keep` makes or updates the task, `add` does so even if it has ended, and `follow` changes only an open one. */
const INTENTS = ["add", "keep", "follow", "remove"] as const;
export type Intent = (typeof INTENTS)[number];

type Outcome = "created" | "updated" | "finished" | "removed" | "unchanged";

/** Takes a task off the board without calling it done. */
function remove(context: Context, task: Task, at: number | undefined): Promise<void> {
  const ending = { ...endingOf(task, "deleted", context.agent.label, context.now), synced: { at, marks: {} } };
  const activity = [context.activity(ACTIONS.removed, task.id, task.title)];
  const told = [...leftUnanswered(context, task), ...takenOver(context, task, "removed").changes];
  return commit(context, ...told, { writes: [ending], activity });
}

export const trackIssue = defineTool({
  name: "kairos_track_issue",
  description: "Bring the task of a GitHub issue into step with it. The Action calls this.",
  roles: ["ci", "admin"],
  effect: "write",
  scope: "project",
  idempotent: true,
  input: {
    issue: z.record(z.string(), z.unknown()).describe("As an `issues` event has it"),
    intent: z.enum(INTENTS),
  },

  async run({ issue, intent }, context): Promise<{ task_id: string; outcome: Outcome }> {
    const { job } = context.caller;
    if (job && !job.tracks)
      throw new HiveError("forbidden", "Only a job for an `issues` event may change an issue's task.");
    const tracked = readIssue(issue, "issue");
    const task_id = tracked.id;
    if (!task_id) throw new HiveError("invalid", "issue: number is required.");
    const at = tracked.updated_at ? Date.parse(tracked.updated_at) : undefined;

    const outcome = await retrying(async (): Promise<Outcome> => {
      const [stored] = await lookUp(context, [task_id]);
      const isOpen = isTask(stored);
      // Runs may finish in any order.
      const isLate = isOpen && (at ?? Infinity) < (stored.synced?.at ?? 0);
      if (isLate || (!isOpen && (intent === "follow" || intent === "remove"))) return "unchanged";
      if (isOpen && intent === "remove") return remove(context, stored, at).then(() => "removed");
      // A closed issue is done, whoever holds its task.
      const force = isOpen ? tracked.status === "done" : intent === "add";
      const report = await applyImport(context, [toEntry(tracked)], force);
      return (["created", "updated", "finished"] as const).find((name) => report[name] > 0) ?? "unchanged";
    });
    // No more than this, since the role `ci` reads nothing.
    return { task_id, outcome };
  },

  render: ({ task_id, outcome }) => `${task_id}: ${outcome}.`,
});
