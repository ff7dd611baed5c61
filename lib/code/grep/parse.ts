/** Reads a pattern in ripgrep's dialect, which is that of Rust's `regex` crate. docs/grep.md lists it. */
import { HiveError } from "../../model/errors.ts";
import { codePointOf, difference, single, withOtherCases } from "./char-sets.ts";
import { readCharSet } from "./parse-class.ts";
import { Reader } from "./reader.ts";
import type { Boundary, PatternTree } from "./tree.ts";

const NEWLINE = single(codePointOf("\n"));
const ONE_LINE_ADVICE = "A match lies within one line. Look for one of the lines, and pass `ctx_lines` for the others.";

/** Longer spellings come before those that they start with. */
const POSITIONS: [RegExp, Boundary][] = [
  [/\^|\\A/y, "line-start"],
  [/\$|\\z/y, "line-end"],
  [/\\<|\\b\{start\}/y, "word-start"],
  [/\\>|\\b\{end\}/y, "word-end"],
  [/\\b\{start-half\}/y, "after-no-word"],
  [/\\b\{end-half\}/y, "before-no-word"],
  [/\\b/y, "boundary"],
  [/\\B/y, "no-boundary"],
];

const REPEATS: Record<string, [min: number, max: number]> = {
  "?": [0, 1],
  "*": [0, Infinity],
  "+": [1, Infinity],
};
/** The most that the engine takes. */
const MAX_REPEAT = 1000;

/** The flags `m`, `s` and `R` are accepted and change nothing, since every line is matched by itself. */
const FLAGS = /\(\?([imsxURu]*)(?:-([imsxURu]+))?([:)])/y;

/** The pattern that matches exactly this text. */
export function parseLiteral(text: string, ignoreCase: boolean): PatternTree {
  if (text.includes("\n")) throw new HiveError("invalid", `The pattern has a line break. ${ONE_LINE_ADVICE}`);
  const sets = [...text].map((char) => single(codePointOf(char)));
  return { is: "sequence", parts: sets.map((set) => ({ is: "char", set: ignoreCase ? withOtherCases(set) : set })) };
}

export function parseRegex(text: string, ignoreCase: boolean): PatternTree {
  const reader = new Reader(text, { ignoreCase, spaced: false, lazy: false });
  const tree = readChoice(reader);
  if (reader.sees(/\)/y)) reader.refuse("a `)` closes no group; write `\\)` for the character");
  return tree;
}

function readChoice(reader: Reader): PatternTree {
  const first = readSequence(reader);
  const parts = [first];
  while (reader.take(/\|/y)) parts.push(readSequence(reader));
  return parts.length === 1 ? first : { is: "choice", parts };
}

function readSequence(reader: Reader): PatternTree {
  const parts: PatternTree[] = [];
  for (reader.skipSpace(); !reader.sees(/[|)]|$/y); reader.skipSpace()) {
    const atom = readAtom(reader);
    if (atom) parts.push(readRepeats(reader, atom));
  }
  return { is: "sequence", parts };
}

/** Undefined for `(?i)`, which only sets flags. */
function readAtom(reader: Reader): PatternTree | undefined {
  const start = reader.at;
  if (reader.sees(/\(/y)) return readGroup(reader);
  const repeat = reader.take(/[*+?{]/y)?.[0];
  if (repeat) reader.refuse(`\`${repeat}\` has nothing to repeat; write \`\\${repeat}\` for the character`, start);
  const position = POSITIONS.find(([token]) => reader.take(token))?.[1];
  if (position) return { is: "position", position };

  const written = readCharSet(reader);
  if (written.length === 0) reader.refuse("a class has no characters", start);
  const set = difference(written, NEWLINE);
  if (set.length === 0) throw new HiveError("invalid", `The pattern asks for a line break. ${ONE_LINE_ADVICE}`);
  return { is: "char", set };
}

function readGroup(reader: Reader): PatternTree | undefined {
  const start = reader.at;
  const outerFlags = reader.flags;
  if (reader.sees(/\(\?<?[=!]/y)) reader.refuse("look-ahead and look-behind are not supported");
  const [, on = "", off = "", end] = reader.take(FLAGS) ?? [];
  if (off.includes("u"))
    reader.refuse("text is always matched as Unicode, so the flag `u` cannot be turned off", start);
  const isSet = (flag: string, before: boolean): boolean => (before || on.includes(flag)) && !off.includes(flag);
  reader.flags = {
    ignoreCase: isSet("i", outerFlags.ignoreCase),
    spaced: isSet("x", outerFlags.spaced),
    lazy: isSet("U", outerFlags.lazy),
  };
  if (end === ")") return undefined;
  if (!end && !reader.take(/\(\?P?<[\p{L}_][\p{L}\p{N}_.[\]]*>|\((?!\?)/uy)) {
    reader.refuse("`(?` starts neither flags nor a group");
  }

  const inner = reader.nested(() => readChoice(reader));
  if (!reader.take(/\)/y)) reader.refuse("a `(` is never closed; write `\\(` for the character", start);
  reader.flags = outerFlags;
  return inner;
}

/** The atom with every `*`, `+`, `?` and `{2,5}` that follows it. */
function readRepeats(reader: Reader, part: PatternTree): PatternTree {
  reader.skipSpace();
  const bounds = REPEATS[reader.take(/[?*+]/y)?.[0] ?? ""] ?? readCount(reader);
  if (!bounds) return part;
  const [min, max] = bounds;
  const lazy = (reader.take(/\?/y) !== undefined) !== reader.flags.lazy;
  return reader.nested(() => readRepeats(reader, { is: "repeat", part, min, max, lazy }));
}

function readCount(reader: Reader): [min: number, max: number] | undefined {
  if (!reader.sees(/\{/y)) return undefined;
  const start = reader.at;
  const [, least, comma, most] =
    reader.take(/\{\s*(\d+)\s*(?:(,)\s*(?:(\d+)\s*)?)?\}/y) ??
    reader.refuse("a `{` starts no count such as `{2,5}`; write `\\{` for the character");
  const min = Number(least);
  const max = comma ? Number(most ?? Infinity) : min;
  if (max < min) reader.refuse("a count's first number is above its second", start);
  if (Number(most ?? least) > MAX_REPEAT) reader.refuse(`a count is above ${MAX_REPEAT}`, start);
  return [min, max];
}
