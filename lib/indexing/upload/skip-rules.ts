import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { posix } from "node:path";
import { decode } from "../../model/decode.ts";
import type { Format } from "../../model/formats.ts";
import { formatOf } from "../../model/formats.ts";
import { LIMITS } from "../../model/limits.ts";
import { isHarmless, isSecretFile } from "./secret-files.ts";

const BINARY_EXTENSIONS = new Set(
  `png jpg jpeg gif webp avif ico bmp tiff psd mp3 wav ogg flac mp4 mov avi mkv webm ttf otf woff woff2 eot zip gz tgz bz2
   xz zst 7z rar tar jar war whl exe dll so dylib a o class pyc wasm db sqlite doc docx xls xlsx ppt pptx`.split(/\s+/),
);
const LOCK_FILE =
  /(\.lock|\.lockb|\.lockfile|[.-]lock\.(json|yaml|hcl))$|^(go\.sum|npm-shrinkwrap\.json|Package\.resolved)$/;
const MINIFIED_NAME = /\.min\.(js|mjs|css)$|\.(js|mjs|cjs|css|ts)\.map$/;
/** People write lines a tenth as long. Prose is exempt, since there a line may be a paragraph. */
const MINIFIED_LINE_CHARS = 1000;
const MINIFIED_FILE_CHARS = 10_000;

/** A data URI, an icon's path or a table of numbers is as long as it must be, in a file that a person wrote. */
const LITERAL = /"[^"\n]*"|'[^'\n]*'|`[^`\n]*`|[\w+/.,\- ]+/g;
const LONG_LITERAL_CHARS = 500;
/** A program may have a NUL in a string. In text that is not UTF-8, and in binary data, they are everywhere. */
const MAX_SHARE_OF_NULS = 0.1;
const LFS_POINTER = /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;
const LFS_POINTER_BYTES = 1024;

/** As much as git looks at to tell a binary file. */
const HEAD_BYTES = 8000;

export const SECRET = "It may hold secrets, so it is never uploaded.";
export const BINARY = "It is a binary file.";
const ONLY_GREP = "Only grep and references search it.";

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1024 / 1024)} MB`;

function oversized(bytes: number, limit: number): string | undefined {
  return bytes > limit ? `At ${megabytes(bytes)} it is over the limit of ${megabytes(limit)}.` : undefined;
}

export const hasBinaryName = (path: string): boolean =>
  BINARY_EXTENSIONS.has(posix.extname(path).slice(1).toLowerCase());

/** The start of a file on disk. */
export function headOf(file: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(file, "r");
  try {
    return decode(head.subarray(0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}

/** Why a file is not even hashed, if it is not. `file` is where it lies on disk. */
export function skipUnread(path: string, bytes: number, file: string): string | undefined {
  if (isSecretFile(path) && !(bytes <= LIMITS.fileBytes && isHarmless(path, decode(readFileSync(file))))) return SECRET;
  if (hasBinaryName(path) && headOf(file).includes("\0")) return BINARY;
  if (formatOf(path)?.extracted) return oversized(bytes, LIMITS.documentBytes);
  const isLargeData = bytes > LIMITS.fileBytes && headOf(file).includes("\0");
  return oversized(bytes, isLargeData ? LIMITS.fileBytes : LIMITS.searchedBytes);
}

export function skipPointer(bytes: Uint8Array): string | undefined {
  const isPointer = bytes.length <= LFS_POINTER_BYTES && LFS_POINTER.test(decode(bytes));
  return isPointer ? "It is a Git LFS pointer, not the file. Run `git lfs pull` to index it." : undefined;
}

/** Why decoded text is not text, if it is not. */
export function skipBinary(path: string, text: string, format?: Format): string | undefined {
  if (hasBinaryName(path) && text.includes("\ufffd")) return BINARY;
  if (!text.includes("\0")) return undefined;
  if (/^(?:[^\0]\0){8}|^(?:\0[^\0]){8}/.test(text))
    return "It is binary, or UTF-16 without a byte-order mark. Save it as UTF-8.";
  const nuls = text.length - text.replaceAll("\0", "").length;
  // A `.ts` file may be a video, which is not valid UTF-8.
  return format && nuls <= text.length * MAX_SHARE_OF_NULS && !text.includes("\ufffd") ? undefined : BINARY;
}

function isMinified(text: string, lineCount: number): boolean {
  const isDense = ({ length }: string): boolean =>
    length > MINIFIED_FILE_CHARS && length / lineCount > MINIFIED_LINE_CHARS;
  return (
    isDense(text) && isDense(text.replace(LITERAL, (literal) => (literal.length < LONG_LITERAL_CHARS ? literal : "")))
  );
}

/** Why a file's text cannot be stored, if it cannot. */
export function skipText(text: string, lines: string[]): string | undefined {
  if (lines.length > LIMITS.linesPerFile) return `It has over ${LIMITS.linesPerFile} lines.`;
  const hasLongLine = lines.some((line) => line.length > LIMITS.lineChars);
  if (hasLongLine) return `It has a line of over ${LIMITS.lineChars} characters.`;
  return oversized(Buffer.byteLength(text), LIMITS.searchedBytes);
}

/** Why a text is kept out of search, explore and trace, if it is. */
export function skipStructure(path: string, text: string, lineCount: number, format?: Format): string | undefined {
  const name = posix.basename(path);
  if (hasBinaryName(path)) return `It is named like a binary file. ${ONLY_GREP}`;
  if (LOCK_FILE.test(name)) return `It is a lock file, and would crowd out real code. ${ONLY_GREP}`;
  const mayBeMinified = (format?.kind === "code" || format?.kind === "config") && !format.extracted;
  if (MINIFIED_NAME.test(name) || (mayBeMinified && isMinified(text, lineCount))) {
    return `It is minified, and would crowd out real code. ${ONLY_GREP}`;
  }
  const tooLarge = oversized(Buffer.byteLength(text), LIMITS.fileBytes);
  return tooLarge && `${tooLarge} ${ONLY_GREP}`;
}
