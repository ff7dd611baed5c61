import { Hono } from "hono";
import { definition } from "../../../tools/code/definition.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import type { AppEnv } from "../../http/env.ts";
import { count, traceTerm } from "../format.ts";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { useVisit } from "../visit.ts";

const CANDIDATES_SHOWN = 6;

type Found = ResultOf<typeof definition>;
type Definition = Found["definitions"][number];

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

function Place({ node: { kind, provenance, line } }: { node: Definition }): Html {
  return <span class="muted">{`${kind} in ${provenance.source_path}:${line}`}</span>;
}

function Resolved({ node, isHere }: { node: Definition; isHere: boolean }): Html {
  const { source_path } = node.provenance;
  return (
    <>
      <p>
        <strong class="mono">{node.label}</strong>{" "}
        {isHere ? <span class="muted">is defined here.</span> : <Place node={node} />}
      </p>
      <div class="row">
        {!isHere && (
          <a class="button" href={useVisit().toSource(source_path, node.line)} data-certain>
            Go to definition
          </a>
        )}
        <Uses term={traceTerm(node.id, source_path, node.label)} />
      </div>
    </>
  );
}

function explanation({ definitions, origin, confidence }: Found): string {
  if (definitions.length > 0) {
    const doubt = confidence === "by_name" ? " The index cannot tell whether any is meant here." : "";
    return `is the name of these definitions.${doubt}`;
  }
  if (origin === "local") return "is a parameter or a local variable.";
  if (origin === "outside") return "comes from the language or from a package.";
  return "has no definition in the index. It may be a local name, or come from a library.";
}

function Candidates({ found }: { found: Found }): Html {
  const visit = useVisit();
  const { name, definition_count } = found;
  const isHere = (node: Definition): number => Number(node.provenance.source_path === visit.query.path);
  const definitions = found.definitions.toSorted((a, b) => isHere(b) - isHere(a));
  const unlisted = definition_count - CANDIDATES_SHOWN;
  return (
    <>
      <p>
        <strong class="mono">{name}</strong> <span class="muted">{explanation(found)}</span>
      </p>
      <ul>
        {definitions.slice(0, CANDIDATES_SHOWN).map((node) => (
          <li>
            <a href={visit.toSource(node.provenance.source_path, node.line)}>
              <span class="mono">{node.label}</span> <Place node={node} />
            </a>
          </li>
        ))}
        {unlisted > 0 && <li class="muted">There are {count(unlisted)} more, which Find references lists.</li>}
      </ul>
      <div class="row">
        <a class="button" href={visit.to("references", { term: name })}>
          Find references
        </a>
      </div>
    </>
  );
}

/** What the script shows beside a name that was clicked in a file. */
export const symbol = new Hono<AppEnv>().get("/symbol", async (c) => {
  const { visit } = c.var;
  const { path, line, column } = visit.query;
  const found = await visit.call(definition, { path, line, column });
  const [only, another] = found.definitions;
  const isCertain = only && !another && found.confidence === "resolved";
  const isHere = only?.provenance.source_path === path && only?.line === Number(line);
  return page(
    c,
    { title: found.name },
    <section class="symbol">
      {isCertain ? <Resolved node={only} isHere={isHere} /> : <Candidates found={found} />}
    </section>,
  );
});
