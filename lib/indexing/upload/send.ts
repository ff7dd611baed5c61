import pLimit from "p-limit";
import type { Success } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { NearbyStore } from "../../model/nearby.ts";
import type { UploadedFile } from "../../model/upload.ts";
import type { ScopeArguments } from "../../tools/arguments.ts";
import type { ArgsOf, ResultOf, Tool } from "../../tools/tool.ts";
import { uploadFiles } from "../../tools/upload/files.ts";
import { uploadPart } from "../../tools/upload/part.ts";
import { partsOf, REQUEST_CHARS } from "./parts.ts";
import { openPool, type Pool } from "./pool.ts";
import type { Prepared } from "./prepare.ts";
import type { Scanned } from "./scan.ts";

/** Small enough that parsing and storing overlap, and large enough that a round trip is worth making. */
export const BATCH_BYTES = 500_000;
/** A write leaves a segment in each index, and fewer of those need less merging. It keeps reads waiting, though. */
const LARGEST_WRITE_BYTES = 2_000_000;
/** With so many, the threads end at nearly the same time. */
const BATCHES_PER_THREAD = 16;
const SMALLEST_BATCH_BYTES = 100_000;
/** Batches that may wait to be sent while every thread parses the next. It bounds memory too. */
const BATCHES_WAITING = 3;
/** A thread needs some forty times a file in memory. */
const HUGE_FILE_BYTES = 3_000_000;
const REQUESTS_IN_FLIGHT = 2;

/** Calls an operation, wherever it runs, and throws its failure. */
export type Send = <T extends Tool>(
  tool: T,
  args: ArgsOf<T> & Omit<ScopeArguments, keyof ArgsOf<T>>,
) => Promise<Success<ResultOf<T>>>;

export interface Begun {
  upload_id: number;
  nearby?: NearbyStore;
}

/** One try at an upload. `held` outlives it. */
interface Attempt extends Begun {
  send: Send;
  root: string;
  held: Map<string, Prepared>;
}

type OnSent = (paths: string[]) => Promise<void>;

const bytesToRead = (file: Scanned): number => (file.skipped ? 0 : file.size_bytes);

/** Runs of files that each fit a request and have at most `most` of size, unless one file alone has more. */
function batchesOf<File>(files: File[], sizeOf: (file: File) => number, most: number): File[][] {
  const batches: File[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const file of files) {
    if (size + sizeOf(file) > most || batches.at(-1)?.length === LIMITS.filesPerBatch) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(file);
    size += sizeOf(file);
  }
  return batches;
}

/** Sends parsed files in requests of bounded size, a bounded number at a time. */
function deliverer({ send, upload_id }: Attempt, onSent: OnSent): (files: Prepared[]) => Promise<void> {
  const inFlight = pLimit(REQUESTS_IN_FLIGHT);
  // The last part of a large file may be several requests' worth, so no two such files go at once.
  const oneLargeFile = pLimit(1);
  const parsed = ({ json }: Prepared): UploadedFile => JSON.parse(json) as UploadedFile;

  async function sendInParts(file: Prepared): Promise<void> {
    for (const part of partsOf(parsed(file))) await inFlight(() => send(uploadPart, { upload_id, part }));
  }

  return async (files) => {
    for (const batch of batchesOf(files, ({ json }) => json.length, REQUEST_CHARS)) {
      const large = batch.find(({ json }) => json.length > REQUEST_CHARS);
      if (large) await oneLargeFile(() => sendInParts(large));
      else await inFlight(() => send(uploadFiles, { upload_id, files: batch.map(parsed) }));
      await onSent(batch.map(({ path }) => path));
    }
  };
}

/** Sends batches in order, a few at a time. Huge files wait for each other, and let the rest pass. */
async function inTwoLanes(batches: Scanned[][], threads: number, send: (batch: Scanned[]) => Promise<void>) {
  const ordinary = pLimit(threads + BATCHES_WAITING);
  const huge = pLimit(Math.ceil(threads / 2));
  const inItsLane = async (batch: Scanned[]): Promise<void> => {
    if (!batch.some((file) => bytesToRead(file) > HUGE_FILE_BYTES)) return ordinary(send, batch);
    await ordinary(() => undefined);
    return huge(send, batch);
  };
  try {
    await Promise.all(batches.map(inItsLane));
  } finally {
    for (const lane of [ordinary, huge]) lane.clearQueue();
  }
}

/** Has a thread draw up the write for some files, and runs it. False when they must be sent after all. */
async function storeNearby({ root, nearby, held }: Attempt, pool: Pool, files: Scanned[]): Promise<boolean> {
  if (!nearby || !pool.draw) return false;
  const drawn = await pool.draw({ root, files, places: await nearby.placesOf(files) });
  for (const file of drawn?.changed ?? []) held.set(file.path, file);
  return drawn !== undefined && nearby.write(drawn.write);
}

/**
 * Parses and sends files, both at once. A file that is no longer as the manifest says, such as a growing log, is not
 * sent but kept in `held`, and the next attempt lists and sends exactly that.
 */
export async function sendFiles(attempt: Attempt, files: Scanned[], onSent: OnSent): Promise<void> {
  const { root, held } = attempt;
  const deliver = deliverer(attempt, onSent);
  const toRead = files.filter(({ path }) => !held.has(path));
  for (const kept of files.flatMap(({ path }) => held.get(path) ?? [])) await deliver([kept]);
  const bytes = toRead.reduce((sum, file) => sum + bytesToRead(file), 0);
  const pool = await openPool(bytes);
  const evenShare = Math.max(SMALLEST_BATCH_BYTES, bytes / pool.threads / BATCHES_PER_THREAD);
  const batchBytes = attempt.nearby && pool.draw ? Math.min(evenShare, LARGEST_WRITE_BYTES) : BATCH_BYTES;

  async function sendBatch(batch: Scanned[]): Promise<void> {
    const isSent = ({ path }: { path: string }): boolean => !held.has(path);
    if (await storeNearby(attempt, pool, batch)) return onSent(batch.filter(isSent).map(({ path }) => path));
    const prepared = await pool.run({ root, files: batch });
    for (const [index, file] of prepared.entries()) if (file.sha256 !== batch[index]?.sha256) held.set(file.path, file);
    await deliver(prepared.filter(isSent));
  }

  try {
    await inTwoLanes(batchesOf(toRead, bytesToRead, batchBytes), pool.threads, sendBatch);
  } finally {
    await pool.close();
  }
}
