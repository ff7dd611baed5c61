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
const MAX_NAME_CHARS = 48;
/** Where qualified names would make the text larger than this, a definition goes by its own name alone. */
const MAX_SIZE_OVER_RIPGREP = 1.15;
/** A text this small costs nothing worth saving. */
const SMALL_TEXT_CHARS = 400;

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
export function renderLines<Line extends ListedLine>(
  lines: Line[],
  noteOf: (line: Line) => string = () => "",
): string[] {
  const render = (nameOf: (qualified: string) => string): string[] =>
    [...groupBy(lines, fileOf)].flatMap(([file, inFile]) => [file, ...renderFile(inFile, nameOf, noteOf)]);
  const rows = render((qualified) => (qualified.length > MAX_NAME_CHARS ? ownName(qualified) : qualified));
  const isTight = rows.join("\n").length <= MAX_SIZE_OVER_RIPGREP * Math.max(ripgrepSize(lines), SMALL_TEXT_CHARS);
  return isTight ? rows : render(ownName);
}

/** `total` for `Cart.total`, and `Install` for the heading `Guide > Install`. */
function ownName(qualified: string): string {
  return qualified.split(/ > |\.(?=[^ .]+$)/).at(-1) ?? qualified;
}

function renderFile<Line extends ListedLine>(
  lines: Line[],
  nameOf: (qualified: string) => string,
  noteOf: (line: Line) => string,
): string[] {
  const rows: string[] = [];
  let printed = 0;
  for (const [index, match] of lines.entries()) {
    const { line, text, within, before = [], after = [] } = match;
    const nextMatch = lines[index + 1]?.line ?? Infinity;
    const context = (first: number, texts: string[]): string[] =>
      texts.flatMap((each, offset) => {
        const number = first + offset;
        return printed < number && number < nextMatch ? `${number}- ${each}` : [];
      });
    const name = within ? oneLine(nameOf(within)) : "";
    // A line that starts a definition names it well enough.
    const namesItself = name !== "" && text.split(/[^\p{L}\p{N}_$]+/u).includes(name);
    if (within !== lines[index - 1]?.within && !namesItself) rows.push(`@ ${clip(name, MAX_NAME_CHARS)}`.trim());
    rows.push(
      ...context(line - before.length, before),
      `${line}: ${text}${noteOf(match)}`,
      ...context(line + 1, after),
    );
    printed = line + after.length;
  }
  return rows;
}

/** What `rg -n` prints for these lines: each with its path and number. */
function ripgrepSize(lines: ListedLine[]): number {
  return lines.reduce((size, each) => {
    const { line, text, before = [], after = [] } = each;
    return size + [...before, text, ...after].map((row) => `${fileOf(each)}:${line}:${row}\n`).join("").length;
  }, 0);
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
