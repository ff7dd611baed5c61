/** Finds the calls and names in code that a grammar leaves as bare tokens: the arguments and bodies of macros. */
import { commentSource, stringSource } from "../../../model/quoting.ts";
import type { Brackets } from "./brackets.ts";
import type { Capture, CaptureRole, Match, Matches } from "./captures.ts";
import type { Source } from "./source.ts";

const WORD = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const TOKEN = new RegExp(
  [
    String.raw`(?<text>${stringSource()})|${commentSource()}|['$#]${WORD}|\d\w*`,
    String.raw`(?<=[(,] ?)\|(?<parameters>[^|\n]{1,100})\|`,
    String.raw`(?<dot>(?<!\.)\.\s*|->)?(?<path>${WORD}(?:::${WORD})*)(?<call>(?:::<[^()]{1,100}>)?\(|! ?[([{])?`,
  ].join("|"),
  "gu",
);
/** `{total}` in a format string. */
const PLACEHOLDER = new RegExp(String.raw`(?<=(?<!\{)\{)${WORD}(?=[:}])`, "gu");
const KEYWORD = /^(?:if|else|for|while|do|in|as|let|mut|fn|pub|match|switch|return|sizeof|struct|void|int|char|const)$/;

export function addTokenMatches(matches: Matches, source: Source, brackets: Brackets): void {
  const capture = (start: number, length: number): Capture => ({
    start,
    end: start + length,
    line: source.lineAt(start),
  });
  const add = (role: CaptureRole, node: Capture, parts: Match["parts"] = {}): void => {
    matches[role].push({ role, variant: "", node, pattern: Number.MAX_SAFE_INTEGER, parts });
  };
  let readUpTo = 0;
  for (const { node } of matches.tokens.toSorted((a, b) => a.node.start - b.node.start)) {
    if (node.start < readUpTo) continue;
    readUpTo = node.end;
    /** Where the chain starts that ends at an offset, as `a.b(c)` does before `.d()`. */
    const chainStarts = new Map<number, number>();
    for (const { 0: token, index, groups = {} } of source.of(node).matchAll(TOKEN)) {
      const at = node.start + index;
      const { text, parameters, dot = "", path, call } = groups;
      for (const word of text?.matchAll(PLACEHOLDER) ?? []) add("reference", capture(at + word.index, word[0].length));
      for (const word of parameters?.matchAll(/\w+/g) ?? []) add("local", capture(at + 1 + word.index, word[0].length));
      if (path === undefined || (!dot && KEYWORD.test(path))) continue;

      const name = capture(at + dot.length, path.length);
      let before = at;
      while (dot && /[\s?]/.test(source.text.charAt(before - 1))) before--;
      const start = dot ? (chainStarts.get(before) ?? before) : at;
      const end = call === undefined ? name.end : (brackets.end(at + token.length - 1, node.end) ?? name.end);
      chainStarts.set(end, start);
      if (call !== undefined) {
        add("call", capture(start, end - start), dot ? { name, receiver: capture(start, before - start) } : { name });
      } else if (!dot) add("reference", name);
    }
  }
}
