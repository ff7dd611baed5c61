import { getRuntimeKey } from "hono/adapter";
import * as z from "zod";
import type { Caller } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { refNameSchema } from "../../model/names.ts";
import { SCOPE_ARGUMENTS } from "../../tools/arguments.ts";
import type { Connection } from "../../tools/context.ts";
import { prefetch } from "../../tools/invoke.ts";
import type { Tool } from "../../tools/tool.ts";
import { authenticate } from "../auth/authenticate.ts";
import { LEAST_BUDGET } from "../mcp/text-pages.ts";
import { readJson } from "./body.ts";
import type { RequestContext } from "./env.ts";

const defaultsSchema = z.object({
  ...SCOPE_ARGUMENTS,
  checkout: z
    .string()
    .regex(/^[\w.-]{1,80}$/)
    .optional(),
  branch: refNameSchema.optional(),
  digest: z
    .string()
    .regex(/^[0-9a-f]{1,64}$/)
    .optional(),
  quiet: z.stringbool().optional(),
  // `kairos mcp` asks for the smaller replies that MCP has room for.
  budget: z.coerce.number().min(LEAST_BUDGET).max(LIMITS.replyChars).optional(),
});

/** From the query string and the `X-Kairos-Agent` header. */
function settingsOf(c: RequestContext): Pick<Connection, "defaults" | "budget"> {
  const given = Object.entries({ agent_id: c.req.header("x-kairos-agent"), ...c.req.query() });
  const parsed = defaultsSchema.safeParse(Object.fromEntries(given.filter(([, value]) => value)));
  const [issue] = parsed.error?.issues ?? [];
  if (!parsed.success) throw new HiveError("invalid", `In the URL, ${issue?.path.join(".")}: ${issue?.message}.`);
  const { checkout: name, branch, digest, budget, ...defaults } = parsed.data;
  return { defaults: name && branch ? { ...defaults, checkout: { name, branch, digest } } : defaults, budget };
}

function bearerOf(c: RequestContext): string {
  const bearer = /^Bearer +(\S+)\s*$/i.exec(c.req.header("authorization") ?? "")?.[1];
  if (bearer) return bearer;
  throw new HiveError("unauthorized", "Send a token in the header `Authorization: Bearer <token>`.");
}

/** Authenticates a request, and counts it against its caller's rate limit. */
export async function callerOf(c: RequestContext, bearer = bearerOf(c)): Promise<Caller> {
  const { services, env, limiter } = c.var;
  const caller = await authenticate(bearer, services, env);
  c.set("caller", caller);
  limiter.admit(caller.name, services.clock(), env);
  return caller;
}

/** A request's JSON. A caller without a valid token learns that, and nothing about its body. */
export async function bodyOf(c: RequestContext, limit: number): Promise<unknown> {
  bearerOf(c);
  try {
    return await readJson(c.req.raw, limit);
  } catch (error) {
    await callerOf(c);
    throw error;
  }
}

/** Authenticates a request. Given the call that it carries, the same round trip fetches that call's catalog. */
export async function connect(c: RequestContext, call?: { tool: Tool; args: unknown }): Promise<Connection> {
  const { services, origin } = c.var;
  c.set("tool", call?.tool.name ?? c.req.param("name"));
  const bearer = bearerOf(c);
  const { defaults, budget } = settingsOf(c);
  const [caller, catalog] = await Promise.all([
    callerOf(c, bearer),
    call && prefetch(services, call.tool, call.args, defaults),
  ]);
  const isWorker = getRuntimeKey() === "workerd";
  const keepAlive = isWorker ? (work: Promise<unknown>): void => c.executionCtx.waitUntil(work) : undefined;
  return { services, caller, defaults, budget, origin, catalog, keepAlive };
}
