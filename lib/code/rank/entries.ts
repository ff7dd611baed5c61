/**
 * The index lists the files that have a token as entries. An entry is one number, which is from its high bits down:
 *
 *     piece (8) | bucket (11) | is source (1) | size class (3) | version (30)
 *
 * Lists are in order of entry, and a bucket is a hash of the path. So the start of a list is a fair sample of it, and
 * the same sample whenever the files were uploaded. How far the sample reaches tells how long the whole list is.
 */
import { quickHash } from "../../model/ids.ts";
import type { PieceKey } from "../../model/search.ts";

const VERSIONS = 2 ** 30;
const SIZE_CLASSES = 8;
const BUCKETS = 2 ** 11;
const BUCKET_STEP = VERSIONS * SIZE_CLASSES * 2;
/** The classes run from 1 kB to 1 MB. */
const SMALLEST_CHARS = 1000;
const SIZE_RATIO = 2.7;

/** A piece's entry less its version, which only the store knows. */
export function entryBase(path: string, piece: number, isSource: boolean, chars: number): number {
  // The hash's low bits hardly differ between paths that differ only in their last characters.
  const bucket = (Math.imul(quickHash(path), 0x9e3779b1) >>> 16) % BUCKETS;
  const steps = Math.round(Math.log(Math.max(1, chars / SMALLEST_CHARS)) / Math.log(SIZE_RATIO));
  const sizeClass = Math.min(steps, SIZE_CLASSES - 1);
  return (piece * BUCKETS + bucket) * BUCKET_STEP + (Number(isSource) * SIZE_CLASSES + sizeClass) * VERSIONS;
}

export const versionOf = (entry: number): number => entry % VERSIONS;
export const isSourceEntry = (entry: number): boolean => entry % BUCKET_STEP >= BUCKET_STEP / 2;

export function pieceOf(entry: number): PieceKey {
  return { version: versionOf(entry), piece: Math.floor(entry / BUCKET_STEP / BUCKETS) };
}

export function roughBytesOf(entry: number): number {
  return SMALLEST_CHARS * SIZE_RATIO ** (Math.floor(entry / VERSIONS) % SIZE_CLASSES);
}

/** An entry's place in every list. Entries of one place are in the order of upload, so nothing may part them. */
export const placeOf = (entry: number): number => Math.floor(entry / VERSIONS);

/** The share of all files that come before an entry. */
export function shareBefore(entry: number): number {
  return Math.min(1, (Math.floor(entry / BUCKET_STEP) + 0.5) / BUCKETS);
}
