import { READERS } from "../../model/access.ts";
import { fit } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { continuedAfter, LISTING_ARGUMENTS, listTasks } from "./listing.ts";
import { renderSlim, slim } from "./task-view.ts";

export const kanbanListSlim = defineTool({
  name: "mcp_mem_kanban_list_slim",
  description: "List open tasks by priority, then oldest.",
  toolset: "board",
  command: "task list",
  aliases: ["list-slim", "list_slim"],
  effect: "read",
  scope: "project",
  roles: READERS,
  input: LISTING_ARGUMENTS,

  async run(args, context) {
    const all = await listTasks(context, args);
    const tasks = fit(all.slice(0, args.limit).map(slim), context.budget);
    return { tasks, ...continuedAfter(all, tasks.length) };
  },

  render: ({ tasks, project }) =>
    tasks.length > 0 ? tasks.map(renderSlim).join("\n") : `No such tasks in ${project}.`,
});
