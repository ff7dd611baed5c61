/** What the `#+` lines of an Org file say about how to read it. */
import type { Priority, Status } from "../../model/board.ts";
import { COMMON_KEYWORDS, priorityOf, statusNamed } from "./syntax.ts";

export interface FileSettings {
  keywords: Map<string, Status>;
  priorityOf(cookie: string | undefined): Priority;
}

/** The names of the settings that are understood. */
export function isKnownSetting(name: string): boolean {
  return name.endsWith("TODO") || name === "PRIORITIES";
}

/** `#+TODO: PLAN(p) WIP | SHIPPED`. Without the bar, the last keyword is the one for done. */
function keywordsOf(lines: string[]): Map<string, Status> {
  const keywords = new Map(COMMON_KEYWORDS);
  for (const line of lines) {
    const words: string[] = /^\s*#\+(?:SEQ_|TYP_)?TODO:(.*)/i.exec(line)?.[1]?.match(/\||[^\s|]+/g) ?? [];
    const firstDone = words.includes("|") ? words.indexOf("|") : words.length - 1;
    for (const [index, word] of words.entries()) {
      const [keyword = ""] = word.split("(", 1);
      const named = statusNamed(keyword);
      const open = named === undefined || named === "done" ? "todo" : named;
      if (word !== "|" && keyword !== "") keywords.set(keyword, index < firstDone ? open : "done");
    }
  }
  return keywords;
}

function rankOf(cookie: string): number {
  return /^\d+$/.test(cookie) ? Number(cookie) : cookie.toUpperCase().charCodeAt(0);
}

/**
 * `#+PRIORITIES: 1 5 3` gives the highest, the lowest and the default. The default is medium, with high above it and
 * low below. Where the default is at one end, the middle of the range is medium instead.
 */
function declaredPriorities(lines: string[]): FileSettings["priorityOf"] | undefined {
  const declaration = lines.map((line) => /^\s*#\+PRIORITIES:\s*(\w+)\s+(\w+)\s+(\w+)/i.exec(line)).findLast(Boolean);
  if (!declaration) return undefined;
  const [highest = 0, lowest = 0, usual = 0] = declaration.slice(1).map(rankOf);
  const middle = usual > highest && usual < lowest ? usual : (highest + lowest) / 2;
  return (cookie) => {
    const rank = cookie === undefined ? usual : rankOf(cookie);
    // A letter in a file of numbers, say.
    if (cookie !== undefined && (rank < highest || rank > lowest)) return priorityOf(cookie);
    return Math.abs(rank - middle) < 1 && lowest - highest > 1 ? "medium" : rank < middle ? "high" : "low";
  };
}

export function settingsOf(lines: string[]): FileSettings {
  return { keywords: keywordsOf(lines), priorityOf: declaredPriorities(lines) ?? priorityOf };
}
