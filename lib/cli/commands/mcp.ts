import { randomUUID } from "node:crypto";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Command } from "commander";
import { CLIENT_TOOLS } from "../../client/registry.ts";
import { RESULT_BUDGETS, type ReplyForm } from "../../mcp/replies.ts";
import { createMcpServer } from "../../mcp/server.ts";
import { sessionFor } from "../terminal.ts";

/** An agent host starts one process for each agent, so the process can name the agent. */
export function mcp(flags: { agentId?: string; reply: ReplyForm }, command: Command): void {
  const agent_id = flags.agentId ?? `mcp-${randomUUID().slice(0, 8)}`;
  const { reply } = flags;
  const session = sessionFor(command, { agent_id, budget: RESULT_BUDGETS[reply], onProgress: undefined });
  const tools = CLIENT_TOOLS.filter((tool) => tool.toolset !== undefined);
  serveStdio(() => createMcpServer({ tools, call: (tool, args) => session.call(tool, args), reply }));
}
