import { HiveError } from "../../../model/errors.ts";
import type { Match } from "../../../model/search.ts";
import { termPrefix } from "./index.ts";

/** FTS5's parser has a stack of 100, and an open bracket after an operator takes three places. */
const MAX_BRACKET_DEPTH = 30;

/**
 * The FTS5 query for the files that may have a match: their words may be in any order, and what one span must lack
 * another may have. Only tokens reach it, and they hold no quote or operator.
 */
export function toFullTextQuery(project: number, match: Match, depth = 0): string {
  if (depth > MAX_BRACKET_DEPTH) throw new HiveError("too_large", "The query's operators nest too deep. Simplify it.");
  if (match.type === "tokens") {
    const terms = match.tokens.map((token) => `"${termPrefix(project)}${token}"`);
    return `(${terms.join(" ")}${match.isPrefix ? "*" : ""})`;
  }
  const wanted = match.type === "except" ? match.of.slice(0, 1) : match.of;
  const parts = new Set(wanted.map((part) => toFullTextQuery(project, part, depth + 1)));
  return `(${[...parts].join(match.type === "any" ? " OR " : " AND ")})`;
}
