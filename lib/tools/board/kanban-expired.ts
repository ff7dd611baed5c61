import { ENDINGS_KEPT } from "../../board/entries.ts";
import { READERS } from "../../model/access.ts";
import type { ExpiredTask } from "../../model/board-store.ts";
import { oneLine } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";
import { cursorArgument, page } from "../paging.ts";
import { defineTool } from "../tool.ts";

/** The latest first. */
export async function recentlyExpired({ services, projectId, now }: Context): Promise<ExpiredTask[]> {
  const tasks = await services.board.expiredTasks(projectId, now - ENDINGS_KEPT, now);
  return tasks.sort((a, b) => b.expired_at - a.expired_at);
}

export const kanbanExpired = defineTool({
  name: "mcp_mem_kanban_expired",
  description: "List the tasks that expired in the last 30 days. `kairos task update ID --restore` brings one back.",
  command: "task expired",
  effect: "read",
  scope: "project",
  roles: READERS,
  input: { cursor: cursorArgument },

  async run({ cursor }, context) {
    const all = (await recentlyExpired(context)).map(({ id, title, expired_at, kept }) => ({
      id,
      title,
      expired_at: iso(expired_at),
      restorable_until: kept ? iso(expired_at + ENDINGS_KEPT) : null,
    }));
    const [tasks, rest] = page(all, cursor, context.budget);
    return { tasks, ...rest };
  },

  render: ({ tasks, project }) =>
    tasks
      .map(({ id, title, expired_at, restorable_until }) => {
        const remedy = restorable_until ? `restorable until ${restorable_until}` : "not restorable";
        return `${id} expired ${expired_at}, ${remedy}: ${oneLine(title)}`;
      })
      .join("\n") || `No task of ${project} expired in the last 30 days.`,
});
