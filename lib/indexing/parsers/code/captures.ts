import type { QueryMatch } from "web-tree-sitter";

/** A captured node, copied out of the syntax tree. Offsets count UTF-16 units, as JavaScript's strings do. */
export interface Capture {
  start: number;
  end: number;
  line: number;
}

/** One match of one pattern. */
export interface Match {
  /** The capture that says what was matched, as `definition` and `class` for `@definition.class`. */
  role: CaptureRole;
  variant: string;
  node: Capture;
  /** The pattern's position in the query. */
  pattern: number;
  /** A name that is not written anywhere: that of a generated method, or of an implicit parameter. */
  spelling?: string;
  /** Every capture of the match, by name. */
  parts: Partial<Record<string, Capture>>;
}

const ROLES = [
  "definition",
  "extension",
  "scope",
  "doc",
  "local",
  "field",
  "return",
  "call",
  "reference",
  "extends",
  "implements",
  "import",
  "export",
  "package",
  "accessor",
  "callback",
  "slot",
  "tokens",
  "quotation",
] as const;
export type CaptureRole = (typeof ROLES)[number];
export type Matches = Record<CaptureRole, Match[]>;

/** Sorts matches by role. It asks the tree for one thing a node, its end: each question is a call into WebAssembly. */
export function readMatches(found: QueryMatch[], captureNames: string[]): Matches {
  const matches = Object.fromEntries(ROLES.map((role) => [role, [] as Match[]])) as Matches;
  const roles = new Map<string, { role: CaptureRole; variant: string }>();
  for (const name of captureNames) {
    const [prefix, variant = ""] = name.split(".");
    const role = ROLES.find((known) => known === prefix);
    if (role) roles.set(name, { role, variant });
  }
  for (const { captures, patternIndex: pattern } of found) {
    const parts: Match["parts"] = {};
    for (const { name, node } of captures) {
      const earlier = parts[name];
      if (earlier) {
        earlier.end = Math.max(earlier.end, node.endIndex);
        continue;
      }
      const capture = { start: node.startIndex, end: node.endIndex, line: node.startPosition.row + 1 };
      const meaning = roles.get(name);
      parts[name] = capture;
      if (meaning)
        matches[meaning.role].push({ role: meaning.role, variant: meaning.variant, node: capture, pattern, parts });
    }
  }
  return matches;
}

/** Of the matches that share a position, keeps the one whose pattern comes first. The result is in source order. */
export function firstAtEach(matches: Match[], position: (match: Match) => number): Match[] {
  const kept = new Map<number, Match>();
  for (const match of matches) {
    const at = position(match);
    if (match.pattern < (kept.get(at)?.pattern ?? Number.POSITIVE_INFINITY)) kept.set(at, match);
  }
  return [...kept.values()].sort((a, b) => position(a) - position(b));
}

/** The capture that holds a match's name. */
export function nameOf(match: Match): Capture {
  return match.parts.name ?? match.node;
}
