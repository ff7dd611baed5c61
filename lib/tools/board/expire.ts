import { groupBy } from "../../model/lists.ts";
import type { Services } from "../../model/services.ts";
import { expiry } from "./records.ts";

/** A step of the sweep. An entry that an agent renews meanwhile makes its project wait for the next round. */
export async function expireEntries({ board }: Services, now: number): Promise<number> {
  let removed = 0;
  for (const [project, expired] of groupBy(await board.expired(now), (placed) => placed.project)) {
    const entries = expired.map((placed) => placed.record);
    removed += (await board.commit(project, expiry(project, entries, now), now))?.length ?? 0;
  }
  return removed;
}
