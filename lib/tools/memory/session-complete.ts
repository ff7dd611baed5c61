import { FIELDS } from "../../board/fields.ts";
import { MEMBERS } from "../../model/access.ts";
import { oneLine } from "../../model/text.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import { finishTasks } from "../board/finish.ts";
import { defineTool } from "../tool.ts";
import { type EntryView, renderEntry } from "./entry-view.ts";
import { recordSession } from "./wrap.ts";

export interface SessionCompleted {
  /** Only a client with a checkout can commit, and it sets this and `commit` itself. */
  committed: boolean;
  commit?: string;
  completed: string[];
  not_found: string[];
  /** Left open, because another agent holds them. */
  held: { id: string; holder: string }[];
  entry: EntryView;
}

export const sessionComplete = defineTool({
  name: "session_complete",
  description: "Finish tasks and wrap. A local client first commits what is staged; a remote server cannot commit.",
  toolset: "memory",
  command: "complete",
  effect: "destructive",
  scope: "project",
  roles: MEMBERS,
  recordsWork: true,
  positional: ["commit_msg"],
  input: { commit_msg: FIELDS.note, task_ids: FIELDS.taskIds.optional(), agent_id: SCOPE_ARGUMENTS.agent_id },

  async run({ commit_msg, task_ids = [] }, context): Promise<SessionCompleted> {
    // A destructive tool is not given a new project, but this one also writes a note.
    if (!context.chosen?.record) await context.services.catalog.ensureProject(context.projectId, context.now);
    const { completed, not_found, held } = await finishTasks(context, task_ids);
    if (held.length > 0)
      context.warn("Tasks that other agents hold were left open. Move them with `force` to finish them.");
    return {
      committed: false,
      completed: completed.map((task) => task.id),
      not_found,
      held: held.map(({ id, claim }) => ({ id, holder: claim?.agent.label ?? "" })),
      entry: await recordSession(context, commit_msg.trim(), task_ids),
    };
  },

  render: ({ committed, commit, completed, not_found, held, entry }) =>
    [
      committed ? `Committed ${commit}.` : "Nothing was committed: that takes staged changes and a local client.",
      completed.length > 0 && `Finished: ${completed.join(", ")}`,
      not_found.length > 0 && `Not found: ${oneLine(not_found.join(", "))}`,
      ...held.map(({ id, holder }) => `Left open: ${id}, held by ${oneLine(holder)}`),
      `Wrapped as ${renderEntry(entry)}`,
    ]
      .filter(Boolean)
      .join("\n"),
});
