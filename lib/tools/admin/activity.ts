import * as z from "zod";
import { mayUseProject, READERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { projectIdSchema } from "../../model/names.ts";
import { oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { continuation, cursorArgument, fit, offsetOf } from "../paging.ts";
import { PERIOD_ARGUMENTS, periodOf } from "../period.ts";
import { defineTool } from "../tool.ts";

const filterArgument = z.string().trim().min(1).max(LIMITS.nameChars).optional();

export const activityList = defineTool({
  name: "kairos_activity_list",
  description: "Say who changed what in the last 30 days, newest first. Only admins see changes to tokens and members.",
  command: "activity",
  roles: READERS,
  effect: "read",
  scope: "workspace",
  input: {
    project: projectIdSchema.optional().describe("By default every project that you can see"),
    actor: filterArgument.describe("A token's or member's name"),
    agent: filterArgument.describe("The `agent_id` of one of its agents"),
    action: filterArgument.describe("Such as task.finished or ref.published"),
    kind: filterArgument.describe("The first word of an action: task, memory, session, board, ref, well, token"),
    ...PERIOD_ARGUMENTS,
    subject: filterArgument.describe("The id or name of what changed"),
    limit: z.int().min(1).max(200).default(50),
    cursor: cursorArgument,
  },

  async run({ project, actor, agent, action, kind, subject, limit, cursor, ...period }, context) {
    const { caller, services } = context;
    if (project && !mayUseProject(caller, project)) {
      throw new HiveError("forbidden", `This token may not use the project "${project}". It has: ${caller.projects}.`);
    }
    const seesAll = caller.role === "admin" && !caller.projects;
    const found = await services.activity.list({
      project,
      projects: seesAll ? undefined : await context.projectIds(),
      actor,
      agent_id: agent,
      actions: action ? [action] : undefined,
      kind: kind?.toLowerCase(),
      ...periodOf(period, context.now),
      subjects: subject ? [subject] : undefined,
      beforeId: cursor ? offsetOf(cursor) : undefined,
      limit: limit + 1,
    });
    const shown = found.slice(0, limit).map((line) => ({ ...line, at: iso(line.at) }));
    const activity = fit(shown, context.budget);
    return { activity, ...continuation(activity.length < found.length ? activity.at(-1)?.id : undefined) };
  },

  render: ({ activity }) =>
    activity
      .map(({ at, project, actor, agent_id, action, subject, detail }) => {
        const agent = agent_id ? `${actor}/${agent_id}` : actor;
        return oneLine(`${at} ${project ?? "(workspace)"} ${agent} ${action} ${subject}${detail && `: ${detail}`}`);
      })
      .join("\n") || "Nothing has happened.",
});
