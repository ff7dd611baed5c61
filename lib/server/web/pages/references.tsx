import { Hono } from "hono";
import { compile } from "../../../code/grep/matcher.ts";
import { ERROR_STATUS } from "../../../model/errors.ts";
import { references } from "../../../tools/code/references.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import type { AppEnv } from "../../http/env.ts";
import { count } from "../format.ts";
import { type Marker, rangeMarker } from "../marks.ts";
import { AllProjects, codeChoices, PathField, Reading, RefField, scopeOf, WellField } from "../parts/code-filters.tsx";
import { Filters, Lookup } from "../parts/controls.tsx";
import { NothingIndexed } from "../parts/getting-started.tsx";
import { LinesByFile } from "../parts/hits.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { Banner, Empty, More, Panel } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

const LINES_PER_PAGE = 200;

type Found = ResultOf<typeof references>;

function Note({ kind, confidence }: Found["references"][number]): Html {
  return (
    <>
      {confidence === "by_name" && <span class="tag warn">by name</span>}
      <span class={kind === "definition" ? "tag good" : "tag"}>{kind}</span>
    </>
  );
}

function Definitions({ found: { word, definitions, definition_count } }: { found: Found }): Html {
  const visit = useVisit();
  if (definition_count === 0)
    return <Banner text={`Nothing in the index defines "${word}", so these are all its uses.`} />;
  const aside = definition_count > definitions.length && `The first ${definitions.length} of ${definition_count}`;
  return (
    <Panel title={definition_count === 1 ? "Definition" : "Definitions"} aside={aside}>
      <ul class="rows">
        {definitions.map(({ project, qualified_name, source_path, line }) => (
          <li>
            <a class="grow" href={visit.inProject(project).toSource(source_path, line)}>
              <strong class="mono">{qualified_name}</strong>{" "}
              <span class="muted">
                {project && `${project}: `}
                {`${source_path}:${line}`}
              </span>
            </a>
            {definition_count > 1 && (
              <a class="muted" href={visit.here({ term: `${source_path}:${qualified_name}`, cursor: "" })}>
                Only this one
              </a>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Results({ found, mark }: { found: Found; mark: Marker }): Html {
  const visit = useVisit();
  const { references: lines, total, complete, elsewhere, word, cursor } = found;
  const { well, path, projects } = visit.query;
  const everyLine = visit.to("search", { q: word, mode: "text", word: "true", well, path, projects });
  return (
    <>
      <Definitions found={found} />
      <p class="muted">
        {lines.length < total && `${count(lines.length)} of `}
        {count(total, "line")} {!complete && "so far"} <Reading of={found} />
        {elsewhere > 0 && [
          " · ",
          <a href={everyLine}>{count(elsewhere, "other line")}</a>,
          " where the word means another thing",
        ]}
      </p>
      <LinesByFile lines={lines} mark={mark} noteOf={(line) => <Note {...line} />} />
      {cursor && <More href={visit.here({ cursor })}>Next lines</More>}
    </>
  );
}

async function wordMarker(word: string): Promise<Marker> {
  const matcher = await compile(word, { word: true });
  return rangeMarker((line) => matcher.rangesIn(line));
}

export const referencesPage = new Hono<AppEnv>().get("/references", async (c) => {
  const { visit } = c.var;
  const { term, cursor } = visit.query;
  const [choices, found] = await Promise.all([
    codeChoices(visit),
    term ? visit.attempt(references, { term, cursor, limit: LINES_PER_PAGE, ...scopeOf(visit) }) : undefined,
  ]);
  if (!choices.ref) return page(c, { title: "References" }, <NothingIndexed />);
  const title = found?.status === "ok" ? `References to ${found.word}` : "References";
  return page(
    c,
    { title, status: found?.status === "error" ? ERROR_STATUS[found.code] : 200 },
    <>
      <Filters>
        <Lookup name="term" label="Symbol" placeholder="A name, or a qualified name" submit="Find" />
        <div class="fields">
          <RefField choices={choices} />
          <WellField choices={choices} />
          <PathField />
        </div>
        <div class="row checks">
          <AllProjects />
        </div>
      </Filters>
      {!found && (
        <Empty icon="references" title="List every use of a name">
          <p>Type a name here, or click one in a file.</p>
        </Empty>
      )}
      {found?.status === "error" && <Banner text={found.error} failed />}
      {found?.status === "ok" && <Results found={found} mark={await wordMarker(found.word)} />}
    </>,
  );
});
