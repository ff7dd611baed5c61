/** Cuts a large file into parts that a Worker can take one at a time. */
import { groupBy } from "../../model/lists.ts";
import { splitLines } from "../../model/text.ts";
import type { UploadedFile } from "../../model/upload.ts";
import type { UploadedPart } from "../../model/upload-part.ts";
import { spanKeys } from "../../tools/upload/span-keys.ts";
import { sha256Of } from "./scan.ts";

/** What a span's numbers, key and field names add to its own names as JSON. */
const CHARS_PER_SPAN = 150;

/** A server needs some twenty times a request's JSON in memory, and a Worker has 128 MB for all of them. */
export const REQUEST_CHARS = 1_000_000;
const PART_CHARS = 400_000;
/** About what a use takes as JSON. */
const CHARS_PER_USE = 50;

/** Whether a file is too large for one request. Few are large enough to be worth measuring. */
export function needsParts(file: UploadedFile): boolean {
  const { text, spans, references } = file;
  const estimate = text.length + spans.length * CHARS_PER_SPAN + (references?.uses?.length ?? 0) * CHARS_PER_USE;
  if (estimate < REQUEST_CHARS / 4) return false;
  return text.length > REQUEST_CHARS || JSON.stringify(file).length > REQUEST_CHARS;
}

/** Each part has about `PART_CHARS` of JSON. It ends only where no span's own text goes on. */
export function* partsOf(file: UploadedFile): Generator<UploadedPart> {
  const { path, sha256, text, text_sha256: _whole, spans, ...rest } = file;
  const lines = splitLines(text);
  const keys = spanKeys(spans, lines);
  const numbered = spans.map((span, ordinal) => ({ ...span, ordinal, key: keys[ordinal] ?? "" }));
  const startingAt = groupBy(numbered, (span) => span.start_line);

  let number = 0;
  let first_line = 1;
  let own: UploadedPart["spans"] = [];
  function cutAfter(last: number): UploadedPart {
    const ownText = lines.slice(first_line - 1, last).join("\n");
    const isEnded = last >= first_line && (last < lines.length || text.endsWith("\n"));
    const part = { path, sha256, number, first_line, text: isEnded ? `${ownText}\n` : ownText };
    const ownSpans = own.sort((a, b) => a.ordinal - b.ordinal);
    [number, first_line, own] = [number + 1, last + 1, []];
    return { ...part, text_sha256: sha256Of(part.text), spans: ownSpans };
  }

  let size = 0;
  let openUntil = 0;
  for (let line = 1; line <= lines.length; line++) {
    size += (lines[line - 1]?.length ?? 0) + 2;
    for (const span of startingAt.get(line) ?? []) {
      own.push(span);
      size += CHARS_PER_SPAN + span.name.length + span.qualified_name.length + (span.signature?.length ?? 0);
      openUntil = Math.max(openUntil, span.text_end);
    }
    if (line === lines.length || (size >= PART_CHARS && line >= openUntil)) {
      yield cutAfter(line);
      size = 0;
    }
  }
  // The references may be large too, so they come with no text.
  yield { ...cutAfter(lines.length), file: rest };
}
