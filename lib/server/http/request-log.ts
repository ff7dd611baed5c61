import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import type { AppEnv } from "./env.ts";

/**
 * Gives each request an id, which its reply and its log lines carry, and logs one line for it. The line names the
 * route and not the URL, which may hold a query or a path in someone's code.
 */
export const logRequests: MiddlewareHandler<AppEnv> = async (c, next) => {
  const { env, services } = c.var;
  const request_id = crypto.randomUUID();
  const started = services.clock();
  c.set("services", { ...services, log: (line) => services.log({ ...line, request_id }) });
  await next();
  c.res.headers.set("X-Request-Id", request_id);
  if (env.KAIROS_LOG === "error") return;
  c.var.services.log({
    level: "info",
    event: "request",
    method: c.req.method,
    route: routePath(c),
    tool: c.var.tool,
    caller: c.var.caller?.name,
    status: c.res.status,
    ms: services.clock() - started,
  });
};
