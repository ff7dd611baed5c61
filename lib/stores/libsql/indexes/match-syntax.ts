import { HiveError } from "../../../model/errors.ts";
import type { Match } from "../../../model/search.ts";
import { prefixed } from "./index.ts";

/** FTS5's parser has a stack of 100, and an open bracket after an operator takes three places. */
const MAX_BRACKET_DEPTH = 30;

const OPERATORS = { all: " AND ", any: " OR " } as const;

/** A match in FTS5's query syntax. Only tokens reach it, and they hold no quote or operator. */
export function toFullTextQuery(project: number, match: Match, depth = 0): string {
  if (depth > MAX_BRACKET_DEPTH) throw new HiveError("too_large", "The query's operators nest too deep. Simplify it.");
  if (match.type === "tokens") return `"${prefixed(project, match.tokens.join(" "))}"${match.isPrefix ? "*" : ""}`;
  const parts = match.of.map((part) => toFullTextQuery(project, part, depth + 1));
  if (match.type === "except") return `(${parts.join(" NOT ")})`;
  return `(${[...new Set(parts)].join(OPERATORS[match.type])})`;
}
