import type { Damage } from "./damage.ts";

/** Upkeep of the indexes, which are derived from the stored facts. */
export interface IndexStore {
  /** One bounded step of filling the indexes that were emptied for being outdated or damaged. False when all are whole. */
  rebuild(): Promise<boolean>;
  /** Takes as many such steps as a caller can wait for. */
  rebuildForAMoment(): Promise<void>;
  /** Mends the suspects of a `DamagedDatabase` or, without any, reads every page. Undefined if all is sound. */
  repair(suspects?: string[]): Promise<Damage | undefined>;
  /** Makes the indexes that have changed smaller and quicker. Zero when there is no more to gain. */
  merge(): Promise<number>;
  /**
   * Rewrites the indexes without the rows that were deleted. Zero when none is left. Unless `atOnce`,
   * a large database does this and the next only now and then.
   */
  compact(now: number, atOnce: boolean): Promise<number>;
  /** Erases what deleted rows have left in the file and its log. False when there was no need. */
  erase(now: number, atOnce: boolean): Promise<boolean>;
}
