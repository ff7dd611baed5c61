import { HiveError } from "../../model/errors.ts";
import { isSelected } from "../../model/paths.ts";
import type { ResultOf } from "../../tools/tool.ts";
import { fileHashes } from "../../tools/upload/hashes.ts";
import { commitOf, type Ingested, type IngestOptions } from "./ingest.ts";
import { presentFiles, wholeManifest } from "./manifest.ts";
import type { Scanned } from "./scan.ts";
import type { Send } from "./send.ts";
import { takeSurvey } from "./survey.ts";
import { parsedBy } from "./versions.ts";
import type { Tree } from "./walk.ts";

type Indexed = ResultOf<typeof fileHashes>["files"];

/** The files of the ref that an ingest would start from: the one named, else the default ref, else none. */
export async function indexedFiles(send: Send, ref?: string): Promise<Indexed> {
  const files: Indexed = [];
  try {
    let cursor: string | undefined;
    do {
      const page = await send(fileHashes, { cursor, ...(ref && { ref }) });
      files.push(...page.files);
      cursor = page.cursor;
    } while (cursor !== undefined);
    return files;
  } catch (error) {
    // A CI token may read nothing, so to it every file is new.
    if (!(error instanceof HiveError && ["not_found", "forbidden"].includes(error.code))) throw error;
    return ref ? indexedFiles(send) : [];
  }
}

export interface Preview extends Omit<Ingested, "ref" | "upload_id"> {
  /** Of the changed files, those whose bytes are the same: their parser is newer, or their last parse failed. */
  outdated: number;
  /** The paths whose last parse failed for a reason that may pass. */
  retried: string[];
}

/** What an ingest would do, without parsing or writing. A new file that only parsing would skip counts as new. */
export async function preview(tree: Tree, options: IngestOptions, send?: Send): Promise<Preview> {
  const survey = await takeSurvey(tree, undefined, options.subtree);
  const [manifest, all] = await Promise.all([
    wholeManifest(tree, survey, [options]),
    send ? indexedFiles(send, options.ref) : [],
  ]);
  const files = presentFiles(manifest);
  const absent = new Set(manifest.kept);
  const known = new Map(
    all.filter(({ path }) => isSelected(path, options) && !absent.has(path)).map((file) => [file.path, file]),
  );
  const wasIndexed = ({ path }: { path: string }): boolean =>
    (known.get(path)?.parse_status ?? "skipped") !== "skipped";
  const hasSameBytes = ({ path, sha256 }: Scanned): boolean => known.get(path)?.sha256 === sha256;
  const isCurrent = (file: Scanned): boolean => {
    const indexed = known.get(file.path);
    if (!indexed || indexed.provisional || (options.force && indexed.parse_status === "partial")) return false;
    return hasSameBytes(file) && indexed.parsed_by === parsedBy(file.path);
  };
  const staysSkipped = (file: Scanned): boolean =>
    !wasIndexed(file) && hasSameBytes(file) && !known.get(file.path)?.provisional;

  const after = files.filter((file) => !file.skipped && !staysSkipped(file));
  const kept = after.filter(wasIndexed);
  const changed = kept.filter((file) => !isCurrent(file));
  return {
    total: after.length,
    new: after.length - kept.length,
    changed: changed.length,
    removed: [...known.values()].filter(wasIndexed).length - kept.length,
    already_ingested: kept.length - changed.length,
    outdated: changed.filter(hasSameBytes).length,
    retried: after.filter(({ path }) => known.get(path)?.provisional).map(({ path }) => path),
    skipped: files.flatMap(({ path, skipped }) => (skipped ? [{ path, reason: skipped }] : [])),
    diagnostics: [],
    truncated: false,
    ...commitOf(survey),
    uploaded: 0,
  };
}
