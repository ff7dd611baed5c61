import type { Priority, Status } from "../../model/board.ts";
import { inert, oneLine } from "../../model/text.ts";

export const HEADING = /^(\*+)\s+(.*)$/s;
export const PLANNING = /^\s*(SCHEDULED|DEADLINE|CLOSED):/;
export const PROPERTY = /^\s*:([^\s:]\S*?):(?:\s+(.*))?$/s;
export const TAGS = /^:[\p{L}\p{N}_@#%:]+:$/u;
export const ARCHIVE_TAG = "ARCHIVE";
export const KEYWORD = /^[^\s|(]+$/;
export const COOKIE = /^([A-Z]|\d{1,2})$/;

export const PROPERTIES = {
  id: "KAIROS_ID",
  duration: "KAIROS_DURATION",
  depends_on: "KAIROS_DEPENDS_ON",
  assignee: "KAIROS_ASSIGNEE",
  /** Everything else, as JSON. */
  data: "KAIROS_DATA",
} as const;
export const NOTES_DRAWER = ":KAIROS_NOTES:";

export const COOKIES: Record<Priority, string> = { high: "A", medium: "B", low: "C" };

export function priorityOf(cookie: string | undefined): Priority {
  if (cookie === "A" || cookie === "1") return "high";
  return cookie === undefined || cookie === "B" || cookie === "2" ? "medium" : "low";
}

/** What people call each column, in a keyword or as a heading. */
const STATUS_NAMES: Record<Status, string[]> = {
  todo: ["TODO", "TO-DO", "BACKLOG", "NEXT", "WAITING", "BLOCKED", "HOLD", "SOMEDAY"],
  doing: ["DOING", "IN-PROGRESS", "INPROGRESS", "STARTED", "WIP"],
  review: ["REVIEW", "IN-REVIEW", "INREVIEW"],
  done: ["DONE", "CANCELLED", "CANCELED"],
};

/** Those that count in any file, since many people declare theirs in Emacs and not in the file. */
export const COMMON_KEYWORDS: ReadonlyMap<string, Status> = new Map(
  Object.entries(STATUS_NAMES).flatMap(([status, names]) => names.map((name) => [name, status as Status])),
);

/** The status that `In progress [2/5]` or `IN_PROGRESS` names. */
export function statusNamed(text: string): Status | undefined {
  const name = text.replace(/\[[\d/%]*\]/g, "").trim();
  return COMMON_KEYWORDS.get(name.toUpperCase().replace(/[\s_]+/g, "-"));
}

export function firstWord(text: string): string {
  return text.trim().split(/\s/, 1)[0] ?? "";
}

export function lastWord(text: string): string {
  return text.trim().split(/\s/).at(-1) ?? "";
}

/** Org's own way to keep markup from being read as markup. */
export const ZERO_WIDTH_SPACE = "\u200b";

/** A title as a heading can hold it. Where this differs from the title, the export also keeps the exact one. */
export function plainTitle(title: string): string {
  const line = oneLine(title).replace(/^COMMENT\b/, `${ZERO_WIDTH_SPACE}$&`);
  return TAGS.test(lastWord(line)) ? line + ZERO_WIDTH_SPACE : line;
}

export function splitTags(written: string): string[] {
  return [...new Set(written.split(":").filter(Boolean))];
}

/** Likewise, tags as a heading can hold them. */
export function plainTags(tags: string[]): string[] {
  const spelt = tags.map((tag) => (tag === ARCHIVE_TAG ? `${tag}_` : tag.replace(/[^\p{L}\p{N}_@#%]/gu, "_")));
  return [...new Set(spelt)];
}

/** A heading without its tags and its count of what is done, which change while it stays the same section. */
export function plainHeading(heading: string): string {
  const untagged = TAGS.test(lastWord(heading)) ? heading.trimEnd().slice(0, -lastWord(heading).length) : heading;
  return oneLine(untagged.replace(/\[[\d/%]*\]/g, "").replaceAll(ZERO_WIDTH_SPACE, ""));
}

export function withoutBlankEdges(lines: string[]): string[] {
  const filled = (line: string): boolean => line.trim() !== "";
  return lines.slice(Math.max(0, lines.findIndex(filled)), lines.findLastIndex(filled) + 1);
}

/** Likewise, a context as the text below a heading can hold it. */
export function plainContext(context: string): string {
  return withoutBlankEdges(inert(context.replace(/\r\n?|[\u2028\u2029]/g, "\n")).split("\n")).join("\n");
}

/**
 * A line that would be a heading, change how the file is read, pull in another file, or be a command to a CI runner
 * that prints the export, or pass for Org's own log; after any commas.
 */
const MARKUP = /^,*\*+\s|^\s*,*(#\+(\w*TODO|PRIORITIES|SETUPFILE|INCLUDE|BIND):|:KAIROS_NOTES:|:LOGBOOK:|::\w)/i;

/** `CLOCK: …`, `- State "DONE" from "TODO" [2027-01-04 Mon]`, and the other lines that Org writes by itself. */
export const LOGGED = /^\s*(CLOCK:|- (State|Rescheduled|Not scheduled|New deadline|Removed deadline|Refiled) .*\]\s*$)/;

function isMarkup(line: string): boolean {
  return MARKUP.test(line) || LOGGED.test(line.replace(/^\s*,*/, ""));
}

/** Org escapes a line with a comma. */
export function escapeLine(line: string): string {
  return isMarkup(line) ? line.replace(/^\s*/, "$&,") : line;
}

export function unescapeLine(line: string): string {
  return isMarkup(line) ? line.replace(/^(\s*),/, "$1") : line;
}
