import * as z from "zod";
import { ADMINS } from "../../model/access.ts";
import { DURATIONS, type Duration } from "../../model/board.ts";
import { defineTool } from "../tool.ts";
import { ACTIONS } from "./records.ts";

export const DEFAULT_TASK_DURATION: Duration = "short";

export const boardSettings = defineTool({
  name: "kairos_board_settings",
  description: "Show or set how long a project's new tasks last. Existing tasks keep their expiry.",
  command: "board settings",
  effect: "write",
  scope: "project",
  roles: ADMINS,
  idempotent: true,
  input: { task_duration: z.enum(DURATIONS).optional().describe("For a new task that names no duration") },

  async run({ task_duration }, context) {
    const { services, projectId } = context;
    const settings = await services.board.settings(projectId);
    if (task_duration) {
      const activity = context.activity(ACTIONS.configured, projectId, `task_duration ${task_duration}`);
      await services.board.saveSettings(projectId, { ...settings, task_duration }, activity);
    }
    return { task_duration: task_duration ?? settings.task_duration ?? DEFAULT_TASK_DURATION };
  },

  render: ({ project, task_duration }) => `New tasks in ${project} have the duration ${task_duration}.`,
});
