import fc from "fast-check";
import { expect, test } from "vitest";
import { notebookText } from "../../../lib/indexing/parsers/documents/notebook-text.ts";
import { edgeLines } from "../../graph/fixture.ts";
import { folderWith } from "../../support/files.ts";
import { hiveWith, openHive } from "../../support/hive.ts";
import { structureOf } from "../structure.ts";

const PLOT = {
  output_type: "display_data",
  data: { "image/png": "iVBORw0KGgo".repeat(80_000), "text/plain": ["walrus"] },
};
const CELLS = [
  ["markdown", "# Sales\nNext year's (guessed) figures."],
  [
    "code",
    '%matplotlib inline\n!pip install pandas\nfrom model import forecast\n\ndef load():\n    return "sales.csv"',
  ],
  ["code", "%%bash\nfor x in *; do echo $x; done"],
  ["code", "df = load()\ndf\n%time forecast(df)"],
];

const asLines = (text) => text.split(/(?<=\n)/);
function notebookOf({ source = asLines, indent = 1, cells = CELLS, language = "python" } = {}) {
  const saved = cells.map(([cell_type, text]) => ({ cell_type, outputs: [PLOT], source: source(text) }));
  return JSON.stringify({ cells: saved, metadata: { kernelspec: { language } }, nbformat: 4 }, null, indent);
}
const lineWith = (text, words) => text.split(/\r?\n/).findIndex((line) => line.includes(words)) + 1;

test.each(
  Object.entries({
    "as Jupyter saves it": notebookOf(),
    "with CRLF and a byte-order mark": `\ufeff${notebookOf().replaceAll("\n", "\r\n")}`,
    "with a string for each cell": notebookOf({ source: (text) => text }),
    "on one line": notebookOf({ indent: 0 }),
  }),
)("a notebook %s has its code, at the file's own lines, and no outputs", async (_name, saved) => {
  const hive = await hiveWith({ "model.ipynb": saved, "model.py": "def forecast(df): pass\n" });
  const search = async (query) => (await hive.ok("kairos_search", { query, path: "*.ipynb" })).hits;
  expect((await hive.ok("kairos_status")).counts.partial).toBe(0);
  expect((await search("load"))[0]).toMatchObject({
    name: "load",
    provenance: { start_line: lineWith(saved, "def load") },
  });
  expect([(await search('"df time forecast"')).length, await search("walrus")]).toEqual([1, []]);
  expect((await hive.ok("kairos_source_content", { span_id: "model.ipynb" })).content).toContain('return "sales.csv"');
  const callers = await hive.ok("kairos_trace", { term: "forecast", direction: "in", depth: 1, predicates: ["calls"] });
  expect(edgeLines(callers)).toEqual([
    `model.ipynb:${lineWith(saved, "forecast(df)")} calls model.py forecast (import)`,
  ]);
});

test("each cell is a span, named by its heading or its number", async () => {
  const { spans } = await (await hiveWith({ "a.ipynb": notebookOf() })).ok("kairos_show", { artifact_id: "a.ipynb" });
  expect(spans.map(({ name }) => name)).toEqual(["Sales", "Cell 2", "load", "Cell 3", "Cell 4", "df", "Cell 4"]);
});

test("another kernel's cells are not read as Python", async () => {
  const text = await notebookText(
    Buffer.from(notebookOf({ language: "R", cells: [["code", "f <- function(x) { x }"]] })),
  );
  expect(await structureOf("a.ipynb", text)).toMatchObject({
    definitions: [],
    diagnostics: [],
    cells: [{ name: "Cell 1" }],
  });
});

test("broken JSON is named by its line", async () => {
  const cut = notebookOf().replace('   "source": [\n    "df =', "<<<<<<< HEAD\n$&");
  const result = await (await openHive()).ingest(folderWith({ "cut.ipynb": cut, "page.ipynb": "<html>" }));
  expect(result.diagnostics).toEqual([
    { path: "cut.ipynb", reason: expect.stringContaining(`line ${lineWith(cut, "<<<")};`) },
  ]);
  expect(result.skipped).toEqual([{ path: "page.ipynb", reason: expect.stringContaining("not a notebook") }]);
});

test("whatever is typed stands on the line that the file has it on", async () => {
  const typed = fc.array(fc.string({ minLength: 1 }), { minLength: 1 });
  const property = fc.asyncProperty(typed, async (lines) => {
    const saved = JSON.stringify({ cells: [{ cell_type: "code", source: asLines(lines.join("\n")) }] }, null, 1);
    const first = lineWith(saved, '"source"');
    expect((await notebookText(Buffer.from(saved))).split("\n").slice(first, first + lines.length)).toEqual(lines);
  });
  await fc.assert(property, { seed: 1 });
});
