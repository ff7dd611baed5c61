import * as z from "zod";
import { MEMBERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { artifactId } from "../../model/ids.ts";
import { projectPath } from "../code/find.ts";
import { defineTool } from "../tool.ts";
import { memberArgument } from "./add-member.ts";
import { wellNameArgument } from "./applied.ts";
import { findWell, renderWell, shownWell } from "./shown.ts";

export const wellRemove = defineTool({
  name: "kairos_well_remove",
  description: "Remove the member `id` from a well, or with `delete` the whole well.",
  toolset: "code",
  command: "well remove",
  roles: MEMBERS,
  effect: "destructive",
  scope: "project",
  input: { name: wellNameArgument, id: memberArgument.optional(), delete: z.boolean().optional() },
  positional: ["name", "id"],

  async run({ name, id, delete: deletes = false }, context) {
    if (deletes === (id !== undefined)) {
      throw new HiveError("invalid", "Pass either `id`, to remove one member, or `delete: true`, to delete the well.");
    }
    const { wells, activity } = context.services;
    const { project, members } = await findWell(name, context);
    if (id === undefined) {
      await wells.delete(project, name);
      await activity.record([context.activity("well.deleted", name)]);
      return { name, deleted: true, well: null };
    }
    const path = projectPath(id, context);
    const member = members.find((candidate) => candidate.id === path || artifactId(candidate.id) === id);
    if (!member) throw new HiveError("not_found", `"${id}" is not a member of "${name}". kairos_well_list names them.`);
    const well = await wells.removeMember(project, name, member.id);
    await activity.record([context.activity("well.narrowed", name, member.label ?? member.id)]);
    return { name, deleted: false, well: well ? shownWell(well, context.budget / 2) : null };
  },

  render: ({ name, well }) => (well ? `Removed it from the well ${renderWell(well)}` : `Deleted the well ${name}.`),
});
