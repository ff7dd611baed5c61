import * as z from "zod";
import { changedFiles, type FileChange, pathsOf } from "../../code/changes/files.ts";
import { READERS } from "../../model/access.ts";
import { pathFilter } from "../../model/globs.ts";
import { LIMITS } from "../../model/limits.ts";
import { anchoredTo, renderAnchored } from "../board/anchored.ts";
import { projectPath } from "../code/find.ts";
import { cursorArgument } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { baseArgument, baseOf } from "./base.ts";
import { type AffectedSymbol, readCodeReport, shownFile } from "./code-report.ts";
import { pageLists, type Room } from "./lists.ts";
import { affectedElsewhere } from "./other-projects.ts";
import { overlapsOfRef, readTeamWork, renderCollisions } from "./overlaps.ts";
import { pagePatches } from "./patches.ts";
import { renderCodeReport, section } from "./report-text.ts";

/** The board's two lists take the rest. */
const ROOMS = {
  files: { share: 0.1, most: 100 },
  symbols: { share: 0.2, most: 100 },
  dangling: { share: 0.15, most: 200, takesSpare: true },
  affected: { share: 0.13, most: 25 },
  tests: { share: 0.15, most: 8 },
  overlaps: { share: 0.12, most: 20 },
};
/** The first page has the tests that are worth running now. Whoever asks for more wants the long tail. */
const LATER_ROOMS = { ...ROOMS, tests: { share: 0.15, most: 100 } };
const NO_ROOM: Room = { share: 0, most: 0 };
const ROOMS_FOR_TESTS = {
  ...{ files: NO_ROOM, symbols: NO_ROOM, dangling: NO_ROOM, affected: NO_ROOM, overlaps: NO_ROOM },
  tests: { share: 1, most: Number.MAX_SAFE_INTEGER },
};
/** Of the first page with `diff`. Later pages have nothing but patches. */
const PATCHES_SHARE = 0.6;
const NOTHING_ELSE = {
  ...{ symbols: [], dangling: [], affected: [], tests: [], overlaps: [], tasks: [], memory: [] },
  totals: { symbols: 0, dangling: 0, affected: 0, tests: 0, overlaps: 0 },
};
/** The places that the board is asked about, and the entries of each kind that are shown. */
const MAX_ANCHORED_PLACES = 300;
const ANCHORED_SHOWN = 5;

export const changes = defineTool({
  name: "kairos_changes",
  description:
    "What your branch and uncommitted edits break, what they change and affect, the tests to run, " +
    "and who you collide with.",
  toolset: "code",
  command: "changes",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    base: baseArgument,
    diff: z.boolean().optional().describe("With each file's patch"),
    path: z.string().max(LIMITS.pathChars).optional().describe("A glob: list only these files"),
    tests_only: z.boolean().optional().describe("Only the tests' paths"),
    cursor: cursorArgument,
  },

  async run({ diff, path, tests_only, cursor, ...args }, context) {
    context.outlineOnly();
    const { ref } = context;
    const base = await baseOf(context, ref, args.base);
    const heading = { ...context.reading, base: base.shown };
    const isChosen = path ? pathFilter([{ kind: "glob", id: projectPath(path, context) }]) : () => true;
    const chosen = (files: FileChange[]): FileChange[] => files.filter((file) => pathsOf(file).some(isChosen));
    if (diff) context.requireText(ref);
    if (diff && cursor && !tests_only) {
      const files = chosen(changedFiles(await context.services.changes.differences(base.view, ref)));
      const patches = await pagePatches(context, { files, cursor, room: context.budget });
      return { ...heading, ...NOTHING_ELSE, ...patches, totals: { ...NOTHING_ELSE.totals, files: files.length } };
    }

    const [{ comparison, impact, verdict, lists }, team] = await Promise.all([
      readCodeReport(context, ref, base),
      readTeamWork(context),
    ]);
    if (tests_only) {
      const tests = lists.tests.map(({ source_path }) => ({ source_path, reason: "" }));
      const paged = pageLists({ ...lists, tests, overlaps: [] }, ROOMS_FOR_TESTS, cursor, context.budget);
      return { ...heading, verdict, ...paged, tasks: [], memory: [], tests_only };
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
    const doubt = ({ confidence }: AffectedSymbol): number => Number(confidence !== "resolved");
    const affected = [...lists.affected, ...elsewhere].sort((a, b) => doubt(a) - doubt(b) || a.depth - b.depth);
    const symbols = lists.symbols.filter(({ source_path }) => isChosen(source_path));
    const all = { ...lists, files: chosen(files).map(shownFile), symbols, affected, overlaps };
    const listsRoom = context.budget * (diff ? 1 - PATCHES_SHARE : 1);
    const report = {
      ...heading,
      verdict,
      ...pageLists(all, cursor ? LATER_ROOMS : ROOMS, cursor, listsRoom),
      tasks,
      memory: memories,
    };
    if (!diff) return report;

    const request = { files: chosen(files), known: comparison.sources, room: context.budget * PATCHES_SHARE };
    const patches = await pagePatches(context, request);
    const isCut = (["symbols", "dangling", "affected", "overlaps"] as const).some(
      (name) => report[name].length < all[name].length,
    );
    if (isCut)
      context.leaveOut(
        "With `diff` the cursor leads only to further patches. Call without it for the rest of the lists.",
      );
    return { ...report, cursor: undefined, ...patches };
  },

  render(result) {
    const { overlaps, totals, tasks, memory } = result;
    if ("tests_only" in result) return result.tests.map(({ source_path }) => source_path).join("\n");
    const patch = result.files
      .map((file) => file.patch ?? "")
      .join("")
      .replaceAll("\r\n", "\n")
      .replace(/\n$/, "");
    if (!("verdict" in result)) return patch;
    return [
      ...renderCodeReport(result),
      ...section("Overlaps", totals.overlaps, overlaps.length, renderCollisions(overlaps)),
      ...renderAnchored({ tasks, memories: memory }),
      ...(patch ? [patch] : []),
    ].join("\n");
  },
});
