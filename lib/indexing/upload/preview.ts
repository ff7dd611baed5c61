import { matchesShownHash } from "../../model/masking.ts";
import { isSelected } from "../../model/paths.ts";
import { uploadStanding } from "../../tools/upload/standing.ts";
import { indexedFiles } from "./indexed-files.ts";
import { commitOf, type Ingested, type IngestOptions, surveyToIngest } from "./ingest.ts";
import { presentFiles, wholeManifest } from "./manifest.ts";
import type { Scanned } from "./scan.ts";
import type { Send } from "./send.ts";
import { leftOutWarnings } from "./untracked.ts";
import { parsedBy } from "./versions.ts";
import type { Tree } from "./walk.ts";

export interface Preview extends Omit<Ingested, "ref" | "upload_id"> {
  /** Of the changed files, those whose bytes are the same: their parser is newer, or their last parse failed. */
  outdated: number;
  /** The paths whose last parse failed for a reason that may pass. */
  retried: string[];
}

/** What an ingest would do, without parsing or writing. A new file that only parsing would skip counts as new. */
export async function preview(tree: Tree, options: IngestOptions, send?: Send): Promise<Preview> {
  const survey = await surveyToIngest(tree, options, send && { standing: await send(uploadStanding, {}), send });
  const manifest = await wholeManifest(tree, survey, [options]);
  const all = send ? await indexedFiles(send, options.ref) : [];
  const warnings = leftOutWarnings(survey);
  const files = presentFiles(manifest);
  const absent = new Set(manifest.kept);
  const known = new Map(
    all.filter(({ path }) => isSelected(path, options) && !absent.has(path)).map((file) => [file.path, file]),
  );
  const wasIndexed = ({ path }: { path: string }): boolean =>
    (known.get(path)?.parse_status ?? "skipped") !== "skipped";
  const hasSameBytes = ({ path, sha256 }: Scanned): boolean => matchesShownHash(sha256, known.get(path)?.sha256);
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
    ...(warnings.length > 0 && { warnings }),
  };
}
