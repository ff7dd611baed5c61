import type { FileLookup, FoundFile, LoadResult, Mount, Term } from "../../model/graph.ts";
import { comparePaths } from "../../model/paths.ts";
import type { FileCache } from "./file-cache.ts";
import type { File } from "./nodes.ts";

/** A reply names each lookup, and must stay small. The others wait for the next round. */
const MAX_LOOKUPS_PER_ROUND = 2000;
/** More files than one package has. */
const MAX_MODULE_FILES = 500;
/** As a lookup's limit. The list of so many files, without their content, still fits a reply. */
export const ALL_FILES = 20_000;

/** What is known of a file before its content has come. */
export type ListedFile = Pick<FoundFile, "version" | "path" | "bytes">;

export interface LookupResult {
  /** In order of path. */
  files: File[];
  /** False while the store has more than these: it was not asked yet, or there were too many. */
  complete: boolean;
}

/** What a computation asked for in vain. */
export interface Missing {
  lookups: FileLookup[];
  versions: number[];
  mounts: boolean;
}

export function moduleLookup(term: Term): FileLookup {
  return { terms: [term], limit: MAX_MODULE_FILES };
}

/**
 * The part of one snapshot that has been fetched so far. Code that reads it never waits: asking for what is not here
 * gives nothing and is noted, and the same code runs again once the store has answered.
 */
export class LoadedFiles {
  /** Grows whenever something is missing, so comparing it tells whether a computation saw all that it needed. */
  misses = 0;
  /** The number of the computation that is running. */
  run = 0;
  #mounts?: Mount[];
  readonly #lists = new Map<string, ListedFile[]>();
  readonly #results = new Map<string, LookupResult>();
  #missing = { lookups: new Map<string, FileLookup>(), versions: new Set<number>() };

  constructor(readonly cache: FileCache) {}

  /** Runs a computation, and says what it missed, if anything. */
  attempt<Result>(compute: () => Result): { result: Result; missing?: Missing } {
    this.run++;
    this.#missing = { lookups: new Map(), versions: new Set() };
    const misses = this.misses;
    const result = compute();
    if (this.misses === misses) return { result };
    const lookups = [...this.#missing.lookups.values()].slice(0, MAX_LOOKUPS_PER_ROUND);
    return { result, missing: { lookups, versions: [...this.#missing.versions], mounts: !this.#mounts } };
  }

  get mounts(): Mount[] {
    if (!this.#mounts) this.misses++;
    return this.#mounts ?? [];
  }

  find(lookup: FileLookup): LookupResult {
    const key = `${keyOf(lookup)} ${lookup.contentUpTo}`;
    const known = this.#results.get(key);
    if (known) return known;
    const misses = this.misses;
    const listed = this.list(lookup);
    const isCut = listed.length > lookup.limit;
    const isTooMany = listed.length > (lookup.contentUpTo ?? Infinity);
    const files = this.load(isTooMany ? [] : listed.slice(0, lookup.limit));
    if (this.misses > misses) return { files, complete: false };
    const result = { files, complete: !isCut };
    this.#results.set(key, result);
    return result;
  }

  /** The files that a lookup finds, in order of version, whether or not their content is here. */
  list(lookup: FileLookup): ListedFile[] {
    const key = keyOf(lookup);
    const listed = this.#lists.get(key);
    if (listed) return listed;
    this.misses++;
    if (!this.#missing.lookups.has(key)) this.#missing.lookups.set(key, lookup);
    return [];
  }

  /** Those of the files whose content is here, in order of path. */
  load(listed: Pick<ListedFile, "version">[]): File[] {
    const files: File[] = [];
    for (const { version } of listed) {
      const file = this.cache.get(version);
      if (file) files.push(file);
      else this.#missing.versions.add(version);
    }
    if (files.length < listed.length) this.misses++;
    return files.sort((a, b) => comparePaths(a.path, b.path));
  }

  receive(lookups: FileLookup[], { files, prefetched }: LoadResult, mounts?: Mount[]): void {
    this.#mounts ??= mounts;
    const byLookup = new Map<number, ListedFile[]>(lookups.map((_, index) => [index, []]));
    const byTerm = new Map<Term, ListedFile[]>(prefetched.map((term) => [term, []]));
    for (const found of files) {
      this.cache.add(found);
      const listed = { version: found.version, path: found.path, bytes: found.bytes };
      for (const index of found.lookups) byLookup.get(index)?.push(listed);
      for (const term of found.terms) byTerm.get(term)?.push(listed);
    }
    for (const [index, lookup] of lookups.entries()) this.#keep(lookup, byLookup.get(index) ?? []);
    for (const [term, listed] of byTerm) this.#keep(moduleLookup(term), listed);
  }

  #keep(lookup: FileLookup, listed: ListedFile[]): void {
    this.#lists.set(keyOf(lookup), listed);
    this.cache.countEntries(1 + listed.length);
  }
}

function keyOf({ terms, limit }: FileLookup): string {
  return `${terms} ${limit}`;
}
