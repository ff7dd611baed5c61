/** A list of lines as text: by file, as ripgrep prints it on a terminal, under the definition that each is in. */
import { groupBy } from "../../model/lists.ts";
import { clip, oneLine, plural } from "../../model/text.ts";
import { renderReading } from "../render.ts";

export interface ListedLine {
  /** Only in a reply about several projects. */
  project?: string;
  source_path: string;
  line: number;
  text: string;
  /** The qualified name of the definition around the line. */
  within?: string;
  before?: string[];
  after?: string[];
}

/** Enough for any name in code. A heading or a test's title may be a sentence. */
const MAX_NAME_CHARS = 60;

export function fileOf({ project, source_path }: ListedLine): string {
  return project ? `${project}:${source_path}` : source_path;
}

/**
 * ```
 * src/cart.py
 * 3: from tax import rate
 * @ Cart.total
 * 11-     def total(self):
 * 12:         return rate(self)
 * ```
 * A line of context has a dash. A bare `@` says that the next lines are in no definition.
 */
export function renderLines<Line extends ListedLine>(lines: Line[], noteOf?: (line: Line) => string): string[] {
  return [...groupBy(lines, fileOf)].flatMap(([file, inFile]) => {
    const rows = [file];
    let printed = 0;
    for (const [index, match] of inFile.entries()) {
      const { line, text, within, before = [], after = [] } = match;
      const context = (first: number, texts: string[]): string[] =>
        texts
          .map((each, offset) => ({ each, number: first + offset }))
          .filter(({ number }) => number > printed && number < (inFile[index + 1]?.line ?? Infinity))
          .map(({ each, number }) => `${number}- ${each}`);
      if (within !== inFile[index - 1]?.within) rows.push(`@ ${clip(oneLine(within ?? ""), MAX_NAME_CHARS)}`.trim());
      rows.push(...context(line - before.length, before), `${line}: ${text}${noteOf?.(match) ?? ""}`);
      rows.push(...context(line + 1, after));
      printed = line + after.length;
    }
    return rows;
  });
}

type Summary = Parameters<typeof renderReading>[0] & { total: number; complete: boolean; well: string | null };

/** `12 lines in shop@main (1a2b3c4d), complete` */
export function renderTotal(result: Summary, shown: number, noun: string): string {
  const { total, complete, well } = result;
  const count = `${shown === total ? "" : `${shown} of `}${plural(total, noun)}`;
  const where = `${renderReading(result)}${well === null ? "" : `, well ${well}`}`;
  if (!complete) return `${count} so far in ${where}, NOT complete`;
  return `${count} in ${where}${shown === total ? ", complete" : ""}`;
}
