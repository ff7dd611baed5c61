import type { FileKind, ParseStatus } from "./structure.ts";

/** One immutable state of a project's files. */
export interface Snapshot {
  project: number;
  snapshot: number;
  /** The full snapshot that `snapshot` is a delta on, or `snapshot` itself. */
  base: number;
}

/** A snapshot, and what answers for it. Every question takes one, and so sees no half-made upload. */
export interface View extends Snapshot {
  /** Random, unlike the snapshot's number, so a cache can go by it whichever database it serves. */
  stamp: string;
  base_stamp: string;
  /** The version of each index that serves the project. One that has yet to be built is missing. */
  indexes: Record<string, number | undefined>;
}

/** What is known about a file without reading it. */
export interface ListedFile {
  version: number;
  path: string;
  kind: FileKind;
  language: string;
  size_bytes: number;
  line_count: number;
  parse_status: ParseStatus;
  /** Its definitions are the spans with ordinals below this. */
  definition_count: number;
}

/** A view's files by version, in no order. The same list is given to every caller, so a `WeakMap` can go by it. */
export type FileList = ReadonlyMap<number, ListedFile>;
