import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../model/errors.ts";
import { formatOf } from "../../model/formats.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip, oneLine } from "../../model/text.ts";
import {
  DIAGNOSTIC_CHARS,
  MAX_DIAGNOSTICS,
  spanProblem,
  type UploadedFile,
  uploadedFileSchema,
} from "../../model/upload.ts";
import { type Structure, UnreadableDocument } from "../parsers/parser.ts";
import { loadParser } from "../parsers/registry.ts";
import { type Content, readContent } from "./content.ts";
import { cover } from "./cover.ts";
import { ANYTHING, gapOfUnread } from "./gaps.ts";
import { contentHash, type Scanned, sha256Of, skippedUnread, unreadable } from "./scan.ts";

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

function diagnosticsOf(messages: string[]): string[] {
  return messages.slice(0, MAX_DIAGNOSTICS).map((message) => clip(oneLine(message), DIAGNOSTIC_CHARS));
}

function skipped({ path, sha256, size_bytes }: Scanned, reason: string, content: Partial<Content>): UploadedFile {
  const { text = "", gap, diagnostics = [] } = content;
  const { language = "text" } = formatOf(path) ?? {};
  const stored = { text, text_sha256: text ? sha256Of(text) : undefined, gap, spans: [] };
  const what = { kind: "text", language, parse_status: "skipped" } as const;
  return { path, sha256, size_bytes, ...what, ...stored, diagnostics: diagnosticsOf([reason, ...diagnostics]) };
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

async function fromBytes(scanned: Scanned, bytes: Uint8Array, crashed?: string): Promise<UploadedFile> {
  if (crashed && formatOf(scanned.path)?.extracted) throw new Error(`Its text could not be extracted (${crashed}).`);
  const content = await readContent(scanned.path, bytes);
  if (content.skipped) return skipped(scanned, content.skipped, content);

  const { text, lines, gap, diagnostics, format } = content;
  const { kind = "text", language = "text" } = format ?? {};
  const plain: UploadedFile = {
    ...scanned,
    text_sha256: sha256Of(text),
    kind,
    language,
    parse_status: "ok",
    diagnostics,
    gap,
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
export async function prepareFile({ root, crashed }: Job, listed: Scanned): Promise<UploadedFile> {
  if (listed.skipped) return skipped(listed, listed.skipped, { gap: gapOfUnread(root, listed) });
  let bytes: Buffer;
  try {
    bytes = readFileSync(join(root, listed.path));
  } catch (error) {
    return skipped(skippedUnread(listed.path, 0, unreadable(error)), unreadable(error), { gap: ANYTHING });
  }
  // The file may have changed since it was listed. The uploader compares the hashes.
  const scanned = { path: listed.path, sha256: contentHash(bytes), size_bytes: bytes.length };
  return fromBytes(scanned, bytes, crashed).catch((error: unknown) => ({
    ...skipped(scanned, messageOf(error), { gap: formatOf(listed.path)?.language === "pdf" ? undefined : ANYTHING }),
    provisional: error instanceof UnreadableDocument ? undefined : true,
  }));
}

export function asPrepared(file: UploadedFile): Prepared {
  const { path, sha256, text, gap } = file;
  const json = JSON.stringify(file);
  // A skipped file has only text, which can be sent in parts whatever its size.
  if (file.parse_status === "skipped" || Buffer.byteLength(json) <= MAX_JSON_BYTES) return { path, sha256, json };
  return asPrepared(skipped(file, "With its structure it is too large to upload.", { text, gap }));
}

export async function prepare(job: Job): Promise<Prepared[]> {
  const prepared: Prepared[] = [];
  for (const listed of job.files) prepared.push(asPrepared(await prepareFile(job, listed)));
  return prepared;
}
