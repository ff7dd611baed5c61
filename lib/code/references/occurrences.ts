/**
 * Reads a single line for what the parser's facts leave open: whether a word stands in a comment or a string, and
 * what is done with it.
 */
import { quotedPattern } from "../../model/quoting.ts";
import type { FileReferences } from "../../model/references.ts";
import { WORD_CLASS } from "../grep/char-sets.ts";
import { escapeLiteral } from "../grep/matcher.ts";

export interface Occurrence {
  /** Its offset in the line. */
  start: number;
  /** In a comment or a string. */
  isQuoted: boolean;
  /** After `.`, `->` or `::`, or a symbol such as `:total`, which may name a member of anything. */
  isMember: boolean;
  /** As in `{ word: 1 }`, `{ a, word }` or `f(word=1)`, where it may name a member of some type. */
  mayBeKey: boolean;
  action: "call" | "write" | "read";
}

/** How much of the line on each side of a word is looked at. */
const MARGIN = 80;
/** In a generated line, more tell nothing new. */
const MAX_OCCURRENCES = 100;

const AFTER_RECEIVER = /(?:(?<!\.\.)\.|->|::)\s*$|(?:^|[\s(,[{&]):$|::\$$|@$/;
const BEFORE_ARGUMENTS = /^(?:\?\.|!|(?:::)?<[^()]*>)?\s*\(/;
const BEFORE_ASSIGNMENT = /^\s*(?:(?:[-+*/%&|^:.]|\*\*|\/\/|<<|>>>?|&&|\|\||\?\?)?=(?![=>~])|\+\+|--)/;
const AFTER_CHANGE = /(?:\+\+|--|\bdel(?:ete)?\s+)[\w$.]*$/;
const AFTER_SEPARATOR = /(?:^|[{(,]|\b(?:readonly|get|set|async))\s*$/;
const BEFORE_VALUE = /^\??\s*(?::(?!:)|=(?!=).*[,}]|[,}(]|$)/;

/** A parameter or an argument, on the line of its bracket. */
const INSIDE_BRACKETS = /[([][^()[\]{}]*$/;

function mayBeKey(before: string, after: string, namesArguments: boolean): boolean {
  if (/^=(?!=)/.test(after)) return true;
  if (namesArguments && /[(,]\s*$/.test(before) && /^\s+=(?![=>])/.test(after)) return true;
  const isArgument = INSIDE_BRACKETS.test(before) && !(namesArguments && after.startsWith(":"));
  return !isArgument && AFTER_SEPARATOR.test(before) && BEFORE_VALUE.test(after);
}

export function wordPattern(word: string): RegExp {
  return new RegExp(`(?<![${WORD_CLASS}])${escapeLiteral(word)}(?![${WORD_CLASS}])`, "gu");
}

/** As much of a language as it takes to read one line. */
export interface LineSyntax {
  quoted: RegExp;
  namesArguments: boolean;
}

export function lineSyntaxOf({ quoting, lookups = [] }: FileReferences = {}): LineSyntax {
  return { quoted: quotedPattern(quoting), namesArguments: !lookups.includes("unnamed-arguments") };
}

/** The places where a word, from `wordPattern`, stands in a line. */
export function occurrencesIn(line: string, word: RegExp, syntax: LineSyntax): Occurrence[] {
  const quoted = [...line.matchAll(syntax.quoted)];
  const occurrences: Occurrence[] = [];
  for (const { index: start, 0: written } of line.matchAll(word)) {
    const end = start + written.length;
    const before = line.slice(Math.max(0, start - MARGIN), start);
    const after = line.slice(end, end + MARGIN);
    const isWrite = BEFORE_ASSIGNMENT.test(after) || (AFTER_CHANGE.test(before) && !/^[.[]/.test(after));
    occurrences.push({
      start,
      isQuoted: quoted.some(({ index, 0: text }) => index <= start && start < index + text.length),
      isMember: AFTER_RECEIVER.test(before),
      mayBeKey: mayBeKey(before, after, syntax.namesArguments),
      action: BEFORE_ARGUMENTS.test(after) ? "call" : isWrite ? "write" : "read",
    });
    if (occurrences.length === MAX_OCCURRENCES) break;
  }
  return occurrences;
}
