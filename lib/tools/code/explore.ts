import * as z from "zod";
import { readBodies } from "../../code/explore/bodies.ts";
import { excerptsOf } from "../../code/explore/excerpts.ts";
import { readShortlist, shortlist } from "../../code/explore/explore.ts";
import { arrange, likeliestFirst, WORTH, weaknessOf } from "../../code/explore/likelihood.ts";
import { findRelated, prefetchRelated } from "../../code/explore/related.ts";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { READERS } from "../../model/access.ts";
import { isDefinition } from "../../model/code.ts";
import { LIMITS } from "../../model/limits.ts";
import { anchoredTo } from "../board/anchored.ts";
import { isAt, overlapsAt, readTeamWork } from "../changes/overlaps.ts";
import { warnOfMasking } from "../masking.ts";
import { continuation, cursorArgument, fit, offsetOf } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { appliedWell, wellArgument } from "../wells/applied.ts";
import { type Explored, furtherOf, hitViewer, relatedOf, renderExplored } from "./explore-reply.ts";
import { reportOf } from "./explore-report.ts";
import { boundsOf, warnOfEmptyFilters } from "./filters.ts";
import { projectPath } from "./find.ts";

/** The best hits, whose neighbours in the graph are given. */
const EXPLAINED_HITS = 2;
/** And those whose anchored tasks and memories are, with how many of each. */
const ANCHORED_HITS = 5;
const ANCHORED_ENTRIES = 5;
/** Of six, after those for the caller, the index's lists, its records and the candidates' text. Reading a task takes one. */
const GRAPH_ROUND_TRIPS = 2;
/** After the hits, three times as many definitions are named, but no more than this in all. */
const FURTHER = { perHit: 3, inAll: 35 };
/** The likeliest come with the line that declares them, which says more than a name. */
const HEADED_DEFINITIONS = 14;
/** Where a reply is too small for all, source keeps this part of it, and what explains the hits that part. */
const SOURCE_SHARE = 1 / 4;
const RELATED_SHARE = 1 / 8;

const sizeOf = (value: unknown): number => JSON.stringify(value).length;

export const explore = defineTool({
  name: "kairos_explore",
  description:
    "Start here. From a question, a task or a whole bug report with its stack traces, gives the likeliest " +
    "definitions with their code, callers, callees and tests, and the tasks and decisions anchored there.",
  toolset: "code",
  command: "explore",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    query: z.string().max(LIMITS.reportChars).optional(),
    task_id: z.string().trim().max(LIMITS.entryIdChars).optional(),
    budget: z.int().min(0).default(6000).describe("Characters of source"),
    limit: z.int().min(1).max(50).default(10),
    well: wellArgument,
    path: z.string().max(LIMITS.pathChars).optional().describe("A glob or a folder"),
    language: z.string().trim().toLowerCase().max(32).optional(),
    cursor: cursorArgument,
  },
  positional: ["query"],
  piped: "query",

  async run({ query, task_id, budget, limit, path, language, ...args }, context): Promise<Explored> {
    const { services, ref } = context;
    const well = appliedWell(args.well, context);
    const glob = path && projectPath(path, context);
    const offset = offsetOf(args.cursor);
    const report = await reportOf(query, task_id, context);
    const filter = { within: boundsOf(well, glob), language };
    const [short, team] = await Promise.all([shortlist(services, ref, report, filter), readTeamWork(context)]);
    const graph = new CodeGraph(services.graph, ref);
    const likeliest = short.candidates.slice(0, 2 * EXPLAINED_HITS).filter(({ span }) => isDefinition(span));
    const [candidates] = await Promise.all([
      readShortlist(services, short, report),
      prefetchRelated(
        graph,
        likeliest.map(({ file, span }) => ({ path: file.path, name: span.name })),
      ),
    ]);
    context.warnIfStale("words");
    if (candidates.length === 0) await warnOfEmptyFilters(glob, language, context);

    const arranged = arrange(candidates, short.question, Math.max(limit, offset + 1));
    const ranked = [...arranged.hits, ...arranged.rest];
    const weakness = weaknessOf(ranked, short.question);
    if (weakness) context.warn(weakness);
    const wanted = arranged.hits.slice(offset);
    const headed = new Set(budget > 0 ? likeliestFirst(ranked).slice(0, HEADED_DEFINITIONS) : []);
    const reserved = Math.min(budget, context.budget * SOURCE_SHARE) + context.budget * RELATED_SHARE;
    const places = fit(wanted.map(hitViewer(report, headed, context)), context.budget - reserved);
    const best = wanted.slice(0, places.length);
    const spans = best.map(({ span }) => span);
    const furtherCount = best.length < wanted.length ? 0 : Math.min(limit * FURTHER.perHit, FURTHER.inAll - limit);
    const rest = arranged.rest.filter(({ span, likelihood }) => isDefinition(span) && likelihood >= WORTH.line);
    const further = fit(furtherOf(rest.slice(0, Math.max(0, furtherCount)), headed), context.budget * RELATED_SHARE);
    const shown = [...best.slice(0, 1), ...likeliestFirst(best.slice(1)).filter((hit) => hit.likelihood >= WORTH.code)];
    const likelihoods = new Map(ranked.map(({ span, likelihood }) => [span.id, likelihood]));

    const explained = shown.map(({ span }) => span).filter(isDefinition);
    const leading = spans.slice(0, ANCHORED_HITS);
    const [bodies, anchored, overlaps, { neighbours, partial }] = await Promise.all([
      readBodies(services.code, shown, { terms: short.question.terms, report, budget }),
      anchoredTo(context, { paths: leading.map(({ path }) => path), definitions: leading }, ANCHORED_ENTRIES),
      overlapsAt(context, team, spans),
      findRelated(graph, explained.slice(0, EXPLAINED_HITS), {
        roundTrips: GRAPH_ROUND_TRIPS - (task_id ? 1 : 0),
        relevanceOf: ({ id }) => likelihoods.get(id) ?? 0,
        paths: new Set(candidates.map(({ span }) => span.path)),
      }),
    ]);

    const room = context.budget - sizeOf([places, further, anchored, overlaps]);
    const sourceRoom = Math.max(0, Math.min(budget, room - context.budget * RELATED_SHARE));
    if (sourceRoom < budget && sizeOf(bodies.map(({ lines }) => lines)) > sourceRoom) {
      context.leaveOut(`This reply has room for about ${Math.round(sourceRoom)} characters of source.`);
    }
    const excerpts = excerptsOf(bodies, sourceRoom);
    const hits = places.map((hit) => {
      const own = overlaps.filter((overlap) => isAt({ ...hit, path: hit.provenance.source_path }, overlap));
      return {
        ...hit,
        ...excerpts[shown.findIndex(({ span }) => span.id === hit.span_id)],
        ...(own.length > 0 && { overlaps: own }),
      };
    });
    const allRelated = relatedOf(neighbours, context);
    const related = fit(allRelated, room - sizeOf(excerpts));
    await warnOfMasking(
      context,
      hits.map(({ provenance, snippet, content }) => ({ path: provenance.source_path, text: content ?? snippet })),
    );
    return {
      hits,
      further,
      related,
      more_related: [...new Set([...partial, ...allRelated.slice(related.length).map(({ of }) => of)])],
      tasks: anchored.tasks.filter(({ id }) => id !== task_id),
      memory: anchored.memories,
      finished: anchored.finished,
      ...context.reading,
      well: well?.name ?? null,
      ...continuation(best.length < wanted.length ? offset + best.length : undefined),
    };
  },

  render: renderExplored,
});
