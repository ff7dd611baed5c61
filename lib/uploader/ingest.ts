import type { Forge } from "../model/catalog.ts";
import { HiveError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { comparePaths, type Selection } from "../model/paths.ts";
import { type ManifestEntry, mergeUncommitted } from "../model/upload.ts";
import type { ResultOf } from "../operations/tool.ts";
import { uploadBegin } from "../operations/upload/begin.ts";
import { uploadManifest } from "../operations/upload/manifest.ts";
import { nothingToIndex, uploadPublish } from "../operations/upload/publish.ts";
import type { Prepared } from "./prepare.ts";
import { type Scanned, scanner } from "./scan.ts";
import { type Send, sendFiles } from "./send.ts";
import { sourceOf } from "./source.ts";
import { parsedBy, TEXT_VERSION } from "./versions.ts";
import { type Tree, walk } from "./walk.ts";

export type { Send };

/** An attempt is lost to a rival upload or a file that changed. The next reuses all that was sent. */
const MAX_ATTEMPTS = 8;

export interface Progress {
  files: number;
  totalFiles: number;
}

export interface IngestOptions extends Selection {
  ref?: string;
  force: boolean;
  sequence?: number;
  default_ref?: string;
  forge?: Forge;
  onProgress?(progress: Progress): void;
}

export type Ingested = Omit<ResultOf<typeof uploadPublish>, "fork_exact"> & { commit: string | null; uploaded: number };

/** Every path that an ingest covers, hashed, in the manifest's order. */
export async function listFiles(tree: Tree, selection: Selection): Promise<Scanned[]> {
  const paths = await walk(tree, selection);
  if (paths.length > LIMITS.filesPerIngest) {
    const problem = `There are ${paths.length} files, and an ingest may have ${LIMITS.filesPerIngest}.`;
    throw new HiveError("too_large", `${problem} List what to leave out under \`exclude\` in kairos.toml.`);
  }
  const scan = scanner(tree.root);
  const byPath = new Map(paths.flatMap((path) => scan(path) ?? []).map((file) => [file.path, file]));
  return [...byPath.values()].sort((a, b) => comparePaths(a.path, b.path));
}

async function sendManifest(send: Send, upload_id: number, entries: ManifestEntry[]): Promise<Set<string>> {
  const needed = new Set<string>();
  for (let start = 0, last = false; !last; start += LIMITS.filesPerManifestPage) {
    const files = entries.slice(start, start + LIMITS.filesPerManifestPage);
    last = start + files.length === entries.length;
    const { missing } = await send(uploadManifest, { upload_id, after: entries[start - 1]?.[0], files, last });
    for (const path of missing) needed.add(path);
  }
  return needed;
}

/** Makes a ref match the files on disk, sending only what the workspace lacks. Until the last step nothing changes. */
export async function ingest(tree: Tree, options: IngestOptions, send: Send): Promise<Ingested> {
  const { subtree, recursive, ref, force, sequence, default_ref, forge, onProgress } = options;
  const files = await listFiles(tree, options);
  if (!force && files.every((file) => file.skipped)) {
    const [first] = files;
    throw nothingToIndex(
      subtree || tree.root,
      first?.skipped ? { path: first.path, reason: first.skipped } : undefined,
    );
  }
  const source = { ...(await sourceOf(tree, new Set(files.map((file) => file.path)))), forge };
  const plan = { ref, source, subtree: subtree || undefined, recursive, force, sequence, default_ref };
  const held = new Map<string, Prepared>();
  let uploaded = 0;

  for (let attempt = 1; ; attempt++) {
    try {
      const heldBefore = held.size;
      if (source.commit && heldBefore > 0) source.uncommitted = mergeUncommitted(source.uncommitted, [...held.keys()]);
      const { upload_id } = await send(uploadBegin, { ...plan, parser_version: TEXT_VERSION });
      const entries = files.map(
        ({ path, sha256 }): ManifestEntry => [path, held.get(path)?.sha256 ?? sha256, parsedBy(path)],
      );
      const needed = await sendManifest(send, upload_id, entries);
      const totalFiles = uploaded + needed.size;
      onProgress?.({ files: uploaded, totalFiles });
      const missing = files.filter(({ path }) => needed.has(path));
      await sendFiles({ send, upload_id, root: tree.root, held }, missing, (count) => {
        uploaded += count;
        onProgress?.({ files: uploaded, totalFiles });
      });
      if (held.size > heldBefore)
        throw new HiveError("conflict", "Files keep changing. Ingest again when they rest.", { restart: true });
      const { status: _status, ...published } = await send(uploadPublish, { upload_id });
      return { ...published, commit: source.commit ?? null, uploaded };
    } catch (error) {
      if (!(error instanceof HiveError && error.details.restart) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
