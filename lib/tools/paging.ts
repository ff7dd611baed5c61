import * as z from "zod";
import { HiveError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";

export const cursorArgument = z.string().max(LIMITS.pathChars).optional().describe("From a truncated reply");

/** How a reply says that its list was cut. */
export interface Continuation {
  truncated: boolean;
  cursor?: string;
}

/** The leading items whose JSON fits in `budget` characters; at least one, so that paging always advances. */
export function fit<Item>(items: Item[], budget: number): Item[] {
  let used = 0;
  return items.filter((item, index) => {
    if (used <= budget) used += JSON.stringify(item).length + 1;
    return index === 0 || used <= budget;
  });
}

export function continuation(cursor: string | number | undefined): Continuation {
  return cursor === undefined ? { truncated: false } : { truncated: true, cursor: String(cursor) };
}

export function unknownCursor(): HiveError {
  return new HiveError(
    "invalid",
    "That cursor is not one that this tool gave. Pass it back unchanged, or leave it out.",
  );
}

/** Reads a cursor that counts the items already returned. */
export function offsetOf(cursor = "0"): number {
  if (/^\d{0,9}$/.test(cursor)) return Number(cursor);
  throw unknownCursor();
}

/** The part of a whole list that starts at `cursor` and fits the budget. */
export function page<Item>(items: Item[], cursor: string | undefined, budget: number): [Item[], Continuation] {
  const offset = offsetOf(cursor);
  const kept = fit(items.slice(offset), budget);
  return [kept, continuation(offset + kept.length < items.length ? offset + kept.length : undefined)];
}
