import { formatOf } from "../../model/formats.ts";
import { groupBy } from "../../model/lists.ts";
import { prepare } from "./prepare.ts";
import { scanner } from "./scan.ts";

/** Enough to tell a project's main language. */
const SAMPLED_PATHS = 500;
/** A file of this size runs most of a parser, and takes no noticeable time. */
const SAMPLE_BYTES = { least: 1000, most: 20_000 };

/**
 * Parses one file of the commonest language and drops the result. Loading a parser takes longer
 * than a whole sync.
 */
export async function warmUp(root: string, paths: string[]): Promise<void> {
  const step = Math.ceil(paths.length / SAMPLED_PATHS);
  const sampled = paths.filter((path, index) => index % step === 0 && formatOf(path)?.kind === "code");
  const [commonest = []] = [...groupBy(sampled, formatOf).values()].sort((a, b) => b.length - a.length);
  const scan = scanner(root, new Map());
  for (const path of commonest) {
    const file = scan(path);
    if (!file || file.size_bytes < SAMPLE_BYTES.least || file.size_bytes > SAMPLE_BYTES.most) continue;
    await prepare({ root, files: [file] });
    return;
  }
}
