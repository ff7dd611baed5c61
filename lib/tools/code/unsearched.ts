/** The files that could hold a match which the index does not have. A client beside them checks them on disk. */
import type { UnsearchedPart } from "../../code/grep/gaps.ts";
import { clip, oneLine, plural } from "../../model/text.ts";

export interface UnsearchedFile {
  /** Only in a reply about several projects. */
  project?: string;
  source_path: string;
  part: UnsearchedPart;
}

/** What a reply has when some file could hold a further match. */
export interface Unsearched {
  unsearched?: UnsearchedFile[];
  /** Whether those files are all that keeps the reply from being complete. */
  rest_complete?: boolean;
}

/** The room for the list in a reply that an agent reads. */
export const UNSEARCHED_CHARS = 1200;
const FILES_NAMED = 5;
const PATH_CHARS = 100;

export function unsearchedWarning(files: UnsearchedFile[]): string {
  const named = files.slice(0, FILES_NAMED).map(({ project, source_path, part }) => {
    const path = clip(project ? `${project}:${source_path}` : source_path, PATH_CHARS);
    return part === "text" ? path : `${path} (its ${part})`;
  });
  const others = files.length > FILES_NAMED ? ` and ${plural(files.length - FILES_NAMED, "more file")}` : "";
  return oneLine(`Not searched, and could hold a match: ${named.join(", ")}${others}.`);
}
