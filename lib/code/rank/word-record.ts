/**
 * A word record is all that ranking reads of a file. It has three sections, with a NUL between them:
 *
 *     add item additem                              its tokens, each once
 *     [0,"method","addItem","Cart.addItem",3,5]     a line for each span
 *     !"" #                                         a line for each span: its tokens in order, one character each
 *
 * A token's character is its place in the first section, counted from `!`. UTF-8 then stores most in a byte or two.
 * It is searched as bytes, since decoding all of it would take most of a search's time.
 */
import type { Span } from "../../model/code.ts";
import type { Match } from "../../model/search.ts";

const FIRST_CODE = "!".codePointAt(0) as number;
const SPACE = " ".codePointAt(0) as number;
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

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Of a token's bytes. Few tokens that are not sought share one with any that is. */
const HASHES = 2 ** 16;
const hashOn = (hash: number, byte: number): number => (hash * 31 + byte) & (HASHES - 1);

function hasAt(bytes: Uint8Array, offset: number, part: Uint8Array): boolean {
  for (let at = 0; at < part.length; at++) if (bytes[offset + at] !== part[at]) return false;
  return true;
}

/** The tokens and prefixes that some matches ask for, so that a record is read once for all of them. */
export class Sought {
  readonly hasHash = new Uint8Array(HASHES);
  readonly prefixes: Uint8Array[] = [];

  constructor(matches: Match[]) {
    for (const match of matches) this.#add(match);
  }

  #add(match: Match): void {
    if (match.type !== "tokens") for (const part of match.of) this.#add(part);
    else {
      for (const token of match.tokens) this.hasHash[encoder.encode(token).reduce(hashOn, 0)] = 1;
      if (match.isPrefix) this.prefixes.push(encoder.encode(match.tokens.at(-1)));
    }
  }
}

/** Where a token's code starts each time in the third section, and in which span. */
interface Occurrences {
  point: number;
  offsets: number[];
  spans: number[];
}

const NOWHERE: number[] = [];
const distinct = (spans: number[]): number[] => [...new Set(spans)].sort((a, b) => a - b);

/** What a record's objects and plain arrays take, beside its typed arrays. */
const OVERHEAD_BYTES = { record: 1500, span: 24 };

/** An array for offsets into so many bytes. */
const offsetsInto = (bytes: number, length: number): Uint16Array | Uint32Array =>
  bytes < 2 ** 16 ? new Uint16Array(length) : new Uint32Array(length);

/** A record that has been read through once, so that any question finds its tokens without reading it again. */
export class ScannedRecord {
  /** The number of tokens in each span. */
  readonly lengths: number[] = [];
  readonly vocabulary: Uint8Array;
  readonly sequence: Uint8Array;
  /** About how much memory it holds. */
  readonly bytes: number;
  readonly #rows: Uint8Array;
  readonly #rowStarts = [0];
  /** By a token's place: its hash, and where it ends in the vocabulary. */
  readonly #hashes: Uint16Array;
  readonly #tokenEnds: Uint16Array | Uint32Array;
  /** A chain through each token's codes, from its last by code point to the one before by offset. 0 ends it. */
  readonly #last: Uint16Array | Uint32Array;
  readonly #before: Uint16Array | Uint32Array;
  readonly #spanStarts = [0];

  constructor(record: Uint8Array) {
    // Node's Buffer is the quicker to search, and a plain array the quicker to cut.
    const bytes = new Uint8Array(record.buffer, record.byteOffset, record.length);
    const first = record.indexOf(0);
    const second = record.indexOf(0, first + 1);
    this.vocabulary = bytes.subarray(0, first);
    this.#rows = record.subarray(first + 1, second);
    this.sequence = bytes.subarray(second + 1);
    [this.#hashes, this.#tokenEnds] = scanVocabulary(this.vocabulary);
    this.#last = offsetsInto(this.sequence.length, pointOf(this.#hashes.length));
    this.#before = offsetsInto(this.sequence.length, this.sequence.length);
    this.#scanSequence();
    const held = [record.buffer, this.#hashes, this.#tokenEnds, this.#last, this.#before];
    const overhead = OVERHEAD_BYTES.record + OVERHEAD_BYTES.span * this.lengths.length;
    this.bytes = held.reduce((sum, { byteLength }) => sum + byteLength, overhead);
  }

  #scanSequence(): void {
    const [bytes, last, before] = [this.sequence, this.#last, this.#before];
    let length = 0;
    for (let at = 0; at < bytes.length; ) {
      const start = at;
      let point = bytes[at++] as number;
      if (point >= 0x80) {
        // In UTF-8 the first byte has a leading one for each byte of the character, and the others have six bits each.
        const size = Math.clz32(~point << 24);
        point &= 0x7f >> size;
        while (at < start + size) point = (point << 6) | ((bytes[at++] as number) & 0x3f);
      }
      if (point === NEWLINE) {
        this.lengths.push(length);
        this.#spanStarts.push(at);
        length = 0;
        continue;
      }
      length++;
      before[start] = last[point] as number;
      last[point] = start + 1;
    }
    this.lengths.push(length);
  }

  /** By token. A few that were not sought may be among them. */
  occurrencesOf({ hasHash, prefixes }: Sought): Map<string, Occurrences> {
    const found = new Map<string, Occurrences>();
    const [bytes, hashes, ends] = [this.vocabulary, this.#hashes, this.#tokenEnds];
    for (let place = 0, start = 0; place < hashes.length; start = (ends[place++] as number) + 1) {
      let isSought = hasHash[hashes[place] as number] === 1;
      for (let each = 0; each < prefixes.length; each++) isSought ||= hasAt(bytes, start, prefixes[each] as Uint8Array);
      if (isSought) found.set(decoder.decode(bytes.subarray(start, ends[place])), this.#follow(pointOf(place)));
    }
    return found;
  }

  #follow(point: number): Occurrences {
    const [offsets, spans]: [number[], number[]] = [[], []];
    let span = this.#spanStarts.length - 1;
    for (let link = this.#last[point]; link; link = this.#before[link - 1]) {
      while ((this.#spanStarts[span] as number) >= link) span--;
      offsets.push(link - 1);
      spans.push(span);
    }
    return { point, offsets: offsets.reverse(), spans: spans.reverse() };
  }

  row(index: number): string {
    const starts = this.#rowStarts;
    while (starts.length < index + 2) starts.push(this.#rows.indexOf(NEWLINE, starts.at(-1)) + 1 || this.#rows.length);
    return decoder.decode(this.#rows.subarray(starts[index], starts[index + 1]));
  }
}

/** Each token's hash, and where it ends. */
function scanVocabulary(bytes: Uint8Array): [Uint16Array, Uint16Array | Uint32Array] {
  const hashes = new Uint16Array(bytes.length + 1);
  const ends = offsetsInto(bytes.length, bytes.length + 1);
  let count = 0;
  let hash = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte !== SPACE) {
      hash = hashOn(hash, byte);
      continue;
    }
    hashes[count] = hash;
    ends[count++] = at;
    hash = 0;
  }
  hashes[count] = hash;
  ends[count++] = bytes.length;
  return [hashes.slice(0, count), ends.slice(0, count)];
}

/** A record that has been searched. Here a span goes by its index among the record's, and not by its ordinal. */
export class WordRecord {
  /** The number of tokens in each span. */
  readonly lengths: readonly number[];
  readonly #record: ScannedRecord;
  readonly #spans = new Map<number, OutlinedSpan>();
  readonly #found: Map<string, Occurrences>;

  constructor(record: ScannedRecord, sought: Sought) {
    this.lengths = record.lengths;
    this.#record = record;
    this.#found = record.occurrencesOf(sought);
  }

  get tokens(): string[] {
    return decoder.decode(this.#record.vocabulary).split(" ");
  }

  span(index: number): OutlinedSpan {
    const known = this.#spans.get(index);
    if (known) return known;
    const [ordinal, kind, name, qualified_name, start_line, end_line, parent] = JSON.parse(this.#record.row(index));
    const span = { ordinal, kind, name, qualified_name, start_line, end_line, parent };
    this.#spans.set(index, span);
    return span;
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
    if (tokens.length === 1 && !isPrefix) return this.#found.get(last)?.spans ?? NOWHERE;
    const points = tokens.slice(0, -1).flatMap((token) => this.#found.get(token)?.point ?? []);
    if (points.length < tokens.length - 1 || (!isPrefix && !this.#found.has(last))) return NOWHERE;
    const before = encoder.encode(String.fromCodePoint(...points));
    const ends = isPrefix ? [...this.#found.keys()].filter((token) => token.startsWith(last)) : [last];
    return ends
      .flatMap((end) => {
        const { offsets = [], spans = [] } = this.#found.get(end) ?? {};
        return spans.filter((_, at) => hasAt(this.#record.sequence, (offsets[at] as number) - before.length, before));
      })
      .sort((a, b) => a - b);
  }
}
