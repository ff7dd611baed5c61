import * as z from "zod";
import { READERS } from "../../model/access.ts";
import { SPAN_KINDS } from "../../model/code.ts";
import { splitSpanId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { FILE_KINDS } from "../../model/structure.ts";
import { oneLine, plural } from "../../model/text.ts";
import type { Bounds } from "../../model/wells.ts";
import { parseQuery } from "../../search/query.ts";
import { searchSpans } from "../../search/search.ts";
import { namesOf, SIGNALS, type Signals } from "../../search/signals.ts";
import { snippetMaker } from "../../search/snippet.ts";
import type { Context } from "../context.ts";
import { continuation, cursorArgument, fit, offsetOf } from "../paging.ts";
import { renderReading } from "../render.ts";
import { defineTool } from "../tool.ts";
import { appliedWell, wellArgument } from "../wells/applied.ts";
import { projectPath } from "./find.ts";

const round = (score: number): number => Math.round(score * 1000) / 1000;

/** What the signals of these hits mean. */
function legendOf(hits: { signals?: Signals }[]): string[] {
  const names = namesOf(SIGNALS).filter((name) => hits.some((hit) => hit.signals?.[name]));
  const width = Math.max(...names.map((name) => name.length));
  const rows = names.map((name) => `  ${name.padEnd(width)}  ${SIGNALS[name].reason}`);
  return rows.length > 0 ? ["Signals:", ...rows] : [];
}

async function warnIfAbsent(language: string, context: Context): Promise<void> {
  const totals = await Promise.all(context.refs.map((ref) => context.services.code.totals(ref)));
  const known = [...new Set(totals.flatMap(({ languages }) => Object.keys(languages)))];
  if (!known.includes(language)) context.warn(`No file is in "${language}". The languages here: ${known.join(", ")}.`);
}

export const search = defineTool({
  name: "kairos_search",
  description:
    'Search the code and docs by symbol name or in plain words. Also takes "a phrase", prefix* and AND, OR, NOT. ' +
    "Gives the best spans, with exact source links.",
  toolset: "code",
  command: "search",
  roles: READERS,
  effect: "read",
  scope: "ref",
  acrossProjects: true,
  input: {
    query: z.string().max(LIMITS.queryChars),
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
    const within: Bounds[] = well ? [well.members] : [];
    if (path) within.push([{ kind: "glob", id: projectPath(path, context) }]);

    const offset = offsetOf(args.cursor);
    const best = await searchSpans(services, refs, { query, limit, offset, within, language, kind });
    context.warnIfStale("words");
    if (language && best.length === 0) await warnIfAbsent(language, context);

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
    const rest = hits.length < best.length ? offset + hits.length : undefined;
    return { hits, ...context.reading, well: well?.name ?? null, ...continuation(rest) };
  },

  render(result) {
    const well = result.well === null ? "" : `, well ${result.well}`;
    const hits = result.hits.map(({ provenance: at, snippet, snippet_lines, signals, ...hit }) => {
      const parts = Object.entries(signals ?? {});
      const explanation = parts.map(([signal, value]) => `${signal} ${round(value)}`).join(", ");
      const project = hit.project ? `${hit.project}: ` : "";
      const place = `${project}${at.source_path}:${at.start_line}-${at.end_line}${at.page ? ` page ${at.page}` : ""}`;
      return [
        oneLine(`${place} ${hit.span_kind} ${hit.qualified_name} [${hit.span_id}]`),
        ...snippet.split("\n").map((line, index) => `  ${snippet_lines[index] ?? at.start_line}: ${line}`),
        ...(signals ? [`  score ${hit.score} = ${explanation}`] : []),
        `  ${hit.source_link}`,
      ].join("\n");
    });
    const heading = `${plural(hits.length, "hit")} in ${renderReading(result)}${well}`;
    return [heading, ...hits, ...legendOf(result.hits)].join("\n");
  },
});
