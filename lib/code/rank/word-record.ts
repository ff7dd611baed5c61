/**
 * A word record is all that ranking reads of a file. It has three sections, with a NUL between them:
 *
 *     add item additem                              its tokens, each once
 *     [0,"method","addItem","Cart.addItem",3,5]     a line for each span
 *     !"" #                                         a line for each span: its tokens in order, one character each
 *
 * A token's character is its place in the first section, counted from `!`. UTF-8 then stores most in a byte or two.
 */
import type { Span } from "../../model/code.ts";
import type { Match } from "../../model/search.ts";

const FIRST_CODE = "!".codePointAt(0) as number;
const NEWLINE = "\n".codePointAt(0) as number;
/** No character has these numbers. */
const SURROGATES = { first: 0xd800, count: 0x800 };

export type OutlinedSpan = Pick<Span, "ordinal" | "kind" | "name" | "qualified_name" | "start_line" | "end_line"> & {
  parent?: number | null;
};

function pointOf(place: number): number {
  const point = FIRST_CODE + place;
  return point < SURROGATES.first ? point : point + SURROGATES.count;
}

export const codeOf = (place: number): string => String.fromCodePoint(pointOf(place));

export function packRecord(tokens: string[], spans: OutlinedSpan[], sequences: string[]): string {
  const rows = spans.map(({ ordinal, kind, name, qualified_name, start_line, end_line, parent }) =>
    JSON.stringify([ordinal, kind, name, qualified_name, start_line, end_line, ...(kind === "part" ? [parent] : [])]),
  );
  return [tokens.join(" "), rows.join("\n"), sequences.join("\n")].join("\0");
}

/** The tokens and prefixes that some matches ask for, so that a record is read once for all of them. */
export class Sought {
  readonly tokens = new Set<string>();
  readonly prefixes = new Set<string>();

  constructor(matches: Match[]) {
    for (const match of matches) this.#add(match);
  }

  #add(match: Match): void {
    if (match.type !== "tokens") for (const part of match.of) this.#add(part);
    else {
      for (const token of match.tokens) this.tokens.add(token);
      if (match.isPrefix) this.prefixes.add(match.tokens.at(-1) ?? "");
    }
  }
}

/** Where a token occurs in the third section, and in which span each time. */
interface Occurrences {
  code: string;
  offsets: number[];
  spans: number[];
}

const distinct = (spans: number[]): number[] => [...new Set(spans)].sort((a, b) => a - b);

/** A record that has been searched. Here a span goes by its index among the record's, and not by its ordinal. */
export class WordRecord {
  /** The number of tokens in each span. */
  readonly lengths: number[] = [];
  readonly #vocabulary: string;
  readonly #rows: string[];
  readonly #sequence: string;
  readonly #spans: OutlinedSpan[] = [];
  readonly #found = new Map<string, Occurrences>();

  constructor(record: string, sought: Sought) {
    const [vocabulary = "", rows = "", sequence = ""] = record.split("\0");
    this.#vocabulary = vocabulary;
    this.#rows = rows.split("\n");
    this.#sequence = sequence;

    const { tokens } = this;
    const prefixes = [...sought.prefixes];
    const byPoint = new Array<Occurrences | undefined>(pointOf(tokens.length));
    for (let place = 0; place < tokens.length; place++) {
      const token = tokens[place] as string;
      if (!sought.tokens.has(token) && !prefixes.some((start) => token.startsWith(start))) continue;
      const occurrences = { code: codeOf(place), offsets: [], spans: [] };
      byPoint[pointOf(place)] = occurrences;
      this.#found.set(token, occurrences);
    }
    let start = 0;
    for (let offset = 0; offset < sequence.length; offset++) {
      // The second half of a pair reads as a surrogate, which is no token's.
      const point = sequence.codePointAt(offset) as number;
      const occurrences = byPoint[point];
      if (occurrences) {
        occurrences.offsets.push(offset);
        occurrences.spans.push(this.lengths.length);
      } else if (point === NEWLINE) {
        this.lengths.push(offset - start);
        start = offset + 1;
      }
    }
    this.lengths.push(sequence.length - start);
  }

  get tokens(): string[] {
    return this.#vocabulary.split(" ");
  }

  span(index: number): OutlinedSpan {
    if (!this.#spans[index]) {
      const [ordinal, kind, name, qualified_name, start_line, end_line, parent] = JSON.parse(this.#rows[index] ?? "");
      this.#spans[index] = { ordinal, kind, name, qualified_name, start_line, end_line, parent };
    }
    return this.#spans[index];
  }

  /** The spans that have a match that was sought, in order. For a word or a phrase, a span comes once each time. */
  find(match: Match): number[] {
    if (match.type === "tokens") return this.#findInOrder(match.tokens, match.isPrefix);
    const [first = [], ...others] = match.of.map((part) => this.find(part));
    if (match.type === "any") return distinct([first, ...others].flat());
    const sets = others.map((spans) => new Set(spans));
    return distinct(first).filter((span) => sets.every((set) => set.has(span) === (match.type === "all")));
  }

  #findInOrder(tokens: string[], isPrefix = false): number[] {
    const last = tokens.at(-1) ?? "";
    if (tokens.length === 1 && !isPrefix) return this.#found.get(last)?.spans ?? [];
    const codes = tokens.slice(0, -1).map((token) => this.#found.get(token)?.code);
    if (codes.includes(undefined)) return [];
    const before = codes.join("");
    const ends = isPrefix ? [...this.#found.keys()].filter((token) => token.startsWith(last)) : [last];
    return ends
      .flatMap((end) => {
        const { offsets = [], spans = [] } = this.#found.get(end) ?? {};
        return spans.filter((_, at) => this.#sequence.endsWith(before, offsets[at]));
      })
      .sort((a, b) => a - b);
  }
}
