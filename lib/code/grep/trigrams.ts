/**
 * The terms under which text is found by its substrings: every three characters in a row, and every single character
 * outside ASCII, since a Chinese word is often shorter than three. ASCII letters have no case here. Trigrams with
 * white space are left out: they would add a third to the index, and hardly narrow a search.
 * A term is a number. Two that collide only have some text read in vain.
 */

/** Three kinds of term, each with a range of this many numbers. */
const TERM_RANGE = 2 ** 18;
const MIXED_TRIGRAMS = TERM_RANGE;
const SINGLE_CHARS = 2 * TERM_RANGE;
/** Text in a large alphabet has few repeated trigrams. Sharing this many terms keeps their lists dense. */
const MIXED_TERMS = 2 ** 16;

/** What lies below it is white space too, or a control character. */
const SPACE = 0x20;
const LAST_ASCII = 0x7f;

/** Which terms the text in hand has had. Clear between calls. */
const seen = new Uint8Array(3 * TERM_RANGE);

/** Moves `a-z` onto `A-Z`, and with them five marks onto five others, so that printable ASCII fits six bits. */
function folded(code: number): number {
  return code >= 0x60 && code <= LAST_ASCII ? code - 0x20 : code;
}

function trigram(a: number, b: number, c: number): number {
  if ((a | b | c) <= LAST_ASCII) return ((a & 63) << 12) | ((b & 63) << 6) | (c & 63);
  return MIXED_TRIGRAMS + ((a * 1_000_003 + b * 1009 + c) % MIXED_TERMS);
}

/** The distinct terms of a text, in the order in which they first occur. */
export function termsOf(text: string): number[] {
  const terms: number[] = [];
  let first = SPACE;
  let second = SPACE;
  for (let at = 0; at < text.length; at++) {
    const third = folded(text.charCodeAt(at));
    if (third > LAST_ASCII) addOnce(terms, SINGLE_CHARS + third);
    if (third > SPACE && second > SPACE && first > SPACE) addOnce(terms, trigram(first, second, third));
    first = second;
    second = third;
  }
  for (const term of terms) seen[term] = 0;
  return terms;
}

function addOnce(terms: number[], term: number): void {
  if (seen[term] === 1) return;
  seen[term] = 1;
  terms.push(term);
}
