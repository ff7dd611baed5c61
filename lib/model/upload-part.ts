/** A file that is too large for one request is sent as runs of its lines, in order. */
import * as z from "zod";
import { SPAN_KEY } from "./ids.ts";
import { LIMITS } from "./limits.ts";
import { fileSchema, spanSchema } from "./upload.ts";

const partSpanSchema = spanSchema.extend({
  /** Its place among all the file's spans. */
  ordinal: z.int().min(0).lt(LIMITS.spansPerFile),
  /** The uploader's, since a key depends on the whole file. */
  key: z.string().regex(SPAN_KEY),
});

const partSchema = fileSchema.pick({ path: true, sha256: true, text: true }).extend({
  number: z.int().min(0).lt(LIMITS.partsPerFile),
  first_line: z
    .int()
    .min(1)
    .max(LIMITS.linesPerFile + 1),
  /** Of this part's `text`, every line of which ends in a newline but the file's last. */
  text_sha256: fileSchema.shape.sha256,
  /** Those that start in this part, in order of ordinal. Their own text ends in it too. */
  spans: z.array(partSpanSchema).max(LIMITS.spansPerFile),
  /** All else that is said of the file. It marks the last part, which has no text. */
  file: fileSchema.omit({ path: true, sha256: true, text: true, text_sha256: true, spans: true }).optional(),
});

export const uploadedPartSchema = z.lazy(() => z.compile(partSchema));
export type UploadedPart = z.infer<typeof uploadedPartSchema>;

/** A part that has been checked, with its text split. */
export interface CheckedPart extends UploadedPart {
  lines: string[];
  text_bytes: number;
}
