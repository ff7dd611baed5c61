import * as z from "zod";
import { HiveError } from "../model/errors.ts";
import { clip } from "../model/text.ts";
import { DAY, HOUR } from "../model/time.ts";

const moment = z.string().trim().max(64).optional();

/** The arguments that narrow a list to a stretch of time. */
export const PERIOD_ARGUMENTS = { since: moment.describe("2027-01-31, a time, or 7d ago as 7d"), until: moment };

const UNITS = { h: HOUR, d: DAY, w: 7 * DAY };

/** A date alone stands for `timeOfDay` on that day, in UTC. */
function timeOf(name: string, text: string | undefined, now: number, timeOfDay: number): number | undefined {
  if (!text) return undefined;
  const [, count, unit] = /^(\d{1,4})([hdw])$/.exec(text) ?? [];
  if (unit) return now - Number(count) * UNITS[unit as keyof typeof UNITS];
  if (z.iso.date().safeParse(text).success) return Date.parse(text) + timeOfDay;
  if (z.iso.datetime({ offset: true }).safeParse(text).success) return Date.parse(text);
  const forms = "2027-01-31, 2027-01-31T09:30:00Z, 12h, 7d or 2w";
  throw new HiveError("invalid", `${name}: "${clip(text, 64)}" is not a time. Write it like ${forms}.`);
}

/** Both ends are included, so `until` a date takes all of that day. */
export function periodOf(given: { since?: string; until?: string }, now: number): { since?: number; until?: number } {
  return { since: timeOf("since", given.since, now, 0), until: timeOf("until", given.until, now, DAY - 1) };
}
