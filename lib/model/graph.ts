import type { FileReferences, Use, UsePredicate } from "./references.ts";
import type { DefinitionKind } from "./structure.ts";
import type { View } from "./view.ts";

/** In the order in which a walk takes them when it cannot take all. */
export const PREDICATES = [
  "calls",
  "extends",
  "implements",
  "overrides",
  "imports",
  "links_to",
  "mentions",
  "references",
  "contains",
] as const;
export type Predicate = (typeof PREDICATES)[number];

export const DIRECTIONS = ["both", "in", "out"] as const;
export type Direction = (typeof DIRECTIONS)[number];

export type Confidence = "resolved" | "by_name";

/** A definition as the graph needs it. */
export interface GraphDefinition {
  id: string;
  kind: DefinitionKind;
  name: string;
  qualified_name: string;
  parent: number | null;
  start_line: number;
  end_line: number;
  name_line: number;
  page: number | null;
}

/** All that the graph knows about one version of a file. */
export interface GraphFile {
  version: number;
  id: string;
  path: string;
  line_count: number;
  /** Whether its parser lost some of its structure. */
  partial: boolean;
  definitions: GraphDefinition[];
  references: Omit<FileReferences, "uses">;
  /** Unpacked on demand, since most files are read for one name. */
  uses(filter?: UseFilter): Use[];
}

export interface UseFilter {
  /** Some part of the target. */
  word?: string;
  predicates?: UsePredicate[];
}

/** A fact by which files are looked up, such as "defines `close`". lib/code/graph/terms.ts makes them. */
export type Term = number;

/** A search for the files that have all of some terms. */
export interface FileLookup {
  terms: Term[];
  /** The store finds one more than this if there are more. */
  limit: number;
  /** Which of the files come with their content. Default: all. */
  content?: "if-complete" | "none";
}

export interface LoadRequest {
  lookups: FileLookup[];
  /** Versions that an earlier lookup found, and whose content is wanted now. */
  versions: number[];
  /** The versions whose content the caller has already. */
  known: number[];
  /** The most content to send. */
  maxBytes: number;
}

/** A file that a lookup found. */
export interface FoundFile {
  version: number;
  path: string;
  /** The size of its content. */
  bytes: number;
  /** Differs if the version's number has come to mean other content, as after a restore from a backup. */
  fingerprint: string;
  /** The indexes of the lookups that found it. */
  lookups: number[];
  /** The terms of `prefetched` that it has. */
  terms: Term[];
  /** Absent if it was known or not wanted, or if there was no room. */
  content?: GraphFile;
}

export interface LoadResult {
  /** In order of version. */
  files: FoundFile[];
  /** The modules that were looked up unasked, because the files lead to them by a re-export or a base. */
  prefetched: Term[];
}

/** `[prefix, key]`, as in `FileReferences.mounts`, and the manifest that says so. */
export interface Mount {
  prefix: string;
  key: string;
  path: string;
}

/** Stands for one database. The stores that have the same object share their decoded files, and no others do. */
export interface GraphCacheScope {
  /** The most content that one question may load. Half as much is kept between questions. */
  maxBytes: number;
}

/** Calls made in one tick share a round trip. */
export interface GraphStore {
  readonly cacheScope: GraphCacheScope;
  /** Whether the database is a file of this process, so that a round trip costs next to nothing. */
  readonly isLocal: boolean;
  load(view: View, request: LoadRequest): Promise<LoadResult>;
  mounts(view: View): Promise<Mount[]>;
  /** The qualified names that end somewhat like `name`, and the paths of files so named, with any extension. */
  lookalikes(view: View, name: string, fileName: string): Promise<{ names: string[]; paths: string[] }>;
}
