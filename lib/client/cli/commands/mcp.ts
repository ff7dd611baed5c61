import { randomUUID } from "node:crypto";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Command } from "commander";
import type { Progress } from "../../../indexing/upload/delivery.ts";
import { plural } from "../../../model/text.ts";
import type { CallTool, ReportProgress } from "../../../server/mcp/call.ts";
import { RESULT_BUDGETS, type ReplyForm } from "../../../server/mcp/replies.ts";
import { createMcpServer } from "../../../server/mcp/server.ts";
import { CLIENT_TOOLS } from "../../registry.ts";
import { sessionFor } from "../terminal.ts";

/** MCP requires each notification's progress to be greater than the last. */
function rising(report: ReportProgress): (progress: Progress) => void {
  let reported = -1;
  return ({ files, totalFiles }) => {
    if (files <= reported || totalFiles === 0) return;
    reported = files;
    report(files, totalFiles, `Indexed ${files} of ${plural(totalFiles, "file")}`);
  };
}

/** An agent host starts one process for each agent, so the process can name the agent. */
export function mcp(flags: { agentId?: string; reply: ReplyForm }, command: Command): void {
  const agent_id = flags.agentId ?? `mcp-${randomUUID().slice(0, 8)}`;
  const { reply } = flags;
  const following = { watches: true, indexesOnFirstRead: true, onProgress: undefined };
  const session = sessionFor(command, { agent_id, budget: RESULT_BUDGETS[reply], ...following });
  const tools = CLIENT_TOOLS.filter((tool) => tool.toolset !== undefined);
  const call: CallTool<(typeof tools)[number]> = (tool, args, report) =>
    session.call(tool, args, report && rising(report));
  serveStdio(() => createMcpServer({ tools, call, reply }));
}
