import { posix } from "node:path";
import { LIMITS } from "../model/limits.ts";
import type { FileKind } from "../model/structure.ts";
import { formatOf } from "../parsers/registry.ts";
import { isSecretFile } from "./secrets.ts";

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

export const BINARY = "It is a binary file.";
const MINIFIED = "It is minified, and would crowd out real code.";

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1024 / 1024)} MB`;

export function oversized(bytes: number, limit: number): string | undefined {
  return bytes > limit ? `At ${megabytes(bytes)} it is over the limit of ${megabytes(limit)}.` : undefined;
}

/** Why a file is not even read, if it is not. */
export function skipUnread(path: string, bytes: number): string | undefined {
  const name = posix.basename(path);
  if (isSecretFile(path)) return "It may hold secrets, so it is never uploaded.";
  if (BINARY_EXTENSIONS.has(posix.extname(name).slice(1).toLowerCase())) return BINARY;
  if (LOCK_FILE.test(name)) return "It is a lock file, and would crowd out real code.";
  if (MINIFIED_NAME.test(name)) return MINIFIED;
  return oversized(bytes, formatOf(path)?.extracted ? LIMITS.documentBytes : LIMITS.fileBytes);
}

/** Why a file's text is not indexed, if it is not. */
export function skipText(text: string, lines: string[], kind: FileKind): string | undefined {
  if (text.includes("\0")) return BINARY;
  if (lines.some((line) => line.length > LIMITS.lineChars))
    return `It has a line of over ${LIMITS.lineChars} characters.`;
  const isMinified = text.length > MINIFIED_FILE_CHARS && text.length / lines.length > MINIFIED_LINE_CHARS;
  return isMinified && (kind === "code" || kind === "config")
    ? MINIFIED
    : oversized(Buffer.byteLength(text), LIMITS.fileBytes);
}
