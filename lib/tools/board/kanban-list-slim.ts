import { isWaiting } from "../../board/questions.ts";
import { READERS } from "../../model/access.ts";
import { type Continuation, fit } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { continuedAfter, continuedAfterFinished, LISTING_ARGUMENTS, listFinished, listTasks } from "./listing.ts";
import { renderSlim, type SlimTask, slim, slimFinished } from "./task-view.ts";

/** More than a reply has room for. */
const FINISHED_A_PAGE = 500;

export const kanbanListSlim = defineTool({
  name: "mcp_mem_kanban_list_slim",
  description: "List open tasks by priority, then oldest, or done ones, newest first.",
  toolset: "board",
  command: "task list",
  aliases: ["list-slim", "list_slim"],
  effect: "read",
  scope: "project",
  roles: READERS,
  input: LISTING_ARGUMENTS,

  async run(args, context): Promise<{ tasks: SlimTask[]; waiting?: string[] } & Continuation> {
    if (args.status === "done" && !args.ready) {
      const count = Math.min(args.limit ?? FINISHED_A_PAGE, FINISHED_A_PAGE);
      const finished = await listFinished(context, args, count + 1);
      const tasks = fit(finished.slice(0, count).map(slimFinished), context.budget);
      return { tasks, ...continuedAfterFinished(finished, tasks.length) };
    }
    const all = await listTasks(context, args);
    const tasks = fit(all.slice(0, args.limit).map(slim), context.budget);
    // Beside the tasks, since those have four fields and no other.
    const waiting = all.slice(0, tasks.length).flatMap((task) => (isWaiting(task) ? task.id : []));
    return { tasks, ...(waiting.length > 0 && { waiting }), ...continuedAfter(all, tasks.length) };
  },

  render: ({ tasks, waiting = [], project }) =>
    tasks.map((task) => renderSlim(task) + (waiting.includes(task.id) ? " (waiting for an answer)" : "")).join("\n") ||
    `No such tasks in ${project}.`,
});
