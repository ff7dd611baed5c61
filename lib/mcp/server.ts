import { type Tool as McpTool, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import type { Envelope } from "../model/errors.ts";
import { clip } from "../model/text.ts";
import { VERSION } from "../model/version.ts";
import { inputSchema } from "../operations/json-schema.ts";
import type { Declaration } from "../operations/tool.ts";
import { getPrompt, listPrompts } from "./prompts.ts";
import { type ReplyForm, replyOf } from "./replies.ts";

const INSTRUCTIONS = `Kairos Hive is your team's shared map of the code, task board and memory.
Pass your working directory as \`directory\` (it picks the project and makes links local),
and one \`agent_id\` of your own. Start with catchup.
Find code with kairos_search, then read it with kairos_source_content or follow it with kairos_trace.
Cite source_link. Move a task to doing before you work on it, and end with wrap.`;

export type CallTool<T> = (tool: T, args: unknown) => Promise<Envelope<object>>;

export function describeTool(tool: Declaration): McpTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchema(tool) as McpTool["inputSchema"],
    // A hint that is left out is taken at its worst, and some clients then ask before every call.
    annotations: {
      readOnlyHint: tool.effect === "read",
      destructiveHint: tool.effect === "destructive",
      openWorldHint: false,
    },
  };
}

export interface ServerOptions<T> {
  tools: T[];
  /** By default all. A tool that is not listed for a role still answers `forbidden`. */
  listed?: T[];
  call: CallTool<T>;
  reply: ReplyForm;
}

/** One MCP server for HTTP and for stdio. */
export function createMcpServer<T extends Declaration>(options: ServerOptions<T>): Server {
  const { tools, listed = tools, call, reply } = options;
  const server = new Server(
    { name: "kairos-hive", version: VERSION },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: listed.map(describeTool) }));
  server.setRequestHandler("prompts/list", () => ({ prompts: listPrompts(listed) }));
  server.setRequestHandler("prompts/get", ({ params }) => getPrompt(listed, call, params));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${clip(params.name, 100)}".`);
    return replyOf(tool, await call(tool, params.arguments ?? {}), reply);
  });
  return server;
}
