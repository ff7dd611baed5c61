import { type JSONPath, visit } from "jsonc-parser";
import { decode } from "../../../model/decode.ts";
import { UnreadableDocument } from "../parser.ts";

/**
 * A notebook's stored text has as many lines as its file, so that a line number means the same in an editor, on the
 * forge and to grep. A line of a cell stands as it was typed, and the rest, such as outputs, is empty:
 *
 *     "outputs": [ … ],          →
 *     "source": [                →   # %%
 *      "print(\"hello\")\n",     →   print("hello")
 */

/** Joins the typed lines that the file has on one of its own, as it does when a cell is a single string. */
export const LINE_SEPARATOR = "\u2028";
/** Starts a cell, as in Jupytext. One that is not Python has its type or language behind it: `# %% [md]`. */
export const CELL_MARK = "# %%";
/** Stands where the JSON was first found to be broken. */
export const DAMAGE_MARK = `${CELL_MARK} [damaged]`;

interface SourceCell {
  type?: string;
  /** Of its `source` key, from 0. */
  line?: number;
  pieces: { line: number; text: string }[];
}

interface Notebook {
  cells: SourceCell[];
  language: string;
  errorLine?: number;
}

/** The field of a cell that a path lies in. Version 3 of the format keeps its cells in worksheets. */
function cellField(path: JSONPath): { cell: string; field: JSONPath[number] | undefined } | undefined {
  const at = path[0] === "worksheets" ? 2 : 0;
  return path[at] === "cells" ? { cell: path.slice(0, at + 2).join(), field: path[at + 2] } : undefined;
}

const isSource = (field: unknown): boolean => field === "source" || field === "input";

function readNotebook(json: string): Notebook {
  const cells = new Map<string, SourceCell>();
  const notebook: Omit<Notebook, "cells"> = { language: "python" };
  const cellAt = (key: string): SourceCell => cells.get(key) ?? (cells.set(key, { pieces: [] }).get(key) as SourceCell);
  visit(json, {
    onObjectProperty(name, _offset, _length, line, _column, pathOf) {
      const place = isSource(name) ? cellField(pathOf()) : undefined;
      if (place && place.field === undefined) cellAt(place.cell).line = line;
    },
    onLiteralValue(value: unknown, _offset, _length, line, _column, pathOf) {
      if (typeof value !== "string") return;
      const path = pathOf();
      const place = cellField(path);
      if (place?.field === "cell_type") cellAt(place.cell).type = value;
      else if (place && isSource(place.field)) cellAt(place.cell).pieces.push({ line, text: value });
      else if (/^metadata,(?:kernelspec,language|language_info,name)$/.test(path.join())) notebook.language = value;
    },
    onError(_error, _offset, _length, line) {
      notebook.errorLine ??= line;
    },
  });
  return { ...notebook, cells: [...cells.values()] };
}

function markOf({ type = "code" }: SourceCell, language: string): string {
  const tag = type === "code" ? language.toLowerCase().replace(/\W/g, "") : type === "raw" ? "raw" : "md";
  return /^i?python/.test(tag) ? CELL_MARK : `${CELL_MARK} [${tag}]`;
}

export async function notebookText(bytes: Uint8Array): Promise<string> {
  let notebook: Notebook;
  try {
    notebook = readNotebook(decode(bytes));
  } catch (error) {
    throw error instanceof RangeError ? new UnreadableDocument("Its JSON is nested too deeply.") : error;
  }
  const { cells, language, errorLine } = notebook;
  if (cells.length === 0 && errorLine !== undefined && bytes.length > 0) {
    throw new UnreadableDocument(`It is not a notebook: its JSON is broken at line ${errorLine + 1}.`);
  }
  const lines: string[] = [];
  const append = (line: number, text: string): void => {
    lines[line] = (lines[line] ?? "") + text.replace(/\r\n?|\n/g, LINE_SEPARATOR);
  };
  for (const cell of cells) {
    const typed = cell.pieces.filter(({ text }) => text !== "");
    if (cell.line === undefined || typed.length === 0) continue;
    append(cell.line, `${markOf(cell, language)}\n`);
    for (const [index, { line, text }] of typed.entries())
      append(line, index === typed.length - 1 ? text.replace(/\n?$/, "\n") : text);
  }
  if (errorLine !== undefined && cells.length > 0) append(errorLine, DAMAGE_MARK);
  return Array.from(lines, (line = "") => `${line.endsWith(LINE_SEPARATOR) ? line.slice(0, -1) : line}\n`).join("");
}
