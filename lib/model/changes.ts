import type { Span } from "./code.ts";
import type { DefinitionKind } from "./structure.ts";
import type { ListedFile, Snapshot } from "./view.ts";

export const CHANGES = ["added", "removed", "changed", "renamed"] as const;
export type Change = (typeof CHANGES)[number];

export interface FileVersion extends ListedFile {
  sha256: string;
}

/** The versions that only one of two snapshots has. Two of them may still have the same content. */
export interface Differences {
  before: FileVersion[];
  after: FileVersion[];
}

export interface DefinitionSpan extends Omit<Span, "version" | "path" | "text_end" | "page"> {
  kind: DefinitionKind;
}

/** A version's text, and its definitions in the parser's order. */
export interface FileSource {
  lines: string[];
  definitions: DefinitionSpan[];
}

/** Another ref's edit of a definition, as replies show it. */
export interface Overlap {
  ref: string;
  qualified_name: string;
  source_path: string;
  /** The token that wrote the ref. */
  writer: string;
  since: string;
}

/** Calls made in one tick share a round trip. */
export interface ChangeStore {
  /** Between two deltas on one base, this reads the deltas alone. */
  differences(before: Snapshot, after: Snapshot): Promise<Differences>;
  /** By version. */
  sources(versions: number[]): Promise<Map<number, FileSource>>;
}
