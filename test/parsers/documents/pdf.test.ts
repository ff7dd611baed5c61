import { expect, it } from "vitest";
import { parserFor } from "../../../lib/indexing/parsers/registry.ts";
import { pdfOf } from "../../support/pdf.ts";
import { structureOf } from "../structure.ts";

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
  [
    "encrypted",
    pdfOf([["x"]], { trailer: `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${hash}/U${hash}>>` }),
  ],
  ["scan", pdfOf([[]])],
  ["damaged", Buffer.from("%PDF-1.4 and no more")],
  ["more than 2000 pages", pdfOf(Array(2001).fill([]))],
])("names the cause: %s", async (cause, bytes) => {
  await expect(extractText(bytes)).rejects.toThrow(cause);
});

it("joins a word that was broken at a line's end, and keeps a hyphen that the text has elsewhere", async () => {
  const lines = ["A written authori-", "zation of a third-", "party bank. No third-party fees."];
  expect(await extractText(pdfOf([lines]))).toBe(
    "A written authorization\nof a third-party\nbank. No third-party fees.\f\n",
  );
});

it.each([
  ["GB1", "UniGB-UCS2-H", ["订单状", "态说明"]],
  ["Japan1", "UniJIS-UCS2-H", ["請求", "書の発行"]],
])("reads a font of %s that is not embedded, across a line's end", async (ordering, encoding, lines) => {
  const system = `/CIDSystemInfo<</Registry(Adobe)/Ordering(${ordering})/Supplement 0>>`;
  const glyphs = `<</Type/Font/Subtype/CIDFontType0/BaseFont/Song${system}/FontDescriptor<</FontName/Song/Flags 6>>>>`;
  const font = `<</Type/Font/Subtype/Type0/BaseFont/Song/Encoding/${encoding}/DescendantFonts[${glyphs}]>>`;
  const string = (line) => `<${Buffer.from(line, "utf16le").swap16().toString("hex")}>`;
  expect(await extractText(pdfOf([lines], { font, string }))).toContain(lines.join(""));
});
