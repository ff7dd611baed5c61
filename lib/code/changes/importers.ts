/** Walks from files to those that import them. It finds the tests that no chain of calls leads to. */

import type { Term } from "../../model/graph.ts";
import { artifactId } from "../../model/ids.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import type { File } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { fileWithId } from "../graph/roots.ts";
import { importsOf } from "../graph/users.ts";

const MAX_STEPS = 8;
/** The files whose importers are looked for in one step, and the importers that are read for each. */
const FILES_PER_STEP = 100;
const IMPORTERS_PER_FILE = 300;
/** With this many the list is most of a project's tests, and one more step would only cost time. */
const ENOUGH_FILES = 500;
const ROUND_TRIPS_PER_STEP = 3;
/** What is left of a change's weight after a step. */
const STEP_SHARE = 0.5;

export interface Importer {
  path: string;
  weight: number;
  /** What it imports, or shares a package with, one step nearer to the change. */
  via?: Importer;
  /** For a start that has not changed itself: the names from there to the change. */
  uses?: string[];
  /** Whether any file imports it in turn. Unknown for the last step. */
  isImported?: boolean;
}

/** The files that import one, and the others of its package, which need no import. */
function usersOf(resolver: Resolver, path: string): { paths: string[]; complete: boolean } {
  const { loaded, modules } = resolver;
  const file = fileWithId(loaded, artifactId(path));
  if (!file) return { paths: [], complete: true };
  let complete = true;
  function findFiles(term: Term): File[] {
    const found = loaded.find({ terms: [term], limit: IMPORTERS_PER_FILE });
    complete &&= found.complete;
    return found.files;
  }
  const importers = importsOf(resolver, file, findFiles)
    .filter(([importer, stated]) => resolver.resolveImport(importer, stated).nodes.some((node) => node.file === file))
    .map(([importer]) => importer);
  const siblings = modules.files(file.stored.references.modules?.slice(0, 1) ?? [], file);
  const users = new Set([...importers, ...siblings].filter((other) => other !== file));
  return { paths: [...users].map((user) => user.path), complete };
}

/** The starts too. The walk ends at the files that `isEnd` names. */
export async function findImporters(
  graph: CodeGraph,
  starts: Importer[],
  isEnd: (path: string) => boolean,
): Promise<{ reached: Importer[]; complete: boolean }> {
  const reached = new Map(starts.map((start) => [start.path, start]));
  let waiting = starts.filter(({ path }) => !isEnd(path));
  let complete = true;
  for (let step = 0; step < MAX_STEPS && waiting.length > 0 && reached.size < ENOUGH_FILES; step++) {
    waiting.sort((a, b) => b.weight - a.weight);
    const files = waiting.splice(0, FILES_PER_STEP);
    const { result, settled } = await graph.solve(ROUND_TRIPS_PER_STEP, (resolver) =>
      files.map(({ path }) => usersOf(resolver, path)),
    );
    complete &&= settled && result.every((users) => users.complete);
    for (const [at, via] of files.entries()) {
      const paths = result[at]?.paths ?? [];
      via.isImported = paths.length > 0;
      for (const path of paths) {
        const importer = reached.get(path) ?? { path, weight: 0, via };
        if (!reached.has(path) && !isEnd(path)) waiting.push(importer);
        importer.weight += (via.weight * STEP_SHARE) / Math.sqrt(paths.length);
        reached.set(path, importer);
      }
    }
    waiting = waiting.filter(({ isImported }) => isImported === undefined);
  }
  return { reached: [...reached.values()], complete: complete && waiting.length === 0 };
}

/** The way from an importer back to the change. */
export function importTrailOf({ path, via, uses = [] }: Importer): string[] {
  return [path, ...(via ? importTrailOf(via) : uses)];
}
