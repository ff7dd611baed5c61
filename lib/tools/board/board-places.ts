import * as z from "zod";
import { FIELDS } from "../../board/fields.ts";
import { IDS_A_LOOKUP, placeOnBoard } from "../../board/task-identity.ts";
import { READERS } from "../../model/access.ts";
import { defineTool } from "../tool.ts";
import { lookUp } from "./records.ts";

export const boardPlaces = defineTool({
  name: "kairos_board_places",
  description: "Say where in their files some tasks stood, so that an import can tell those of one title apart.",
  effect: "read",
  scope: "project",
  roles: READERS,
  input: { ids: z.array(FIELDS.id).max(IDS_A_LOOKUP) },

  async run({ ids }, context) {
    return { places: (await lookUp(context, ids)).map(placeOnBoard) };
  },

  render: ({ places }) => places.map((place) => JSON.stringify(place)).join("\n"),
});
