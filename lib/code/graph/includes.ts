/**
 * In C and its like, a file sees all that its includes see. In a large project that is a thousand
 * headers, so the search starts from the files that define a name, and reads few others.
 */
import { EVERY_NAME, type Import } from "../../model/references.ts";
import type { LoadedFiles } from "./loaded-files.ts";
import type { Modules } from "./modules.ts";
import type { File } from "./nodes.ts";

/** The includes that one search may read. A name beyond them is still found, as a global. */
const MAX_INCLUDES_READ = 80;

type Include = [includer: File, stated: Import];

/** Whether its imports bring whole files, and rename nothing. */
export function includesFiles(file: File): boolean {
  return file.looksUp("globals") && file.looksUp("transitive-imports");
}

/** `slab` for `linux/slab.h`. A path and every key that leads to it have the same. */
function stemOf(path: string): string {
  const start = path.lastIndexOf("/") + 1;
  const dot = path.indexOf(".", start);
  return path.slice(start, dot < 0 ? undefined : dot);
}

function includesOf(file: File): Include[] {
  return (file.bindings.get(EVERY_NAME) ?? []).map((stated) => [file, stated]);
}

/** The files that a file includes, directly or not, nearest first. With `paths`, those that may be among them. */
export function* includedFiles(loaded: LoadedFiles, modules: Modules, file: File, paths?: string[]): Generator<File> {
  if (paths?.length === 0) return;
  const stems = new Set(paths?.map(stemOf));
  const mayLeadThere = ([, { module }]: Include): boolean => module.some((key) => stems.has(stemOf(key)));
  const filesOf = (includes: Include[]): File[] =>
    includes.flatMap(([includer, { module }]) => modules.files(module, includer));
  const misses = loaded.misses;
  const seen = new Set([file]);
  const read = new Set<string | undefined>();

  for (let includes = includesOf(file); includes.length > 0; ) {
    const likely = filesOf(includes.filter(mayLeadThere));
    yield* likely;
    // A header stands for the source file beside it.
    yield* filesOf(likely.flatMap(includesOf).filter(mayLeadThere));

    for (const [, { module, line }] of includes) if (line !== undefined) read.add(module.at(-1));
    // What has yet to come may end the search.
    if (read.size > MAX_INCLUDES_READ || loaded.misses > misses) return;
    const level = [...new Set(filesOf(includes))].filter((each) => !seen.has(each));
    for (const each of level) seen.add(each);
    if (!paths) yield* level;
    includes = level.flatMap(includesOf);
  }
}
