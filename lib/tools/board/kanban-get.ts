import { FIELDS } from "../../board/fields.ts";
import { READERS } from "../../model/access.ts";
import { cursorArgument } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { withGuesses } from "./guesses.ts";
import { requireTask } from "./records.ts";
import { detailTask } from "./task-details.ts";
import { renderTask } from "./task-view.ts";

export const kanbanGet = defineTool({
  name: "mcp_mem_kanban_get",
  description: "Show a task with its notes, holder, blockers, anchors, subtasks and handover.",
  toolset: "board",
  command: "task get",
  aliases: ["show"],
  effect: "read",
  scope: "project",
  roles: READERS,
  positional: ["task_id"],
  input: { task_id: FIELDS.id, cursor: cursorArgument },

  async run({ task_id, cursor }, context) {
    const stored = await requireTask(context, task_id);
    const [task = stored] = await withGuesses(context, [stored]);
    return detailTask(context, task, { cursor });
  },

  render: ({ task }) => renderTask(task),
});
