/** Sets of characters, and the Unicode facts that a pattern needs. The facts come from the runtime's own tables. */

/** Inclusive ranges of code points, in rising order. No two touch. */
export type CharSet = readonly Range[];
type Range = readonly [first: number, last: number];

const LAST_CODE_POINT = 0x10ffff;

export const ASCII: CharSet = [[0, 0x7f]];
/** Every character that well-formed text can hold: all but the surrogates. */
export const ANY: CharSet = [
  [0, 0xd7ff],
  [0xe000, LAST_CODE_POINT],
];

export function single(codePoint: number): CharSet {
  return [[codePoint, codePoint]];
}

export function union(...sets: CharSet[]): CharSet {
  const merged: [number, number][] = [];
  for (const [first, last] of sets.flat().sort(([a], [b]) => a - b)) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

export function complement(set: CharSet): CharSet {
  const gaps: Range[] = [];
  let next = 0;
  for (const [first, last] of set) {
    if (first > next) gaps.push([next, first - 1]);
    next = last + 1;
  }
  return next > LAST_CODE_POINT ? gaps : [...gaps, [next, LAST_CODE_POINT]];
}

export function difference(a: CharSet, b: CharSet): CharSet {
  return complement(union(complement(a), b));
}

export function intersection(a: CharSet, b: CharSet): CharSet {
  return difference(a, complement(b));
}

/** The set's characters, unless it has more than `most`. */
export function membersOf(set: CharSet, most: number): string[] | undefined {
  const size = set.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  return size > most ? undefined : set.flatMap((range) => [...textOf(range)]);
}

/** `String.fromCodePoint` takes its characters as arguments, so they must fit the stack. */
const CHARS_PER_CALL = 4096;

function textOf([first, last]: Range): string {
  let text = "";
  for (let start = first; start <= last; start += CHARS_PER_CALL) {
    const codePoints: number[] = [];
    for (let at = start; at <= last && codePoints.length < CHARS_PER_CALL; at++) codePoints.push(at);
    text += String.fromCodePoint(...codePoints);
  }
  return text;
}

/**
 * The characters that a property is tried on. Each gap is all unassigned or all for private use, like the characters
 * on both sides of it, so a run of matches across a gap covers the gap.
 */
const SAMPLED: CharSet = [
  [0, 0xd7ff],
  [0xe000, 0x33fff],
  [0xdffff, 0xe0fff],
  [0xeffff, 0xf0000],
  [0x10fffd, LAST_CODE_POINT],
];

let sample: string | undefined;
const matchingSets = new Map<string, CharSet>();

/** The characters that a JavaScript class such as `\p{Lu}` matches. Throws a `SyntaxError` for an unknown property. */
export function charsMatching(jsClass: string): CharSet {
  const known = matchingSets.get(jsClass);
  if (known) return known;
  sample ??= SAMPLED.map(textOf).join("");
  const runs = sample.match(new RegExp(`[${jsClass}]{1,${CHARS_PER_CALL}}`, "gu")) ?? [];
  const set = union(runs.map((run): Range => [codePointOf(run), codePointOf([...run.slice(-2)].at(-1) ?? run)]));
  matchingSets.set(jsClass, set);
  return set;
}

export function codePointOf(char: string): number {
  return char.codePointAt(0) ?? 0;
}

/** What `\w` matches, as Unicode's rules for regular expressions and ripgrep define it. */
export const WORD_CLASS = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;

let casedLetters: string | undefined;

/** The set with every other case of its letters, by Unicode's simple case folding: `σ` brings `Σ` and `ς`. */
export function withOtherCases(set: CharSet): CharSet {
  casedLetters ??= charsMatching(String.raw`\p{Changes_When_Casemapped}`).map(textOf).join("");
  const ranges = set.map(([first, last]) => `\\u{${first.toString(16)}}-\\u{${last.toString(16)}}`);
  const letters = casedLetters.match(new RegExp(`[${ranges.join("")}]`, "giu")) ?? [];
  return union(
    set,
    letters.flatMap((letter) => single(codePointOf(letter))),
  );
}
