import * as z from "zod";
import { byId } from "../../board/dependencies.ts";
import { isTask } from "../../board/entries.ts";
import { READERS } from "../../model/access.ts";
import type { TaskSummary } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { fit } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { continuedAfter, LISTING_ARGUMENTS, listTasks } from "./listing.ts";
import { lookUp } from "./records.ts";
import { renderTask, viewTasks } from "./task-view.ts";

/** Bounds the anchors and dependencies that are read for one page. */
const TASKS_A_PAGE = 200;

function labelOf({ id, title, claim, assignee, tags }: TaskSummary): string {
  return [id, title, claim?.agent.label, assignee, ...tags.map((tag) => `#${tag}`)].join(" ").toLowerCase();
}

export const kanbanList = defineTool({
  name: "mcp_mem_kanban_list",
  description:
    "List open tasks in full, with holders, blockers and anchors. `total` counts from the cursor to the end.",
  command: "task details",
  effect: "read",
  scope: "project",
  roles: READERS,
  input: {
    ...LISTING_ARGUMENTS,
    containing: z
      .string()
      .trim()
      .toLowerCase()
      .max(LIMITS.titleChars)
      .default("")
      .describe("Text in the id, title, holder, assignee or tags"),
  },

  async run(args, context) {
    if (args.status === "done") throw new HiveError("invalid", "`kairos task finished` lists finished work in full.");
    const all = (await listTasks(context, args)).filter((task) => labelOf(task).includes(args.containing));
    const wanted = all.slice(0, Math.min(args.limit ?? TASKS_A_PAGE, TASKS_A_PAGE));
    const ids = wanted.map((task) => task.id);
    const found = byId((await lookUp(context, ids)).filter(isTask));
    const whole = ids.flatMap((id) => found.get(id) ?? []);
    const tasks = fit(await viewTasks(context, whole), context.budget);
    // A task that was finished since the listing has been passed too.
    const passed = tasks.length < whole.length ? ids.indexOf(tasks.at(-1)?.id ?? "") + 1 : ids.length;
    return { tasks, total: all.length, ...continuedAfter(all, passed) };
  },

  render: ({ tasks, project }) =>
    tasks.length > 0 ? tasks.map(renderTask).join("\n\n") : `No such tasks in ${project}.`,
});
