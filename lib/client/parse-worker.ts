/** The entry of a parsing thread. */
import type { Drawn, DrawnJob } from "../indexing/upload/pool.ts";
import { asPrepared, prepareFile } from "../indexing/upload/prepare.ts";
import { splitLines } from "../model/text.ts";
import { drawWrite, type PlacedFile } from "../stores/libsql/versions.ts";
import { spanKeys } from "../tools/upload/span-keys.ts";

export { prepare } from "../indexing/upload/prepare.ts";

/** Parses files, and draws up the write that stores them. */
export async function draw(job: DrawnJob): Promise<Drawn> {
  const placed: PlacedFile[] = [];
  const changed: Drawn["changed"] = [];
  for (const [index, listed] of job.files.entries()) {
    const file = await prepareFile(job, listed);
    if (file.sha256 !== listed.sha256) {
      changed.push(asPrepared(file));
      continue;
    }
    const lines = splitLines(file.text);
    placed.push({ ...file, lines, keys: spanKeys(file.spans, lines), version: job.places.versions[index] ?? 0 });
  }
  return { write: drawWrite(job.places.project, placed), changed };
}
