import {
  createMcpHandler,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { Hono } from "hono";
import * as z from "zod";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { invoke } from "../../tools/invoke.ts";
import { TOOLS } from "../../tools/registry.ts";
import { repliesFor } from "../mcp/replies.ts";
import { createMcpServer } from "../mcp/server.ts";
import { toolsIn } from "../mcp/toolsets.ts";
import { bodyOf, callerOf, connect } from "./connect.ts";
import type { AppEnv } from "./env.ts";

/** Revision 2025-03-26 allows batches. Without a bound, one request could do the work of thousands. */
const MAX_BATCH = 20;

const toolCall = z.object({
  method: z.literal("tools/call"),
  params: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});

/** The SDK's own handler answers 2025 clients with an event stream, so they get a transport that answers in JSON. */
async function exchange(server: Server, request: Request, parsedBody: unknown): Promise<Response> {
  if (!(await isLegacyRequest(request, parsedBody))) {
    return createMcpHandler(() => server, { legacy: "reject" }).fetch(request, { parsedBody });
  }
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await server.close();
  }
}

export const mcp = new Hono<AppEnv>()
  .post("/", async (c) => {
    const message = await bodyOf(c, LIMITS.requestBytes);
    const tools = toolsIn(TOOLS, c.req.query("toolsets"));
    const replies = repliesFor(c.req.query("reply") || undefined, c.req.query("reply_bytes") || undefined);
    const params = toolCall.safeParse(message).data?.params;
    const called = tools.find(({ name }) => name === params?.name);
    const connection = await connect(c, called && { tool: called, args: params?.arguments ?? {} });
    if (Array.isArray(message) && message.length > MAX_BATCH) {
      throw new HiveError("too_large", `A batch may have ${MAX_BATCH} messages.`);
    }
    const server = createMcpServer({
      tools,
      listed: tools.filter(({ roles }) => roles.includes(connection.caller.role)),
      call: (tool, args, { budget }) => invoke(tool, args, { ...connection, budget }),
      replies,
    });
    return exchange(server, c.req.raw, message);
  })

  // There are no sessions, so there is no stream to open and nothing to delete.
  .all("/", async (c) => {
    await callerOf(c);
    return c.json({ jsonrpc: "2.0", id: null, error: { code: -32000, message: "Use POST." } }, 405, { Allow: "POST" });
  });
