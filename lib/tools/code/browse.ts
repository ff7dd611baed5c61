import * as z from "zod";
import { READERS } from "../../model/access.ts";
import { type Artifact, type FolderEntry, isDefinition, type Span } from "../../model/code.ts";
import { LIMITS } from "../../model/limits.ts";
import { type Anchored, anchoredAt } from "../board/anchored.ts";
import type { Context } from "../context.ts";
import { type Continuation, continuation, cursorArgument, fit, offsetOf } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { findCode, noSuchCode, projectPath } from "./find.ts";

/** What a browser lays out without a pause. */
export const LINES_PER_PAGE = 20_000;
const SPANS_READ = 4000;
const ENTRIES_PER_PAGE = 1000;

export type Heading = Pick<Span, "id" | "kind" | "name" | "name_line" | "start_line" | "end_line"> & { depth: number };

export interface BrowsedFile extends Omit<Artifact, "version"> {
  source_link: string;
  start_line: number;
  lines: string[];
  outline: Heading[];
}

export interface Browsed extends Continuation, Partial<Anchored> {
  path: string;
  ref: string;
  commit: string | null;
  file?: BrowsedFile;
  entries?: FolderEntry[];
}

function headingsOf(spans: Span[]): Heading[] {
  const depths = new Map<number | null, number>();
  return spans.filter(isDefinition).map(({ id, kind, name, name_line, start_line, end_line, ordinal, parent }) => {
    const depth = (depths.get(parent) ?? -1) + 1;
    depths.set(ordinal, depth);
    return { id, kind, name, name_line, start_line, end_line, depth };
  });
}

async function browseFile({ version, ...artifact }: Artifact, offset: number, context: Context): Promise<Browsed> {
  const { code } = context.services;
  const { path, line_count } = artifact;
  const start_line = offset + 1;
  const [[text = []], spans, anchored] = await Promise.all([
    offset < line_count ? code.lines([{ version, start_line, end_line: offset + LINES_PER_PAGE }]) : [],
    code.outline(version, 0, SPANS_READ),
    anchoredAt(context, path),
  ]);
  if (spans.length === SPANS_READ) context.warn("The outline is too long to give whole, so this is its start.");
  const lines = fit(text, context.budget / 3);
  const outline = fit(headingsOf(spans), context.budget / 6);
  const { source_link } = context.locate({ path, start_line: 1, end_line: line_count || 1 });
  const next = offset + lines.length;
  const file = { ...artifact, source_link, start_line, lines, outline };
  return { path, file, ...anchored, ...context.reading, ...continuation(next < line_count ? next : undefined) };
}

async function browseFolder(typed: string, offset: number, context: Context): Promise<Browsed> {
  const path = projectPath(typed, context);
  const [found, anchored] = await Promise.all([
    context.services.code.entries(context.ref, path, offset, ENTRIES_PER_PAGE + 1),
    anchoredAt(context, path),
  ]);
  if (found.length === 0 && path !== "") throw noSuchCode(typed, context);
  const entries = fit(found.slice(0, ENTRIES_PER_PAGE), context.budget / 2);
  const rest = continuation(entries.length < found.length ? offset + entries.length : undefined);
  return { path, entries, ...anchored, ...context.reading, ...rest };
}

export const browse = defineTool({
  name: "kairos_browse",
  description: "Read a file with its outline, or list what is directly in a folder. The source page is made from it.",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: { path: z.string().max(LIMITS.pathChars).default(""), cursor: cursorArgument },

  async run({ path, cursor }, context) {
    const found = await findCode(path, context);
    const offset = offsetOf(cursor);
    return found ? browseFile(found.artifact, offset, context) : browseFolder(path, offset, context);
  },

  render: ({ file, entries = [] }) => (file?.lines ?? entries.map((entry) => entry.name)).join("\n"),
});
