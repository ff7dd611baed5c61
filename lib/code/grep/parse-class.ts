/** Reads the parts of a pattern that stand for one character: `a`, `\n`, `\w`, `\p{Greek}` and `[a-z&&[^aeiou]]`. */
import {
  ANY,
  ASCII,
  type CharSet,
  charsMatching,
  codePointOf,
  complement,
  difference,
  intersection,
  single,
  union,
  WORD_CLASS,
  withOtherCases,
} from "./char-sets.ts";
import type { Reader } from "./reader.ts";

const PERL_CLASSES: Record<string, string> = { d: "\\p{Nd}", s: "\\p{White_Space}", w: WORD_CLASS };

const POSIX_CLASSES = new Map(
  Object.entries({
    alnum: "0-9A-Za-z",
    alpha: "A-Za-z",
    ascii: "\\0-\\x7f",
    blank: "\\t ",
    cntrl: "\\0-\\x1f\\x7f",
    digit: "0-9",
    graph: "!-~",
    lower: "a-z",
    print: " -~",
    punct: "!-\\/:-@\\[-`\\{-~",
    space: "\\t-\\r ",
    upper: "A-Z",
    word: "0-9A-Za-z_",
    xdigit: "0-9A-Fa-f",
  }),
);
const POSIX_CLASS = new RegExp(`\\[:(\\^?)(${[...POSIX_CLASSES.keys()].join("|")}):\\]`, "y");

const CONTROLS: Record<string, string> = { a: "\x07", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Escapes that people bring from other dialects. */
const FOREIGN_ESCAPES: [RegExp, string][] = [
  [/\\(?:[1-9]|k[<{'])/y, "a backreference cannot be matched in linear time"],
  [/\\Z/y, "the end of a line is `$` or `\\z`"],
  [/\\h/y, "horizontal space is `[ \\t]`"],
  [/\\$/y, "it ends in a lone backslash"],
];

const SET_OPERATORS: Record<string, (a: CharSet, b: CharSet) => CharSet> = {
  "&&": intersection,
  "--": difference,
  "~~": (a, b) => union(difference(a, b), difference(b, a)),
};
const SET_OPERATOR = /&&|--|~~/y;

/** A class is given its other cases before it is negated, so `(?i)[^k]` does not match `K`. */
function finished(reader: Reader, set: CharSet, negated = false): CharSet {
  const cased = reader.flags.ignoreCase ? withOtherCases(set) : set;
  return reader.counted(negated ? complement(cased) : cased);
}

/** Reads whatever stands for one character outside brackets. */
export function readCharSet(reader: Reader): CharSet {
  if (reader.take(/\./y)) return ANY;
  if (reader.sees(/\[/y)) return readBracketed(reader);
  return readNamedClass(reader) ?? finished(reader, single(readChar(reader)));
}

/** One character, plain or escaped. */
function readChar(reader: Reader): number {
  const plain = reader.take(/[^\\]/uy) ?? reader.take(/\\([^\p{L}\p{N}])/uy);
  if (plain) return codePointOf(plain[1] ?? plain[0]);
  const control = reader.take(/\\([afnrtv])/y)?.[1];
  if (control) return codePointOf(CONTROLS[control] ?? "");

  const start = reader.at;
  const hex = reader.take(/\\(?:[xuU]\{\p{AHex}+\}|x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8})/uy)?.[0];
  if (hex) {
    const codePoint = Number.parseInt(hex.slice(2).replace("{", ""), 16);
    const exists = ANY.some(([first, last]) => first <= codePoint && codePoint <= last);
    return exists ? codePoint : reader.refuse(`${hex} is no character`, start);
  }
  const reason = FOREIGN_ESCAPES.find(([token]) => reader.sees(token))?.[1];
  return reader.refuse(reason ?? `${reader.take(/\\./suy)?.[0]} is not an escape that ripgrep knows`, start);
}

/** `\d`, `\W`, `\pL` or `\P{Script=Greek}`. */
function readNamedClass(reader: Reader): CharSet | undefined {
  const start = reader.at;
  const perl = reader.take(/\\([dsw])/iy)?.[1];
  if (perl) {
    const set = reader.counted(charsMatching(PERL_CLASSES[perl.toLowerCase()] ?? ""));
    return perl === perl.toLowerCase() ? set : complement(set);
  }
  const [written, letter, short, long] = reader.take(/\\([pP])(?:(\w)|\{([^}]*)\})/y) ?? [];
  if (!written) return undefined;
  const name = short ?? long ?? "";
  const set = propertySet(name) ?? reader.refuse(`${written} is not a Unicode property that is known here`, start);
  return finished(reader, set, (letter === "P") !== name.includes("!="));
}

/** JavaScript wants a property spelt exactly, where ripgrep also takes `greek` and `uppercase letter`. */
function propertySet(name: string): CharSet | undefined {
  if (!/^[\w -]+(?:(?:!?=|:)[\w -]+)?$/.test(name)) return undefined;
  const [value = "", key] = name.split(/!?=|:/).toReversed();
  const keys = key === undefined ? ["", "Script="] : spellingsOf(key).map((spelling) => `${spelling}=`);
  for (const property of keys.flatMap((prefix) => spellingsOf(value).map((spelling) => prefix + spelling))) {
    try {
      return charsMatching(`\\p{${property}}`);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return undefined;
}

function spellingsOf(name: string): string[] {
  const words = name.trim().split(/[ _-]+|(?<=[a-z])(?=[A-Z])/);
  const capitalised = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase());
  return [name.trim(), capitalised.join("_"), name.trim().toLowerCase(), name.trim().toUpperCase()].filter(Boolean);
}

function readBracketed(reader: Reader): CharSet {
  const start = reader.at;
  reader.take(/\[/y);
  reader.skipSpace();
  const negated = reader.take(/\^/y) !== undefined;
  reader.skipSpace();
  // At the start, these stand for themselves.
  const leading = reader.take(/-+|\]/y)?.[0];
  const set = reader.nested(() => {
    let left = readItems(reader, start, leading ? single(codePointOf(leading)) : []);
    while (!reader.take(/\]/y)) {
      const operate = SET_OPERATORS[reader.take(SET_OPERATOR)?.[0] ?? ""] ?? intersection;
      left = operate(left, readItems(reader, start, []));
    }
    return left;
  });
  return negated ? complement(set) : set;
}

/** Reads up to the closing bracket or the next set operator. */
function readItems(reader: Reader, classStart: number, leading: CharSet): CharSet {
  const items = [leading];
  for (reader.skipSpace(); !reader.sees(/\]/y) && !reader.sees(SET_OPERATOR); reader.skipSpace()) {
    if (reader.sees(/$/y)) reader.refuse("a `[` is never closed", classStart);
    items.push(readItem(reader));
  }
  return finished(reader, union(...items));
}

/** A dash that is neither the last character of its class nor half of `--`. */
const RANGE_DASH = /-(?![-\]]|$)/y;

function readItem(reader: Reader): CharSet {
  const start = reader.at;
  const [, negated, name] = reader.take(POSIX_CLASS) ?? [];
  if (name) {
    return finished(reader, intersection(charsMatching(POSIX_CLASSES.get(name) ?? ""), ASCII), negated === "^");
  }
  if (reader.sees(/\[/y)) return readBracketed(reader);
  const named = readNamedClass(reader);
  if (named) return named;

  const first = readChar(reader);
  if (!reader.take(RANGE_DASH)) return single(first);
  if (reader.sees(/\\[dswp]/iy)) reader.refuse("a range must end in one character", start);
  const last = readChar(reader);
  return first <= last ? [[first, last]] : reader.refuse("a range ends before it starts", start);
}
