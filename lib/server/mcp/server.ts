import { ProtocolError, ProtocolErrorCode, Server, type ServerContext } from "@modelcontextprotocol/server";
import { clip } from "../../model/text.ts";
import { VERSION } from "../../model/version.ts";
import type { Declaration } from "../../tools/tool.ts";
import type { CallTool, ReportProgress } from "./call.ts";
import { describeTool } from "./listing.ts";
import { getPrompt, listPrompts } from "./prompts.ts";
import { type Replies, replyTo } from "./replies.ts";
import { askForRoots, type RootsWanted } from "./roots.ts";

/** Clients put this before the model in every conversation, so it has the shortest path and no more. */
const INSTRUCTIONS = `Kairos Hive is your team's map of the code, task board and memory.
Pass your working directory as \`directory\`, and always the same \`agent_id\`. The short path:
1. catchup, for work in progress and decisions. Claim a task before you work on it.
2. kairos_explore with the question, the whole bug report or a task_id. Its reply has the code,
   callers and tests; read more with kairos_source_content, by name.
3. Edit. kairos_references lists every use of a name, and kairos_changes what your edits break.
4. wrap.
Use kairos_grep for exact text, and \`ref\` for another branch or pr/N. Cite code as path:line, or by its link.`;

function progressReporter({ mcpReq }: ServerContext): ReportProgress | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return (progress, total, message) => {
    const params = { progressToken, progress, total, message };
    // A client that has gone away needs no news, and the call itself goes on.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

export interface ServerOptions<T> {
  tools: T[];
  /** By default all. A tool that is not listed for a role still answers `forbidden`. */
  listed?: T[];
  call: CallTool<T>;
  replies: Replies;
  roots?: RootsWanted;
}

/** One MCP server for HTTP and for stdio. */
export function createMcpServer<T extends Declaration>(options: ServerOptions<T>): Server {
  const { tools, listed = tools, call, replies, roots } = options;
  const server = new Server(
    { name: "kairos-hive", version: VERSION },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: listed.map(describeTool) }));
  server.setRequestHandler("prompts/list", () => ({ prompts: listPrompts(listed) }));
  server.setRequestHandler("prompts/get", ({ params }) => getPrompt(listed, call, params));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${clip(params.name, 100)}".`);
    const question = roots && (await askForRoots(server, context, roots));
    if (question) return question;
    const report = progressReporter(context);
    return replyTo(tool, params.arguments ?? {}, replies, (args, budget) => call(tool, args, { budget, report }));
  });
  if (roots) server.setNotificationHandler("notifications/roots/list_changed", roots.onChanged);
  return server;
}
