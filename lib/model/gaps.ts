/** What a file has that its stored text lacks. It decides whether a search may call itself complete. */
import * as z from "zod";
import type { ListedFile } from "./view.ts";

/** Every search reads the gaps of its ref, so each must be small. */
export const MAX_GAP_CHARS = 4000;
/** Of a long line, a gap keeps this much on either side of a mask. */
export const CHARS_AROUND_MASK = 100;

const linesSchema = z.array(z.string()).refine((lines) => lines.join("\n").length <= MAX_GAP_CHARS, "too long");

export const gapSchema = z.strictObject({
  /** Nothing is known of it. */
  anything: z.literal(true).optional(),
  /** It is a key or a certificate in PEM, and nothing else. */
  key: z.literal(true).optional(),
  /** It has characters outside ASCII that could not be decoded. */
  undecoded: z.literal(true).optional(),
  /** The distinct lines that the index has with a mask in them. */
  masked: linesSchema.optional(),
  /** The distinct lines that the index lacks, such as a notebook's outputs. They are masked too. */
  absent: linesSchema.optional(),
  /** Some of `masked` are only the surroundings of a mask. */
  cut: z.literal(true).optional(),
  /** No secret behind a mask has a longer stretch that reads as a word. */
  longest_word: z.int().min(0).optional(),
});
export type Gap = z.infer<typeof gapSchema>;

export interface FileWithGap extends ListedFile {
  gap: Gap;
}

/** All that a file with the gap `key` has, besides base64. */
export const KEY_ARMOUR = [
  ...["", "RSA ", "EC ", "DSA ", "OPENSSH ", "ENCRYPTED "].map((kind) => `${kind}PRIVATE KEY`),
  ...["PUBLIC KEY", "RSA PUBLIC KEY", "CERTIFICATE", "CERTIFICATE REQUEST", "EC PARAMETERS", "DH PARAMETERS"],
].flatMap((label) => [`-----BEGIN ${label}-----`, `-----END ${label}-----`]);
