import * as z from "zod";
import { FORGES, type Source } from "./catalog.ts";
import { SPAN_KINDS } from "./code.ts";
import { gapSchema } from "./gaps.ts";
import { LIMITS } from "./limits.ts";
import { isIndexablePath } from "./paths.ts";
import { fileReferencesSchema } from "./references.ts";
import { FILE_KINDS, PARSE_STATUSES } from "./structure.ts";

/** What an uploader sends. The server checks all of it. */

/** Past this many, a snapshot records `"all"`, and none of its links go to the forge. */
const MAX_UNCOMMITTED = 500;
/** Every read carries the source of its ref, so it holds a few weeks of history at most. */
const HISTORY_COMMITS = 100;
export const MAX_DIAGNOSTICS = 10;
export const DIAGNOSTIC_CHARS = 300;
export const QUALIFIED_NAME_CHARS = 4 * LIMITS.nameChars;

export const pathSchema = z.string().refine(isIndexablePath, "not a relative path inside the project");
const sha256Schema = z.string().regex(/^[0-9a-f]{64}$/, "not a SHA-256 in lower-case hex");
const lineSchema = z.int().min(1);
const labelSchema = (chars: number): z.ZodString =>
  z
    .string()
    .max(chars)
    .regex(/^[^\0\n]*$/, "not one line of text");

export const commitSchema = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/, "not a full commit hash");
const shortHashSchema = z.string().regex(/^[0-9a-f]{1,64}$/, "not a hash in lower-case hex");
const selectionSchema = z.strictObject({ subtree: z.union([z.literal(""), pathSchema]), recursive: z.boolean() });

/** `Source.history`, given a commit and those before it. */
export function historyOf(commits: string[]): string[] {
  return commits.slice(1, 1 + HISTORY_COMMITS).map(shortCommit);
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 8);
}

export const sourceSchema = z.strictObject({
  commit: commitSchema.optional(),
  history: z.array(shortHashSchema).max(HISTORY_COMMITS).optional(),
  remote: z
    .string()
    .max(500)
    .regex(
      /^[a-z0-9._-]+(\/(?!\.\.?(\/|$))[a-z0-9._~%+@-]+)+$/,
      "not a normalised remote, such as github.com/acme/shop",
    )
    .optional(),
  forge: z.enum(FORGES).optional(),
  prefix: z
    .string()
    .refine((prefix) => prefix === "" || (prefix.endsWith("/") && isIndexablePath(prefix.slice(0, -1))), "not a folder")
    .optional(),
  uncommitted: z.union([z.literal("all"), z.array(pathSchema).max(MAX_UNCOMMITTED)]).optional(),
  covers: z.array(selectionSchema).max(LIMITS.partsPerRef).optional(),
  rules: shortHashSchema.optional(),
  digest: shortHashSchema.optional(),
  folder_key: z.int().min(0).optional(),
  unfinished: z.strictObject({ files: z.int().min(0), totalFiles: z.int().min(0) }).optional(),
});

export function mergeUncommitted(...lists: Source["uncommitted"][]): Source["uncommitted"] {
  const paths = [...new Set(lists.flatMap((list) => list ?? []))];
  return lists.includes("all") || paths.length > MAX_UNCOMMITTED ? "all" : paths;
}

/** The versions of a file's parser and of the masking. The server only compares them. */
const parsedBySchema = z.string().regex(/^[ -~]{1,100}$/, "not up to 100 characters of ASCII");

export const manifestEntrySchema = z.tuple([pathSchema, sha256Schema, parsedBySchema]);
export type ManifestEntry = z.infer<typeof manifestEntrySchema>;

export const spanSchema = z.object({
  kind: z.enum(SPAN_KINDS),
  name: labelSchema(LIMITS.nameChars),
  qualified_name: labelSchema(QUALIFIED_NAME_CHARS),
  signature: z.string().max(QUALIFIED_NAME_CHARS).optional(),
  start_line: lineSchema,
  end_line: lineSchema,
  name_line: lineSchema,
  /** `start_line - 1` when an earlier span already has this one's first line. */
  text_end: z.int().min(0),
  parent: z.int().min(0).optional(),
  page: z.int().min(1).optional(),
});
export type UploadedSpan = z.infer<typeof spanSchema>;

export const fileSchema = z.object({
  path: pathSchema,
  /** Of the file as it is on disk. */
  sha256: sha256Schema,
  /** Of `text`, where decoding, extraction or masking made that differ from the file. */
  text_sha256: sha256Schema.optional(),
  size_bytes: z.int().min(0),
  kind: z.enum(FILE_KINDS),
  language: z.string().regex(/^[a-z0-9+#_-]{1,32}$/),
  parse_status: z.enum(PARSE_STATUSES),
  /** For a skipped file, the first is the reason. */
  diagnostics: z.array(labelSchema(DIAGNOSTIC_CHARS)).max(MAX_DIAGNOSTICS),
  /** Its parse failed for a reason that may pass, so the next upload is asked for it again. */
  provisional: z.boolean().optional(),
  gap: gapSchema.optional(),
  /** A skipped file may have it too, for grep and references alone. */
  text: z.string().max(LIMITS.fileBytes),
  spans: z.array(spanSchema).max(LIMITS.spansPerFile),
  references: fileReferencesSchema.optional(),
});
/** Compiled at its first use, since an ingest checks millions of values. A Worker may not compile, and interprets it. */
export const uploadedFileSchema = z.lazy(() => (z.config().jitless ? fileSchema : z.compile(fileSchema)));
export type UploadedFile = z.infer<typeof uploadedFileSchema>;

/** What is wrong with the spans of a file that has `lineCount` lines, if anything. Their own text must lie in `text`. */
export function spanProblem(
  spans: (UploadedSpan & { ordinal?: number })[],
  lineCount: number,
  text = { first_line: 1, count: lineCount },
): string | undefined {
  const claimed = new Uint8Array(text.count);
  for (const [index, span] of spans.entries()) {
    const { start_line, end_line, name_line, text_end, parent, ordinal = index } = span;
    const isOrdered =
      start_line <= name_line && name_line <= end_line && start_line - 1 <= text_end && text_end <= end_line;
    const isInText = start_line >= text.first_line && Math.max(start_line, text_end) < text.first_line + text.count;
    if (!isOrdered || !isInText || end_line > lineCount) return `span ${ordinal} has lines that the file does not`;
    if (parent !== undefined && parent >= ordinal) return `span ${ordinal} comes before its parent`;
    // A line is searchable as one span, or a small upload could cost a great deal to index.
    for (let line = start_line; line <= text_end; line++) {
      if (claimed[line - text.first_line]) return `line ${line} is the text of two spans`;
      claimed[line - text.first_line] = 1;
    }
  }
  return undefined;
}
