/** Finds the definitions of a folder on which the most other files depend. */

import { roleOf } from "../../model/file-roles.ts";
import { isWithin } from "../../model/paths.ts";
import type { FileList, ListedFile } from "../../model/view.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import type { LoadedFiles } from "../graph/loaded-files.ts";
import { confidenceOf, type File, type Node } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { TERMS } from "../graph/terms.ts";

/** The users that are read from within the folder, and as many again from outside it. */
const SAMPLE_FILES = 100;
const SAMPLE_BYTES = 1_200_000;
/** The folder's names by which users outside it are looked for, and the files listed for each. */
const MAX_NAMES = 200;
const MAX_USERS_OF_NAME = 100;
/** The sample, the users outside, their content, and what they import. */
const ROUND_TRIPS = 5;

export interface MostUsed {
  /** Each with the number of other files that use it. */
  definitions: { node: Node; users: number }[];
  /** False when only some of the possible users were read, so that each number is a lower bound. */
  isExact: boolean;
}

/** Spread evenly over the paths, so that every subfolder has its say. */
function sampleOf(files: ListedFile[]): ListedFile[] {
  const bytes = files.reduce((sum, { size_bytes }) => sum + size_bytes, 0);
  const step = Math.max(1, files.length / SAMPLE_FILES, bytes / SAMPLE_BYTES);
  return files
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .filter((_, at) => at === 0 || Math.floor(at / step) > Math.floor((at - 1) / step));
}

/** The versions that use a name of these files, and whether that is all of them. */
function usersOf(files: File[], loaded: LoadedFiles): { versions: Set<number>; isComplete: boolean } {
  const names = [...new Set(files.flatMap(({ root }) => root.children.map(({ name }) => name)))];
  const lists = names
    .slice(0, MAX_NAMES)
    .map((name) => loaded.list({ terms: [TERMS.uses(name)], limit: MAX_USERS_OF_NAME, contentUpTo: 0 }));
  return {
    versions: new Set(lists.flat().map(({ version }) => version)),
    isComplete: names.length <= MAX_NAMES && lists.every(({ length }) => length <= MAX_USERS_OF_NAME),
  };
}

/** What a file surely uses of other files. A guess by name would put every `get` at the top. */
function usedBy(file: File, resolver: Resolver): Set<Node> {
  const uses = [file.root, ...file.definitions].flatMap((node) => file.usesBy(node));
  const targets = uses.map((use) => resolver.resolveUse(use)).filter(({ rule }) => confidenceOf(rule) === "resolved");
  return new Set(targets.flatMap(({ nodes }) => nodes).filter((node) => node.file !== file && node.definition));
}

/** Tests and examples count as users only of a folder that has nothing else. */
export async function findMostUsed(
  graph: CodeGraph,
  files: FileList,
  folder: string,
  limit: number,
): Promise<MostUsed> {
  const code = [...files.values()].filter(({ kind, line_count }) => kind === "code" && line_count > 0);
  const source = code.filter((file) => roleOf(file) === undefined);
  const users = source.some(({ path }) => isWithin(path, folder)) ? source : code;
  const inside = users.filter(({ path }) => isWithin(path, folder));
  const outside = users.filter(({ path }) => !isWithin(path, folder));
  const insideSample = sampleOf(inside);

  const { result, settled } = await graph.solve(ROUND_TRIPS, (resolver): MostUsed => {
    const own = resolver.loaded.load(insideSample);
    const { versions, isComplete } = usersOf(outside.length > 0 ? own : [], resolver.loaded);
    const others = outside.filter(({ version }) => versions.has(version));
    const read = [...own, ...resolver.loaded.load(sampleOf(others))];

    const counts = new Map<Node, number>();
    for (const node of read.flatMap((file) => [...usedBy(file, resolver)])) {
      if (isWithin(node.file.path, folder)) counts.set(node, (counts.get(node) ?? 0) + 1);
    }
    const definitions = [...counts].map(([node, count]) => ({ node, users: count }));
    return {
      definitions: definitions.sort((a, b) => b.users - a.users).slice(0, limit),
      isExact: isComplete && read.length === inside.length + others.length,
    };
  });
  return { ...result, isExact: result.isExact && settled };
}
