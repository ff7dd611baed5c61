import { countByStatus } from "../../board/entries.ts";
import { READERS } from "../../model/access.ts";
import { defineTool } from "../tool.ts";
import { openTasks } from "./records.ts";

export const kanbanStats = defineTool({
  name: "mcp_mem_kanban_stats",
  description: "Count open tasks by status.",
  toolset: "board",
  command: "task stats",
  effect: "read",
  scope: "project",
  roles: READERS,
  input: {},
  run: async (_args, context) => countByStatus(await openTasks(context)),
  render: ({ project, todo, doing, review, total }) =>
    `${project}: ${todo} todo, ${doing} doing, ${review} review, ${total} in all.`,
});
