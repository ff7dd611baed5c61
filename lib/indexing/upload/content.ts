/** Turns a file's bytes into the text that is stored, and says what that leaves out. */
import { maskSecrets } from "../../code/secrets/mask.ts";
import { decode } from "../../model/decode.ts";
import { type Format, formatOf } from "../../model/formats.ts";
import type { Gap } from "../../model/gaps.ts";
import { maskingDiagnostic } from "../../model/masking.ts";
import { splitLines } from "../../model/text.ts";
import { CELL_MARK } from "../parsers/documents/notebook-text.ts";
import { parserFor } from "../parsers/registry.ts";
import { ANYTHING, gapOfText } from "./gaps.ts";
import { isExportOfSecrets } from "./secret-files.ts";
import { SECRET, skipBinary, skipPointer, skipStructure, skipText } from "./skip-rules.ts";

export interface Content {
  /** Masked, and empty when none of it is stored. */
  text: string;
  lines: string[];
  format?: Format;
  /** Why it gets no spans, so that only grep and references read its text. */
  skipped?: string;
  gap?: Gap;
  diagnostics: string[];
}

/** The database ends a text at a NUL, so its picture stands in for it. */
const VISIBLE_NUL = "\u2400";
/** A larger notebook has outputs that no gap could hold. */
const SMALL_NOTEBOOK_BYTES = 200_000;
const UNDECODED = "Some of its characters are lost, as when a file is not UTF-8 but Windows-1252. Save it as UTF-8.";

/** A lone carriage return ends a line only where nothing else does. Elsewhere git counts no line for it. */
export function storable(text: string): string {
  const lineEnd = text.includes("\n") ? "\r\n" : "\r";
  return text.toWellFormed().replaceAll(lineEnd, "\n").replaceAll("\0", VISIBLE_NUL);
}

function withoutText(skipped: string, gap?: Gap): Content {
  return { text: "", lines: [], skipped, gap, diagnostics: [] };
}

/** A notebook's stored lines are those of its cells' source, at their places in the file. */
function gapOfNotebook(bytes: Uint8Array, stored: string[], format: Format): Gap | undefined {
  if (bytes.length > SMALL_NOTEBOOK_BYTES) return ANYTHING;
  const isStored = (index: number): boolean => Boolean(stored[index]) && !stored[index]?.startsWith(CELL_MARK);
  return gapOfText(maskSecrets(storable(decode(bytes)), format), isStored);
}

/** Throws when the text of a document cannot be extracted. */
export async function readContent(path: string, bytes: Uint8Array): Promise<Content> {
  const pointer = skipPointer(bytes);
  const extractText = formatOf(path)?.extracted && !pointer ? (await parserFor(path))?.extractText : undefined;
  const decoded = extractText ? await extractText(bytes) : decode(bytes);
  const format = formatOf(path, decoded.slice(0, 200));
  const binary = skipBinary(path, decoded, format);
  if (binary) return withoutText(binary);
  if (isExportOfSecrets(path, decoded)) return withoutText(SECRET, ANYTHING);

  const found = maskSecrets(storable(decoded), format);
  const { text, masked } = found;
  const lines = splitLines(text);
  const unfit = skipText(text, lines);
  // A PDF is no text file, so nothing is promised of it.
  const isText = format?.language !== "pdf";
  if (unfit) return withoutText(unfit, isText ? ANYTHING : undefined);

  const gap = isText ? (extractText && format ? gapOfNotebook(bytes, lines, format) : gapOfText(found)) : undefined;
  const diagnostics = [gap?.undecoded && UNDECODED, masked > 0 && maskingDiagnostic(masked)];
  const skipped = pointer ?? skipStructure(path, text, lines.length, format);
  return { text, lines, format, skipped, gap, diagnostics: diagnostics.filter((each) => typeof each === "string") };
}
