import { LIMITS } from "../../model/limits.ts";
import type { Definition, FileKind } from "../../model/structure.ts";
import { clip, oneLine } from "../../model/text.ts";
import { QUALIFIED_NAME_CHARS, type UploadedSpan } from "../../model/upload.ts";
import type { Cell } from "../parsers/parser.ts";

/** A definition up to this long is searched as one piece. */
const WHOLE_DEFINITION_LINES = 100;
/** Longer ones, and text outside definitions, are searched in windows of about this many lines. */
const WINDOW_LINES = 60;
/** A log's lines are separate events, so a hit should be little more than the line. */
const LOG_WINDOW_LINES = 5;

const label = (text: string, chars: number): string => clip(oneLine(text), chars);

/**
 * Turns definitions into spans that cover every line that is not blank. Definitions keep their order and their whole
 * range. Each line is searchable as exactly one span: the head of its innermost definition, or a window of the rest.
 * No window crosses from one of a notebook's cells into the next.
 */
export function cover(lines: string[], definitions: Definition[], kind: FileKind, cells: Cell[] = []): UploadedSpan[] {
  const spans = definitions.map(
    (definition): UploadedSpan => ({
      ...definition,
      name: label(definition.name, LIMITS.nameChars),
      qualified_name: label(definition.qualified_name, QUALIFIED_NAME_CHARS),
      signature: definition.signature?.slice(0, QUALIFIED_NAME_CHARS),
      end_line: Math.min(definition.end_line, lines.length),
      text_end: definition.start_line - 1,
    }),
  );

  // Children come after their parents, so the innermost definition is the last to claim a line.
  const owners = new Int32Array(lines.length + 2).fill(-1);
  for (const [ordinal, span] of spans.entries()) owners.fill(ordinal, span.start_line, span.end_line + 1);

  const room = Math.max(1, (LIMITS.spansPerFile - spans.length) / 4);
  const size = Math.max(kind === "log" ? LOG_WINDOW_LINES : WINDOW_LINES, Math.ceil(lines.length / room));
  const isBlank = (line: number): boolean => lines[line - 1]?.trim() === "";

  /** Ends a window at a blank line in its second half, where there is one. */
  function windowEnd(start: number, last: number): number {
    if (last - start < size) return last;
    for (let end = start + size - 1; end > start + size / 2; end--) if (isBlank(end + 1)) return end;
    return start + size - 1;
  }

  function addWindows(first: number, last: number, parent: number, cell = ""): void {
    const { name = cell, qualified_name = "", page } = spans[parent] ?? {};
    for (let start = first; start <= last; start++) {
      if (isBlank(start)) continue;
      let end = windowEnd(start, last);
      while (isBlank(end)) end--;
      const place = { start_line: start, end_line: end, name_line: start, text_end: end, name, qualified_name, page };
      if (parent < 0) spans.push({ kind: "lines", ...place });
      // A closing bracket alone is covered by its definition, and has nothing to search for.
      else if (lines.slice(start - 1, end).some((line) => /[^\s\p{P}]/u.test(line) && line.trim() !== "end")) {
        spans.push({ kind: "part", parent, ...place });
      }
      start = end;
    }
  }

  const cellStarts = new Map(cells.map(({ start_line, name }) => [start_line, label(name, LIMITS.nameChars)]));
  let cell = "";
  for (let first = 1, last = 1; first <= lines.length; first = ++last) {
    const ordinal = owners[first] ?? -1;
    while (last < lines.length && owners[last + 1] === ordinal && !cellStarts.has(last + 1)) last++;
    cell = cellStarts.get(first) ?? cell;
    const owner = spans[ordinal];
    if (owner?.start_line === first) {
      owner.text_end = last - first < WHOLE_DEFINITION_LINES ? last : windowEnd(first, last);
    }
    addWindows(Math.max(first, (owner?.text_end ?? 0) + 1), last, ordinal, cell);
  }
  return spans;
}
