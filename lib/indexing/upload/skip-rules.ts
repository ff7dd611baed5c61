import { readFileSync } from "node:fs";
import { posix } from "node:path";
import type { Format } from "../../model/formats.ts";
import { formatOf } from "../../model/formats.ts";
import { LIMITS } from "../../model/limits.ts";
import { decode } from "./decode.ts";
import { isExportOfSecrets, isHarmless, isSecretFile } from "./secret-files.ts";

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

const SECRET = "It may hold secrets, so it is never uploaded.";
const BINARY = "It is a binary file.";
const MINIFIED = "It is minified, and would crowd out real code.";

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1024 / 1024)} MB`;

function oversized(bytes: number, limit: number): string | undefined {
  return bytes > limit ? `At ${megabytes(bytes)} it is over the limit of ${megabytes(limit)}.` : undefined;
}

function holdsSecrets(path: string, bytes: number, file?: string): boolean {
  if (!isSecretFile(path)) return false;
  return !(file && bytes <= LIMITS.fileBytes && isHarmless(path, decode(readFileSync(file))));
}

/** Why a file is not even hashed, if it is not. `file` is where it lies on disk. */
export function skipUnread(path: string, bytes: number, file?: string): string | undefined {
  const name = posix.basename(path);
  if (holdsSecrets(path, bytes, file)) return SECRET;
  if (BINARY_EXTENSIONS.has(posix.extname(name).slice(1).toLowerCase())) return BINARY;
  if (LOCK_FILE.test(name)) return "It is a lock file, and would crowd out real code.";
  if (MINIFIED_NAME.test(name)) return MINIFIED;
  return oversized(bytes, formatOf(path)?.extracted ? LIMITS.documentBytes : LIMITS.fileBytes);
}

/** Why a file is not decoded, if it is not. */
export function skipBytes(bytes: Uint8Array): string | undefined {
  const isPointer = bytes.length <= LFS_POINTER_BYTES && LFS_POINTER.test(Buffer.from(bytes).toString());
  return isPointer ? "It is a Git LFS pointer, not the file. Run `git lfs pull` to index it." : undefined;
}

/** Why decoded text is not text, if it is not. */
export function skipBinary(text: string, format?: Format): string | undefined {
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

/** Why a file's text is not indexed, if it is not. */
export function skipText(path: string, text: string, lines: string[], format?: Format): string | undefined {
  if (isExportOfSecrets(path, text)) return SECRET;
  if (lines.some((line) => line.length > LIMITS.lineChars)) {
    return `It has a line of over ${LIMITS.lineChars} characters.`;
  }
  const mayBeMinified = (format?.kind === "code" || format?.kind === "config") && !format.extracted;
  if (mayBeMinified && isMinified(text, lines.length)) return MINIFIED;
  return oversized(Buffer.byteLength(text), LIMITS.fileBytes);
}
