import type { Context } from "hono";
import type { Caller } from "../../model/access.ts";
import type { Environment, Services } from "../../model/services.ts";
import type { RateLimiter } from "../auth/rate-limit.ts";

/** What the first middleware gives every route. */
export interface AppEnv {
  Variables: {
    services: Services;
    env: Environment;
    /** The workspace's own address, as its users reach it. */
    origin: string;
    limiter: RateLimiter;
    /** For the request's log line, once they are known. */
    caller?: Caller;
    tool?: string;
  };
}

export type RequestContext = Context<AppEnv>;
