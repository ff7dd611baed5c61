import * as z from "zod";
import { type Measures, SIGNALS } from "../../code/rank/signals.ts";
import { parseQuery } from "../../code/search/query.ts";
import { searchSpans } from "../../code/search/search.ts";
import { snippetMaker } from "../../code/search/snippet.ts";
import { READERS } from "../../model/access.ts";
import { SPAN_KINDS } from "../../model/code.ts";
import { splitSpanId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import { FILE_KINDS } from "../../model/structure.ts";
import { oneLine, plural } from "../../model/text.ts";
import { warnOfMasking } from "../masking.ts";
import { continuation, cursorArgument, fit, offsetOf } from "../paging.ts";
import { renderId, renderLinks, renderPlace, renderReading } from "../render.ts";
import { defineTool } from "../tool.ts";
import { appliedWell, wellArgument } from "../wells/applied.ts";
import { boundsOf, warnOfEmptyFilters } from "./filters.ts";
import { projectPath } from "./find.ts";

const TOO_LONG = `must have at most ${LIMITS.queryChars} characters. kairos_explore takes a whole report or question`;
const CUT_SHORT =
  "Too many files have these words to check them all, so there may be more hits. Add a rarer word or a path, or use kairos_grep.";

const round = (score: number): number => Math.round(score * 1000) / 1000;

/** What the signals of these hits mean. */
function legendOf(hits: { signals?: Measures }[]): string[] {
  const used = Object.entries(SIGNALS).filter(([name]) => hits.some(({ signals = {} }) => name in signals));
  const width = Math.max(...used.map(([name]) => name.length));
  const rows = used.map(([name, meaning]) => `  ${name.padEnd(width)}  ${meaning}`);
  return rows.length > 0 ? ["Signals:", ...rows] : [];
}

export const search = defineTool({
  name: "kairos_search",
  description: 'Find definitions and docs by name or a few keywords. Also takes "a phrase", prefix* and AND, OR, NOT.',
  toolset: "code",
  command: "search",
  roles: READERS,
  effect: "read",
  scope: "ref",
  acrossProjects: true,
  input: {
    query: z.string().max(LIMITS.queryChars, TOO_LONG),
    limit: z.int().min(1).max(100).default(10),
    well: wellArgument,
    path: z.string().max(LIMITS.pathChars).optional().describe("A glob or a folder"),
    language: z.string().trim().toLowerCase().max(32).optional(),
    kind: z.enum([...SPAN_KINDS, ...FILE_KINDS]).optional(),
    explain: z.boolean().optional().describe("Show the signals behind each score"),
    cursor: cursorArgument,
  },
  positional: ["query"],

  async run({ limit, path, language, kind, explain, ...args }, context) {
    const { services, refs } = context;
    const query = parseQuery(args.query);
    const well = appliedWell(args.well, context);
    const glob = path && projectPath(path, context);
    const within = boundsOf(well, glob);

    const offset = offsetOf(args.cursor);
    const { found: best, isCutShort } = await searchSpans(services, refs, {
      query,
      limit,
      offset,
      within,
      language,
      kind,
    });
    context.warnIfStale("words");
    if (isCutShort) context.warn(CUT_SHORT);
    if (best.length === 0) await warnOfEmptyFilters(glob, language, context);
    if (args.query.includes("\n") || query.terms.length > LIMITS.searchKeywords) {
      context.warn("Search goes by a query's first words. For a whole report or question, kairos_explore does better.");
    }

    const snippetOf = snippetMaker(query);
    const hits = fit(
      best.map(({ view, span, lines, score, signals }) => ({
        ...context.whereFrom(view),
        span_id: span.id,
        artifact_id: splitSpanId(span.id)[0],
        name: span.name,
        qualified_name: span.qualified_name,
        span_kind: span.kind,
        score: round(score),
        ...snippetOf(lines, span),
        ...context.locate(span, view),
        ...(explain && { signals: signals() }),
      })),
      context.budget,
    );
    const shown = hits.map(({ provenance, snippet }, at) => ({
      view: best[at]?.view,
      path: provenance.source_path,
      text: snippet,
    }));
    await Promise.all(
      [...groupBy(shown, ({ view }) => view)].map(([view, texts]) => warnOfMasking(context, texts, view)),
    );
    const rest = hits.length < best.length ? offset + hits.length : undefined;
    return { hits, ...context.reading, well: well?.name ?? null, ...continuation(rest) };
  },

  render(result) {
    const well = result.well === null ? "" : `, well ${result.well}`;
    const idOf = renderId(result.hits);
    const hits = result.hits.map((hit) => {
      const { provenance, snippet, snippet_lines, signals } = hit;
      const parts = Object.entries(signals ?? {});
      const explanation = parts.map(([signal, value]) => `${signal} ${round(value)}`).join(", ");
      const project = hit.project ? `${hit.project}: ` : "";
      return [
        oneLine(`${project}${renderPlace(provenance)} ${hit.span_kind} ${hit.qualified_name}${idOf(hit)}`),
        ...snippet.split("\n").map((line, index) => `  ${snippet_lines[index] ?? provenance.start_line}: ${line}`),
        ...(signals ? [`  score ${hit.score} = ${explanation}`] : []),
      ].join("\n");
    });
    const heading = `${plural(hits.length, "hit")} in ${renderReading(result)}${well}`;
    return [heading, ...hits, ...renderLinks(result.hits), ...legendOf(result.hits)].join("\n");
  },
});
