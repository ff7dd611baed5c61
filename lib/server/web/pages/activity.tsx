import { Hono } from "hono";
import { activityList } from "../../../tools/admin/activity.ts";
import type { AppEnv } from "../../http/env.ts";
import { unlessUnchanged } from "../live.ts";
import { ActivityLines } from "../parts/activity.tsx";
import { page } from "../parts/layout.tsx";
import { More } from "../parts/text.tsx";

/** One project's log, or under /admin the whole workspace's. */
export const activity = new Hono<AppEnv>().get("/activity", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const { actor, agent, cursor } = visit.query;
  const found = await visit.call(activityList, { project: visit.project, actor, agent, cursor });
  const who = [actor, agent].filter(Boolean).join("/");
  const actions = who && (
    <a class="button" href={visit.here({ actor: "", agent: "", cursor: "" })}>
      Show everyone
    </a>
  );
  return page(
    c,
    { title: who ? `Activity of ${who}` : "Activity", actions, live: true },
    <div class="panel">
      <ActivityLines lines={found.activity} />
      {found.cursor && <More href={visit.here({ cursor: found.cursor })}>Earlier</More>}
    </div>,
  );
});
