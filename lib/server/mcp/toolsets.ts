import { HiveError } from "../../model/errors.ts";
import { type Declaration, TOOLSETS } from "../../tools/tool.ts";

/** Claude Code hides every other tool behind a search, which a model seldom makes unasked. */
export const ALWAYS_LOADED = ["catchup", "kairos_explore", "kairos_references", "kairos_changes"];

/** The short path: catch up, claim, explore, check and wrap. */
const CORE = [...ALWAYS_LOADED, "mcp_mem_kanban_next", "mcp_mem_kanban_move", "kairos_source_content", "wrap"];

/** The tools that MCP lists for some toolsets, given with commas. By default all. */
export function toolsIn<T extends Declaration>(tools: T[], toolsets: string | undefined): T[] {
  const known: string[] = [...TOOLSETS, "core"];
  const wanted = toolsets ? toolsets.split(",").map((name) => name.trim().toLowerCase()) : known;
  if (wanted.some((name) => !known.includes(name))) {
    throw new HiveError("invalid", `toolsets takes any of: ${known.join(", ")}.`);
  }
  const isCore = (name: string): boolean => wanted.includes("core") && CORE.includes(name);
  return tools.filter(({ name, toolset }) => toolset !== undefined && (wanted.includes(toolset) || isCore(name)));
}
