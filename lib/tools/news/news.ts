import * as z from "zod";
import { activeClaim, isHolder } from "../../board/claims.ts";
import { LABELS } from "../../board/labels.ts";
import { READERS } from "../../model/access.ts";
import { openTasks } from "../board/records.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { findNews, findStillBroken, stateOf } from "./find.ts";
import { heldNotice } from "./wording.ts";

async function findHeldTasks(context: Context): Promise<void> {
  const doing = await openTasks(context, [LABELS.tag("doing")]);
  const held = doing.filter((task) => isHolder(task, context.agent) && activeClaim(task, context.now));
  for (const task of held) context.notify({ ...heldNotice(task), key: `held:${task.id}` });
}

export const news = defineTool({
  name: "kairos_news",
  description:
    "What this agent has yet to hear, as `notices`: uses that its edits broke, collisions, decisions about the " +
    "code that it changed, and questions. `kairos hook` calls it.",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: {
    since: z.string().max(64).optional().describe("The `state` of the last reply, which saves a search"),
    stopping: z
      .enum(["agent", "subagent"])
      .optional()
      .describe("Tells instead which tasks are still held and, to an agent, what is still broken"),
  },

  async run({ since, stopping }, context): Promise<{ ref: string | null; state: string }> {
    const ref = context.findRef();
    if (stopping) {
      // A subagent shares its checkout, and what is broken there is for its parent to hear.
      if (ref && stopping === "agent") await findStillBroken(context, ref);
      await findHeldTasks(context);
      return { ref: ref?.name ?? null, state: "" };
    }
    const refs = await context.everyRef();
    const state = stateOf(refs);
    const isAll = !ref || state === since || (await findNews(context, ref, refs));
    return { ref: ref?.name ?? null, state: isAll ? state : "" };
  },

  render: ({ notices }) => (notices ? "News:" : "No news."),
});
