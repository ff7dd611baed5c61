import { READERS } from "../../model/access.ts";
import { oneLine } from "../../model/text.ts";
import type { WellMember } from "../../model/wells.ts";
import type { Context } from "../context.ts";
import { type Continuation, cursorArgument, page } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { wellNameArgument } from "./applied.ts";
import { findWell, renderWell, type ShownWell, shownWell } from "./shown.ts";

type ListedMember = WellMember & { gone: boolean };

export interface Listing extends Continuation {
  wells: (Omit<ShownWell, "members"> & { active: boolean; members?: ListedMember[] })[];
  members?: ListedMember[];
}

/** Marks the members that no longer stand for any code on the ref being read. */
async function checked(members: WellMember[], context: Context): Promise<ListedMember[]> {
  const ref = context.findRef();
  const reach = await Promise.all(members.map((member) => ref && context.services.wells.reaches(ref, member)));
  return members.map((member, index) => ({ ...member, gone: !reach[index] }));
}

export const wellList = defineTool({
  name: "kairos_well_list",
  description: "List the wells, or with a name, that well's members.",
  toolset: "code",
  command: "well list",
  aliases: ["show"],
  roles: READERS,
  effect: "read",
  scope: "project",
  input: { name: wellNameArgument.optional(), cursor: cursorArgument },
  positional: ["name"],

  async run({ name, cursor }, context): Promise<Listing> {
    const project = context.chosen?.record;
    const found = name
      ? [await findWell(name, context)]
      : project
        ? await context.services.wells.list(project.key)
        : [];
    const summaries = found.map((well) => {
      const { members: _members, ...summary } = shownWell(well, 0);
      return { ...summary, active: well.name === context.activeWell?.name };
    });
    if (!name) {
      const [wells, rest] = page(summaries, cursor, context.budget);
      return { wells, ...rest };
    }
    const [listed, rest] = page(found[0]?.members ?? [], cursor, context.budget / 4);
    const members = await checked(listed, context);
    return { wells: summaries.map((well) => ({ ...well, members })), members, ...rest };
  },

  render({ wells, members = [], project }) {
    if (wells.length === 0) return `${project} has no wells. Make one with kairos_well_create.`;
    return [
      ...wells.map((well) => `${renderWell(well)}${well.active ? " [in use]" : ""}`),
      ...members.map(
        ({ kind, id, label = "", gone }) => `  ${oneLine(`${kind} ${id} ${label} ${gone ? "(gone)" : ""}`)}`,
      ),
    ].join("\n");
  },
});
