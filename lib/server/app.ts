import { Hono } from "hono";
import { HiveError, messageOf, toFailure } from "../model/errors.ts";
import type { Environment, Services } from "../model/services.ts";
import { VERSION } from "../model/version.ts";
import { RateLimiter } from "./auth/rate-limit.ts";
import type { AppEnv } from "./http/env.ts";
import { guardHostAndOrigin } from "./http/guard.ts";
import { mcp } from "./http/mcp.ts";
import { logRequests } from "./http/request-log.ts";
import { respond } from "./http/respond.ts";
import { rest } from "./http/rest.ts";
import { wellKnown } from "./http/well-known.ts";
import { unknownPages, web } from "./web/routes.ts";

export interface AppOptions {
  /** A request's variables and stores. On Workers they come from its bindings; elsewhere they are always the same. */
  open(bindings: unknown): { env: Environment; services: Services };
  /** The names that the listener goes by, when it is bound to this machine alone. */
  hosts?: string[];
}

/** The whole server, for every runtime. It keeps nothing between requests that correctness depends on. */
export function createApp({ open, hosts }: AppOptions): Hono<AppEnv> {
  const app = new Hono<AppEnv>();
  const limiter = new RateLimiter();

  app.use(async (c, next) => {
    const { env, services } = open(c.env);
    c.set("env", env);
    c.set("services", services);
    c.set("limiter", limiter);
    const address = env.KAIROS_PUBLIC_URL || c.req.url;
    if (!/^https?:/i.test(address) || !URL.canParse(address)) {
      throw new HiveError("unavailable", "KAIROS_PUBLIC_URL must be a whole URL, such as https://hive.example.com.");
    }
    c.set("origin", new URL(address).origin);
    await next();
  });
  app.use(logRequests);
  app.use(guardHostAndOrigin(hosts));

  app.get("/health", (c) => c.json({ status: "ok", name: "kairos-hive", version: VERSION }));
  app.route("/", wellKnown);
  app.route("/mcp", mcp);
  app.route("/api/v1", rest);
  app.route("/", web);
  app.route("/", unknownPages);

  app.notFound(() => {
    throw new HiveError("not_found", "There is nothing at this address. MCP is at /mcp, and REST at /api/v1.");
  });
  app.onError((error, c) => {
    const report = (cause: unknown): void =>
      c.var.services?.log({ level: "error", event: "request_failed", cause: messageOf(cause) });
    return respond(c, toFailure(error, report));
  });
  return app;
}
