import * as z from "zod";
import { FIELDS } from "../../board/fields.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { refNameSchema } from "../../model/names.ts";
import { finishTasks } from "../board/finish.ts";
import { defineTool } from "../tool.ts";

export const closeTasks = defineTool({
  name: "kairos_close_tasks",
  description: "Finish the tasks that commits on the default branch name, whoever holds them. The Action calls this.",
  roles: ["ci", "admin"],
  effect: "destructive",
  scope: "project",
  idempotent: true,
  input: {
    ref: refNameSchema.describe("The branch that the commits were pushed to"),
    task_ids: z.array(FIELDS.id).max(LIMITS.entriesPerChange),
  },

  async run({ ref, task_ids }, context) {
    const { job } = context.caller;
    if (ref !== context.project.default_ref || (job && !(job.pushed && job.writes === ref))) {
      throw new HiveError("forbidden", "Only a push to the project's default ref closes tasks.");
    }
    const { completed, not_found } = await finishTasks(context, task_ids, {});
    // Ids alone, since the role `ci` reads nothing.
    return { completed: completed.map((task) => task.id), not_found };
  },

  render: ({ completed }) => `Finished: ${completed.join(", ") || "none"}.`,
});
