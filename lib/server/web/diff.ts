import { highlight } from "./highlight.ts";

const CONTEXT_LINES = 3;
/** The time of a diff grows with the square of this. A definition that differs more is shown as replaced. */
const MAX_EDITS = 1000;
/** Of each side. The source page has the rest. */
export const MAX_DIFFED_LINES = 2000;

/** A definition's text at one end of a change. */
export interface Side {
  start_line: number;
  content: string;
}

export interface DiffLine {
  change: "added" | "removed" | "kept";
  /** On the ref; for a removed line, on its base. */
  number: number;
  /** Coloured and escaped. */
  html: string;
}

export interface Diff {
  /** Runs of lines, between which nothing changed. */
  hunks: DiffLine[][];
  truncated: boolean;
}

function linesOf(side: Side | undefined): string[] {
  return side ? side.content.split("\n") : [];
}

async function numbered(side: Side | undefined, language: string): Promise<Omit<DiffLine, "change">[]> {
  const coloured = await highlight(linesOf(side).slice(0, MAX_DIFFED_LINES), language);
  return coloured.map((html, index) => ({ html, number: (side?.start_line ?? 1) + index }));
}

function hunksOf(lines: DiffLine[]): DiffLine[][] {
  const hunks: DiffLine[][] = [];
  let last = Number.NEGATIVE_INFINITY;
  for (const [index, line] of lines.entries()) {
    const near = lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1);
    if (near.every(({ change }) => change === "kept")) continue;
    if (index > last + 1) hunks.push([]);
    hunks.at(-1)?.push(line);
    last = index;
  }
  return hunks;
}

export async function diffOf(before: Side | undefined, after: Side | undefined, language: string): Promise<Diff> {
  const { diffArrays } = await import("diff");
  const [older, newer] = [linesOf(before).slice(0, MAX_DIFFED_LINES), linesOf(after).slice(0, MAX_DIFFED_LINES)];
  const runs = diffArrays(older, newer, { maxEditLength: MAX_EDITS }) ?? [
    { count: older.length, removed: true, added: false },
    { count: newer.length, removed: false, added: true },
  ];
  const [olderLeft, newerLeft] = [await numbered(before, language), await numbered(after, language)];
  const lines = runs.flatMap(({ count, added, removed }): DiffLine[] => {
    const fromOlder = added ? [] : olderLeft.splice(0, count);
    if (removed) return fromOlder.map((line) => ({ ...line, change: "removed" }));
    return newerLeft.splice(0, count).map((line) => ({ ...line, change: added ? "added" : "kept" }));
  });
  const truncated = [before, after].some((side) => linesOf(side).length > MAX_DIFFED_LINES);
  return { hunks: hunksOf(lines), truncated };
}
