import type { FileSet } from "./file-set.ts";
import { DEFINITION_KINDS, type FileKind, type ParseStatus } from "./structure.ts";
import type { FileList, ListedFile, View } from "./view.ts";
import type { Bounds } from "./wells.ts";

/** `part` is a stretch of a long definition or the code between its members; `lines` is text outside any definition. */
export const SPAN_KINDS = [...DEFINITION_KINDS, "part", "lines"] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

export function isDefinition({ kind }: { kind: SpanKind }): boolean {
  return kind !== "part" && kind !== "lines";
}

/** One version of one file. */
export interface Artifact {
  /** The store's number for this version, never reused. */
  version: number;
  id: string;
  path: string;
  sha256: string;
  size_bytes: number;
  line_count: number;
  kind: FileKind;
  language: string;
  parse_status: ParseStatus;
  diagnostics: string[];
  /** The versions of its parser and of the masking, as the uploader named them. */
  parsed_by: string;
  /** Its parse failed for a reason that may pass, so the next ingest tries again. */
  provisional: boolean;
}

export interface Span {
  id: string;
  version: number;
  path: string;
  /** Its place among the file's spans. Definitions come first, in the parser's order. */
  ordinal: number;
  /** The ordinal of the enclosing definition. */
  parent: number | null;
  kind: SpanKind;
  /** Empty for `lines`; a `part` has the names of its definition. */
  name: string;
  qualified_name: string;
  start_line: number;
  end_line: number;
  name_line: number;
  /** The last line that is searchable as this span. Later lines belong to the spans inside it. */
  text_end: number;
  page: number | null;
}

export interface LineRange {
  version: number;
  start_line: number;
  end_line: number;
}

export interface SkippedFile {
  path: string;
  reason: string;
}

/** A file or a folder, directly inside a folder. */
export interface FolderEntry {
  /** A folder's ends in `/`. */
  name: string;
  files: number;
  size_bytes: number;
}

export interface FileFilter {
  /** A file must lie within each of these, or have a span that does. */
  bounds?: Bounds[];
  language?: string;
  only?: "code" | "not code" | "tests";
}

export interface IndexTotals {
  artifacts: number;
  spans: number;
  entities: number;
  relations: number;
  /** Files by language. */
  languages: Record<string, number>;
  skipped: number;
  /** Files that lost some structure. */
  partial: number;
  /** The files that have lines, and their size. */
  text_files: number;
  text_bytes: number;
}

/** Reads of the index. Calls made in one tick share a round trip. */
export interface CodeStore {
  /** Which versions the view has, skipped ones included. A filter's first use reads the paths that it may admit. */
  fileSet(view: View, filter?: FileFilter): Promise<FileSet>;
  /** Those of these versions that the view has. */
  filesOf(view: View, versions: Iterable<number>): Promise<FileList>;
  /**
   * The files whose paths end in one of these names, or in it and an extension, in any case: `cart`
   * and `shop/cart.py` both find `src/shop/Cart.py`. For each name, the 50 with the shortest paths.
   */
  filesNamed(view: View, names: string[]): Promise<ListedFile[]>;
  /** Gives `take` every file below a folder, some at a time and in no order. It reads a row for 500 of them. */
  eachFile(view: View, folder: string, take: (files: ListedFile[]) => void): Promise<void>;
  /** The first files that a filter admits, by path, from the path `from` on. */
  listFiles(view: View, filter: FileFilter, page: { from?: string; limit: number }): Promise<ListedFile[]>;
  /** The files that the view has under these artifact ids, skipped ones included. */
  artifacts(view: View, ids: string[]): Promise<Artifact[]>;
  /** The files that the view has with any of these contents. */
  withContent(view: View, sha256s: string[]): Promise<Artifact[]>;
  /** The files below a folder (`""` for the root), by path, starting after `after`. */
  folder(view: View, folder: string, after: string, limit: number): Promise<Artifact[]>;
  /** What is directly in a folder: its folders, then its files, each by name. */
  entries(view: View, folder: string, offset: number, limit: number): Promise<FolderEntry[]>;
  /** The spans that the view has under these ids. */
  spans(view: View, ids: string[]): Promise<Span[]>;
  /** A file's spans in reading order. */
  outline(version: number, offset: number, limit: number): Promise<Span[]>;
  /** The lines of each range, which ends early where the file does. */
  lines(ranges: LineRange[]): Promise<string[][]>;
  totals(view: View): Promise<IndexTotals>;
  skipped(view: View, after: string, limit: number): Promise<SkippedFile[]>;
  /** The first of the files that lost some structure, each with why. */
  partial(view: View, limit: number): Promise<SkippedFile[]>;
}

export const NO_TOTALS: IndexTotals = {
  artifacts: 0,
  spans: 0,
  entities: 0,
  relations: 0,
  skipped: 0,
  partial: 0,
  text_files: 0,
  text_bytes: 0,
  languages: {},
};
