/**
 * Reads a single line for what the parser's facts leave open: whether a word stands in a comment or a string, and
 * what is done with it.
 */
import { WORD_CLASS } from "../grep/char-sets.ts";
import { escapeLiteral } from "../grep/matcher.ts";

export interface Occurrence {
  /** In a comment or a string. */
  isQuoted: boolean;
  /** After `.`, `->` or `::`. */
  isMember: boolean;
  /** As in `{ word: 1 }`, `{ a, word }` or `f(word=1)`, where it may name a member of some type. */
  mayBeKey: boolean;
  action: "call" | "write" | "read";
}

/** A string or comment that is not closed runs to the end of the line. */
const stringIn = (quote: string): string => String.raw`${quote}(?:[^\\${quote}]|\\.)*${quote}?`;
const DOUBLE = stringIn('"');
const SINGLE = stringIn("'");
const BACKTICKS = stringIn("`");
const TRIPLE = `""".*?(?:"""|$)|'''.*?(?:'''|$)`;
const CHARACTER = String.raw`'(?:[^\\']|\\.)'`;
const SLASHES = String.raw`//.*|/\*.*?(?:\*/|$)`;

const quoting = (...forms: string[]): RegExp => new RegExp(forms.join("|"), "gs");
const WITH_HASH = quoting("#.*", TRIPLE, DOUBLE, SINGLE);
const LIKE_C = quoting(SLASHES, TRIPLE, DOUBLE, CHARACTER, BACKTICKS);
const LIKE_JAVASCRIPT = quoting(SLASHES, "<!--.*?(?:-->|$)", DOUBLE, SINGLE, BACKTICKS);

const QUOTING: Record<string, RegExp> = {
  python: WITH_HASH,
  ruby: WITH_HASH,
  elixir: WITH_HASH,
  bash: quoting(String.raw`(?<!\S)#.*`, DOUBLE, SINGLE),
  lua: quoting("--.*", DOUBLE, SINGLE),
  php: quoting(SLASHES, String.raw`#(?!\[).*`, DOUBLE, SINGLE),
  javascript: LIKE_JAVASCRIPT,
};

/** How much of the line on each side of a word is looked at. */
const MARGIN = 80;
/** In a generated line, more tell nothing new. */
const MAX_OCCURRENCES = 100;

const AFTER_RECEIVER = /(?:(?<!\.\.)\.|->|::)\s*$/;
const BEFORE_ARGUMENTS = /^(?:\?\.|!|(?:::)?<[^()]*>)?\s*\(/;
const BEFORE_ASSIGNMENT = /^\s*(?:(?:[-+*/%&|^:.]|\*\*|\/\/|<<|>>>?|&&|\|\||\?\?)?=(?![=>~])|\+\+|--)/;
const AFTER_CHANGE = /(?:\+\+|--|\bdel(?:ete)?\s+)[\w$.]*$/;
const AFTER_SEPARATOR = /(?:^|[{(,]|\b(?:readonly|get|set|async))\s*$/;
const BEFORE_VALUE = /^\??\s*(?::(?!:)|=(?!=).*[,}]|[,}(]|$)/;

/** A parameter or an argument, on the line of its bracket. */
const INSIDE_BRACKETS = /[([][^()[\]{}]*$/;

function mayBeKey(before: string, after: string, family: string): boolean {
  if (/^=(?!=)/.test(after)) return true;
  // Other languages name arguments with a colon.
  const isArgument = INSIDE_BRACKETS.test(before) && (family === "javascript" || !after.startsWith(":"));
  return !isArgument && AFTER_SEPARATOR.test(before) && BEFORE_VALUE.test(after);
}

export function wordPattern(word: string): RegExp {
  return new RegExp(`(?<![${WORD_CLASS}])${escapeLiteral(word)}(?![${WORD_CLASS}])`, "gu");
}

/** The places where a word, from `wordPattern`, stands in a line of a language of this family. */
export function occurrencesIn(line: string, word: RegExp, family: string): Occurrence[] {
  const quoted = [...line.matchAll(QUOTING[family] ?? LIKE_C)];
  const occurrences: Occurrence[] = [];
  for (const { index: start, 0: written } of line.matchAll(word)) {
    const end = start + written.length;
    const before = line.slice(Math.max(0, start - MARGIN), start);
    const after = line.slice(end, end + MARGIN);
    const isWrite = BEFORE_ASSIGNMENT.test(after) || (AFTER_CHANGE.test(before) && !/^[.[]/.test(after));
    occurrences.push({
      isQuoted: quoted.some(({ index, 0: text }) => index <= start && start < index + text.length),
      isMember: AFTER_RECEIVER.test(before),
      mayBeKey: mayBeKey(before, after, family),
      action: BEFORE_ARGUMENTS.test(after) ? "call" : isWrite ? "write" : "read",
    });
    if (occurrences.length === MAX_OCCURRENCES) break;
  }
  return occurrences;
}
