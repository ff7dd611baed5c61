import type { FileReferences, Use } from "../../../model/references.ts";
import { python } from "../languages/python.ts";
import type { Cell, Parser, Structure } from "../parser.ts";
import { CELL_MARK, DAMAGE_MARK, LINE_SEPARATOR, notebookText } from "./notebook-text.ts";

/** A magic that times or captures the Python behind it. Behind any other stands another language. */
const PYTHON_MAGIC = /^(\s*)%%?(?:time|timeit|prun|capture)\b(?: -\w ?\d*)*\s*/;
/** A shell command, a magic or a request for help, perhaps assigned: `files = !ls`. */
const NOT_PYTHON = /^(\s*)(?:(?:[\w, ]{1,100}= ?)?(?:![^=]|%[a-z])|\?|[\w.*]+\?\??\s*$).*/;
const HEADING = /^#{1,6} +(.+)/;

/** One line as it was typed, and the line of the file that has it. */
interface TypedLine {
  text: string;
  line: number;
}

/** The cells, and their Python as one program with a line for each typed line. */
function readCells(typed: TypedLine[]): { cells: Cell[]; program: string } {
  const cells: Cell[] = [];
  let sort = "";
  let isUnnamed = false;
  const program = typed.map(({ text, line }) => {
    if (text.startsWith(CELL_MARK) && text !== DAMAGE_MARK) {
      sort = /^ \[(\w+)\]$/.exec(text.slice(CELL_MARK.length))?.[1] ?? "python";
      isUnnamed = true;
      cells.push({ start_line: line, name: `Cell ${cells.length + 1}` });
      return "";
    }
    const heading = sort === "md" && isUnnamed ? HEADING.exec(text)?.[1] : undefined;
    const cell = cells.at(-1);
    if (heading && cell) [cell.name, isUnnamed] = [heading, false];
    if (sort !== "python") return "";
    if (PYTHON_MAGIC.test(text)) return text.startsWith("%%") ? "" : text.replace(PYTHON_MAGIC, "$1");
    if (text.startsWith("%%")) sort = "magic";
    return sort === "magic" ? "" : text.replace(NOT_PYTHON, "$1pass");
  });
  return { cells, program: program.join("\n") };
}

function onFileLines(
  { definitions, references = {}, diagnostics }: Structure,
  lineOf: (line: number) => number,
): Structure {
  const { uses, imports, quotations, shadows } = references;
  const moved: FileReferences = {
    // Nothing imports a notebook, and `forecast.ipynb` must not pass for the `forecast.py` beside it.
    modules: [],
    uses: uses?.map((use) => use.with(3, lineOf(use[3])) as Use),
    imports: imports?.map((each) => ({ ...each, line: each.line && lineOf(each.line) })),
    quotations: quotations?.map(([first, last]) => [lineOf(first), lineOf(last)]),
    shadows: shadows?.map(([name, first, last]) => [name, lineOf(first), lineOf(last)]),
  };
  return {
    definitions: definitions.map((definition) => ({
      ...definition,
      start_line: lineOf(definition.start_line),
      end_line: lineOf(definition.end_line),
      name_line: lineOf(definition.name_line),
    })),
    references: { ...references, ...moved },
    diagnostics: diagnostics.map((text) => text.replace(/(?<=at line )\d+/, (line) => `${lineOf(Number(line))}`)),
  };
}

export const notebook: Parser = {
  extractText: notebookText,
  async parse(text, path) {
    const typed = text
      .split("\n")
      .flatMap((whole, index) => whole.split(LINE_SEPARATOR).map((part) => ({ text: part, line: index + 1 })));
    const { cells, program } = readCells(typed);
    const parsed = await python.parse(program, path);
    const structure = onFileLines(parsed, (line) => typed[line - 1]?.line ?? 1);
    const damage = typed.find((each) => each.text.endsWith(DAMAGE_MARK));
    if (damage) structure.diagnostics.push(`Its JSON is broken at line ${damage.line}; cells near it may be missing.`);
    return { ...structure, cells, provisional: parsed.provisional };
  },
};
