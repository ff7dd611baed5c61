/**
 * Makes a half-typed file parse. oxc gives nothing for a file with a syntax error, so the text is changed near the
 * error, as little as will do, and parsed again. No change moves a line.
 */
import { lastAtOrBefore } from "../code/source.ts";
import { type Dialect, fatalErrorAt, mayBeTooDeep, parseSyntax } from "./syntax.ts";
import { CLOSERS, forEachToken, isCloser } from "./tokens.ts";

/** Bounds the work on a file that is in another language altogether. A file with one error takes under ten tries. */
const MAX_TRIES = 400;
const MAX_CHARACTERS_TRIED = 8_000_000;
/** Each try at a deeply nested file starts a process. */
const MAX_TRIES_IF_DEEP = 8;
/** A longer line was not typed, and is removed whole. */
const MAX_LINE_LENGTH = 300;
const NO_ERROR = Number.POSITIVE_INFINITY;
/** A line that starts so belongs to the statement above, though it is indented no further. */
const CONTINUATION = /^\s*[)\]}>.{|&?:`]/;
const DECLARATION =
  /^\s*(?:(?:export|default|declare|abstract|async) )*(function|class|interface|enum|type|const|let|var)\*? [\w$]+/;
/** What leads from a declaration's name to an open brace. */
const OPENINGS: Partial<Record<string, string>> = {
  function: "() {",
  type: " = {",
  const: " = {",
  let: " = {",
  var: " = {",
};

/** Lines are counted from 0 here. */
interface Draft {
  lines: string[];
  errorLine: number;
}

/** Text that parses, with as many of the file's declarations as could be saved. */
export function repair(text: string, dialect: Dialect): string {
  const coarse = withoutBadStatements(text.split("\n"), dialect);
  const fine = mendedAtEachError(text, dialect) ?? [];
  const declarations = (lines: string[]): number =>
    lines.filter((line) => indentOf(line) === 0 && DECLARATION.test(line)).length;
  return (fine.length > 0 && declarations(fine) >= declarations(coarse) ? fine : coarse).join("\n");
}

/** Parses each top-level statement alone, so that no error can reach beyond its own. */
function withoutBadStatements(lines: string[], dialect: Dialect): string[] {
  const parses = (some: string[]): boolean => fatalErrorAt(parseSyntax(some.join("\n"), dialect)) === undefined;
  const kept: string[][] = [];
  for (let first = 0, end = 0; first < lines.length; first = end) {
    const line = lines[first] ?? "";
    end = isCode(line) ? codeLineBefore(lines, statementEnd(lines, first)) + 1 : first + 1;
    const statement = lines.slice(first, end);
    // A comment may have been left open. Only its lines matter.
    if (!isCode(line)) kept.push([line.trim() && "//"]);
    else kept.push([statement, ...withoutStatement(statement, 0)].find(parses) ?? statement.map(() => ""));
  }
  return kept.flat();
}

function mendedAtEachError(text: string, dialect: Dialect): string[] | undefined {
  let triesLeft = Math.min(
    mayBeTooDeep(text) ? MAX_TRIES_IF_DEEP : MAX_TRIES,
    Math.ceil(MAX_CHARACTERS_TRIED / text.length),
  );
  function tried(lines: string[]): Draft {
    triesLeft--;
    const joined = lines.join("\n");
    const offset = fatalErrorAt(parseSyntax(joined, dialect));
    return { lines, errorLine: offset === undefined ? NO_ERROR : joined.slice(0, offset).split("\n").length - 1 };
  }

  /** The smallest change that leaves no error, or else the smallest that gets well past this one. */
  function improved(draft: Draft): Draft | undefined {
    let best: Draft | undefined;
    for (const lines of smallChanges(draft)) {
      const next = tried(lines);
      if (next.errorLine === NO_ERROR) return next;
      if (next.errorLine > (best ?? draft).errorLine) best = next;
    }
    if (best) return best;
    for (const lines of largeChanges(draft)) {
      if (triesLeft <= 0) break;
      const next = tried(lines);
      if (next.errorLine > draft.errorLine) return next;
    }
    return undefined;
  }

  let draft = tried(text.split("\n"));
  while (draft.errorLine !== NO_ERROR && triesLeft > 0) {
    const next = improved(draft);
    if (!next) break;
    draft = next;
  }
  return draft.errorLine === NO_ERROR ? draft.lines : undefined;
}

/** The parser stops at the first token that cannot follow, so the fault is on that line or the one before. */
function* smallChanges({ lines, errorLine }: Draft): Generator<string[]> {
  const closed = withBracketsClosed(lines, errorLine);
  if (closed) yield closed;
  const previous = codeLineBefore(lines, errorLine);
  const suspects = [errorLine, previous].filter((index) => isCode(lines[index] ?? ""));
  for (const index of suspects) {
    const line = lines[index] ?? "";
    if (line.length > MAX_LINE_LENGTH) continue;
    // `cart.` or `const total =` lacks only a name.
    if (/[.=:?+&|>,(-]\s*$/.test(line)) {
      const named = lines.with(index, `${line}undefined`);
      yield withBracketsClosed(named, errorLine) ?? named;
    }
    // A function keeps its name and its body when the fault is in its parameters.
    const bare = line.replace(/(?:<.*>)?\(.*\)[^()]*?((?:=>\s*)?\{\s*)$/, "() $1");
    if (bare !== line) yield lines.with(index, bare);
  }
  // What is left of a block whose first line was cut short.
  if (CONTINUATION.test(lines[errorLine] ?? "")) yield lines.with(errorLine, "");
  for (const index of suspects) yield* withoutStatement(lines, index);
}

/** Empties, and then removes, each block around the error from the innermost out. */
function* largeChanges({ lines, errorLine }: Draft): Generator<string[]> {
  const previous = codeLineBefore(lines, errorLine);
  const blocks = new Set([...enclosingLines(lines, errorLine), ...enclosingLines(lines, previous)]);
  for (const first of [...blocks].sort((a, b) => b - a)) {
    const end = statementEnd(lines, first);
    yield blanked(lines, first + 1, codeLineBefore(lines, end));
    yield* withoutStatement(lines, first);
  }
}

/** A declaration is first cut down to its name, which keeps its lines. */
function* withoutStatement(lines: string[], first: number): Generator<string[]> {
  const end = statementEnd(lines, first);
  const empty = blanked(lines, first, end);
  const [head, keyword = ""] = DECLARATION.exec(lines[first] ?? "") ?? [];
  if (head) {
    const last = codeLineBefore(lines, end);
    const stub = empty.with(first, head + (OPENINGS[keyword] ?? " {"));
    yield stub.with(last, `${stub[last] || " ".repeat(indentOf(head))}}`);
  }
  yield empty;
}

/** Closes the brackets that the indentation shows to have ended, up to the line of the error. */
function withBracketsClosed(lines: string[], errorLine: number): string[] | undefined {
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  const result = [...lines];
  const open: { closer: string; indent: number }[] = [];
  let current = -1;

  function closeBefore(index: number, indent: number): void {
    let closers = "";
    while ((open.at(-1)?.indent ?? -1) >= indent) closers += open.pop()?.closer;
    if (!closers) return;
    // At the end of the line before, in place of any semicolon and comment.
    const last = codeLineBefore(lines, index);
    const code = (result[last] ?? "").split(" //", 1)[0] ?? "";
    result[last] = code.trimEnd().replace(/;$/, "") + closers;
  }

  forEachToken(lines.join("\n"), (token, offset) => {
    const index = lastAtOrBefore(starts, offset, (start) => start);
    const line = lines[index] ?? "";
    if (index > errorLine || /^\/[/*]/.test(token)) return;
    if (index > current)
      closeBefore(index, indentOf(line) + Number(CONTINUATION.test(line) || /^\s*case\b/.test(line)));
    current = index;
    const closer = token.length === 1 && CLOSERS[token];
    if (closer) open.push({ closer, indent: indentOf(line) });
    else if (isCloser(token) && open.at(-1)?.closer === token) open.pop();
  });
  if (!lines.slice(errorLine + 1).some(isCode)) closeBefore(lines.length, 0);
  return result.some((line, index) => line !== lines[index]) ? result : undefined;
}

/** The first lines of the blocks that hold a line, innermost first. */
function enclosingLines(lines: string[], inner: number): number[] {
  const found: number[] = [];
  const own = lines[inner] ?? "";
  let indent = isCode(own) ? depthOf(own) : Number.POSITIVE_INFINITY;
  for (let index = inner - 1; index >= 0 && indent > 0; index--) {
    const line = lines[index] ?? "";
    if (!isCode(line) || CONTINUATION.test(line) || indentOf(line) >= indent) continue;
    found.push(index);
    indent = indentOf(line);
  }
  return found;
}

/** The line after the statement that starts at `first`, going by indentation. */
function statementEnd(lines: string[], first: number): number {
  const indent = indentOf(lines[first] ?? "");
  const isInside = (line: string): boolean => !isCode(line) || depthOf(line) > indent;
  let end = first + 1;
  while (end < lines.length && isInside(lines[end] ?? "")) end++;
  return end;
}

/** Comments stay, since the last of them describe what follows. */
function blanked(lines: string[], first: number, end: number): string[] {
  const last = codeLineBefore(lines, end);
  return lines.map((line, index) => (index >= first && index <= last ? "" : line));
}

function codeLineBefore(lines: string[], end: number): number {
  let index = end - 1;
  while (index >= 0 && !isCode(lines[index] ?? "")) index--;
  return index;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The indentation, and a little more for a line that goes on with the statement above. */
function depthOf(line: string): number {
  return indentOf(line) + Number(CONTINUATION.test(line));
}

function isCode(line: string): boolean {
  return /^\s*(?!\/[/*]|\*)\S/.test(line);
}
