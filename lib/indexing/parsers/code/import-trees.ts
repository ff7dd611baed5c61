import type { Capture } from "./captures.ts";
import type { Source } from "./source.ts";

const KEYWORDS = /^(?:import|use)\s+(?:(?:function|const)\s+)?/;
const TOKEN = /\/\/.*|[\p{L}\p{N}_$]+|=>|[{},*]|$/gu;
/** Far longer than real paths, and short enough that copying one for each name stays cheap. */
const MAX_SEGMENTS = 32;

/** One import as the file states it. `variant` is that of the `@import` capture. */
export interface StatedImport {
  variant: string;
  specifier: string;
  name?: string;
  alias?: string;
  line: number;
}

/** The imports in `a::{b::C as D, self, e::*}`, `a.{B => C, _}` or `A\{B, C}` at any depth. */
export function importsInTree(tree: Capture, source: Source): StatedImport[] {
  const imports: StatedImport[] = [];
  const prefixes: string[][] = [];
  let words: string[] = [];
  let line = tree.line;
  const text = source.of(tree).replace(KEYWORDS, (keywords) => " ".repeat(keywords.length));
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("//")) continue;
    if (!["{", "}", ",", ""].includes(token)) {
      words.push(token);
      line = source.lineAt(tree.start + index);
      continue;
    }
    const path = [...(prefixes.at(-1) ?? []), ...words].slice(0, MAX_SEGMENTS);
    if (token === "{") prefixes.push(path);
    else if (words.length > 0) imports.push(leaf(path, line));
    if (token === "}") prefixes.pop();
    words = [];
  }
  return imports;
}

function leaf(words: string[], line: number): StatedImport {
  const alias = ["as", "=>"].includes(words.at(-2) ?? "") ? words.at(-1) : undefined;
  const path = alias ? words.slice(0, -2) : words;
  const last = path.at(-1) ?? "";
  const isWildcard = last === "*" || last === "_";
  const specifier = (isWildcard || last === "self" ? path.slice(0, -1) : path).join(".");
  return { variant: isWildcard ? "all" : "member", specifier, alias, line };
}
