/** The server trusts nothing in an upload. */
import { bytesToHex } from "@noble/hashes/utils";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { splitLines } from "../../model/text.ts";
import { spanProblem, type UploadedFile } from "../../model/upload.ts";
import type { CheckedPart, UploadedPart } from "../../model/upload-part.ts";
import type { CheckedFile } from "../../model/upload-store.ts";
import { spanKeys } from "./span-keys.ts";

const refusal = (path: string, problem: string): HiveError => new HiveError("invalid", `${path}: ${problem}.`);

async function checkText(
  path: string,
  text: string,
  sha256?: string,
): Promise<{ lines: string[]; text_bytes: number }> {
  const bytes = new TextEncoder().encode(text);
  const lines = splitLines(text);
  if (bytes.length > LIMITS.fileBytes || lines.some((line) => line.length > LIMITS.lineChars)) {
    const limits = `${LIMITS.fileBytes} bytes of text, and a line ${LIMITS.lineChars} characters`;
    throw new HiveError("too_large", `${path}: a file may have ${limits}.`);
  }
  if (text.includes("\0") || !text.isWellFormed()) throw refusal(path, "its text is not text");
  if (sha256 && sha256 !== bytesToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)))) {
    throw refusal(path, "its text does not have the stated hash");
  }
  return { lines, text_bytes: bytes.length };
}

export async function checkFile(file: UploadedFile): Promise<CheckedFile> {
  const isSkipped = file.parse_status === "skipped";
  const sha256 = isSkipped && file.text === "" ? undefined : (file.text_sha256 ?? file.sha256);
  const { lines } = await checkText(file.path, file.text, sha256);
  if (isSkipped && (file.spans.length > 0 || file.references || file.diagnostics.length === 0)) {
    throw refusal(file.path, "a skipped file has a reason and no structure");
  }
  const problem = spanProblem(file.spans, lines.length);
  if (problem) throw refusal(file.path, problem);
  return { ...file, lines, keys: spanKeys(file.spans, lines) };
}

/** What only the whole file can show, such as where it ends, the store checks with the last part. */
export async function checkPart(part: UploadedPart): Promise<CheckedPart> {
  const { path, spans, first_line } = part;
  const text = await checkText(path, part.text, part.text_sha256);
  if (part.file?.parse_status === "skipped" && part.file.diagnostics.length === 0) {
    throw refusal(path, "a skipped file has a reason");
  }
  if (part.file && part.text !== "") throw refusal(path, "the last part has no text");
  if (spans.some(({ ordinal }, at) => ordinal <= (spans[at - 1]?.ordinal ?? -1))) {
    throw refusal(path, "a part's spans are out of order");
  }
  const problem = spanProblem(spans, Number.POSITIVE_INFINITY, { first_line, count: text.lines.length });
  if (problem) throw refusal(path, problem);
  return { ...part, ...text };
}
