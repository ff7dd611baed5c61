/** Spares a long-lived process from reading, for every grep, the same files that the index lacks. */
import { lstatSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { TextFilter } from "../../code/grep/text-filter.ts";
import { textOnDisk } from "../../indexing/upload/lines-on-disk.ts";
import type { Literals } from "../../model/grep.ts";
import { isSettled, signatureOf } from "./stat-cache.ts";

/** Enough for all that one call may search on disk. The filters lie outside the heap. */
const MAX_BYTES = 32_000_000;
const BYTES_PER_FILE = 1000;

const known = new LRUCache<string, { signature: string; filter?: TextFilter }>({
  maxSize: MAX_BYTES,
  sizeCalculation: ({ filter }) => BYTES_PER_FILE + (filter?.bytes ?? 0),
});

/** The size of a file that is known to have no match for these literals, and has not changed since. */
export function sizeIfRuledOut(file: string, literals: Literals): number | undefined {
  const { signature, filter } = known.get(file) ?? {};
  if (!filter || filter.mayMatch(literals)) return undefined;
  const stats = lstatSync(file);
  return signatureOf(stats) === signature ? stats.size : undefined;
}

/** A filter costs several reads, so a file gets one when it is read unchanged for the second time. */
export function readAndRemember(file: string): ReturnType<typeof textOnDisk> {
  // Before the read, so that a write in between leaves a signature that the file no longer has.
  const stats = lstatSync(file);
  const [signature, mayKeep] = [signatureOf(stats), isSettled(stats)];
  const read = textOnDisk(file);
  const last = known.get(file);
  if (!mayKeep) known.delete(file);
  else if (last?.signature !== signature) known.set(file, { signature });
  else if (!last.filter) known.set(file, { signature, filter: new TextFilter(read.text) });
  return read;
}
