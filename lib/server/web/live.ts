import type { MiddlewareHandler } from "hono";
import { sha256Hex } from "../../model/ids.ts";
import { MINUTE } from "../../model/time.ts";
import { activityList } from "../../tools/admin/activity.ts";
import { refList } from "../../tools/admin/refs.ts";
import type { AppEnv } from "../http/env.ts";

/**
 * Open pages ask every few seconds whether they are still right. Every change moves a ref or logs a line of
 * activity, and what changes by itself is shown to the minute, so that is answered without reading the board.
 */
export const unlessUnchanged: MiddlewareHandler<AppEnv> = async (c, next) => {
  const { visit } = c.var;
  const shown = c.req.header("if-none-match");
  if (shown === undefined) return next();
  // Any read of a project first brings a served folder's index up to date.
  const { refs = [] } = visit.project ? await visit.call(refList) : {};
  const { activity } = await visit.call(activityList, { project: visit.project, limit: 1 });
  const version = `W/"${sha256Hex(JSON.stringify([refs, activity[0]?.id, Math.floor(visit.now / MINUTE)]))}"`;
  c.header("ETag", version);
  return shown === version ? c.body(null, 304) : next();
};
