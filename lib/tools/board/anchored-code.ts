import type { Anchor } from "../../model/board.ts";
import { isDefinition, type Span } from "../../model/code.ts";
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

const SPANS_READ = 2000;

type OutlineRow = Pick<Span, "qualified_name" | "start_line" | "end_line">;

export interface AnchoredCode {
  source_path: string;
  start_line: number;
  end_line: number;
  /** A whole file that is too long has `outline` in its place. */
  content?: string;
  outline?: OutlineRow[];
  /** Where the anchored code ends, if `content` stops before that. */
  continues_to?: number;
}

const sizeOf = (items: unknown[]): number => JSON.stringify(items).length + items.length * LINE_CHARS;

/** The leading items that fit. */
function within<Item>(items: Item[], room: number): Item[] {
  let left = room;
  return items.filter((item) => {
    left -= sizeOf([item]);
    return left >= 0;
  });
}

/** A file's definitions. Where they do not all fit, members give way to what holds them. */
function outlineWithin(spans: Span[], room: number): OutlineRow[] {
  const rowsOf = (some: Span[]): OutlineRow[] =>
    some.map(({ qualified_name, start_line, end_line }) => ({ qualified_name, start_line, end_line }));
  const all = rowsOf(spans);
  return within(sizeOf(all) <= room ? all : rowsOf(spans.filter(({ parent }) => parent === null)), room);
}

/**
 * The present text of some anchors. Short ones come whole, and the others share what room is left.
 * A file that does not fit comes as its outline, since its first lines are seldom the ones that matter.
 */
export async function readAnchoredCode(context: Context, anchors: Anchor[], room: number): Promise<AnchoredCode[]> {
  const { code } = context.services;
  const locate = await locateAnchors(context, anchors);
  const places = anchors.flatMap((anchor) => {
    const { view, range } = locate(anchor);
    return range ? { ...range, path: view.path, isFile: !anchor.span && !anchor.lines } : [];
  });
  const excerpts = await Promise.all(
    places.map(async (place) => {
      const end_line = Math.min(place.end_line, place.start_line + LINES_READ - 1);
      const [[lines = []], spans] = await Promise.all([
        code.lines([{ ...place, end_line }]),
        place.isFile ? code.outline(place.version, 0, SPANS_READ) : [],
      ]);
      return { place, lines, definitions: spans.filter(isDefinition), outline: [] as OutlineRow[] };
    }),
  );

  let left = Math.min(room, CODE_CHARS);
  for (const [index, excerpt] of excerpts.toSorted((a, b) => sizeOf(a.lines) - sizeOf(b.lines)).entries()) {
    const { place, definitions } = excerpt;
    const overhead = EXCERPT_CHARS + place.path.length;
    const share = left / (excerpts.length - index) - overhead;
    excerpt.lines = within(excerpt.lines, share);
    if (definitions.length > 0 && excerpt.lines.length < place.end_line) {
      excerpt.lines = [];
      excerpt.outline = outlineWithin(definitions, share);
    }
    left -= overhead + sizeOf(excerpt.lines) + sizeOf(excerpt.outline);
  }
  return excerpts.flatMap(({ place: { path, start_line, end_line: last }, lines, outline }): AnchoredCode[] => {
    if (outline.length > 0) return [{ source_path: path, start_line, end_line: last, outline }];
    const end_line = start_line + lines.length - 1;
    const rest = end_line < last && { continues_to: last };
    return lines.length > 0 ? [{ source_path: path, start_line, end_line, content: lines.join("\n"), ...rest }] : [];
  });
}

export function renderAnchoredCode(code: AnchoredCode): string {
  const { source_path, start_line, end_line, content, outline, continues_to } = code;
  const rest = outline ? " (its outline)" : continues_to ? ` (it goes on to line ${continues_to})` : "";
  return [
    `${oneLine(source_path)}:${start_line}-${end_line}${rest}`,
    ...(outline ?? []).map((row) => oneLine(`${row.start_line}-${row.end_line} ${row.qualified_name}`)),
    ...(content?.split("\n") ?? []).map((line, index) => `${start_line + index} ${line}`),
  ].join("\n");
}
