import * as z from "zod";
import { FIELDS } from "../../board/fields.ts";
import type { Job } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { refNameSchema } from "../../model/names.ts";
import { commitSchema } from "../../model/upload.ts";
import { finishTasks, recordArrival } from "../board/finish.ts";
import { defineTool } from "../tool.ts";

function bringsCommitsTo(job: Job, ref: string, pullRequest: number | undefined): boolean {
  return (job.pushed && job.writes === ref) || (job.merged === ref && pullRequest !== undefined);
}

export const closeTasks = defineTool({
  name: "kairos_close_tasks",
  description: "Finish the tasks whose work has reached the default branch, whoever holds them. CI calls this.",
  roles: ["ci", "admin"],
  effect: "destructive",
  scope: "project",
  idempotent: true,
  input: {
    ref: refNameSchema.describe("The branch that the commits were pushed to"),
    task_ids: z.array(FIELDS.id).max(LIMITS.entriesPerChange),
    commit: commitSchema.optional().describe("The commit that names them"),
    pull_request: z.int().min(1).optional(),
    branch: refNameSchema.optional().describe("The branch that was merged"),
  },

  async run({ ref, task_ids, commit, pull_request, branch }, context) {
    const { job } = context.caller;
    if (ref !== context.project.default_ref || (job && !bringsCommitsTo(job, ref, pull_request))) {
      throw new HiveError("forbidden", "Only a push or a merge to the project's default ref closes tasks.");
    }
    const arrival = { commit, pull_request, branch };
    const { completed, not_found } = await finishTasks(context, task_ids, { force: true, arrival });
    await recordArrival(context, not_found, arrival);
    // Ids alone, since the role `ci` reads nothing.
    return { completed: completed.map((task) => task.id), not_found };
  },

  render: ({ completed }) => `Finished: ${completed.join(", ") || "none"}.`,
});
