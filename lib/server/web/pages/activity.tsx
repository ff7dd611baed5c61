import { Hono } from "hono";
import { activityList } from "../../../tools/admin/activity.ts";
import type { AppEnv } from "../../http/env.ts";
import { unlessUnchanged } from "../live.ts";
import { ActivityLines } from "../parts/activity.tsx";
import { type Choice, Field, Filters, Hidden, PeriodFields } from "../parts/controls.tsx";
import { page } from "../parts/layout.tsx";
import { More } from "../parts/text.tsx";

const KINDS: Choice[] = [
  ["", "Everything"],
  ["task", "Tasks"],
  ["memory", "Memory"],
  ["session", "Sessions"],
  ["ref", "Indexing"],
  ["well", "Wells"],
  ["board", "The board's settings"],
  ["project", "Projects"],
];
const ADMIN_KINDS: Choice[] = [
  ["token", "Tokens"],
  ["member", "Members"],
];

/** One project's log, or under /admin the whole workspace's. */
export const activity = new Hono<AppEnv>().get("/activity", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const { actor, agent, kind, since, until, cursor } = visit.query;
  const filter = { actor, agent, kind, since, until };
  const found = await visit.call(activityList, { ...filter, project: visit.project, cursor });
  const who = [actor, agent].filter(Boolean).join("/");
  const actions = who && (
    <a class="button" href={visit.here({ actor: "", agent: "", cursor: "" })}>
      Show everyone
    </a>
  );
  return page(
    c,
    { title: who ? `Activity of ${who}` : "Activity", actions, live: true },
    <>
      <Filters>
        <Hidden values={{ actor, agent }} />
        <div class="fields">
          <Field label="Kind" name="kind" choices={visit.project ? KINDS : [...KINDS, ...ADMIN_KINDS]} value={kind} />
          <PeriodFields />
        </div>
      </Filters>
      <div class="panel">
        <ActivityLines lines={found.activity} isFiltered={Object.values(filter).some(Boolean)} />
        {found.cursor && <More href={visit.here({ cursor: found.cursor })}>Earlier</More>}
      </div>
    </>,
  );
});
