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
  /** The names of the indexes that are being filled again, and lack some files until then. */
  unfinished: string[];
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

/** Files by version, in no order. */
export type FileList = ReadonlyMap<number, ListedFile>;
