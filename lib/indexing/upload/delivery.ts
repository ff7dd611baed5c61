import { roleOfPath } from "../../model/file-roles.ts";
import { formatOf } from "../../model/formats.ts";
import { groupBy } from "../../model/lists.ts";
import { type Manifest, presentFiles, sendManifest } from "./manifest.ts";
import type { Prepared } from "./prepare.ts";
import type { Scanned } from "./scan.ts";
import { type Begun, type Send, sendFiles } from "./send.ts";

export interface Progress {
  files: number;
  totalFiles: number;
}

/** Is told what of a whole manifest the workspace has. */
export interface Observer {
  listed(stored: Scanned[], totalFiles: number): void;
  stored(files: Scanned[]): Promise<void>;
}

/** Most source that people write is smaller. One larger file takes as long as dozens that are not. */
const USUAL_FILE_BYTES = 200_000;

/** The project's own code, then its documents and settings, then tests and examples, then the rest. */
function likeliestFirst(files: Scanned[]): Scanned[] {
  const tierOf = ({ path, size_bytes }: Scanned): number => {
    const [role, format] = [roleOfPath(path), formatOf(path)];
    if (!format || role === "borrowed" || size_bytes > USUAL_FILE_BYTES) return 3;
    if (role && role !== "document") return 2;
    return format.kind === "code" && !role ? 0 : 1;
  };
  const depthOf = (path: string): number => Math.min(path.split("/").length, 4);
  const ranked = files.map((file) => ({ file, tier: tierOf(file), depth: depthOf(file.path) }));
  return ranked.sort((a, b) => a.tier - b.tier || a.depth - b.depth).map(({ file }) => file);
}

/** Sends the manifests and files of one job's uploads, and counts them as one piece of work. */
export class Delivery {
  /** How many files have been sent. */
  sent = 0;

  constructor(
    readonly send: Send,
    private readonly onProgress?: (progress: Progress) => void,
    private readonly observer?: Observer,
  ) {}

  /**
   * Gives the files that were not sent because they are no longer as the manifest says, each with
   * its new hash.
   */
  async deliver(begun: Begun, root: string, manifest: Manifest, held: Map<string, Prepared>): Promise<Scanned[]> {
    const { send } = this;
    const { upload_id, nearby } = begun;
    const needed = await sendManifest(send, upload_id, manifest);
    const present = presentFiles(manifest);
    const missing = present.filter(({ path }) => needed.has(path));
    const observer = manifest.isPatch ? undefined : this.observer;
    observer?.listed(
      present.filter(({ path }) => !needed.has(path)),
      present.length,
    );
    const totalFiles = this.sent + missing.length;
    this.onProgress?.({ files: this.sent, totalFiles });
    const { restored } = manifest;
    // In order of path the store has less to rearrange, so that is kept unless someone is waiting.
    const ordered = observer ? likeliestFirst(missing) : missing;
    const byRoot = groupBy(ordered, ({ path }) => (restored?.files.has(path) ? restored.root : root));
    for (const [from, files] of byRoot) {
      await sendFiles({ send, upload_id, nearby, root: from, held }, files, async (sent) => {
        this.sent += sent.length;
        this.onProgress?.({ files: this.sent, totalFiles });
        await observer?.stored(sent.flatMap((path) => manifest.files.get(path) ?? []));
      });
    }
    return missing.flatMap((file) => {
      const sha256 = held.get(file.path)?.sha256 ?? file.sha256;
      return sha256 === file.sha256 ? [] : { ...file, sha256 };
    });
  }
}
