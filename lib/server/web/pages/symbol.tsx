import { Hono } from "hono";
import type { TraceNode } from "../../../tools/code/trace-reply.ts";
import type { AppEnv } from "../../http/env.ts";
import { type Definitions, definitionsOf } from "../definitions.ts";
import { traceTerm } from "../format.ts";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { useVisit } from "../visit.ts";

const CANDIDATES_SHOWN = 6;

function Uses({ term }: { term: string }): Html {
  const visit = useVisit();
  return (
    <>
      <a class="button" href={visit.to("references", { term })}>
        Find references
      </a>
      <a class="button" href={visit.to("trace", { term })}>
        Trace
      </a>
    </>
  );
}

function Place({ node: { kind, provenance } }: { node: TraceNode }): Html {
  return <span class="muted">{`${kind} in ${provenance.source_path}:${provenance.start_line}`}</span>;
}

function Resolved({ node }: { node: TraceNode }): Html {
  const { source_path, start_line } = node.provenance;
  return (
    <>
      <p>
        <strong class="mono">{node.label}</strong> <Place node={node} />
      </p>
      <div class="row">
        <a class="button" href={useVisit().toSource(source_path, start_line)} data-certain>
          Go to definition
        </a>
        <Uses term={traceTerm(node.id, source_path, node.label)} />
      </div>
    </>
  );
}

function Candidates({ name, found: { confidence, nodes } }: { name: string; found: Definitions }): Html {
  const visit = useVisit();
  const doubt = confidence === "by_name" ? " The index cannot tell whether any is meant here." : "";
  return (
    <>
      <p>
        <strong class="mono">{name}</strong>{" "}
        <span class="muted">
          {nodes.length === 0
            ? "has no definition in the index. It may be a local name, or come from a library."
            : `is the name of these definitions.${doubt}`}
        </span>
      </p>
      <ul>
        {nodes.slice(0, CANDIDATES_SHOWN).map((node) => (
          <li>
            <a href={visit.toSource(node.provenance.source_path, node.provenance.start_line)}>
              <span class="mono">{node.label}</span> <Place node={node} />
            </a>
          </li>
        ))}
        {nodes.length > CANDIDATES_SHOWN && <li class="muted">There are more, which Find references lists.</li>}
      </ul>
      <div class="row">
        <a class="button" href={visit.to("references", { term: name })}>
          Find references
        </a>
      </div>
    </>
  );
}

/** What the script shows beside a name that was clicked in a file. `defines` is set on a definition's own name. */
export const symbol = new Hono<AppEnv>().get("/symbol", async (c) => {
  const { visit } = c.var;
  const { name = "", path = "", line, within, defines } = visit.query;
  const card = (content: Html): Response | Promise<Response> =>
    page(c, { title: name }, <section class="symbol">{content}</section>);
  if (defines && within) {
    return card(
      <>
        <p>
          <strong class="mono">{name}</strong> <span class="muted">is defined here.</span>
        </p>
        <div class="row">
          <Uses term={within} />
        </div>
      </>,
    );
  }
  const found = await definitionsOf(visit, { name, path, line: Number(line), within });
  const [only, another] = found.nodes;
  const isCertain = only && !another && found.confidence === "resolved";
  return card(isCertain ? <Resolved node={only} /> : <Candidates name={name} found={found} />);
});
