import { groupBy } from "../../model/lists.ts";
import { type Manifest, presentFiles, sendManifest } from "./manifest.ts";
import type { Prepared } from "./prepare.ts";
import type { Scanned } from "./scan.ts";
import { type Begun, type Send, sendFiles } from "./send.ts";

export interface Progress {
  files: number;
  totalFiles: number;
}

/** Sends the manifests and files of one job's uploads, and counts them as one piece of work. */
export class Delivery {
  /** How many files have been sent. */
  sent = 0;

  constructor(
    readonly send: Send,
    private readonly onProgress?: (progress: Progress) => void,
  ) {}

  /**
   * Gives the files that were not sent because they are no longer as the manifest says, each with
   * its new hash.
   */
  async deliver(begun: Begun, root: string, manifest: Manifest, held: Map<string, Prepared>): Promise<Scanned[]> {
    const { send } = this;
    const { upload_id, nearby } = begun;
    const needed = await sendManifest(send, upload_id, manifest);
    const missing = presentFiles(manifest).filter(({ path }) => needed.has(path));
    const totalFiles = this.sent + missing.length;
    this.onProgress?.({ files: this.sent, totalFiles });
    const { restored } = manifest;
    const byRoot = groupBy(missing, ({ path }) => (restored?.files.has(path) ? restored.root : root));
    for (const [from, files] of byRoot) {
      await sendFiles({ send, upload_id, nearby, root: from, held }, files, (count) => {
        this.sent += count;
        this.onProgress?.({ files: this.sent, totalFiles });
      });
    }
    return missing.flatMap((file) => {
      const sha256 = held.get(file.path)?.sha256 ?? file.sha256;
      return sha256 === file.sha256 ? [] : { ...file, sha256 };
    });
  }
}
