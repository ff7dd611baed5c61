import { Hono } from "hono";
import { OPEN_STATUSES } from "../../../model/board.ts";
import { activityList } from "../../../tools/admin/activity.ts";
import { kanbanStats } from "../../../tools/board/kanban-stats.ts";
import { status } from "../../../tools/code/status.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import type { AppEnv } from "../../http/env.ts";
import { count } from "../format.ts";
import { unlessUnchanged } from "../live.ts";
import { ActivityLines } from "../parts/activity.tsx";
import { NothingIndexed } from "../parts/getting-started.tsx";
import type { Html, Wrapping } from "../parts/html.ts";
import { Icon } from "../parts/icon.tsx";
import { page } from "../parts/layout.tsx";
import { RefMenu } from "../parts/refs.tsx";
import { STATUS_NAMES } from "../parts/tasks.tsx";
import { readTeam, TeamPanels } from "../parts/team.tsx";
import { Banner, Commit, More, Panel, When } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

type Index = { index: ResultOf<typeof status> };

const LANGUAGES_SHOWN = 8;
const LINES_OF_ACTIVITY = 10;

function Figure({ href, value, children }: Wrapping<{ href: string; value: number }>): Html {
  return (
    <a href={href}>
      <span>{children}</span>
      <strong>{count(value)}</strong>
    </a>
  );
}

function Refs({ index }: Index): Html {
  const visit = useVisit();
  return (
    <Panel title="Refs" aside="Last indexed">
      <ul class="rows">
        {index.refs.map(({ name, indexed_at, ...reading }) => (
          <li>
            <Icon name="branch" />
            <span class="grow">
              <a href={visit.to(reading.private ? "changes" : "", { ref: name })}>{name}</a>{" "}
              {name === index.default_ref && <span class="tag">default</span>}
            </span>
            <Commit {...reading} />
            <When at={indexed_at} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Languages({ index }: Index): Html {
  const total = Object.keys(index.languages).length;
  return (
    <Panel title="Languages" aside={total > LANGUAGES_SHOWN ? `Files, in ${LANGUAGES_SHOWN} of ${total}` : "Files"}>
      <div class="bars">
        {Object.entries(index.languages)
          .slice(0, LANGUAGES_SHOWN)
          .map(([language, files]) => (
            <label>
              <span>{language}</span>
              <progress max={index.counts.artifacts} value={files} />
              <span class="muted">{count(files)}</span>
            </label>
          ))}
      </div>
    </Panel>
  );
}

function Skipped({ index: { skipped, counts, cursor } }: Index): Html {
  const visit = useVisit();
  return (
    <details class="panel" id="skipped" open={visit.query.cursor !== undefined}>
      <summary>{count(counts.skipped, "skipped file")}</summary>
      <ul class="rows">
        {skipped.map(({ path, reason }) => (
          <li>
            <span class="mono grow">{path}</span>
            <span class="muted">{reason}</span>
          </li>
        ))}
      </ul>
      {cursor && <More href={visit.here({ cursor })}>More skipped files</More>}
    </details>
  );
}

export const overview = new Hono<AppEnv>().get("/", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  // The index stays readable while the board's store is down.
  const [index, tasks, { activity }] = await Promise.all([
    visit.call(status, { cursor: visit.query.cursor }),
    visit.attempt(kanbanStats),
    visit.call(activityList, { project: visit.project, limit: LINES_OF_ACTIVITY }),
  ]);
  const team = tasks.status === "ok" && (await readTeam(visit));
  return page(
    c,
    { title: "Overview", live: true, actions: index.ref && <RefMenu current={index.ref} refs={index.refs} /> },
    <>
      {tasks.status === "error" && <Banner text={tasks.error} />}
      <div class="figures">
        {tasks.status === "ok" &&
          OPEN_STATUSES.map((column) => (
            <Figure href={visit.to("board")} value={tasks[column]}>
              <Icon name={column} />
              {STATUS_NAMES[column]}
            </Figure>
          ))}
        <Figure href={visit.toSource("")} value={index.counts.artifacts}>
          Files
        </Figure>
        <Figure href={visit.to("search")} value={index.counts.entities}>
          Definitions
        </Figure>
        <Figure href={visit.to("trace")} value={index.counts.relations}>
          Relations
        </Figure>
      </div>
      {!index.ref && <NothingIndexed />}
      {team && <TeamPanels team={team} />}
      <div class="halves">
        <Panel title="Activity" aside={<a href={visit.to("activity")}>See all</a>}>
          <ActivityLines lines={activity} />
        </Panel>
        <div class="stack">
          {index.refs.length > 0 && <Refs index={index} />}
          {index.counts.artifacts > 0 && <Languages index={index} />}
        </div>
      </div>
      {index.counts.skipped > 0 && <Skipped index={index} />}
    </>,
  );
});
