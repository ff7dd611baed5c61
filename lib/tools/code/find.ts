import type { RootOptions } from "../../code/graph/roots.ts";
import type { Artifact, Span } from "../../model/code.ts";
import { HiveError } from "../../model/errors.ts";
import { artifactId, isArtifactId, isSpanId, splitSpanId } from "../../model/ids.ts";
import { fromFileUrl, tidyPath } from "../../model/paths.ts";
import { clip } from "../../model/text.ts";
import type { Context } from "../context.ts";

/** A path with `#10,20`, or with `#L10-L20` or `:10-20` as forges and editors write them. */
export const LINE_RANGE = /^(.+?)[#:]L?(\d{1,9})(?:[,-]L?(\d{1,9}))?$/;

export interface Found {
  artifact: Artifact;
  /** Set when a span's id was given. */
  span?: Span;
}

/** The path in the project that a caller's path, `file://` locator or absolute path stands for. */
export function projectPath(typed: string, context: Context): string {
  return tidyPath(fromFileUrl(typed), context.chosen?.root);
}

export function linesIn(term: string, context: Context): RootOptions["lines"] {
  const [, path, first, last = first] = LINE_RANGE.exec(term) ?? [];
  return path ? { path: projectPath(path, context), first: Number(first), last: Number(last) } : undefined;
}

/** The text itself first. macOS may store `é` as two characters, where a keyboard gives one. */
export function normalForms(text: string): string[] {
  return [...new Set([text, text.normalize("NFC"), text.normalize("NFD")])];
}

/** What a span id, an artifact id or a file's path names on the ref being read. One round trip. */
export async function findCode(id: string, context: Context, ref = context.ref): Promise<Found | undefined> {
  const { code } = context.services;
  const path = projectPath(id, context);
  const spellings = normalForms(path);
  const ids = [
    ...spellings.map(artifactId),
    ...(isArtifactId(id) ? [id] : []),
    ...(isSpanId(id) ? [splitSpanId(id)[0]] : []),
  ];
  const [artifacts, [span]] = await Promise.all([code.artifacts(ref, ids), isSpanId(id) ? code.spans(ref, [id]) : []]);
  const artifact =
    artifacts.find((file) => file.version === span?.version || file.id === id || file.path === path) ??
    artifacts.find((file) => spellings.includes(file.path));
  return artifact && { artifact, span };
}

export function noSuchCode(id: string, context: Context): HiveError {
  const cause =
    isSpanId(id) || isArtifactId(id) ? "It may have been renamed or removed." : "Paths start at the project's root.";
  return new HiveError(
    "not_found",
    `"${clip(id, 200)}" is not on ${context.ref.name}. ${cause} Find it with kairos_search.`,
  );
}
