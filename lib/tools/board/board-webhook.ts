import * as z from "zod";
import { ADMINS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { plural } from "../../model/text.ts";
import { defineTool } from "../tool.ts";
import { ACTIONS } from "./records.ts";
import { newSecret } from "./webhook.ts";

const address = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL" })
  .max(LIMITS.pathChars)
  .refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), "must have no name or password");

export const boardWebhook = defineTool({
  name: "kairos_board_webhook",
  description:
    "Show or set where a project's questions to people are posted. Setting it gives the signing secret, once.",
  command: "board webhook",
  effect: "update",
  scope: "project",
  roles: ADMINS,
  positional: ["address"],
  input: { address: address.optional(), remove: z.boolean().optional() },

  async run({ address: url, remove }, context) {
    const { services, caller } = context;
    if (caller.projects) {
      throw new HiveError("forbidden", "The server would call that address, so this needs an admin of every project.");
    }
    if (url && remove) throw new HiveError("invalid", "Pass an address or `remove`, and not both.");
    const { id } = context.project;
    const settings = await services.board.settings(id);
    const webhook = url ? { url, secret: newSecret() } : remove ? undefined : settings.webhook;
    // The rest of the address is often a secret itself.
    const host = webhook ? new URL(webhook.url).host : null;
    if (url || remove) {
      const activity = context.activity(ACTIONS.configured, id, `webhook ${host ?? "removed"}`);
      await services.board.saveSettings(id, { ...settings, webhook }, activity);
    }
    return { host, ...(url && { secret: webhook?.secret }), undelivered: await services.board.deliveries.count(id) };
  },

  render: ({ project, host, secret, undelivered }) =>
    [
      host ? `Questions to the people of ${project} are posted to ${host}.` : `${project} has no webhook.`,
      ...(secret ? [`They are signed with ${secret}, which is not shown again.`] : []),
      ...(host && undelivered > 0 ? [`It has yet to accept ${plural(undelivered, "question")}.`] : []),
    ].join("\n"),
});
