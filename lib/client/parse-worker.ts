/** The entry of a parsing thread. */
import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import { needsParts, partsOf } from "../indexing/upload/parts.ts";
import type { Drawn, DrawnJob } from "../indexing/upload/pool.ts";
import {
  asPrepared,
  type Job,
  type Prepared,
  prepareFile,
  prepare as prepareFiles,
} from "../indexing/upload/prepare.ts";
import { splitLines } from "../model/text.ts";
import { drawWrite, type PartedFile } from "../stores/libsql/nearby.ts";
import type { PlacedFile } from "../stores/libsql/versions.ts";
import { spanKeys } from "../tools/upload/span-keys.ts";

/** Parses files, and draws up the write that stores them. */
async function drawFiles(job: DrawnJob): Promise<Drawn> {
  const whole: PlacedFile[] = [];
  const parted: PartedFile[] = [];
  const changed: Drawn["changed"] = [];
  for (const [index, listed] of job.files.entries()) {
    const file = await prepareFile(job, listed);
    const version = job.places.versions[index] ?? 0;
    if (file.sha256 !== listed.sha256) changed.push(asPrepared(file));
    else if (needsParts(file)) {
      parted.push({ version, parts: Array.from(partsOf(file), (part) => ({ ...part, lines: splitLines(part.text) })) });
    } else {
      const lines = splitLines(file.text);
      whole.push({ ...file, version, lines, keys: spanKeys(file.spans, lines) });
    }
  }
  return { write: drawWrite(job.places.project, whole, parted), changed };
}

const oneAtATime = pLimit(1);

/** A thread is handed its next job early. It waits until the last result has left, so that it holds only one. */
const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> => oneAtATime(() => nextTurn().then(work));

export const prepare = (job: Job): Promise<Prepared[]> => inTurn(() => prepareFiles(job));
export const draw = (job: DrawnJob): Promise<Drawn> => inTurn(() => drawFiles(job));
