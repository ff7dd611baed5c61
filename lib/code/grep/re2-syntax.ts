/**
 * Writes a pattern for RE2, whose `\b` knows only ASCII words.
 *
 * To give it Unicode's, a line can be **marked**: each character is put between two marks, `_` for a word character
 * and a newline for any other. `é!` becomes `_é_␊!␊`. Between two characters RE2 then sees only marks, so its `\b`
 * answers for the characters, and its `^` and `$` say that there is no word on that side.
 */
import { type CharSet, intersection, WORD_CLASS } from "./char-sets.ts";
import type { Boundary, PatternTree } from "./tree.ts";

/** The kind of line that a pattern is written for. */
export interface Target {
  /** The characters that such a line can have. Small classes compile and run faster. */
  alphabet: CharSet;
  marked: boolean;
}

const IN_MARKED_LINES: Record<Boundary, string> = {
  "line-start": "\\A",
  "line-end": "\\z",
  boundary: "\\b",
  "no-boundary": "\\B",
  "word-start": "(?m:^)\\b",
  "word-end": "\\b(?m:$)",
  "after-no-word": "(?m:^)",
  "before-no-word": "(?m:$)",
};

/** The positions that a plain line of ASCII has exactly. The others are only near enough for highlighting. */
export const EXACT_IN_ASCII: ReadonlySet<Boundary> = new Set(["line-start", "line-end", "boundary", "no-boundary"]);

const IN_PLAIN_LINES: Record<Boundary, string> = {
  ...IN_MARKED_LINES,
  "word-start": "\\b",
  "word-end": "\\b",
  "after-no-word": "",
  "before-no-word": "",
};

const WORD_CHARACTER = new RegExp(`[${WORD_CLASS}]`, "gu");
const OTHER_CHARACTER = new RegExp(`[^${WORD_CLASS}]`, "gu");

export function mark(line: string): string {
  return line.replace(OTHER_CHARACTER, "\n$&\n").replace(WORD_CHARACTER, "_$&_");
}

export function re2Syntax(tree: PatternTree, target: Target): string {
  // In a marked line, a match may start only where a character's first mark does.
  return target.marked ? `(?s)\\A(?:...)*${write(tree, target)}` : write(tree, target);
}

function write(tree: PatternTree, target: Target): string {
  switch (tree.is) {
    case "char": {
      const chars = writeSet(intersection(tree.set, target.alphabet));
      return target.marked ? `.${chars}.` : chars;
    }
    case "position":
      return (target.marked ? IN_MARKED_LINES : IN_PLAIN_LINES)[tree.position];
    case "sequence":
      return tree.parts.map((part) => write(part, target)).join("");
    case "choice":
      return `(?:${tree.parts.map((part) => write(part, target)).join("|")})`;
    case "repeat": {
      const count = `{${tree.min},${Number.isFinite(tree.max) ? tree.max : ""}}`;
      return `(?:${write(tree.part, target)})${count}${tree.lazy ? "?" : ""}`;
    }
  }
}

const NO_CHARACTER = "[^\\x00-\\x{10ffff}]";

function writeSet(set: CharSet): string {
  if (set.length === 0) return NO_CHARACTER;
  return `[${set.map(([first, last]) => `\\x{${first.toString(16)}}-\\x{${last.toString(16)}}`).join("")}]`;
}
