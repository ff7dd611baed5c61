import * as z from "zod";
import { ADMINS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { defineTool } from "../tool.ts";
import { ACTIONS } from "./records.ts";

export const boardAcceptLoss = defineTool({
  name: "kairos_board_accept_loss",
  description:
    "Go on without the records that Chroma lost before an upgrade. Where it has an older text of one, that is taken.",
  command: "board accept-loss",
  effect: "destructive",
  scope: "project",
  roles: ADMINS,
  input: { confirm: z.boolean().default(false).describe("Needed, since the board then stops saying that it is short") },

  async run({ confirm }, context) {
    const { services, projectId, now } = context;
    if (!confirm) {
      const advice = "First try restoring Chroma, or `kairos import` with an export. Then pass --confirm.";
      throw new HiveError("invalid", `This gives up on the records that the board lacks. ${advice}`);
    }
    const accepted = await services.board.acceptLoss(projectId, now);
    const line = context.activity(ACTIONS.lossAccepted, projectId, plural(accepted, "record"));
    if (accepted > 0) await services.activity.record([line]);
    return { accepted };
  },

  render: ({ accepted }) => `Accepted the loss of ${plural(accepted, "record")}. Repeat if the board is still short.`,
});
