import type { View } from "./view.ts";

/** Upkeep of the indexes, which are derived from the stored facts. Each call is one bounded step. */
export interface IndexStore {
  /** The names of the indexes that an earlier release built for this view, or that it has yet to get. */
  stale(view: View): string[];
  /** False when nothing is stale any more. */
  rebuild(now: number): Promise<boolean>;
  /** Drops some that were replaced before then, and says how many. */
  dropRetired(before: number): Promise<number>;
  /** Drops those of one deleted project whose files have all been swept. Zero when there is none. */
  dropDeleted(): Promise<number>;
  /** Makes the indexes that have changed smaller and quicker. Zero when there is no more to gain. */
  merge(): Promise<number>;
}
