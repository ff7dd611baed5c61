/** An agent that connects by URL runs no hook, so its news comes with the reply to whatever it calls. */
import { LRUCache } from "lru-cache";
import { READERS } from "../../model/access.ts";
import type { Ref } from "../../model/catalog.ts";
import { messageOf } from "../../model/errors.ts";
import { isPersonalRef } from "../../model/names.ts";
import type { Context } from "../context.ts";
import type { Declaration } from "../tool.ts";
import { findNews, stateOf } from "./find.ts";

const REMEMBERED_AGENTS = 5000;

/** The state of the refs when each agent's news was last looked for. Forgetting one costs a search, and no repeat. */
const lastStates = new LRUCache<string, string>({ max: REMEMBERED_AGENTS });

/** The ref that the call reads, if that is the caller's own checkout or the branch that its URL names. */
function namedRef(context: Context): Ref | undefined {
  const { caller, connection, scope } = context;
  const ref = context.findRef();
  const isOfConnection = scope.ref !== undefined && scope.ref === connection.defaults?.ref;
  return ref && (isOfConnection || ref.name.startsWith(`~${caller.name}/`)) ? ref : undefined;
}

/** The checkout of a member who has only one. With more, any of them may be another agent's. */
function onlyCheckout({ caller }: Context, refs: Ref[]): Ref | undefined {
  const own = refs.filter(({ name }) => isPersonalRef(name) && name.startsWith(`~${caller.name}/`));
  const checkouts = new Set(own.map(({ name }) => name.split("/")[1]));
  return checkouts.size === 1 ? own.sort((a, b) => b.snapshot - a.snapshot)[0] : undefined;
}

/**
 * Call it before a tool runs, so that the list of refs shares that tool's first round trip. What it
 * gives is called after the tool has succeeded, and never fails.
 */
export function watchForNews(tool: Declaration, context: Context): () => Promise<void> {
  const { connection, caller, agent, chosen, services } = context;
  const { checkout, quiet } = connection.defaults ?? {};
  const isByUrl = connection.origin !== undefined && !checkout && !quiet && READERS.includes(caller.role);
  const named = isByUrl && tool.toolset && chosen?.record ? namedRef(context) : undefined;
  const mayHaveOne = isByUrl && tool.toolset && caller.role === "member" && !context.scope.directory;
  if (!named && !mayHaveOne) return async () => {};
  const reading = context.everyRef().catch(() => []);

  return async () => {
    const refs = await reading;
    const ref = named ?? onlyCheckout(context, refs);
    if (!ref) return;
    const [key, state] = [`${ref.project} ${ref.name} ${agent.label}`, stateOf(refs)];
    try {
      if (lastStates.get(key) !== state && (await findNews(context, ref, refs))) lastStates.set(key, state);
    } catch (error) {
      services.log({ level: "error", event: "news_failed", cause: messageOf(error) });
    }
  };
}
