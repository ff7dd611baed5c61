import { FIELDS } from "../../board/fields.ts";
import { READERS } from "../../model/access.ts";
import { defineTool } from "../tool.ts";
import { viewEntry } from "./entry-view.ts";
import { memoryQuery, type Recalled, recall } from "./memory-query.ts";
import { requireMemory } from "./memory-update.ts";

export const memoryList = defineTool({
  name: "mcp_memory_list",
  description: "Recall memory as mcp_memory_query does, leaving out the board's tasks.",
  effect: "read",
  scope: "project",
  roles: READERS,
  input: { ...memoryQuery.input, id: FIELDS.id.optional().describe("Just this entry, superseded or not") },

  async run({ id, ...args }, context): Promise<Recalled> {
    if (id === undefined) return recall(args, context, "memory");
    return { entries: [await viewEntry(context, await requireMemory(context, id))], truncated: false };
  },

  render: memoryQuery.render,
});
