const HELVETICA = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>";

/** The smallest PDF that readers accept, with a list of lines for each page. */
export function pdfOf(pages, { trailer = "", font = HELVETICA, string = (line) => `(${line})` } = {}) {
  const kids = pages.map((_, index) => `${3 + 2 * index} 0 R`).join(" ");
  const objects = ["<</Type/Catalog/Pages 2 0 R>>", `<</Type/Pages/Count ${pages.length}/Kids[${kids}]>>`];
  for (const lines of pages) {
    const stream = `BT /F 12 Tf 14 TL 50 700 Td ${lines.map((line) => `${string(line)} '`).join(" ")} ET`;
    objects.push(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F${font}>>>>/Contents ${objects.length + 2} 0 R>>`,
    );
    objects.push(`<</Length ${stream.length}>>\nstream\n${stream}\nendstream`);
  }
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF\n`);
}
