import { Hono } from "hono";
import { compile } from "../../../code/grep/matcher.ts";
import { ERROR_STATUS, type Failure } from "../../../model/errors.ts";
import { grep } from "../../../tools/code/grep.ts";
import { search } from "../../../tools/code/search.ts";
import type { AppEnv } from "../../http/env.ts";
import { count } from "../format.ts";
import { marker, rangeMarker } from "../marks.ts";
import {
  AllProjects,
  type CodeChoices,
  codeChoices,
  Narrowing,
  Reading,
  RefField,
  SearchModes,
  scopeOf,
} from "../parts/code-filters.tsx";
import { Check, Filters, Hidden, Lookup } from "../parts/controls.tsx";
import { NothingIndexed } from "../parts/getting-started.tsx";
import { Hit, LinesByFile } from "../parts/hits.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { Banner, Empty, Message, More } from "../parts/text.tsx";
import { useVisit, type Visit } from "../visit.ts";

const FIRST_HITS = 25;
const MOST_HITS = 100;
const LINES_PER_PAGE = 200;

/** What a search came to: its results, or why it was refused. */
type Outcome = { results: Html; failure?: undefined } | { failure: Failure };

function NoMatch({ advice }: { advice: string }): Html {
  return (
    <Empty icon="search" title="Nothing matches">
      <p>{advice}</p>
    </Empty>
  );
}

async function findWords(visit: Visit, query: string): Promise<Outcome> {
  const { limit = FIRST_HITS, language } = visit.query;
  const found = await visit.attempt(search, { query, limit, language, ...scopeOf(visit) });
  if (found.status === "error") return { failure: found };
  const { hits } = found;
  if (hits.length === 0) return { results: <NoMatch advice="Try other words or a prefix*, or take off a filter." /> };
  const mark = marker(query);
  const results = (
    <>
      <p class="muted">
        {hits.length >= FIRST_HITS && "The best "}
        {count(hits.length, "result")} <Reading of={found} />
      </p>
      <ol class="stack">
        {hits.map((hit) => (
          <Hit hit={hit} mark={mark} />
        ))}
      </ol>
      {hits.length === FIRST_HITS && <More href={visit.here({ limit: MOST_HITS })}>Show more results</More>}
    </>
  );
  return { results };
}

async function findLines(visit: Visit, pattern: string): Promise<Outcome> {
  const { mode, ignore_case, word, language, cursor } = visit.query;
  const options = { regex: mode === "regex", ignore_case: Boolean(ignore_case), word: Boolean(word) };
  const found = await visit.attempt(grep, {
    pattern,
    ...options,
    language,
    cursor,
    limit: LINES_PER_PAGE,
    ...scopeOf(visit),
  });
  if (found.status === "error") return { failure: found };
  const { matches, total, complete } = found;
  if (complete && total === 0)
    return { results: <NoMatch advice="No indexed line has it. Check the letter case and the filters." /> };
  const matcher = await compile(pattern, options);
  const results = (
    <>
      <p class="muted">
        {matches.length < total && `${count(matches.length)} of `}
        {count(total, "line")} {!complete && "so far"} <Reading of={found} />
      </p>
      <LinesByFile lines={matches} mark={rangeMarker((line) => matcher.rangesIn(line))} />
      {found.cursor && <More href={visit.here({ cursor: found.cursor })}>Next lines</More>}
    </>
  );
  return { results };
}

const MODES = {
  words: {
    find: findWords,
    placeholder: "A symbol, or a question in plain words",
    title: "Search the code as your agents do",
    help:
      'Type a symbol\'s name or a question in plain words. `"a phrase"` must occur, `prefix*` matches the start ' +
      "of a word, and `AND`, `OR` and `NOT` combine them.",
  },
  text: {
    find: findLines,
    placeholder: "Text, exactly as it is written",
    title: "Find every line that has a text",
    help: "Punctuation and spaces count, so `res.json(` finds just that.",
  },
  regex: {
    find: findLines,
    placeholder: "A regular expression, as ripgrep reads it",
    title: "Find every line that matches a pattern",
    help: "Such as `TODO|FIXME` or `def \\w+_total\\(`. A match lies within one line.",
  },
};

function SearchForm({ choices, mode }: { choices: CodeChoices; mode: keyof typeof MODES }): Html {
  const { query } = useVisit();
  return (
    <Filters>
      <Lookup name="q" label="Query" placeholder={MODES[mode].placeholder} submit="Search" />
      <Hidden values={{ mode: query.mode }} />
      <div class="fields">
        <RefField choices={choices} />
        <Narrowing choices={choices} />
      </div>
      <div class="row checks">
        {mode !== "words" && [<Check name="ignore_case">Ignore case</Check>, <Check name="word">Whole words</Check>]}
        <AllProjects />
      </div>
    </Filters>
  );
}

export const searchPage = new Hono<AppEnv>().get("/search", async (c) => {
  const { visit } = c.var;
  const { q: query, mode: asked } = visit.query;
  const mode = asked === "text" || asked === "regex" ? asked : "words";
  const { find, title, help } = MODES[mode];
  const [choices, outcome] = await Promise.all([codeChoices(visit), query ? find(visit, query) : undefined]);
  if (!choices.ref && !visit.query.projects) return page(c, { title: "Search" }, <NothingIndexed />);
  return page(
    c,
    { title: query ?? "Search", heading: "Search", status: outcome?.failure && ERROR_STATUS[outcome.failure.code] },
    <>
      <SearchModes current={mode} />
      <SearchForm choices={choices} mode={mode} />
      {!outcome && (
        <Empty icon="search" title={title}>
          <p>
            <Message text={help} />
          </p>
        </Empty>
      )}
      {outcome?.failure ? <Banner text={outcome.failure.error} failed /> : outcome?.results}
    </>,
  );
});
