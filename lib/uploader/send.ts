import pLimit from "p-limit";
import type { Success } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import type { UploadedFile } from "../model/upload.ts";
import type { ScopeArguments } from "../operations/arguments.ts";
import type { ArgsOf, ResultOf, Tool } from "../operations/tool.ts";
import { uploadFiles } from "../operations/upload/files.ts";
import { openPool } from "./pool.ts";
import type { Prepared } from "./prepare.ts";
import type { Scanned } from "./scan.ts";

/** Small enough that parsing and storing overlap, and large enough that a round trip is worth making. */
export const BATCH_BYTES = 500_000;
/** Batches that may be on their way while every thread parses the next. It bounds memory too. */
const BATCHES_IN_FLIGHT = 3;

/** Calls an operation, wherever it runs, and throws its failure. */
export type Send = <T extends Tool>(
  tool: T,
  args: ArgsOf<T> & Omit<ScopeArguments, keyof ArgsOf<T>>,
) => Promise<Success<ResultOf<T>>>;

/** One try at an upload. `held` outlives it. */
interface Attempt {
  send: Send;
  upload_id: number;
  root: string;
  held: Map<string, Prepared>;
}

const bytesToRead = (file: Scanned): number => (file.skipped ? 0 : file.size_bytes);

function batchesOf(files: Scanned[]): Scanned[][] {
  const batches: Scanned[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const file of files) {
    if (bytes + bytesToRead(file) > BATCH_BYTES || batches.at(-1)?.length === LIMITS.filesPerBatch) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(file);
    bytes += bytesToRead(file);
  }
  return batches;
}

/**
 * Parses and sends files, both at once. A file that is no longer as the manifest says, such as a growing log, is not
 * sent but kept in `held`, and the next attempt lists and sends exactly that.
 */
export async function sendFiles(
  { send, upload_id, root, held }: Attempt,
  files: Scanned[],
  onSent: (count: number) => void,
): Promise<void> {
  async function deliver(batch: Prepared[]): Promise<void> {
    await send(uploadFiles, { upload_id, files: batch.map(({ json }) => JSON.parse(json) as UploadedFile) });
    onSent(batch.length);
  }

  const toRead = files.filter(({ path }) => !held.has(path));
  for (const kept of files.flatMap(({ path }) => held.get(path) ?? [])) await deliver([kept]);
  const pool = await openPool(toRead.reduce((sum, file) => sum + bytesToRead(file), 0));
  const limit = pLimit(pool.threads + BATCHES_IN_FLIGHT);
  try {
    await limit.map(batchesOf(toRead), async (batch) => {
      const prepared = await pool.run({ root, files: batch });
      for (const [index, file] of prepared.entries())
        if (file.sha256 !== batch[index]?.sha256) held.set(file.path, file);
      await deliver(prepared.filter(({ path }) => !held.has(path)));
    });
  } finally {
    limit.clearQueue();
    await pool.close();
  }
}
