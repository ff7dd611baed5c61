import { randomUUID } from "node:crypto";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Command } from "commander";
import type { Progress } from "../../../indexing/upload/delivery.ts";
import { plural } from "../../../model/text.ts";
import type { CallTool, ReportProgress } from "../../../server/mcp/call.ts";
import { repliesFor } from "../../../server/mcp/replies.ts";
import type { RootsWanted } from "../../../server/mcp/roots.ts";
import { createMcpServer } from "../../../server/mcp/server.ts";
import { toolsIn } from "../../../server/mcp/toolsets.ts";
import { CLIENT_TOOLS } from "../../registry.ts";
import type { Session } from "../../session.ts";
import { findWorkspace, isInUse } from "../../workspace.ts";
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

/** Moves a session that was started outside any workspace to the client's project. */
function rootsOf(session: Session): RootsWanted {
  const started = session.cwd;
  let hasAsked = false;
  return {
    isWanted: async () => !hasAsked && !isInUse(await findWorkspace(started)),
    async use(urls) {
      hasAsked = true;
      const found = await Promise.all(urls.map((url) => session.workspaceOf(url).catch(() => undefined)));
      const workspaces = found.filter((workspace) => workspace !== undefined);
      const here = await session.workspace();
      if (workspaces.some(({ root }) => root === here.root)) return;
      const likeliest = workspaces.find(isInUse) ?? workspaces.find(({ git }) => git) ?? workspaces[0];
      if (likeliest) session.cwd = likeliest.root;
    },
    onChanged() {
      hasAsked = false;
    },
  };
}

interface McpFlags {
  agentId?: string;
  reply: string;
  replyBytes?: string;
  toolsets?: string;
}

/** An agent host starts one process for each agent, so the process can name the agent. */
export function mcp(flags: McpFlags, command: Command): void {
  const agent_id = flags.agentId ?? `mcp-${randomUUID().slice(0, 8)}`;
  const following = { watches: true, indexesOnFirstRead: true, onProgress: undefined };
  const session = sessionFor(command, { agent_id, ...following });
  const tools = toolsIn(CLIENT_TOOLS, flags.toolsets);
  const call: CallTool<(typeof tools)[number]> = (tool, args, { budget, report }) =>
    session.call(tool, args, report && rising(report), budget);
  const options = { tools, call, replies: repliesFor(flags.reply, flags.replyBytes), roots: rootsOf(session) };
  serveStdio(() => createMcpServer(options));
  const idle = session.syncWhenIdle();
  process.stdin.once("end", () => idle.stop());
}
