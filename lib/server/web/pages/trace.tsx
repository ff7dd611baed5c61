import { Hono } from "hono";
import { ERROR_STATUS, type Failure } from "../../../model/errors.ts";
import { PREDICATES } from "../../../model/graph.ts";
import { trace } from "../../../tools/code/trace.ts";
import type { TraceNode } from "../../../tools/code/trace-reply.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import type { AppEnv } from "../../http/env.ts";
import { count, traceTerm } from "../format.ts";
import { type Drawing, layOut } from "../graph-layout.ts";
import { codeChoices, RefField, WellField } from "../parts/code-filters.tsx";
import { type Choice, Field, Filters, Lookup } from "../parts/controls.tsx";
import { NothingIndexed } from "../parts/getting-started.tsx";
import { Graph } from "../parts/graph.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { Banner, Commit, Empty, More, Panel, Table } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

/** Several times what is drawn, so that tests do not crowd the callers out. The table has them all. */
const NODES_READ = 200;
const DEPTHS = ["1", "2", "3", "4", "5"];
const DIRECTION_CHOICES: Choice[] = [
  ["both", "Both ways"],
  ["in", "What uses it"],
  ["out", "What it uses"],
];

type Traced = ResultOf<typeof trace>;

function Edges({ traced: { nodes, edges, cursor } }: { traced: Traced }): Html {
  const visit = useVisit();
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const traceLink = ({ id, label, provenance }: TraceNode): Html => (
    <a class="mono" href={visit.here({ term: traceTerm(id, provenance.source_path, label), cursor: "" })}>
      {label}
    </a>
  );
  const rows = edges.map(({ subject_id, object_id, predicate, confidence, rule, line }) => {
    const [subject, object] = [byId.get(subject_id), byId.get(object_id)];
    if (!subject || !object) return null;
    const path = (predicate === "contains" ? object : subject).provenance.source_path;
    return (
      <tr>
        <td>{traceLink(subject)}</td>
        <td class="whole">
          {predicate.replace("_", " ")} {confidence === "by_name" && <span class="tag warn">by name</span>}{" "}
          {rule === "dispatch" && <span class="tag">through its interface</span>}
        </td>
        <td>{traceLink(object)}</td>
        <td>
          <a class="muted" href={visit.toSource(path, line)}>{`${path}:${line}`}</a>
        </td>
      </tr>
    );
  });
  const isPart = cursor !== undefined || visit.query.cursor !== undefined;
  const title = count(edges.length, "relation") + (isPart ? " in this part" : "") + (cursor ? ", and more follow" : "");
  return (
    <Panel title={title} aside="A name traces on from there">
      <Table columns={["From", "Relation", "To", "Where"]}>{rows}</Table>
    </Panel>
  );
}

function Result({ traced, drawing }: { traced: Traced; drawing: Drawing }): Html {
  const visit = useVisit();
  const undrawn = traced.nodes.length - drawing.boxes.length;
  return (
    <>
      <div class="panel">
        <header class="legend">
          <span class="grow">
            A box opens its source, and a caller's opens the call.{" "}
            {undrawn > 0 && `${count(undrawn)} more are in the table only. `}
            {!drawing.complete && "Cross-links are in the table only."}
          </span>
          <span class="call">calls</span>
          <span class="other">other relations</span>
          <span class="guess">guessed by name</span>
        </header>
        <Graph drawing={drawing} />
        {traced.edges.length === 0 && (
          <p class="vacant">No relations were found. Try both ways, or take off a filter.</p>
        )}
        {traced.cursor && <More href={visit.here({ cursor: traced.cursor })}>There is more. Show the next part</More>}
      </div>
      {traced.edges.length > 0 && <Edges traced={traced} />}
    </>
  );
}

function Refusal({ failure }: { failure: Failure }): Html {
  const visit = useVisit();
  const suggestions = (failure.suggestions ?? []) as string[];
  return (
    <>
      <Banner text={failure.error} failed />
      <div class="row">
        {suggestions.map((term) => (
          <a class="button mono" href={visit.here({ term })}>
            {term}
          </a>
        ))}
        <a class="button" href={visit.to("search", { q: visit.query.term })}>
          Search for it
        </a>
      </div>
    </>
  );
}

export const tracePage = new Hono<AppEnv>().get("/trace", async (c) => {
  const { visit } = c.var;
  const { term, depth = "1", direction, predicates, well = "", cursor } = visit.query;
  const asked = { term, depth, direction, predicates, well, cursor, limit: NODES_READ };
  const [choices, traced] = await Promise.all([codeChoices(visit), term ? visit.attempt(trace, asked) : undefined]);
  if (!choices.ref) return page(c, { title: "Trace" }, <NothingIndexed />);
  const found = traced?.status === "ok" && traced.nodes.length > 0 ? traced : undefined;
  const name = found?.nodes.find((node) => node.depth === 0)?.label;
  const status = traced?.status === "error" ? ERROR_STATUS[traced.code] : 200;
  return page(
    c,
    { title: name ? `Trace of ${name}` : "Trace", actions: found && <Commit {...found} />, wide: true, status },
    <>
      <Filters>
        <Lookup name="term" label="Symbol" placeholder="A function, a class or a file's path" submit="Trace" />
        <div class="fields">
          <Field label="Direction" name="direction" choices={DIRECTION_CHOICES} value={direction} />
          <Field label="Depth" name="depth" choices={DEPTHS} value={depth} />
          <Field label="Relation" name="predicates" choices={[["", "Any"], ...PREDICATES]} value={predicates} />
          <RefField choices={choices} />
          <WellField choices={choices} />
        </div>
      </Filters>
      {!traced && (
        <Empty icon="trace" title="See what a change would touch">
          <p>Name a function, a class or a file to draw what calls it, what it uses and where it is documented.</p>
        </Empty>
      )}
      {traced?.status === "error" && <Refusal failure={traced} />}
      {found && <Result traced={found} drawing={await layOut(found.nodes, found.edges)} />}
    </>,
  );
});
