/** Upkeep of the indexes, which are derived from the stored facts. Each call is one bounded step. */
export interface IndexStore {
  /** Fills the indexes that were emptied for being outdated or damaged. False when all are whole. */
  rebuild(): Promise<boolean>;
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
