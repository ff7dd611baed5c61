import { createRequire } from "node:module";
import { dirname } from "node:path";
import type { Definition } from "../../../model/structure.ts";
import { type Parser, type Structure, UnreadableDocument } from "../parser.ts";

/** The stored text ends each page with a form feed, so that the pages can be told from the text alone. */
const PAGE_END = "\f\n";
const MAX_PAGES = 2000;
const TIME_LIMIT_SECONDS = 30;

export const pdf: Parser = { extractText, parse };

async function extractText(bytes: Uint8Array): Promise<string> {
  const library = await import("unpdf");
  const pages = await readPages(library, bytes).catch((error: Error) => {
    if (error instanceof TooSlow || error instanceof UnreadableDocument) throw error;
    if (error.name === "PasswordException")
      throw new UnreadableDocument("The PDF is encrypted. Save a copy without a password.");
    throw new UnreadableDocument(`The PDF is damaged or is not a PDF: ${error.message}`);
  });
  if (pages.every((page) => page === ""))
    throw new UnreadableDocument("The PDF has no text. If it is a scan, run OCR on it.");
  return withWholeWords(pages.map((page) => page + PAGE_END).join(""));
}

const BROKEN_WORD = /(?<![\p{L}-])([\p{L}-]{1,60})[-\u00ad\u2010] ?\n(\p{Ll}[^\s]*)(?: \n?|\n)?/gu;
const WRAPPED_IDEOGRAPHS =
  /(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー])\n(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー])/gu;

/** Moves the end of a word that the typesetter broke up to its start. A hyphen stays if the text has it elsewhere. */
function withWholeWords(text: string): string {
  const compounds = new Set(text.toLowerCase().match(/[\p{L}-]+/gu));
  return text
    .replace(BROKEN_WORD, (_whole, start: string, end: string) => {
      const compound = `${start}-${/^[\p{L}-]+/u.exec(end)?.[0]}`.toLowerCase();
      return `${start}${compounds.has(compound) ? "-" : ""}${end}\n`;
    })
    .replace(WRAPPED_IDEOGRAPHS, "");
}

class TooSlow extends Error {}

async function readPages({ getDocumentProxy }: typeof import("unpdf"), bytes: Uint8Array): Promise<string[]> {
  // A Chinese, Japanese or Korean font that is not embedded names one of these maps, and has no text without it.
  const characterMaps = dirname(createRequire(import.meta.url).resolve("#cmaps/LICENSE"));
  const deadline = Date.now() + TIME_LIMIT_SECONDS * 1000;
  // PDF.js takes over the buffer that it is given, and prints its warnings on standard output.
  const document = await getDocumentProxy(new Uint8Array(bytes), {
    verbosity: 0,
    cMapUrl: `${characterMaps}/`,
    cMapPacked: true,
  });
  try {
    if (document.numPages > MAX_PAGES)
      throw new UnreadableDocument(`The PDF has more than ${MAX_PAGES} pages. Split it.`);
    const pages: string[] = [];
    for (let number = 1; number <= document.numPages; number++) {
      if (Date.now() > deadline) throw new TooSlow(`The PDF takes over ${TIME_LIMIT_SECONDS} s to read. Split it.`);
      const { items } = await (await document.getPage(number)).getTextContent();
      const pieces = items.map((item) =>
        "str" in item ? item.str.replace(/\p{Cc}/gu, " ") + (item.hasEOL ? "\n" : "") : "",
      );
      pages.push(pieces.join("").trim());
    }
    return pages;
  } finally {
    await document.loadingTask.destroy();
  }
}

async function parse(text: string): Promise<Structure> {
  const definitions: Definition[] = [];
  const pages = text.split(PAGE_END).slice(0, -1);
  let line = 1;
  for (const [index, content] of pages.entries()) {
    const name = `Page ${index + 1}`;
    const lastLine = line + content.split("\n").length - 1;
    if (content) {
      const lines = { start_line: line, end_line: lastLine, name_line: line };
      definitions.push({ kind: "page", name, qualified_name: name, page: index + 1, ...lines });
    }
    line = lastLine + 1;
  }
  const blank = pages.length - definitions.length;
  return {
    definitions,
    diagnostics: blank ? [`No text on ${blank} of ${pages.length} pages (blank or scanned).`] : [],
  };
}
