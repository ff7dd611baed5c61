/** Walks from files to those that import them. It finds the tests that no chain of calls leads to. */

import { isTest } from "../../model/file-roles.ts";
import { pathFilter } from "../../model/globs.ts";
import type { Term } from "../../model/graph.ts";
import { artifactId } from "../../model/ids.ts";
import { EVERY_NAME, type Import } from "../../model/references.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import { Frontier } from "../graph/frontier.ts";
import type { File } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { fileWithId } from "../graph/roots.ts";
import { TERMS } from "../graph/terms.ts";
import { importsOf } from "../graph/users.ts";
import { hasTests, isTestByFolder } from "./test-files.ts";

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

/** The file that a mock in `__mocks__` stands in for: the one beside that folder, or else a package. */
const MOCK = /(?:^|\/)__mocks__\/(.*?)(?:\.\w+)?$/;

type FindFiles = (term: Term) => File[];

/** The scripts that load a file with no import that resolves to it: as data, by a glob, or as a package's mock. */
function loadersOf(path: string, findFiles: FindFiles): File[] {
  const importing = (key: string): File[] => findFiles(TERMS.imports("javascript", key));
  const folders = [...`/${path}`.matchAll(/\//g)].map(({ index }) => `/${path}`.slice(0, index));
  const hasGlobFor = ({ module: [first = "", glob] }: Import): boolean =>
    first.endsWith(`/${EVERY_NAME}`) && glob !== undefined && matchesGlob(path, glob.slice(1));
  const mocked = MOCK.exec(path)?.[1];
  return [
    ...folders
      .flatMap((folder) => importing(`${folder}/${EVERY_NAME}`))
      .filter(({ imports }) => imports.some(hasGlobFor)),
    ...(path.endsWith(".json") ? importing(`/${path.replace(/\.json$/, "")}`) : []),
    ...(mocked ? importing(`/node_modules/${mocked}`) : []),
  ];
}

/** A glob that is past the limits is taken to match. */
function matchesGlob(path: string, glob: string): boolean {
  try {
    return pathFilter([{ kind: "glob", id: glob }])(path);
  } catch {
    return true;
  }
}

/** The files that import one, and the others of its package, which need no import. */
function importersOf(resolver: Resolver, file: File, findFiles: FindFiles): File[] {
  const importers = importsOf(resolver, file, findFiles)
    .filter(([importer, stated]) => resolver.resolveImport(importer, stated).nodes.some((node) => node.file === file))
    .map(([importer]) => importer);
  return [...importers, ...resolver.modules.files(file.stored.references.modules?.slice(0, 1) ?? [], file)];
}

function usersOf(resolver: Resolver, path: string): { files: File[]; complete: boolean } {
  const { loaded, modules } = resolver;
  let complete = true;
  function findFiles(term: Term): File[] {
    const found = loaded.find({ terms: [term], limit: IMPORTERS_PER_FILE });
    complete &&= found.complete;
    return found.files;
  }
  const file = fileWithId(loaded, artifactId(path));
  const mocked =
    file && MOCK.test(path) ? modules.files([`/${path.replace("__mocks__/", "").replace(/\.\w+$/, "")}`], file) : [];
  const imported = [...(file?.family ? [file] : []), ...mocked];
  const mayBeLoaded = !file?.family || file.family === "javascript";
  const users = [
    ...imported.flatMap((each) => importersOf(resolver, each, findFiles)),
    ...(mayBeLoaded ? loadersOf(path, findFiles) : []),
  ];
  return { files: [...new Set(users)].filter((other) => !imported.includes(other)), complete };
}

/** The starts too. The walk ends at the tests. */
export async function findImporters(
  graph: CodeGraph,
  starts: Importer[],
): Promise<{ reached: Importer[]; complete: boolean }> {
  const walk = new Frontier<string, Importer>();
  for (const start of starts) walk.reach(start.path, start, isTest(start.path) && !isTestByFolder(start.path));
  let complete = true;
  for (let step = 0; step < MAX_STEPS && walk.waiting.length > 0 && walk.reached.size < ENOUGH_FILES; step++) {
    const files = walk.leave(FILES_PER_STEP);
    const { result, settled } = await graph.solve(ROUND_TRIPS_PER_STEP, (resolver) =>
      files.map(({ path }) => usersOf(resolver, path)),
    );
    complete &&= settled && result.every((users) => users.complete);
    for (const [at, via] of files.entries()) {
      const users = result[at]?.files ?? [];
      via.isImported = users.length > 0;
      const weight = (via.weight * STEP_SHARE) / Math.sqrt(users.length);
      for (const user of users) walk.reach(user.path, { path: user.path, weight, via }, hasTests(user));
    }
  }
  return { reached: [...walk.reached.values()], complete: complete && walk.waiting.length === 0 };
}

/** The way from an importer back to the change. */
export function importTrailOf({ path, via, uses = [] }: Importer): string[] {
  return [path, ...(via ? importTrailOf(via) : uses)];
}
