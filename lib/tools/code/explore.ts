import * as z from "zod";
import { readBodies } from "../../code/explore/bodies.ts";
import { excerptsOf } from "../../code/explore/excerpts.ts";
import { readShortlist, shortlist } from "../../code/explore/explore.ts";
import { WORTH, weaknessOf, withLikelihoods } from "../../code/explore/likelihood.ts";
import { findRelated, prefetchRelated } from "../../code/explore/related.ts";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { withCopiesSetBack } from "../../code/rank/copies.ts";
import { rank } from "../../code/rank/rank.ts";
import { weightsFor } from "../../code/rank/signals.ts";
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

    const weights = weightsFor(report);
    const listed = Math.max(limit, offset + 1, Math.min(limit * (1 + FURTHER.perHit), FURTHER.inAll));
    const ranked = withLikelihoods(withCopiesSetBack(rank(candidates, weights), listed, weights), weights);
    const weakness = weaknessOf(ranked, short.question);
    if (weakness) context.warn(weakness);
    const wanted = ranked.slice(offset, Math.max(limit, offset + 1));
    const reserved = Math.min(budget, context.budget * SOURCE_SHARE) + context.budget * RELATED_SHARE;
    const places = fit(wanted.map(hitViewer(report, context)), context.budget - reserved);
    const best = wanted.slice(0, places.length);
    const spans = best.map(({ span }) => span);
    const rest = best.length < wanted.length ? [] : ranked.slice(offset + best.length);
    const further = fit(
      furtherOf(rest.filter(({ likelihood }) => likelihood >= WORTH.line)),
      context.budget * RELATED_SHARE,
    );
    const shown = best.slice(0, 1 + best.findLastIndex(({ likelihood }) => likelihood >= WORTH.code));
    const likelihoods = new Map(ranked.map(({ span, likelihood }) => [span.id, likelihood]));

    const leading = spans.slice(0, ANCHORED_HITS);
    const [bodies, anchored, overlaps, { neighbours, partial }] = await Promise.all([
      readBodies(services.code, shown, { terms: short.question.terms, report, budget }),
      anchoredTo(context, { paths: leading.map(({ path }) => path), definitions: leading }, ANCHORED_ENTRIES),
      overlapsAt(context, team, spans),
      findRelated(graph, spans.slice(0, Math.max(1, shown.length)).filter(isDefinition).slice(0, EXPLAINED_HITS), {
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
    const hits = places.map((hit, at) => {
      const own = overlaps.filter((overlap) => isAt({ ...hit, path: hit.provenance.source_path }, overlap));
      return { ...hit, ...excerpts[at], ...(own.length > 0 && { overlaps: own }) };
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
