import * as z from "zod";
import { readBodies } from "../../code/explore/bodies.ts";
import { excerptsOf } from "../../code/explore/excerpts.ts";
import { findCandidates, rank } from "../../code/explore/rank.ts";
import { findRelated } from "../../code/explore/related.ts";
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
import { type Explored, hitViewer, relatedOf, renderExplored } from "./explore-reply.ts";
import { reportOf } from "./explore-report.ts";
import { boundsOf, warnOfEmptyFilters } from "./filters.ts";
import { projectPath } from "./find.ts";

/** The best hits, whose neighbours in the graph are given. */
const EXPLAINED_HITS = 3;
/** And those whose anchored tasks and memories are, with how many of each. */
const ANCHORED_HITS = 5;
const ANCHORED_ENTRIES = 5;
/** Of six, after those for the caller, the postings and the candidates' text. Reading a task takes one. */
const GRAPH_ROUND_TRIPS = 3;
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
    const [{ candidates, evidence }, team] = await Promise.all([
      findCandidates(services, ref, report, filter),
      readTeamWork(context),
    ]);
    context.warnIfStale("words");
    if (candidates.length === 0) await warnOfEmptyFilters(glob, language, context);

    const ranked = rank(candidates);
    const wanted = ranked.slice(offset, Math.max(limit, offset + 1));
    const reserved = Math.min(budget, context.budget * SOURCE_SHARE) + context.budget * RELATED_SHARE;
    const places = fit(wanted.map(hitViewer(report, context)), context.budget - reserved);
    const best = wanted.slice(0, places.length);
    const spans = best.map(({ span }) => span);
    const scores = new Map(ranked.map(({ span, score }) => [span.id, score]));

    const [bodies, anchored, overlaps, { neighbours, partial }] = await Promise.all([
      readBodies(services.code, best, { terms: evidence.terms, report, budget }),
      anchoredTo(context, { paths: spans.slice(0, ANCHORED_HITS).map((span) => span.path) }, ANCHORED_ENTRIES),
      overlapsAt(context, team, spans),
      findRelated(new CodeGraph(services.graph, ref), spans.filter(isDefinition).slice(0, EXPLAINED_HITS), {
        roundTrips: GRAPH_ROUND_TRIPS - (task_id ? 1 : 0),
        relevanceOf: ({ id }) => Math.exp(scores.get(id) ?? Number.NEGATIVE_INFINITY),
        paths: new Set(candidates.map(({ span }) => span.path)),
      }),
    ]);

    const room = context.budget - sizeOf([places, anchored, overlaps]);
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
      related,
      more_related: [...new Set([...partial, ...allRelated.slice(related.length).map(({ of }) => of)])],
      tasks: anchored.tasks.filter(({ id }) => id !== task_id),
      memory: anchored.memories,
      ...context.reading,
      well: well?.name ?? null,
      ...continuation(best.length < wanted.length ? offset + best.length : undefined),
    };
  },

  render: renderExplored,
});
