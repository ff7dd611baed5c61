import * as z from "zod";
import { MEMBERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { defineTool } from "../tool.ts";
import { wellNameArgument } from "./applied.ts";
import { renderWell, shownWell } from "./shown.ts";

export const wellCreate = defineTool({
  name: "kairos_well_create",
  description: "Create a well: a named scope that holds searches and traces to the code that a task is about.",
  toolset: "code",
  command: "well create",
  roles: MEMBERS,
  effect: "write",
  scope: "project",
  input: { name: wellNameArgument, purpose: z.string().trim().max(1000).default("") },
  positional: ["name", "purpose"],

  async run({ name, purpose }, context) {
    const well = { project: context.project.key, name, purpose, created_at: context.now };
    if (!(await context.services.wells.create(well))) {
      throw new HiveError("conflict", `The well "${name}" exists already. Use it, or pick another name.`);
    }
    await context.services.activity.record([context.activity("well.created", name)]);
    return { well: shownWell({ ...well, members: [] }, context.budget) };
  },

  render: ({ well, project }) => `Created in ${project} the well ${renderWell(well)}`,
});
