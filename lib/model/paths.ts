import { HiveError } from "./errors.ts";
import { LIMITS } from "./limits.ts";

/** Whether a path can stand in the index: relative, `/`-separated, and unable to leave the root or break a line. */
export function isIndexablePath(path: string): boolean {
  return (
    path.length <= LIMITS.pathChars &&
    !/[\p{Cc}\p{Cs}\\]/u.test(path) &&
    path.split("/").every((segment) => segment !== "" && segment !== "." && segment !== "..")
  );
}

/** On any system: `/home/ann` or `C:/dev`. */
export function isAbsolutePath(path: string): boolean {
  return /^(?:[A-Za-z]:)?\//.test(path);
}

/** The path that a `file://` address stands for. Anything else stays as it is. */
export function fromFileUrl(typed: string): string {
  if (!typed.startsWith("file://")) return typed;
  try {
    const path = decodeURIComponent(typed).replace(/^file:(\/\/(localhost)?(?=\/|[A-Za-z]:))?/, "");
    // What keeps its two slashes is a share on another machine.
    return path.replace(/^\/(?=[A-Za-z]:)/, "");
  } catch {
    throw new HiveError("invalid", "That file:// address has a stray %. Pass it unchanged, or pass a plain path.");
  }
}

/** A path on a Windows drive or share is the same in any letter case. */
export function comparablePath(path: string): string {
  return /^(?:[A-Za-z]:|\/\/)/.test(path) ? path.toLowerCase() : path;
}

/** Whether an absolute path, with forward slashes, is `root` or lies below it. */
export function isBelowRoot(path: string, root: string): boolean {
  return comparablePath(`${path}/`).startsWith(comparablePath(`${root}/`));
}

/** A path as someone typed it (`./src\a.py`, `src/`, or absolute below `root`), as the index spells it. */
export function tidyPath(typed: string, root?: string): string {
  const path = typed.replaceAll("\\", "/");
  const relative = root !== undefined && isBelowRoot(path, root) ? path.slice(root.length) : path;
  return relative
    .split("/")
    .filter((segment) => segment !== "" && segment !== ".")
    .join("/");
}

/** Whether `path` is `scope` or lies below it. The empty scope is the root. */
export function isWithin(path: string, scope: string): boolean {
  return scope === "" || path === scope || path.startsWith(`${scope}/`);
}

/** The part of a project that one ingest covers. */
export interface Selection {
  /** A file or folder; empty for the root. */
  subtree: string;
  recursive: boolean;
}

export function isSelected(path: string, { subtree, recursive }: Selection): boolean {
  return isWithin(path, subtree) && (recursive || !path.includes("/", subtree.length + 1));
}

/** Orders by code point, as the database does; `<` orders by UTF-16 unit, which differs for emoji. */
export function comparePaths(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Nearly every path is, and a reply encodes one for each of its rows. */
const SAFE_IN_URL = /^[\w./-]*$/;

export function encodePath(path: string): string {
  if (SAFE_IN_URL.test(path)) return path;
  const encodeBrackets = (text: string): string => text.replaceAll("(", "%28").replaceAll(")", "%29");
  return encodeBrackets(path.split("/").map(encodeURIComponent).join("/"));
}
