/** What a call does when it finds the database damaged, or an index unfinished. */
import type { Catalog } from "../model/catalog.ts";
import { DamagedDatabase, describeDamage } from "../model/damage.ts";
import { messageOf } from "../model/errors.ts";
import type { Services } from "../model/services.ts";
import type { Tool } from "./tool.ts";

/** Mends the database if an error says that it is damaged, and tells what was done. */
export async function mend(error: unknown, { indexes, log }: Services): Promise<string | undefined> {
  if (!(error instanceof DamagedDatabase)) return undefined;
  try {
    const damage = await indexes.repair(error.suspects);
    if (damage) log({ level: "error", event: "database_damaged", cause: describeDamage(damage) });
    return damage && describeDamage(damage);
  } catch (cause) {
    log({ level: "error", event: "repair_failed", cause: messageOf(cause) });
    return undefined;
  }
}

/** A read of code helps to fill an index that is being rebuilt. Says whether it did, so that the catalog has changed. */
export async function helpRebuild(tool: Tool, { refs }: Catalog, { indexes }: Services): Promise<boolean> {
  const helps = tool.scope === "ref" && tool.effect === "read" && refs.some(({ unfinished }) => unfinished.length > 0);
  if (helps) await indexes.rebuildForAMoment();
  return helps;
}
