import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { maskSecrets } from "../../code/secrets/mask.ts";
import { messageOf } from "../../model/errors.ts";
import { formatOf } from "../../model/formats.ts";
import { LIMITS } from "../../model/limits.ts";
import { maskingDiagnostic } from "../../model/masking.ts";
import { clip, oneLine, splitLines } from "../../model/text.ts";
import {
  DIAGNOSTIC_CHARS,
  MAX_DIAGNOSTICS,
  spanProblem,
  type UploadedFile,
  uploadedFileSchema,
} from "../../model/upload.ts";
import { type Structure, UnreadableDocument } from "../parsers/parser.ts";
import { loadParser, parserFor } from "../parsers/registry.ts";
import { cover } from "./cover.ts";
import { decode } from "./decode.ts";
import { type Scanned, sha256Of, skippedUnread, unreadable } from "./scan.ts";
import { skipBinary, skipBytes, skipText } from "./skip-rules.ts";

/** The work that one thread does at a time, and that is then sent as one batch. */
export interface Job {
  root: string;
  files: Scanned[];
  /** Why not to parse: the parser brought down the thread that tried. */
  crashed?: string;
}

/** A file as the server takes it, already as JSON, which crosses between threads faster than objects do. */
export interface Prepared {
  path: string;
  sha256: string;
  json: string;
}

/** Leaves a batch room for the small files that may share it. */
const MAX_JSON_BYTES = LIMITS.uploadBytes * 0.75;

/** The database ends a text at a NUL, so its picture stands in for it. */
const VISIBLE_NUL = "\u2400";

function diagnosticsOf(messages: string[]): string[] {
  return messages.slice(0, MAX_DIAGNOSTICS).map((message) => clip(oneLine(message), DIAGNOSTIC_CHARS));
}

function skipped({ path, sha256, size_bytes }: Scanned, reason: string): UploadedFile {
  const nothing = { kind: "text", language: "text", parse_status: "skipped", text: "" } as const;
  return { path, sha256, size_bytes, ...nothing, spans: [], diagnostics: diagnosticsOf([reason]) };
}

/** The file without structure, because of `cause`. */
function byLines(plain: UploadedFile, lines: string[], cause: string): UploadedFile {
  const failure = `It could not be parsed (${clip(cause, 200)}), so it is indexed by lines.`;
  const diagnostics = diagnosticsOf([...plain.diagnostics, failure]);
  return { ...plain, parse_status: "partial", diagnostics, spans: cover(lines, [], plain.kind) };
}

/** The file with its structure, unless the server would refuse that. */
function structured(plain: UploadedFile, lines: string[], structure: Structure): UploadedFile {
  const { definitions, references, cells, diagnostics, provisional, language = plain.language } = structure;
  const file: UploadedFile = {
    ...plain,
    language,
    parse_status: diagnostics.length > 0 ? "partial" : "ok",
    diagnostics: diagnosticsOf([...plain.diagnostics, ...diagnostics]),
    spans: cover(lines, definitions, plain.kind, cells),
    references,
    provisional: provisional || undefined,
  };
  const issue = uploadedFileSchema.safeParse(file).error?.issues[0];
  const problem = issue ? `${issue.path.join(".")}: ${issue.message}` : spanProblem(file.spans, lines.length);
  return problem ? byLines(plain, lines, problem) : file;
}

/** A lone carriage return ends a line only where nothing else does. Elsewhere git counts no line for it. */
function withNewlines(text: string): string {
  return text.replaceAll(text.includes("\n") ? "\r\n" : "\r", "\n");
}

async function fromBytes(scanned: Scanned, bytes: Uint8Array, crashed?: string): Promise<UploadedFile> {
  const unread = skipBytes(bytes);
  if (unread) return skipped(scanned, unread);
  const extracted = formatOf(scanned.path)?.extracted;
  if (extracted && crashed) throw new Error(`Its text could not be extracted (${crashed}).`);
  const extractText = extracted ? (await parserFor(scanned.path))?.extractText : undefined;
  const decoded = extractText ? await extractText(bytes) : decode(bytes);
  const format = formatOf(scanned.path, decoded.slice(0, 200));
  const { kind = "text", language = "text" } = format ?? {};
  const binary = skipBinary(decoded, format);
  if (binary) return skipped(scanned, binary);
  const storable = withNewlines(decoded.toWellFormed()).replaceAll("\0", VISIBLE_NUL);
  const { text, masked } = maskSecrets(storable, format);
  const lines = splitLines(text);
  const reason = skipText(scanned.path, text, lines, format);
  if (reason) return skipped(scanned, reason);

  const diagnostics: string[] = [];
  if (!extractText && text.includes("\ufffd") && !isUtf8(bytes)) {
    diagnostics.push(
      "Its encoding is not UTF-8 (Windows-1252, perhaps), so some characters were replaced. Save it as UTF-8.",
    );
  }
  if (masked > 0) diagnostics.push(maskingDiagnostic(masked));
  const plain: UploadedFile = {
    ...scanned,
    text_sha256: sha256Of(text),
    kind,
    language,
    parse_status: "ok",
    diagnostics,
    text,
    spans: [],
  };
  if (!format?.parser) return { ...plain, spans: cover(lines, [], kind) };
  try {
    if (crashed) throw new Error(crashed);
    return structured(plain, lines, await (await loadParser(format)).parse(text, scanned.path));
  } catch (error) {
    return { ...byLines(plain, lines, messageOf(error)), provisional: true };
  }
}

/** Never throws: whatever goes wrong with a file becomes the reason why it is skipped. */
async function prepareFile({ root, crashed }: Job, listed: Scanned): Promise<UploadedFile> {
  if (listed.skipped) return skipped(listed, listed.skipped);
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(join(root, listed.path));
  } catch (error) {
    return skipped(skippedUnread(listed.path, 0, unreadable(error)), unreadable(error));
  }
  // The file may have changed since it was listed. The uploader compares the hashes.
  const scanned = { path: listed.path, sha256: sha256Of(bytes), size_bytes: bytes.length };
  return fromBytes(scanned, bytes, crashed).catch((error: unknown) => ({
    ...skipped(scanned, messageOf(error)),
    provisional: error instanceof UnreadableDocument ? undefined : true,
  }));
}

export async function prepare(job: Job): Promise<Prepared[]> {
  const prepared: Prepared[] = [];
  for (const listed of job.files) {
    const file = await prepareFile(job, listed);
    const json = JSON.stringify(file);
    const fits = Buffer.byteLength(json) <= MAX_JSON_BYTES;
    const tooLarge = "With its structure it is too large to upload.";
    prepared.push({
      path: file.path,
      sha256: file.sha256,
      json: fits ? json : JSON.stringify(skipped(file, tooLarge)),
    });
  }
  return prepared;
}
