import type { Envelope } from "../model/errors.ts";
import { encodePath } from "../model/paths.ts";
import { inert, oneLine } from "../model/text.ts";
import type { Reading } from "./context.ts";
import type { Located, Provenance } from "./links.ts";
import type { Declaration } from "./tool.ts";

/** The text that the CLI prints and MCP sends. It adds the warnings and the cursor, so no tool has to. */
export function renderEnvelope(tool: Pick<Declaration, "render" | "commentMark">, envelope: Envelope<object>): string {
  if (envelope.status === "error") return inert(`Error (${envelope.code}): ${envelope.error}`);
  const cursor = "cursor" in envelope && typeof envelope.cursor === "string" ? envelope.cursor : undefined;
  const notes = [
    ...(cursor === undefined ? [] : [`Truncated. For the rest, pass cursor ${JSON.stringify(cursor)}.`]),
    ...(envelope.warnings ?? []).map((warning) => `Warning: ${oneLine(warning)}`),
  ];
  const mark = tool.commentMark?.(envelope) ?? "";
  const text = inert([tool.render(envelope), ...notes.map((note) => mark + note)].join("\n"));
  // A line may start with a file's name, and to a CI runner a line that starts with `::` is a command.
  return text.replace(/^([ \t]*)::/gm, "$1\\::");
}

/** `shop@main (1a2b3c4d, dirty)`: what a reply about code was read from. */
export function renderReading({ project, ref, commit, dirty }: Reading & { project?: string }): string {
  return `${project}@${ref}${commit ? ` (${commit.slice(0, 8)}${dirty ? ", dirty" : ""})` : ""}`;
}

/** `src/cart.ts:10-24`, which every tool that takes lines takes back. */
export function renderPlace({ source_path, start_line, end_line, page }: Provenance): string {
  return `${source_path}:${start_line}-${end_line}${page ? ` page ${page}` : ""}`;
}

/**
 * A link is longer than the rest of its row, and differs from the next only in its path and lines.
 * So a text gives one example of each form: files that are not committed have a form of their own.
 */
export function renderLinks(rows: Located[]): string[] {
  const examples = new Map<string, string>();
  for (const { source_link, provenance } of rows) {
    const form = source_link.slice(0, source_link.lastIndexOf(encodePath(provenance.source_path)));
    if (!examples.has(form)) examples.set(form, source_link);
  }
  return [...examples.values()].map((link) => `${rows.length > 1 ? "Links are like" : "Link:"} ${link}`);
}
