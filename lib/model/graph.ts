import type { FileReferences, Use, UsePredicate } from "./references.ts";
import type { DefinitionKind } from "./structure.ts";
import type { View } from "./view.ts";

interface EdgeKind {
  /** How it reads from its object. */
  passive: string;
  /** What its subject is written in. `outline` is the nesting of definitions, which nobody writes. */
  from: "code" | "prose" | "outline";
  /** Whether its object is a base of its subject, or a member of one. */
  derives?: true;
}

/** A new kind is a row here and the code that finds it. A walk that cannot take all takes them in this order. */
const KINDS = {
  calls: { passive: "called by", from: "code" },
  extends: { passive: "extended by", from: "code", derives: true },
  implements: { passive: "implemented by", from: "code", derives: true },
  overrides: { passive: "overridden by", from: "code", derives: true },
  imports: { passive: "imported by", from: "code" },
  links_to: { passive: "linked from", from: "prose" },
  mentions: { passive: "mentioned in", from: "prose" },
  references: { passive: "referenced by", from: "code" },
  contains: { passive: "in", from: "outline" },
} satisfies Record<string, EdgeKind>;

export type Predicate = keyof typeof KINDS;
export const EDGE_KINDS: Record<Predicate, EdgeKind> = KINDS;
export const PREDICATES = Object.keys(KINDS) as Predicate[];

/** The edges along which a change to code can break other code. */
export const CODE_PREDICATES = PREDICATES.filter((predicate) => EDGE_KINDS[predicate].from === "code");

export function isInProse({ predicate }: { predicate: Predicate }): boolean {
  return EDGE_KINDS[predicate].from === "prose";
}

export function derives({ predicate }: { predicate: Predicate }): boolean {
  return EDGE_KINDS[predicate].derives === true;
}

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
  /** The files come with their content only if they are no more than this. Default: always. */
  contentUpTo?: number;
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
}
