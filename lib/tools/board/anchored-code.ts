import type { Anchor } from "../../model/board.ts";
import { oneLine } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { locateAnchors } from "./anchors.ts";

/** As much source as explore gives by default. It is for starting, and the rest is one call away. */
const CODE_CHARS = 6000;
/** More than `CODE_CHARS` holds of ordinary code. */
const LINES_READ = 300;
/** What an excerpt takes beside its lines and its path, and a line beside its text: its number, in the rendering. */
const EXCERPT_CHARS = 120;
const LINE_CHARS = 6;

export interface AnchoredCode {
  source_path: string;
  start_line: number;
  end_line: number;
  content: string;
  /** Where the anchored code ends, if `content` stops before that. */
  continues_to?: number;
}

/** The present text of some anchors. Short ones come whole, and the others share what room is left. */
export async function readAnchoredCode(context: Context, anchors: Anchor[], room: number): Promise<AnchoredCode[]> {
  const located = anchors.map(await locateAnchors(context, anchors));
  const places = located.flatMap(({ view, range }) => (range ? { ...range, path: view.path } : []));
  const texts = await context.services.code.lines(
    places.map((place) => ({ ...place, end_line: Math.min(place.end_line, place.start_line + LINES_READ - 1) })),
  );
  const excerpts = places.map((place, index) => ({ place, lines: texts[index] ?? [] }));
  const sizeOf = (lines: string[]): number => JSON.stringify(lines).length + lines.length * LINE_CHARS;

  let left = Math.min(room, CODE_CHARS);
  for (const [index, excerpt] of excerpts.toSorted((a, b) => sizeOf(a.lines) - sizeOf(b.lines)).entries()) {
    const overhead = EXCERPT_CHARS + excerpt.place.path.length;
    let share = left / (excerpts.length - index) - overhead;
    excerpt.lines = excerpt.lines.filter((line) => {
      share -= sizeOf([line]);
      return share >= 0;
    });
    if (excerpt.lines.length > 0) left -= overhead + sizeOf(excerpt.lines);
  }
  return excerpts
    .filter(({ lines }) => lines.length > 0)
    .map(({ place: { path, start_line, end_line: last }, lines }) => {
      const end_line = start_line + lines.length - 1;
      const rest = end_line < last && { continues_to: last };
      return { source_path: path, start_line, end_line, content: lines.join("\n"), ...rest };
    });
}

export function renderAnchoredCode({ source_path, start_line, end_line, content, continues_to }: AnchoredCode): string {
  const rest = continues_to ? ` (it goes on to line ${continues_to})` : "";
  const lines = content.split("\n").map((line, index) => `${start_line + index} ${line}`);
  return [`${oneLine(source_path)}:${start_line}-${end_line}${rest}`, ...lines].join("\n");
}
