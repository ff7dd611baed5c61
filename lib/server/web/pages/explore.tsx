import { Hono } from "hono";
import type { Relation } from "../../../code/explore/related.ts";
import { ERROR_STATUS } from "../../../model/errors.ts";
import { groupBy } from "../../../model/lists.ts";
import { explore } from "../../../tools/code/explore.ts";
import type { Explored } from "../../../tools/code/explore-reply.ts";
import type { AppEnv } from "../../http/env.ts";
import { count } from "../format.ts";
import { rangeMarker } from "../marks.ts";
import { Anchored } from "../parts/anchored.tsx";
import { codeChoices, Reading, SearchModes } from "../parts/code-filters.tsx";
import { Form } from "../parts/controls.tsx";
import { NothingIndexed } from "../parts/getting-started.tsx";
import { Hit, LineLink } from "../parts/hits.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { RefMenu } from "../parts/refs.tsx";
import { Banner, Empty, List } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

/** Characters of source. A screen has more room than an agent's context. */
const SOURCE_BUDGET = 12_000;

const RELATION_NAMES: Record<Relation, string> = {
  caller: "Used by",
  callee: "Calls",
  implementation: "Implemented by",
  base: "Derives from",
  test: "Tested by",
};

/** A report has too many words to mark them. */
const unmarked = rangeMarker(() => []);

type Props = { hit: Explored["hits"][number]; found: Explored };

/** `content` holds the lines of each range, with one line between two ranges that stands for the gap. */
function Excerpt({ hit: { content = "", content_ranges = [], provenance } }: Pick<Props, "hit">): Html {
  const visit = useVisit();
  const numbers = content_ranges.flatMap(([first, last], index) => [
    ...(index > 0 ? [undefined] : []),
    ...Array.from({ length: last - first + 1 }, (_, offset) => first + offset),
  ]);
  return (
    <>
      {content.split("\n").map((line, index) => (
        <LineLink href={visit.toSource(provenance.source_path, numbers[index])} number={numbers[index]} skipped>
          <code>{line || " "}</code>
        </LineLink>
      ))}
    </>
  );
}

function Neighbours({ hit, found }: Props): Html | null {
  const visit = useVisit();
  const related = found.related.filter(({ of }) => of === hit.span_id);
  if (related.length === 0) return null;
  return (
    <footer>
      {[...groupBy(related, ({ relation }) => relation)].map(([relation, neighbours]) => (
        <div class="anchor">
          {RELATION_NAMES[relation]}
          {neighbours.map(({ qualified_name, confidence, provenance }) => (
            <a href={visit.toSource(provenance.source_path, provenance.start_line)}>
              {qualified_name}
              {confidence === "by_name" && " (by name)"}
            </a>
          ))}
        </div>
      ))}
      {found.more_related.includes(hit.span_id) && <p class="muted">There may be more, which Trace shows.</p>}
    </footer>
  );
}

function Results({ found }: Pick<Props, "found">): Html {
  const visit = useVisit();
  if (found.hits.length === 0) return <Empty icon="search" title="Nothing in the code matches" />;
  const further = found.further.map(({ source_path, line, qualified_name }) => (
    <li>
      <a class="grow" href={visit.toSource(source_path, line)}>
        <span class="mono">{qualified_name}</span> <span class="muted">{`${source_path}:${line}`}</span>
      </a>
    </li>
  ));
  return (
    <>
      <p class="muted">
        The likeliest {count(found.hits.length, "place")} <Reading of={found} />
      </p>
      <Anchored tasks={found.tasks} memories={found.memory} />
      <ol class="stack">
        {found.hits.map((hit) => (
          <Hit hit={hit} mark={unmarked} lines={hit.content ? <Excerpt hit={hit} /> : undefined}>
            <Neighbours hit={hit} found={found} />
          </Hit>
        ))}
      </ol>
      <List title="Less likely" rows={further} style="rows" />
    </>
  );
}

function ReportForm(): Html {
  const visit = useVisit();
  return (
    <Form id="report" action={visit.to("explore")} draft={`report ${visit.project}`} class="stack question lookup">
      <textarea
        name="report"
        rows={8}
        aria-label="Bug report"
        placeholder="Paste a bug report, a stack trace or a task"
        required
        autofocus
      >
        {`\n${visit.form.report ?? visit.query.q ?? ""}`}
      </textarea>
      <footer class="row">
        <button type="submit" class="primary">
          Find the code
        </button>
      </footer>
    </Form>
  );
}

/** A report is too long for an address, so it is posted. A task's page leads here with `task`. */
export const explorePage = new Hono<AppEnv>().on(["GET", "POST"], "/explore", async (c) => {
  const { visit } = c.var;
  const asked = visit.form.report ? { query: visit.form.report } : visit.query.task && { task_id: visit.query.task };
  const [{ ref, refs }, found] = await Promise.all([
    codeChoices(visit),
    asked ? visit.attempt(explore, { ...asked, well: "", budget: SOURCE_BUDGET }) : undefined,
  ]);
  if (!ref) return page(c, { title: "Search" }, <NothingIndexed />);
  const status = found?.status === "error" ? ERROR_STATUS[found.code] : 200;
  return page(
    c,
    { title: "Search by a report", heading: "Search", actions: <RefMenu current={ref} refs={refs} />, status },
    <>
      <SearchModes current="report" />
      {visit.query.task ? (
        <p>
          The code for <a href={visit.toTask(visit.query.task)}>the task {visit.query.task}</a>
        </p>
      ) : (
        <ReportForm />
      )}
      {found?.status === "error" && <Banner text={found.error} failed />}
      {found?.status === "ok" && <Results found={found} />}
    </>,
  );
});
