/** Where a list of lines goes on. It names a place and not a count, so an edit between pages loses no other line. */
import * as z from "zod";
import { LIMITS } from "../../model/limits.ts";
import { unknownCursor } from "../paging.ts";

/** Room for a path, a project's id and the numbers. */
export const lineCursorArgument = z
  .string()
  .max(LIMITS.pathChars + 200)
  .optional();

export interface Counts {
  /** The lines that are listed, and those on which a word means another thing. */
  listed: number;
  elsewhere: number;
}

export interface LineCursor {
  /** What the earlier pages held. */
  before: Counts;
  /** What all the pages hold, if an earlier call has counted that. */
  total?: Counts;
  /** A hash of the question and of the files that it was asked of, for which those counts hold. */
  state: string;
  line: number;
  /** As in `LinePosition`, and written as a `t` after the line. */
  isLate?: boolean;
  /** Whether a page so far has had to pass over a line. Written as a `p` after that. */
  hasPassedOver?: boolean;
  project: string;
  path: string;
}

const COUNTS = String.raw`(\d{1,9})\.(\d{1,9})`;
const CURSOR = new RegExp(String.raw`^${COUNTS}(?:-${COUNTS})?_(\w+)_(\d{1,9})(t)?(p)?@([^/]*)/(.+)$`, "s");

/** `100.3-250.7_1x9k2f_42@shop/src/cart.py` */
export function writeCursor(cursor: LineCursor): string {
  const { before, total, state, line, isLate, hasPassedOver, project, path } = cursor;
  const counts = [before, total].flatMap((each) => (each ? `${each.listed}.${each.elsewhere}` : []));
  return `${counts.join("-")}_${state}_${line}${isLate ? "t" : ""}${hasPassedOver ? "p" : ""}@${project}/${path}`;
}

export function readCursor(cursor: string): LineCursor {
  const [, listed, elsewhere, allListed, allElsewhere, state, line, late, passed, project = "", path] =
    CURSOR.exec(cursor) ?? [];
  if (!state || !path) throw unknownCursor();
  return {
    before: { listed: Number(listed), elsewhere: Number(elsewhere) },
    total: allListed ? { listed: Number(allListed), elsewhere: Number(allElsewhere) } : undefined,
    state,
    line: Number(line),
    isLate: late !== undefined,
    hasPassedOver: passed !== undefined,
    project,
    path,
  };
}
