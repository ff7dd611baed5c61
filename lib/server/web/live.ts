import type { MiddlewareHandler } from "hono";
import { MINUTE } from "../../model/time.ts";
import { activityList } from "../../tools/admin/activity.ts";
import { refList } from "../../tools/admin/refs.ts";
import type { AppEnv } from "../http/env.ts";

/**
 * Open pages ask every few seconds whether they are still right. Every change logs a line of activity, and what
 * changes by itself is shown to the minute, so one row answers that without reading the board.
 */
export const unlessUnchanged: MiddlewareHandler<AppEnv> = async (c, next) => {
  const { visit } = c.var;
  const shown = c.req.header("if-none-match");
  if (shown === undefined) return next();
  // Any read of a project first brings a served folder's index up to date, which logs a line if it had to.
  if (visit.project) await visit.call(refList);
  const { activity } = await visit.call(activityList, { project: visit.project, limit: 1 });
  const version = `W/"${activity[0]?.id ?? 0}-${Math.floor(visit.now / MINUTE)}"`;
  c.header("ETag", version);
  return shown === version ? c.body(null, 304) : next();
};
