import { workInProgress } from "../../../tools/changes/work-in-progress.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import type { RequestContext } from "../../http/env.ts";
import { count } from "../format.ts";
import { ChangeTag } from "../parts/changes.tsx";
import { teamCollision } from "../parts/collisions.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { Holder } from "../parts/tasks.tsx";
import { Commit, Empty, List, More, When } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

/** Of each ref. Its own page has the rest. */
const ROWS_SHOWN = 8;

type Work = ResultOf<typeof workInProgress>;

function RefAtWork({ work }: { work: Work["refs"][number] }): Html {
  const { ref, writer, indexed_at, dirty, file_count, files, symbols } = work;
  const visit = useVisit();
  const href = visit.to("changes", { ref });
  const otherFiles = files.filter((path) => !symbols.some(({ source_path }) => source_path === path));
  const rows = [
    ...symbols.map(({ qualified_name, source_path, change }) => (
      <li>
        <a class="grow" href={visit.to("changes", { ref, path: source_path })}>
          <span class="mono">{qualified_name}</span> <span class="muted">{source_path}</span>
        </a>
        <ChangeTag change={change} />
      </li>
    )),
    ...otherFiles.map((path) => (
      <li>
        <a href={visit.to("changes", { ref, path })}>{path}</a>
      </li>
    )),
  ];
  return (
    <section class="panel changed-file" id={`ref-${ref}`}>
      <header>
        <h2 class="grow">
          <a href={href}>{ref}</a> <Commit commit={null} dirty={dirty} />
        </h2>
        {writer && <Holder name={writer} />}
        <When at={indexed_at} />
      </header>
      <ul class="rows">{rows.slice(0, ROWS_SHOWN)}</ul>
      <More href={href}>See the changes in {count(file_count, "file")}</More>
    </section>
  );
}

/** Who is changing what now. */
export async function workInProgressPage(c: RequestContext): Promise<Response> {
  const { visit } = c.var;
  const { refs, overlaps, totals, cursor } = await visit.call(workInProgress, { cursor: visit.query.cursor });
  return page(
    c,
    { title: "Changes", live: true },
    refs.length === 0 ? (
      <Empty icon="branch" title="No work is in progress">
        <p>Branches, pull requests and agents' checkouts show here while they differ from the default ref.</p>
      </Empty>
    ) : (
      <>
        <List title="Collisions" rows={overlaps.map(teamCollision)} total={totals.overlaps} />
        {refs.map((work) => (
          <RefAtWork work={work} />
        ))}
        {cursor && <More href={visit.here({ cursor })}>More</More>}
      </>
    ),
  );
}
