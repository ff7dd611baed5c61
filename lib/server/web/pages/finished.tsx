import { Hono } from "hono";
import { kanbanFinished } from "../../../tools/board/kanban-finished.ts";
import type { AppEnv } from "../../http/env.ts";
import { unlessUnchanged } from "../live.ts";
import { Field, Filters, PeriodFields } from "../parts/controls.tsx";
import { FinishedRow } from "../parts/finished.tsx";
import { page } from "../parts/layout.tsx";
import { Empty, More } from "../parts/text.tsx";

const TASKS_PER_PAGE = 50;

export const finished = new Hono<AppEnv>().get("/finished", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const { since, until, agent, tag, cursor } = visit.query;
  const filter = { since, until, agent, tags: tag && [tag] };
  const found = await visit.call(kanbanFinished, { ...filter, cursor, limit: TASKS_PER_PAGE });
  return page(
    c,
    { title: "Finished", live: true },
    <>
      <Filters>
        <div class="fields">
          <Field label="Agent" name="agent" value={agent} />
          <Field label="Tag" name="tag" value={tag} />
          <PeriodFields />
        </div>
      </Filters>
      {found.tasks.length === 0 ? (
        <Empty icon="done" title="No finished task matches">
          <p>A task's record stays for 90 days after it is finished.</p>
        </Empty>
      ) : (
        <ul class="panel entries">
          {found.tasks.map((task) => (
            <FinishedRow task={task} />
          ))}
        </ul>
      )}
      {found.cursor && <More href={visit.here({ cursor: found.cursor })}>Earlier</More>}
    </>,
  );
});
