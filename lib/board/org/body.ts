/** The drawers and text below a task's heading. */
import { HiveError } from "../../model/errors.ts";
import { LOGGED, withoutBlankEdges } from "./syntax.ts";

export function faultAt(line: number, problem: string): HiveError {
  return new HiveError("invalid", `The task at line ${line}: ${problem}.`);
}

const isMarker = (marker: string) => (text: string) => text.trim().toUpperCase() === marker;

/** Removes a drawer from the top of a body, and gives its lines. */
export function takeDrawer(body: string[], name: string, line: number): string[] {
  const start = body.findIndex((text) => text.trim() !== "");
  if (!isMarker(name)(body[start] ?? "")) return [];
  const end = body.findIndex(isMarker(":END:"));
  if (end < 0) throw faultAt(line, `its ${name} drawer has no :END: line`);
  return withoutBlankEdges(body.splice(0, end + 1).slice(start + 1, -1));
}

/**
 * Splits off what Org logged: years of clock lines and changes of state, which would overflow a context. What a person
 * wrote in the LOGBOOK drawer comes back as `remarks`, one for each item of its list.
 */
export function withoutLog(body: string[]): { text: string[]; remarks: string[]; dropped: number } {
  const text: string[] = [];
  const remarks: string[][] = [];
  const lastEnd = body.findLastIndex(isMarker(":END:"));
  let dropped = 0;
  let inLogbook = false;
  for (const [index, line] of body.entries()) {
    if (LOGGED.test(line)) dropped++;
    else if (isMarker(inLogbook ? ":END:" : ":LOGBOOK:")(line) && index <= lastEnd) inLogbook = !inLogbook;
    else if (!inLogbook) text.push(line);
    else if (/^\s?- /.test(line) || remarks.length === 0) remarks.push([line.replace(/^\s*- /, "")]);
    else remarks.at(-1)?.push(line);
  }
  const joined = remarks.map((lines) =>
    lines
      .map((line) => line.trim().replace(/\s*\\\\$/, ""))
      .join("\n")
      .trim(),
  );
  // Org adds to the top of the drawer.
  return { text, remarks: joined.filter(Boolean).reverse(), dropped };
}

export function parseObject(text: string, name: string, line: number): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw faultAt(line, `${name} is no longer JSON. Undo the change to it, or delete it`);
  }
}
