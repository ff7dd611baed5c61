import type { Span } from "./code.ts";
import type { View } from "./view.ts";

/** What a span must have. The store turns it into its own syntax. */
export type Match =
  /** These tokens, one after another. With `isPrefix`, the last need only start a token. */
  | { type: "tokens"; tokens: string[]; isPrefix?: boolean }
  /** `except` wants its first part without the others. */
  | { type: "all" | "any" | "except"; of: Match[] };

/** Asks for the entries of the files that may have a match. lib/code/rank/entries.ts says what an entry is. */
export interface ListRequest {
  match: Match;
  /** An entry, or 0. */
  after: number;
  limit: number;
}

/** A whole file, or a run of lines of a very large one. */
export interface PieceKey {
  version: number;
  piece: number;
}

/** Names a span within the store. */
export interface SpanKey {
  version: number;
  ordinal: number;
}

export interface ImportingFile {
  path: string;
  /** Module keys, each with the name that is taken from it. */
  imports: string[];
}

/** A span with its searchable lines. */
export interface Passage {
  span: Span;
  lines: string[];
}

/** Facts from the index of words, which ranks nothing. Calls made in one tick share a round trip. */
export interface SearchStore {
  /** For each request, in order. They cover every ref of the view's project, and the caller keeps the view's. */
  entries(view: View, requests: ListRequest[]): Promise<number[][]>;
  /** Word records as UTF-8, in the order asked, with a gap for a piece that has none. */
  records(pieces: PieceKey[]): Promise<(Uint8Array | undefined)[]>;
  imports(versions: number[]): Promise<ImportingFile[]>;
  /** In the order asked, with a gap for a span that does not exist. */
  passages(spans: SpanKey[]): Promise<(Passage | undefined)[]>;
}
