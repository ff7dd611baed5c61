import { collisionsIn, subjectOf } from "../../code/changes/team-work.ts";
import { READERS } from "../../model/access.ts";
import { isDirty } from "../../model/catalog.ts";
import { oneLine, plural } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { cursorArgument } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { shownSymbols } from "./code-report.ts";
import { pageLists } from "./lists.ts";
import { readTeamWork, renderWriter } from "./overlaps.ts";

/** Of each ref. kairos_changes has them all. */
const FILES_SHOWN = 10;
const SYMBOLS_SHOWN = 15;
const ROOMS = { refs: { share: 0.75, most: 100 }, overlaps: { share: 0.25, most: 100 } };

export const workInProgress = defineTool({
  name: "kairos_work_in_progress",
  description:
    "Say who is changing what now: every live ref with its changes, and the definitions on which they overlap.",
  command: "ref work",
  roles: READERS,
  effect: "read",
  scope: "project",
  input: { cursor: cursorArgument },

  async run({ cursor }, context) {
    const team = await readTeamWork(context);
    const [shared, all] = await Promise.all([team.edits(team.sharedPaths), team.edits()]);
    if (team.isPartial) context.warn("The refs change more code than was read, so some list only their files.");
    const refs = team.works.map(({ ref, files }) => ({
      ref: ref.name,
      writer: ref.writer,
      since: iso(ref.changed_since),
      indexed_at: iso(ref.indexed_at),
      dirty: isDirty(ref.source),
      file_count: files.length,
      files: files.slice(0, FILES_SHOWN).map(({ path }) => path),
      symbols: shownSymbols(all.filter((edit) => edit.ref === ref).map(({ change }) => change))
        .slice(0, SYMBOLS_SHOWN)
        .map(({ qualified_name, source_path, change }) => ({ qualified_name, source_path, change })),
    }));
    const overlaps = collisionsIn(shared).flatMap(([first, ...others]) => {
      if (!first) return [];
      const { file, span } = subjectOf(first.change);
      const names = new Set([first, ...others].map(({ ref }) => ref.name));
      return { qualified_name: span.qualified_name, source_path: file.path, refs: [...names] };
    });
    return pageLists({ refs, overlaps }, ROOMS, cursor, context.budget);
  },

  render: ({ refs, overlaps }) =>
    [
      ...refs.map(({ file_count, symbols, files, ...work }) => {
        const what = symbols.length > 0 ? symbols.map(({ qualified_name }) => qualified_name) : files;
        return `${renderWriter(work)}: ${plural(file_count, "file")}, ${oneLine(what.join(", "))}`;
      }),
      ...overlaps.map(({ source_path, qualified_name, refs: names }) =>
        oneLine(`Overlap: ${source_path}: ${qualified_name} on ${names.join(" and ")}`),
      ),
    ].join("\n") || "No ref that was written in the last 7 days differs from where it left the default ref.",
});
