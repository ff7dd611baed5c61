import { expect, it } from "vitest";
import { parserFor } from "../../../lib/parsers/registry.ts";
import { structureOf } from "../structure.ts";

/** The smallest PDF that readers accept, with a list of lines for each page. */
function pdfOf(pages, trailer = "") {
  const kids = pages.map((_, index) => `${3 + 2 * index} 0 R`).join(" ");
  const font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const objects = ["<</Type/Catalog/Pages 2 0 R>>", `<</Type/Pages/Count ${pages.length}/Kids[${kids}]>>`];
  for (const lines of pages) {
    const stream = `BT /F 12 Tf 14 TL 50 700 Td ${lines.map((line) => `(${line}) '`).join(" ")} ET`;
    objects.push(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources${font}/Contents ${objects.length + 2} 0 R>>`,
    );
    objects.push(`<</Length ${stream.length}>>\nstream\n${stream}\nendstream`);
  }
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF\n`);
}

const extractText = async (bytes) => (await parserFor("Manual.PDF")).extractText(bytes);

it("gives each page with text its number and its lines", async () => {
  const text = await extractText(pdfOf([["Refunds", "take five days"], [], ["Returns"]]));
  const { definitions, diagnostics } = await structureOf("a.pdf", text);
  const lines = text.split("\n").map((line) => line.trim());
  expect(definitions.map(({ page, start_line, end_line }) => [page, lines.slice(start_line - 1, end_line)])).toEqual([
    [1, ["Refunds", "take five days"]],
    [3, ["Returns"]],
  ]);
  expect(diagnostics).toEqual(["No text on 1 of 3 pages (blank or scanned)."]);
});

const hash = `<${"ab".repeat(32)}>`;
it.each([
  ["encrypted", pdfOf([["x"]], `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${hash}/U${hash}>>`)],
  ["scan", pdfOf([[]])],
  ["damaged", Buffer.from("%PDF-1.4 and no more")],
  ["more than 2000 pages", pdfOf(Array(2001).fill([]))],
])("names the cause: %s", async (cause, bytes) => {
  await expect(extractText(bytes)).rejects.toThrow(cause);
});
