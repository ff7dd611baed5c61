import { UPLOADERS } from "../../model/access.ts";
import type { Collision } from "../../model/changes.ts";
import { HiveError } from "../../model/errors.ts";
import { isPersonalRef } from "../../model/names.ts";
import { Context, readingOf } from "../context.ts";
import { cursorArgument } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { openUpload, uploadIdArgument } from "../upload/open.ts";
import { baseOf } from "./base.ts";
import { readCodeReport } from "./code-report.ts";
import { pageLists } from "./lists.ts";
import { overlapsOfRef, readTeamWork, renderCollisions } from "./overlaps.ts";
import { renderCodeReport, section } from "./report-text.ts";

/** A job wants every test, and a summary of the rest. */
const ROOMS = {
  files: { share: 0.1, most: 100 },
  symbols: { share: 0.15, most: 100 },
  dangling: { share: 0.15, most: 200, takesSpare: true },
  affected: { share: 0.15, most: 25 },
  tests: { share: 0.35, most: 1000 },
  overlaps: { share: 0.1, most: 20 },
};

/** A job's summary may be public, so it tells that a checkout collides, and not whose or with what. */
function withoutPersonalNames(collision: Collision): Collision {
  if (!isPersonalRef(collision.ref)) return collision;
  const { use, ...rest } = collision;
  return { ...rest, ref: "a checkout", writer: "a teammate", ...(use && !isPersonalRef(use.ref) && { use }) };
}

export const uploadReport = defineTool({
  name: "kairos_upload_report",
  description:
    "What the caller's own upload changes since its ref left the default ref: the part of kairos_changes that is " +
    "about code and collisions. It is all that the role ci may read.",
  roles: UPLOADERS,
  effect: "read",
  scope: "project",
  input: { upload_id: uploadIdArgument, cursor: cursorArgument },

  async run({ upload_id, cursor }, context) {
    const { connection, services, project, chosen, catalog, budget } = context;
    const upload = await openUpload(upload_id, context);
    const [ref] = await services.catalog.refs(project.key, [upload.plan.ref]);
    if (ref?.snapshot !== upload.id) {
      throw new HiveError(
        "conflict",
        `"${upload.plan.ref}" does not show this upload: it is unpublished, or was replaced.`,
      );
    }
    // Whatever ref the call named, only the upload's is read.
    const own = new Context(connection, { ref: ref.name }, { ...catalog, refs: [ref] }, chosen, budget);
    const base = await baseOf(own, ref);
    const [{ lists, verdict }, team] = await Promise.all([readCodeReport(own, ref, base), readTeamWork(own)]);
    const overlaps = (await overlapsOfRef(own, team, ref)).map(withoutPersonalNames);
    for (const warning of own.warnings) context.warn(warning);
    return {
      ...readingOf(ref),
      base: base.shown,
      verdict,
      ...pageLists({ ...lists, overlaps }, ROOMS, cursor, budget),
    };
  },

  render(result) {
    const { overlaps, totals } = result;
    const collisions = section("Overlaps", totals.overlaps, overlaps.length, renderCollisions(overlaps));
    return [...renderCodeReport(result), ...collisions].join("\n");
  },
});
