/** Where git's three-way merge of two edits of one text would stop. It never makes the merged text. */
import { diffArrays } from "diff";

/** The search for a diff grows with the square of this. Past it, the text counts as rewritten. */
const MAX_EDITED_LINES = 2000;

/** Lines of the earlier text, counted from 0 and without `end`. An insertion has none. */
export interface Range {
  start: number;
  end: number;
}

export interface Hunk extends Range {
  /** What takes the place of the range. */
  lines: string[];
  /** Where those lines start in the later text. */
  at: number;
}

/**
 * A run that is only added or only removed can often stand in several places, as when it ends with
 * the line that precedes it. This moves it line by line towards `limit`, while the text stays the same.
 */
function slide(hunk: Hunk, limit: number, before: string[], after: string[]): Hunk {
  const [removed, added] = [hunk.end - hunk.start, hunk.lines.length];
  const repeats = (by: number): boolean =>
    (removed === 0 && after[hunk.at + by] === after[hunk.at + by + added]) ||
    (added === 0 && before[hunk.start + by] === before[hunk.start + by + removed]);
  let by = 0;
  while (hunk.start + by > limit && repeats(by - 1)) by--;
  while (hunk.end + by < limit && repeats(by)) by++;
  const at = hunk.at + by;
  return { start: hunk.start + by, end: hunk.end + by, at, lines: after.slice(at, at + added) };
}

/** Places each run as git does: it joins the run above where it can, and then stands as low as possible. */
function settled(pieces: Hunk[], before: string[], after: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const [index, piece] of pieces.entries()) {
    const above = hunks.at(-1);
    let hunk = slide(piece, above?.end ?? 0, before, after);
    if (above?.end === hunk.start) {
      hunks.pop();
      hunk = { ...above, end: hunk.end, lines: above.lines.concat(hunk.lines) };
    }
    hunks.push(slide(hunk, pieces[index + 1]?.start ?? before.length, before, after));
  }
  return hunks;
}

export function hunksBetween(before: string[], after: string[]): Hunk[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITED_LINES });
  if (!parts) return [{ start: 0, end: before.length, at: 0, lines: after }];
  const pieces: Hunk[] = [];
  let [start, at] = [0, 0];
  for (const { added, removed, count, value } of parts) {
    const last = pieces.at(-1);
    if (removed) pieces.push({ start, end: start + count, at, lines: [] });
    else if (added && last?.end === start) last.lines = value;
    else if (added) pieces.push({ start, end: start, at, lines: value });
    if (!added) start += count;
    if (!removed) at += count;
  }
  return settled(pieces, before, after);
}

/** Git needs an unchanged line between two edits. */
const touch = (one: Range, other: Range): boolean => one.start <= other.end && other.start <= one.end;

function isSame(one: Hunk, other: Hunk): boolean {
  const isInSamePlace = one.start === other.start && one.end === other.end;
  return isInSamePlace && one.lines.length === other.lines.length && hasRun(one.lines, other.lines);
}

function hasRun(lines: string[], run: string[]): boolean {
  const framed = (each: string[]): string => `\n${each.join("\n")}\n`;
  return run.length === 0 ? lines.length === 0 : framed(lines).includes(framed(run));
}

/** The pairs of hunks that cannot both be applied. Both lists are of the same earlier text, in order. */
export function conflicts<Own extends Hunk>(ours: Own[], theirs: Own[]): [ours: Own, theirs: Own][] {
  return ours.flatMap((our) =>
    theirs.filter((their) => touch(our, their) && !isSame(our, their)).map((their): [Own, Own] => [our, their]),
  );
}

/** Whether one of `made` does what a hunk does, and perhaps more. */
export function isAmong(hunk: Hunk, made: Hunk[]): boolean {
  return made.some(({ start, end, lines }) => start <= hunk.start && hunk.end <= end && hasRun(lines, hunk.lines));
}

/**
 * Where some hunks lie after `step` has changed the text that they are of. An end that the step
 * rewrote moves out to the end of what was rewritten.
 */
export function carriedOver<Own extends Hunk>(hunks: Own[], step: Hunk[]): Own[] {
  function moved(line: number, edge: "start" | "end"): number {
    const last = step.findLast(({ start, end }) => start < line || (end === line && edge === "start"));
    if (!last) return line;
    const below = last.at + last.lines.length;
    if (line >= last.end) return below + line - last.end;
    return edge === "start" ? last.at : below;
  }
  return hunks.map((hunk) => {
    const start = moved(hunk.start, "start");
    return { ...hunk, start, end: Math.max(start, moved(hunk.end, "end")) };
  });
}
