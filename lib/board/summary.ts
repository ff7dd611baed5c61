import { LIMITS } from "../model/limits.ts";
import { clip, oneLine } from "../model/text.ts";
import { byteLength } from "./fields.ts";

/** The tag of the notes that `wrap` writes and `catchup` shows. */
export const SUMMARY_TAG = "session-summary";

/** Ever shorter lines, then ever fewer, until the note fits a memory. */
const LAYOUTS = [
  { chars: LIMITS.noteBytes, lines: LIMITS.entriesPerChange },
  { chars: LIMITS.titleChars, lines: LIMITS.entriesPerChange },
  { chars: 100, lines: LIMITS.entriesPerChange },
  { chars: 100, lines: 25 },
  { chars: 60, lines: 10 },
];

/** Lines of `[id, text]` under each heading, oldest first. */
export type SessionWork = Record<string, [id: string, text: string][]>;

/** A session's note: the agent's own words, then what the board saw it do. */
export function sessionSummary(summary: string, work: SessionWork): string {
  const versions = LAYOUTS.map(({ chars, lines }) => {
    const sections = Object.entries(work)
      .filter(([, items]) => items.length > 0)
      .map(([heading, items]) => {
        // A memory is one call away, so it is never worth repeating at length.
        const width = heading === "Remembered" ? Math.min(chars, LIMITS.titleChars) : chars;
        const shown = items.slice(-lines).map(([id, text]) => `- ${id}: ${clip(oneLine(text), width)}`);
        return [`${heading}:`, ...shown, ...(items.length > lines ? [`- and ${items.length - lines} more`] : [])];
      });
    return [summary, ...sections.map((section) => section.join("\n"))].filter(Boolean).join("\n\n");
  });
  return versions.find((text) => byteLength(text) <= LIMITS.memoryBytes) || summary || "Nothing was recorded.";
}

/** A session's note without the lines that repeat `text` under this id, which may have been cut there. */
export function withoutText(summary: string, id: string, text: string): string {
  const start = `- ${id}: `;
  const removed = oneLine(text);
  const repeats = (line: string): boolean => {
    const shown = line.slice(start.length);
    return shown.endsWith("…") ? removed.startsWith(shown.slice(0, -1)) || shown.startsWith(removed) : isAll(shown);
  };
  const isAll = (shown: string): boolean => shown === removed || shown.startsWith(`${removed} (on `);
  return summary
    .split("\n")
    .map((line) => (line.startsWith(start) && repeats(line) ? `${start}(removed)` : line))
    .join("\n");
}

/** A session's note with a task's new title wherever it had the old one, whole or cut. */
export function withTitle(summary: string, id: string, from: string, to: string): string {
  const start = `- ${id}: `;
  const [old, title] = [oneLine(from), oneLine(to)];
  const retitled = (shown: string): string => {
    if (shown.startsWith(old)) return title + shown.slice(old.length);
    if (shown.endsWith("…") && old.startsWith(shown.slice(0, -1))) return title;
    const suffix = shown.indexOf(` (on ${old.slice(0, 1)}`);
    return suffix < 0 ? shown : `${shown.slice(0, suffix)} (on ${title})`;
  };
  return summary
    .split("\n")
    .map((line) => (line.startsWith(start) ? start + retitled(line.slice(start.length)) : line))
    .join("\n");
}
