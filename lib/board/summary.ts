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
