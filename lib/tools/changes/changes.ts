import * as z from "zod";
import { pathsOf } from "../../code/changes/files.ts";
import { READERS } from "../../model/access.ts";
import { anchoredTo, renderAnchored } from "../board/anchored.ts";
import { cursorArgument } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { baseArgument, baseOf } from "./base.ts";
import { readCodeReport } from "./code-report.ts";
import { pageLists, type Room } from "./lists.ts";
import { affectedElsewhere } from "./other-projects.ts";
import { overlapsOfRef, readTeamWork, renderCollisions } from "./overlaps.ts";
import { renderCodeReport, section } from "./report-text.ts";

/** The board's two lists take the rest. */
const ROOMS = {
  files: { share: 0.1, most: 100 },
  symbols: { share: 0.2, most: 100 },
  dangling: { share: 0.15, most: 50 },
  affected: { share: 0.13, most: 25 },
  tests: { share: 0.15, most: 40 },
  overlaps: { share: 0.12, most: 20 },
};
const NO_ROOM: Room = { share: 0, most: 0 };
const ROOMS_FOR_TESTS = {
  ...{ files: NO_ROOM, symbols: NO_ROOM, dangling: NO_ROOM, affected: NO_ROOM, overlaps: NO_ROOM },
  tests: { share: 1, most: Number.MAX_SAFE_INTEGER },
};
/** The places that the board is asked about, and the entries of each kind that are shown. */
const MAX_ANCHORED_PLACES = 300;
const ANCHORED_SHOWN = 5;

export const changes = defineTool({
  name: "kairos_changes",
  description:
    "What your branch and uncommitted edits change: definitions, dangling uses, affected code, the tests to run, " +
    "and who you collide with.",
  toolset: "code",
  command: "changes",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    base: baseArgument,
    tests_only: z.boolean().optional().describe("Only the tests' paths"),
    cursor: cursorArgument,
  },

  async run({ tests_only, cursor, ...args }, context) {
    context.outlineOnly();
    const { ref } = context;
    const base = await baseOf(context, ref, args.base);
    const [{ comparison, impact, lists }, team] = await Promise.all([
      readCodeReport(context, ref, base),
      readTeamWork(context),
    ]);
    const heading = { ...context.reading, base: base.shown };
    if (tests_only) {
      const tests = lists.tests.map(({ source_path }) => ({ source_path, reason: "" }));
      const paged = pageLists({ ...lists, tests, overlaps: [] }, ROOMS_FOR_TESTS, cursor, context.budget);
      return { ...heading, ...paged, tasks: [], memory: [], tests_only };
    }

    const { files, definitions } = comparison;
    const spanIds = definitions.flatMap(({ before, after }) => [before?.span.id ?? [], after?.span.id ?? []].flat());
    const places = {
      paths: files.flatMap(pathsOf).slice(0, MAX_ANCHORED_PLACES),
      spanIds: spanIds.slice(0, MAX_ANCHORED_PLACES),
    };
    const [elsewhere, overlaps, { tasks, memories }] = await Promise.all([
      affectedElsewhere(context, comparison, impact),
      overlapsOfRef(context, team, ref),
      anchoredTo(context, places, ANCHORED_SHOWN),
    ]);
    const affected = [...lists.affected, ...elsewhere].sort((a, b) => a.depth - b.depth);
    return {
      ...heading,
      ...pageLists({ ...lists, affected, overlaps }, ROOMS, cursor, context.budget),
      tasks,
      memory: memories,
    };
  },

  render(result) {
    const { overlaps, totals, tasks, memory } = result;
    if ("tests_only" in result) return result.tests.map(({ source_path }) => source_path).join("\n");
    return [
      ...renderCodeReport(result),
      ...section("Overlaps", totals.overlaps, overlaps.length, renderCollisions(overlaps)),
      ...renderAnchored({ tasks, memories: memory }),
    ].join("\n");
  },
});
