import * as z from "zod";
import { ADMINS } from "../../model/access.ts";
import { BOARD_HOMES } from "../../model/board.ts";
import { HiveError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { defineTool } from "../tool.ts";

export const boardMove = defineTool({
  name: "kairos_board_move",
  description: "Move some of the workspace's tasks and memory to Chroma, or back to libSQL. Repeat until `moved` is 0.",
  effect: "write",
  scope: "workspace",
  roles: ADMINS,
  input: { to: z.enum(BOARD_HOMES) },

  async run({ to }, { services, caller, now }) {
    if (caller.projects)
      throw new HiveError("forbidden", "This moves every project, so it needs a token with them all.");
    return { moved: await services.board.relocate(to, now), to };
  },

  render: ({ moved, to }) => `Moved ${plural(moved, "record")} to ${to}.`,
});
