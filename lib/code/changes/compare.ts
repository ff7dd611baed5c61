/** What differs between two snapshots, down to definitions. */
import type { ChangeStore, FileSource, FileVersion } from "../../model/changes.ts";
import { roleOfPath } from "../../model/file-roles.ts";
import { comparePaths } from "../../model/paths.ts";
import type { ListedFile, Snapshot } from "../../model/view.ts";
import { changedDefinitions, type DefinitionChange, placeOf } from "./definitions.ts";
import { changedFiles, type FileChange } from "./files.ts";
import { type Outline, outlineOf } from "./outline.ts";

/** Both sides of the files that are read, which a Worker must hold at once. */
export const MAX_COMPARED_BYTES = 6_000_000;
export const MAX_COMPARED_FILES = 300;

export interface Comparison {
  files: FileChange[];
  /** By path and line. */
  definitions: DefinitionChange[];
  /** The files of code whose definitions were not compared, because the change is too large. */
  unread: FileChange[];
  /** The paths of files in which something outside every definition has changed. */
  topLevelChanges: string[];
  /** Both sides of the files whose definitions were compared, by version. */
  sources: Map<number, FileSource>;
}

/** Only code has definitions that other code depends on. */
const hasCode = (file?: ListedFile): boolean => file?.kind === "code" && file.line_count > 0;

export const codeIn = ({ before, after }: FileChange): FileVersion[] =>
  [before, after].filter((file): file is FileVersion => hasCode(file));

/** Splits the files of code into those that fit the limits, the project's own source first, and the rest. */
export function chooseReadable(files: FileChange[], firstPath?: string): { read: FileChange[]; unread: FileChange[] } {
  const rankOf = ({ path }: FileChange): number => (path === firstPath ? -1 : Number(roleOfPath(path) !== undefined));
  const code = files.filter((file) => codeIn(file).length > 0);
  const ordered = code.map((file) => ({ file, rank: rankOf(file) })).sort((a, b) => a.rank - b.rank);
  const chosen = { read: [] as FileChange[], unread: [] as FileChange[] };
  let bytes = 0;
  for (const { file } of ordered) {
    const size = codeIn(file).reduce((sum, { size_bytes }) => sum + size_bytes, 0);
    const fits = chosen.read.length < MAX_COMPARED_FILES && bytes + size <= MAX_COMPARED_BYTES;
    chosen[fits ? "read" : "unread"].push(file);
    if (fits) bytes += size;
  }
  return chosen;
}

export function outlineIn(sources: Map<number, FileSource>, file?: ListedFile): Outline {
  const source = hasCode(file) && file && sources.get(file.version);
  return source ? outlineOf(file, source) : { definitions: [], topLevel: "" };
}

/** `sources` must have both sides of every file. */
export function compareSources(
  files: FileChange[],
  sources: Map<number, FileSource>,
): Pick<Comparison, "definitions" | "topLevelChanges"> {
  const sides = files.map(({ path, before, after }) => ({
    path,
    before: outlineIn(sources, before),
    after: outlineIn(sources, after),
  }));
  const definitions = changedDefinitions(
    sides.flatMap(({ before }) => before.definitions),
    sides.flatMap(({ after }) => after.definitions),
  );
  definitions.sort((one, other) => {
    const [a, b] = [placeOf(one), placeOf(other)];
    return comparePaths(a.file.path, b.file.path) || a.span.start_line - b.span.start_line;
  });
  const topLevelChanges = sides
    .filter(({ before, after }) => before.topLevel !== after.topLevel)
    .map(({ path }) => path);
  return { definitions, topLevelChanges };
}

/** Two round trips. Where not every file can be read, the one at `firstPath` is. */
export async function compare(
  store: ChangeStore,
  before: Snapshot,
  after: Snapshot,
  firstPath?: string,
): Promise<Comparison> {
  const files = changedFiles(await store.differences(before, after));
  const { read, unread } = chooseReadable(files, firstPath);
  const sources = await store.sources(read.flatMap(codeIn).map(({ version }) => version));
  return { files, unread, sources, ...compareSources(read, sources) };
}
