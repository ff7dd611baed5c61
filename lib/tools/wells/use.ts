import * as z from "zod";
import { MEMBERS } from "../../model/access.ts";
import { DAY, iso } from "../../model/time.ts";
import { SCOPE_ARGUMENTS } from "../arguments.ts";
import { wellHolder } from "../scope.ts";
import { defineTool } from "../tool.ts";
import { findWell, renderWell, shownWell } from "./shown.ts";

/** Long enough for a task, and short enough that a forgotten well does not hide code for ever. */
const ACTIVE_FOR = DAY;

export const wellUse = defineTool({
  name: "kairos_well_use",
  description: "Hold your own searches and traces to a well for 24 hours. Omit the name to clear it.",
  toolset: "code",
  command: "well use",
  roles: MEMBERS,
  effect: "write",
  scope: "project",
  input: { name: z.string().trim().max(100).optional(), agent_id: SCOPE_ARGUMENTS.agent_id },
  positional: ["name"],

  async run({ name }, context) {
    const well = name ? await findWell(name, context) : undefined;
    const until = context.now + ACTIVE_FOR;
    const holder = { token: context.caller.name, holder: wellHolder(context.scope) };
    await context.services.wells.activate({ project: context.project.key, ...holder, name: well?.name, until });
    return { well: well ? shownWell(well, context.budget / 2) : null, active_until: well ? iso(until) : null };
  },

  render: ({ well, active_until }) =>
    well ? `Until ${active_until}, using the well ${renderWell(well)}` : "No well is in use.",
});
