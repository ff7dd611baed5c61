import { isDefinition, type SpanKind } from "../model/code.ts";
import type { Envelope } from "../model/errors.ts";
import { groupBy } from "../model/lists.ts";
import type { DeliveredNotice } from "../model/notices.ts";
import { encodePath } from "../model/paths.ts";
import { inert, oneLine } from "../model/text.ts";
import type { Reading } from "./context.ts";
import type { Located, Provenance } from "./links.ts";
import type { Declaration } from "./tool.ts";

/** The text that the CLI prints and MCP sends. It adds the cursor, warnings and notices, so no tool has to. */
export function renderEnvelope(
  tool: Pick<Declaration, "render" | "commentMark" | "isTextWhole">,
  envelope: Envelope<object>,
): string {
  if (envelope.status === "error") return inert(`Error (${envelope.code}): ${envelope.error}`);
  const cursor = "cursor" in envelope && typeof envelope.cursor === "string" ? envelope.cursor : undefined;
  const notes = [
    ...(cursor === undefined || tool.isTextWhole?.(envelope)
      ? []
      : [`Truncated. For the rest, pass cursor ${JSON.stringify(cursor)}.`]),
    ...(envelope.warnings ?? []).map((warning) => `Warning: ${oneLine(warning)}`),
    ...(envelope.notices ?? []).map((notice) => renderNotice(notice, envelope.project)),
  ];
  const mark = tool.commentMark?.(envelope) ?? "";
  const text = inert([tool.render(envelope), ...notes.map((note) => mark + note)].join("\n"));
  // A line may start with a file's name, and to a CI runner a line that starts with `::` is a command.
  return text.replace(/^([ \t]*)::/gm, "$1\\::");
}

/** A notice on one line. It names its project where that is not the reply's. */
export function renderNotice({ project, text }: DeliveredNotice, here = project): string {
  return `Notice${project === here ? "" : ` (${project})`}: ${oneLine(text)}`;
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

/** Each line behind its number. `lastLine` is the highest number that must line up with them. */
export function renderLines(lines: string[], firstLine: number, lastLine: number): string[] {
  const width = String(lastLine).length;
  return lines.map((line, at) => `${String(firstLine + at).padStart(width)} ${line}`);
}

interface NamedSpan extends Located {
  span_id: string;
  span_kind: SpanKind;
  qualified_name: string;
}

/** Gives ` [s_…]` for those of some rows that a name cannot stand for: overloads, and stretches of lines. */
export function renderId(rows: NamedSpan[]): (row: NamedSpan) => string {
  const nameOf = ({ provenance, qualified_name }: NamedSpan): string => `${provenance.source_path} ${qualified_name}`;
  const namesakes = groupBy(
    rows.filter(({ span_kind }) => isDefinition({ kind: span_kind })),
    nameOf,
  );
  return (row) => {
    const named = namesakes.get(nameOf(row));
    return named?.length === 1 && named[0] === row ? "" : ` [${row.span_id}]`;
  };
}
