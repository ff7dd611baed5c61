import { FIELDS } from "../../board/fields.ts";
import { MEMBERS } from "../../model/access.ts";
import { defineTool } from "../tool.ts";
import { kanbanCreate, renderCreated } from "./kanban-create.ts";

export const kanbanQuick = defineTool({
  name: "mcp_mem_kanban_quick",
  description: "Add a todo task of medium priority.",
  toolset: "board",
  command: "task quick",
  effect: "write",
  scope: "project",
  roles: MEMBERS,
  positional: ["title"],
  input: { title: FIELDS.title },
  run: ({ title }, context) => kanbanCreate.run({ title }, context),
  render: renderCreated,
});
