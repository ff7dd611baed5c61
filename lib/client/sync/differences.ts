import { changedSince } from "../../indexing/upload/difference.ts";
import { indexedFiles } from "../../indexing/upload/indexed-files.ts";
import { presentFiles, WHOLE_PROJECT, wholeManifest } from "../../indexing/upload/manifest.ts";
import type { Send } from "../../indexing/upload/send.ts";
import type { Survey } from "../../indexing/upload/survey.ts";
import type { Tree } from "../../indexing/upload/walk.ts";
import { isDirty, type Source } from "../../model/catalog.ts";
import { matchesShownHash } from "../../model/masking.ts";
import { comparePaths, isSelected } from "../../model/paths.ts";
import { clip, plural } from "../../model/text.ts";

/** A warning names this many files, and counts the rest. */
const NAMED_FILES = 10;
const NAME_CHARS = 120;

interface IndexedRef {
  name: string;
  source: Source;
}

/**
 * The paths at which a ref is not as the files are. Git can tell for a ref that is exactly a
 * commit.
 */
export async function differingPaths(tree: Tree, survey: Survey, ref: IndexedRef, send: Send): Promise<string[]> {
  const { source } = ref;
  const known = isDirty(source) ? undefined : await changedSince(tree, source, survey);
  if (known) return known.sort(comparePaths);
  const parts = source.covers ?? [WHOLE_PROJECT];
  const manifest = await wholeManifest(tree, survey, parts);
  const files = await indexedFiles(send, ref.name);
  const indexed = new Map(files.map((file) => [file.path, file]));
  // A file that is skipped on both sides changes no answer.
  const changed = presentFiles(manifest).filter(({ path, sha256, skipped }) => {
    const file = indexed.get(path);
    return !matchesShownHash(sha256, file?.sha256) && !(skipped && (!file || file.parse_status === "skipped"));
  });
  const kept = new Set(manifest.kept);
  const removed = files.filter(
    ({ path }) => !manifest.files.get(path) && !kept.has(path) && parts.some((part) => isSelected(path, part)),
  );
  return [...changed, ...removed].map(({ path }) => path).sort(comparePaths);
}

/** `paths` is undefined when they could not be worked out. */
export function staleWarning(ref: string, paths: string[] | undefined, reason: string): string {
  if (!paths) return `This answer may be stale: "${ref}" could not be compared with the files here. ${reason}`;
  const named = paths.slice(0, NAMED_FILES).map((path) => clip(path, NAME_CHARS));
  const more = paths.length > named.length ? ` and ${paths.length - named.length} more` : "";
  const count = `${plural(paths.length, "file")} here ${paths.length === 1 ? "differs" : "differ"}`;
  return `This answer may be stale: ${count} from "${ref}": ${named.join(", ")}${more}. ${reason}`;
}
