import { isDefinition, type Span } from "../../model/code.ts";
import { clip } from "../../model/text.ts";
import { asMeant } from "../rank/escapes.ts";
import { identifiersOf, isAscii, isUnspaced, tokensOf, wholeOf } from "../rank/tokenizer.ts";
import type { Query } from "./query.ts";
import { keywordsOf, typedEnd } from "./required.ts";

/** Ten hits then take about 1,200 tokens. */
const SNIPPET_LINES = 3;
const LINE_CHARS = 100;
/** What is kept before a match in a line that is too long to show. */
const LEAD_CHARS = 30;

export interface Snippet {
  snippet: string;
  /** The number of each line in the snippet. */
  snippet_lines: number[];
}

/** Tells which of a query's words and prefixes a text has. */
type Matcher = (text: string) => string[];
type Place = Pick<Span, "path" | "kind" | "start_line" | "name_line">;

export function matcher(query: Query): Matcher {
  const keywords = new Set([...keywordsOf(query.terms), ...query.terms.map((term) => wholeOf(term.text))]);
  const prefixes = query.terms
    .filter((term) => term.type === "prefix")
    .flatMap(({ text, isQuoted }) => [wholeOf(text), ...(isQuoted ? [typedEnd(text)] : [])]);
  const characters = [...keywords].filter((token) => token.length === 1 && isUnspaced(token));
  // Tokenizing is slow, so it waits for a sign. A stem's last letter may not be the word's: `copy` gives `copi`.
  const starts = [...keywords, ...prefixes].map((token) => (token.length > 2 ? token.slice(0, -1) : token));
  const sign = new RegExp(starts.map((start) => [...start].join("_*")).join("|"), "i");
  const mayMatch = (text: string): boolean => sign.test(text) || !isAscii(text);
  const matches = (token: string): boolean =>
    keywords.has(token) ||
    characters.some((one) => token.includes(one)) ||
    prefixes.some((start) => token.startsWith(start));
  return (text) => {
    const found: string[] = [];
    if (!mayMatch(text)) return found;
    for (const identifier of identifiersOf(text)) {
      if (!mayMatch(identifier)) continue;
      const { words, wholes } = tokensOf(identifier);
      for (const token of [...words, ...wholes]) if (matches(token) && !found.includes(token)) found.push(token);
    }
    return found;
  };
}

function shorten(line: string, matchesIn: Matcher): string {
  const text = line.trim();
  if (text.length <= LINE_CHARS) return text;
  const first = identifiersOf(text).find((identifier) => matchesIn(identifier).length > 0) ?? "";
  const at = text.indexOf(first);
  return clip(at + first.length < LINE_CHARS ? text : `…${text.slice(Math.max(0, at - LEAD_CHARS))}`, LINE_CHARS);
}

/** The few lines that between them show the most of the query, preferring the line that names the span. */
function snippetOf(matchesIn: Matcher, lines: string[], span: Place, most: number): Snippet {
  const rest = lines
    .map((text, index) => ({ text, number: span.start_line + index, matches: matchesIn(asMeant(span.path, text)) }))
    .filter((line) => line.text.trim() !== "");
  const nameLine = isDefinition(span) ? span.name_line : undefined;
  const chosen: typeof rest = [];
  const shown = new Set<string>();
  const worth = ({ matches, number }: (typeof rest)[number]): number =>
    matches.filter((match) => !shown.has(match)).length + matches.length / 10 + (number === nameLine ? 0.5 : 0);

  while (chosen.length < most && rest.length > 0) {
    const next = rest.reduce((best, line) => (worth(line) > worth(best) ? line : best));
    if (worth(next) === 0 && chosen.length > 0) break;
    chosen.push(...rest.splice(rest.indexOf(next), 1));
    for (const match of next.matches) shown.add(match);
  }
  chosen.sort((a, b) => a.number - b.number);
  return {
    snippet: chosen.map((line) => shorten(line.text, matchesIn)).join("\n"),
    snippet_lines: chosen.map((line) => line.number),
  };
}

export function snippetMaker(query: Query, most = SNIPPET_LINES): (lines: string[], span: Place) => Snippet {
  const matchesIn = matcher(query);
  return (lines, span) => snippetOf(matchesIn, lines, span, most);
}
