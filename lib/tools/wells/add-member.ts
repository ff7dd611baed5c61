import * as z from "zod";
import { MEMBERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { WellMember } from "../../model/wells.ts";
import { findCode, noSuchCode, projectPath } from "../code/find.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { wellNameArgument } from "./applied.ts";
import { findWell, renderWell, shownWell } from "./shown.ts";

export const memberArgument = z.string().trim().min(1).max(LIMITS.pathChars);

/** A file is kept by its path and a span by its id, so both outlive edits. A glob may match nothing yet. */
async function memberFor(id: string, context: Context): Promise<WellMember> {
  const { code, wells } = context.services;
  // Whatever may throw comes before a lookup starts, or nothing would wait for that lookup's failure.
  const { ref } = context;
  const path = projectPath(id, context);
  const [found, below] = await Promise.all([findCode(id, context), code.folder(ref, path, "", 1)]);
  if (found?.span) return { kind: "span", id, label: `${found.span.path} ${found.span.qualified_name}`.trim() };
  if (found || below.length > 0) return { kind: "path", id: found?.artifact.path ?? path };
  if (!/[*?[{]/.test(path)) throw noSuchCode(id, context);
  const glob: WellMember = { kind: "glob", id: path };
  if (!(await wells.reaches(ref, glob))) context.warn(`${path} matches no file on ${ref.name} yet.`);
  return glob;
}

export const wellAddMember = defineTool({
  name: "kairos_well_add_member",
  description: "Add code to a well. Members survive edits.",
  toolset: "code",
  command: "well add",
  aliases: ["add-member", "add_member"],
  roles: MEMBERS,
  effect: "write",
  scope: "ref",
  input: { name: wellNameArgument, id: memberArgument.describe("An artifact id, span id, path or glob") },
  positional: ["name", "id"],

  async run({ name, id }, context) {
    const [, member] = await Promise.all([findWell(name, context), memberFor(id, context)]);
    const well = await context.services.wells.addMember(context.project.key, name, member);
    if (!well) throw new HiveError("too_large", `A well holds ${LIMITS.wellMembers} members. Use a folder or a glob.`);
    await context.services.activity.record([context.activity("well.extended", name, member.label ?? member.id)]);
    return { well: shownWell(well, context.budget - LIMITS.pathChars * 3), member };
  },

  render: ({ well, member }) => `Added ${member.label ?? (member.id || "everything")} to the well ${renderWell(well)}`,
});
