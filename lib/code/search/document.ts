/** What the index of words keeps about a file. A change to these tokens needs a new version of that index. */
import { isDefinition, type Span } from "../../model/code.ts";
import type { Posting } from "../../model/search.ts";
import { asMeant } from "./escapes.ts";
import { tokenize, wholeOf } from "./tokenizer.ts";

type IndexedSpan = Pick<Span, "ordinal" | "kind" | "name" | "qualified_name" | "start_line" | "text_end">;

/** Some spans of a file, in order of ordinal, with their lines. */
export interface IndexedText {
  path: string;
  first_line: number;
  lines: string[];
  spans: IndexedSpan[];
}

export interface SpanDocument {
  ordinal: number;
  /** In order, for phrases. */
  words: string;
  /** Whole identifiers and marked tokens. */
  extras: string;
}

/** No text gives a token with a mark, so a marked token has a short list of rows to itself. */
export const symbolToken = (name: string): string => `§${wholeOf(name)}`;
/** A word of a definition's name. It may be rare there, however common it is in text. */
export const nameToken = (word: string): string => `¶${word}`;
/** A word or a whole identifier of the file's path. */
export const pathToken = (word: string): string => `¦${word}`;

/** `shop.Cart.total` is found as `total` and as `Cart.total`. */
export function symbolsOf({ name, qualified_name }: Pick<Span, "name" | "qualified_name">): string[] {
  const owner = qualified_name.slice(0, -name.length).match(/([^.:]+)[.:]+$/)?.[1];
  return owner ? [symbolToken(name), symbolToken(owner + name)] : [symbolToken(name)];
}

function wordsLost(written: string, words: string[]): Set<string> {
  const lost = new Set(tokenize(written).words);
  for (const word of words) lost.delete(word);
  return lost;
}

export function documentsOf(text: IndexedText): { spans: SpanDocument[]; postings: Map<string, Posting> } {
  const postings = new Map<string, Posting>();
  function post(tokens: string[], ordinal: number): void {
    for (const token of tokens) {
      const posting = postings.get(token);
      if (!posting) postings.set(token, { count: 1, spans: [ordinal] });
      else {
        posting.count++;
        if (posting.spans[posting.spans.length - 1] !== ordinal) posting.spans.push(ordinal);
      }
    }
  }

  const spans = text.spans.map((span): SpanDocument => {
    const { ordinal } = span;
    const lines = text.lines.slice(span.start_line - text.first_line, span.text_end - text.first_line + 1);
    const written = lines.join("\n");
    const meant = asMeant(text.path, written);
    const { words, wholes: extras } = tokenize(meant);
    // Someone may also paste the text with its escapes.
    if (meant !== written) for (const token of wordsLost(written, words)) extras.push(token);
    // The first span answers to the file's path.
    if (ordinal === 0) {
      const place = tokenize(text.path);
      extras.push(...place.wholes, ...[...place.words, ...place.wholes].map(pathToken));
    }
    if (isDefinition(span)) extras.push(...symbolsOf(span), ...tokenize(span.name).words.map(nameToken));
    post(words, ordinal);
    post(extras, ordinal);
    return { ordinal, words: words.join(" "), extras: extras.join(" ") };
  });
  return { spans, postings };
}
