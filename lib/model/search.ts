import type { Span, SpanKind } from "./code.ts";
import type { View } from "./view.ts";

/** What a span must have. The store turns it into its own syntax. */
export type Match =
  /** These tokens, one after another. With `isPrefix`, the last need only start a token. */
  | { type: "tokens"; tokens: string[]; isPrefix?: boolean }
  /** `except` wants its first part without the others. */
  | { type: "all" | "any" | "except"; of: Match[] };

/** Where one file has a match. */
export interface Posting {
  /** The occurrences of a single token. For any other match, the number of spans. */
  count: number;
  /** Their ordinals, in no order. */
  spans: number[];
}

/** By version. */
export type Postings = Map<number, Posting>;

/** Names a span within the store. */
export interface SpanKey {
  version: number;
  ordinal: number;
}

/** Names the span as which a line is searchable. */
export interface LineKey {
  version: number;
  line: number;
}

export interface NamedDefinition extends SpanKey {
  kind: SpanKind;
  name: string;
  qualified_name: string;
  lines: number;
}

/** A span with its searchable lines. */
export interface Passage {
  span: Span;
  lines: string[];
  /** For a `part`, what it is a part of. */
  definition?: Span;
}

/**
 * Facts from the index of words, which ranks nothing. They cover every ref of the view's project, and the caller keeps
 * those of the view's files. Calls made in one tick share a round trip.
 */
export interface SearchStore {
  /** For each match. With a kind, only spans of that kind count. */
  postings(view: View, matches: Match[], kind?: SpanKind): Promise<Postings[]>;
  /** The spans that match, unless there are more than `most`. */
  fewDefinitions(view: View, match: Match, most: number): Promise<NamedDefinition[] | undefined>;
  definitionsIn(view: View, match: Match, versions: number[]): Promise<NamedDefinition[]>;
  /** In the order asked, with a gap for a span that does not exist. */
  passages(spans: (SpanKey | LineKey)[]): Promise<(Passage | undefined)[]>;
}
