import { parseQuery } from "../../code/search/query.ts";
import { matcher } from "../../code/search/snippet.ts";

const IDENTIFIER = /[\p{L}\p{M}\p{N}_]+/gu;
/** `parseHTTPHeader` has three. */
const WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\p{N}+/gu;
/** Scripts without spaces are matched two characters at a time. */
const PAIR = /(?=(\p{Lo}{2}))/gu;

export interface Piece {
  text: string;
  marked: boolean;
}

/** Cuts a text into the pieces that match and the pieces between them. */
export type Marker = (text: string) => Piece[];

type Range = [start: number, end: number];

export function rangeMarker(rangesIn: (text: string) => Iterable<Range>): Marker {
  return (text) => {
    const marked = new Array<boolean>(text.length).fill(false);
    for (const [start, end] of rangesIn(text)) marked.fill(true, start, end);
    const cuts = marked.flatMap((mark, at) => (mark === marked[at - 1] ? [] : at));
    return cuts.map((cut, index) => ({ text: text.slice(cut, cuts[index + 1]), marked: marked[cut] === true }));
  };
}

/** Marks the words of a search's query. */
export function marker(query: string): Marker {
  const matchesIn = matcher(parseQuery(query));
  const typed = new Set(query.toLowerCase().match(IDENTIFIER));
  const matches = (text: string): boolean => matchesIn(text).length > 0;

  /** Where an identifier matches: in some of its words, or else as a whole. */
  function ranges(identifier: string): Range[] {
    const parts = [...identifier.matchAll(WORD), ...identifier.matchAll(PAIR)].map((found) => ({
      start: found.index,
      text: found[1] ?? found[0],
    }));
    const matching = parts.filter(({ text }) => matches(text));
    const isWhole = typed.has(identifier.toLowerCase()) || matching.length === parts.length;
    if (isWhole || matching.length === 0) return [[0, identifier.length]];
    return matching.map(({ start, text }) => [start, start + text.length]);
  }

  return rangeMarker((text) =>
    [...text.matchAll(IDENTIFIER)]
      .filter(([identifier]) => matches(identifier))
      .flatMap(({ 0: identifier, index }) =>
        ranges(identifier).map(([start, end]): Range => [index + start, index + end]),
      ),
  );
}
