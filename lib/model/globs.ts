/** Which paths a well or a `path` argument stands for. */
import expandBraces from "brace-expansion";
import { LRUCache } from "lru-cache";
import { HiveError } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import type { Bounds } from "./wells.ts";

export type PathFilter = (path: string) => boolean;

const GLOBSTAR = "**";
const MAX_GLOBSTARS = 3;
/** An agent repeats its well and its few globs, so their verdicts are worth keeping. */
const recentFilters = new LRUCache<string, PathFilter>({ max: 16 });
const MAX_VERDICTS = 25_000;

const hasWildcard = (text: string): boolean => /[*?[]/.test(text);
const literal = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;

function alternativesOf(glob: string): string[] {
  const groups = glob.match(/\{[^{}]*/g) ?? [];
  const most = groups.reduce((product, group) => product * group.split(",").length, 1);
  const tooMany = Math.max(most, glob.split(",").length) > LIMITS.globAlternatives;
  if (tooMany || /\{[^{}]*\.\./.test(glob) || glob.split(GLOBSTAR).length > MAX_GLOBSTARS + 1) {
    const limits = `${LIMITS.globAlternatives} alternatives in braces, no ranges and ${MAX_GLOBSTARS} of **`;
    throw new HiveError("too_large", `A glob may have ${limits}. Simplify it.`);
  }
  return expandBraces(glob);
}

/** `[!a-c]` as a regular expression. A range that runs backwards has only its start. */
function characterClass(glob: string): string {
  const isNegated = /^\[[!^]/.test(glob);
  const members = glob
    .slice(isNegated ? 2 : 1, -1)
    .replace(/(.)(?:-(.))?/gu, (_range, from: string, to = from) =>
      from < to ? `${literal(from)}-${literal(to)}` : literal(from),
    );
  return `(?!/)[${isNegated ? "^" : ""}${members}]`;
}

/**
 * One folder's or file's name. Each piece between two stars takes its first match and is never tried again, so
 * `*a*a*a*a*b` costs no more than `*b`. The glob libraries backtrack there, which lets one request stall a server.
 */
function namePattern(glob: string, newGroup: () => string): string {
  const pieces = [""];
  for (const [token] of glob.matchAll(/\[[!^]?.[^\]]*\]|\*+|./gu)) {
    if (token.startsWith("*")) pieces.push("");
    else if (token === "?") pieces.push(`${pieces.pop()}[^/]`);
    else pieces.push(pieces.pop() + (/^\[./.test(token) ? characterClass(token) : literal(token)));
  }
  const [first, ...inner] = pieces;
  const last = inner.pop();
  const between = inner.map((piece) => firstMatch(`[^/]*?${piece}`, newGroup()));
  return first + between.join("") + (last === undefined ? "" : `[^/]*${last}`);
}

/** An atomic group, which JavaScript lacks. */
function firstMatch(pattern: string, group: string): string {
  return `(?=(?<${group}>${pattern}))\\k<${group}>`;
}

/** The runs of names between `**` are matched as the pieces between stars are. */
function pathPattern(glob: string): RegExp {
  let groups = 0;
  const newGroup = (): string => `g${groups++}`;
  // As in .gitignore, a glob without a slash matches at any depth.
  const names = glob.includes("/") ? glob.split("/") : [GLOBSTAR, glob];
  if (names.at(-1) === GLOBSTAR) names.push("*");
  const runs = [""];
  for (const name of names) {
    runs.push(name === GLOBSTAR ? "" : `${runs.pop()}/${namePattern(name, newGroup)}(?![^/])`);
  }
  const [first, ...inner] = runs;
  const last = inner.pop();
  const between = inner.map((run) => firstMatch(`(?:/[^/]+)*?${run}`, newGroup()));
  return new RegExp(`^${first}${between.join("")}${last === undefined ? "" : `(?:/[^/]+)*${last}`}$`, "u");
}

/** Any text that every match has, so that most paths are refused without the pattern. */
function longestLiteral(glob: string): string {
  const pieces = glob.split(/\[.*\]|\/?\*\*\/?|[*?]/);
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
}

function globFilter(glob: string): PathFilter {
  const required = longestLiteral(glob);
  let pattern: RegExp | undefined;
  return (path) => {
    if (!path.includes(required)) return false;
    pattern ??= pathPattern(glob);
    return pattern.test(`/${path}`);
  };
}

/** A name that every match has whole, or the empty name. It sorts a well's globs, so that a path meets few. */
function landmarkOf(glob: string): string {
  return glob.split("/").findLast((name) => !hasWildcard(name)) ?? "";
}

function compile(bounds: Bounds): PathFilter {
  const globs = bounds.flatMap(({ kind, id }) => (kind === "glob" ? alternativesOf(id.normalize()) : []));
  // A glob is also read as a plain path, since `app/[id]/page.tsx` is one.
  const plain = new Set([...bounds.flatMap(({ kind, id }) => (kind === "path" ? id.normalize() : [])), ...globs]);
  const byLandmark = new Map<string, PathFilter[]>();
  for (const glob of new Set(globs.filter(hasWildcard))) {
    const filters = byLandmark.get(landmarkOf(glob)) ?? [];
    filters.push(globFilter(glob));
    byLandmark.set(landmarkOf(glob), filters);
  }
  return (stored) => {
    // macOS may store `é` as two characters, where a keyboard gives one.
    const path = stored.normalize();
    let above = "";
    for (const name of ["", ...path.split("/")]) {
      above = above ? `${above}/${name}` : name;
      if (plain.has(above) || byLandmark.get(name)?.some((matches) => matches(path))) return true;
    }
    return false;
  };
}

function remembering(filter: PathFilter): PathFilter {
  const verdicts = new Map<string, boolean>();
  return (path) => {
    let verdict = verdicts.get(path);
    if (verdict === undefined) {
      verdict = filter(path);
      if (verdicts.size < MAX_VERDICTS) verdicts.set(path, verdict);
    }
    return verdict;
  };
}

/** Every path within the bounds starts with one of these. They rise, and none starts with another. */
export function pathPrefixes(bounds: Bounds): string[] {
  const starts = bounds.flatMap(({ kind, id }) => (kind === "glob" ? alternativesOf(id.normalize()) : id.normalize()));
  // A letter beyond ASCII may be stored as two characters.
  const prefixes = starts.map((start) =>
    hasWildcard(start) && !start.includes("/") ? "" : start.replace(/[*?[\P{ASCII}].*/su, ""),
  );
  const widest: string[] = [];
  for (const prefix of prefixes.sort()) {
    const previous = widest.at(-1);
    if (previous === undefined || !prefix.startsWith(previous)) widest.push(prefix);
  }
  return widest;
}

/** Whether a file lies wholly within the bounds. Members that are spans admit none. A glob past the limits is refused. */
export function pathFilter(bounds: Bounds): PathFilter {
  const key = JSON.stringify(bounds);
  const filter = recentFilters.get(key) ?? remembering(compile(bounds));
  recentFilters.set(key, filter);
  return filter;
}
