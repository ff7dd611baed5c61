import { collisionsInTeam } from "../../code/collisions/collisions.ts";
import type { TeamWork, Work } from "../../code/collisions/team-work.ts";
import { READERS } from "../../model/access.ts";
import { isDirty } from "../../model/catalog.ts";
import { type Change, type Overlap, renderCollisionPlace } from "../../model/changes.ts";
import { groupBy } from "../../model/lists.ts";
import { oneLine, plural } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { cursorArgument } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { pageLists } from "./lists.ts";
import { readTeamWork, renderWriter, shownPlace, shownSide, warnIfPartial } from "./overlaps.ts";

/** Of each ref. kairos_changes has them all. */
const FILES_SHOWN = 10;
const SYMBOLS_SHOWN = 15;
const ROOMS = { refs: { share: 0.75, most: 100 }, overlaps: { share: 0.25, most: 100 } };

interface ShownWork extends Pick<Overlap, "ref" | "writer" | "since"> {
  indexed_at: string;
  dirty: boolean;
  file_count: number;
  files: string[];
  symbols: { qualified_name: string; source_path: string; change: Change }[];
}

function shownWork(team: TeamWork, work: Work): ShownWork {
  const { ref } = work;
  const files = work.files.filter((file) => team.isOpen(file));
  const shown = files.slice(0, FILES_SHOWN);
  const symbols = shown.flatMap((file) =>
    (team.pending(file)?.definitions ?? []).map(({ qualified_name, change }) => ({
      qualified_name,
      source_path: file.path,
      change,
    })),
  );
  return {
    ...shownSide(ref),
    indexed_at: iso(ref.indexed_at),
    dirty: isDirty(ref.source),
    file_count: files.length,
    files: shown.map(({ path }) => path),
    symbols: symbols.slice(0, SYMBOLS_SHOWN),
  };
}

export const workInProgress = defineTool({
  name: "kairos_work_in_progress",
  description: "Say who is changing what now: every live ref with its changes, and where they collide.",
  command: "ref work",
  roles: READERS,
  effect: "read",
  scope: "project",
  input: { cursor: cursorArgument },

  async run({ cursor }, context) {
    const team = await readTeamWork(context);
    const collisions = await collisionsInTeam(team);
    await team.read(team.works.flatMap(({ files }) => files.slice(0, FILES_SHOWN)));
    warnIfPartial(context, team);
    const refs = team.works.map((work) => shownWork(team, work)).filter(({ file_count }) => file_count > 0);
    const places = groupBy(collisions, (found) => JSON.stringify(shownPlace(found)));
    const overlaps = [...places.values()].flatMap((same) => {
      const names = new Set(same.flatMap(({ own, other }) => [own.name, other.name]));
      return same[0] ? { ...shownPlace(same[0]), refs: [...names] } : [];
    });
    return pageLists({ refs, overlaps }, ROOMS, cursor, context.budget);
  },

  render: ({ refs, overlaps }) =>
    [
      ...refs.map(({ file_count, symbols, files, ...work }) => {
        const what = symbols.length > 0 ? symbols.map(({ qualified_name }) => qualified_name) : files;
        return `${renderWriter(work)}: ${plural(file_count, "file")}, ${oneLine(what.join(", "))}`;
      }),
      ...overlaps.map((overlap) => oneLine(`${renderCollisionPlace(overlap)}, on ${overlap.refs.join(" and ")}`)),
    ].join("\n") || "No ref that was written in the last 7 days differs from where it left the default ref.",
});
