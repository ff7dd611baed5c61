/** Chooses the text that a scan reads: what the index points to, within the caller's filter, in order of path. */
import type { LineRange } from "../../model/code.ts";
import { pathFilter } from "../../model/globs.ts";
import type { Literals, Stretch } from "../../model/grep.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import type { Services } from "../../model/services.ts";
import type { FileList, ListedFile, View } from "../../model/view.ts";
import type { Bounds } from "../../model/wells.ts";

export type GrepStores = Pick<Services, "code" | "grep" | "wells">;

export interface Filter {
  /** A line must lie within each of these. */
  within?: Bounds[];
  language?: string;
  /** Puts a view's documents and data after all its code. */
  codeFirst?: boolean;
}

/** A line of one of the views that are being read. */
export interface LinePosition {
  /** The view's index in their list. */
  view: number;
  /** Whether `codeFirst` has put its file off. */
  isLate?: boolean;
  path: string;
  line: number;
}

export type SelectedStretch = Stretch & Pick<LinePosition, "view" | "isLate"> & { file: ListedFile };

/** Over all views; about 2 MB. With more than this, the index saves little over reading everything. */
const MAX_CANDIDATES = 100_000;

export function comparePositions(a: LinePosition, b: LinePosition): number {
  const lateness = Number(a.isLate ?? false) - Number(b.isLate ?? false);
  return a.view - b.view || lateness || comparePaths(a.path, b.path) || a.line - b.line;
}

export const comesLate = (file: ListedFile, { codeFirst = false }: Filter): boolean =>
  codeFirst && file.kind !== "code";

/** The place of a line of a stretch, by default its first. */
export function positionIn({ view, isLate, file, start_line }: SelectedStretch, line = start_line): LinePosition {
  return { view, isLate, path: file.path, line: Math.max(line, start_line) };
}

/** Gives the parts of a stretch of a file that lie within a filter. */
export type Clipper = <Lines extends LineRange>(file: ListedFile, lines: Lines) => Lines[];

export async function clipperFor(stores: GrepStores, view: View, { within = [], language }: Filter): Promise<Clipper> {
  const bounds = await Promise.all(
    within.map(async (members) => {
      const spans = members.some(({ kind }) => kind === "span") ? await stores.wells.spans(view, members) : [];
      return { hasFile: pathFilter(members), spans: groupBy(outermost(spans), ({ version }) => version) };
    }),
  );
  return (file, lines) => {
    let parts = language && file.language !== language ? [] : [lines];
    for (const { hasFile, spans } of bounds) {
      if (!hasFile(file.path)) parts = parts.flatMap((part) => overlaps(part, spans.get(file.version) ?? []));
    }
    return parts;
  };
}

/** The same lines, as ranges that do not overlap, in order. */
function outermost(ranges: LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.version - b.version || a.start_line - b.start_line)) {
    const { version, start_line, end_line } = range;
    const last = merged.at(-1);
    if (last?.version === version && start_line <= last.end_line) last.end_line = Math.max(last.end_line, end_line);
    else merged.push({ version, start_line, end_line });
  }
  return merged;
}

function overlaps<Lines extends LineRange>(lines: Lines, ranges: LineRange[]): Lines[] {
  return ranges
    .map((range) => ({
      ...lines,
      start_line: Math.max(lines.start_line, range.start_line),
      end_line: Math.min(lines.end_line, range.end_line),
    }))
    .filter(({ start_line, end_line }) => start_line <= end_line);
}

function wholeFiles(files: FileList): Stretch[] {
  return [...files.values()]
    .filter(({ line_count }) => line_count > 0)
    .map(({ version, line_count, size_bytes }) => ({
      version,
      start_line: 1,
      end_line: line_count,
      bytes: size_bytes,
    }));
}

/** The stretches that may have the literals, in order. It takes one round trip for any number of views. */
export async function selectStretches(
  stores: GrepStores,
  views: View[],
  literals: Literals,
  filter: Filter,
): Promise<SelectedStretch[]> {
  const selectIn = async (view: View, index: number): Promise<SelectedStretch[]> => {
    const [files, candidates, clip] = await Promise.all([
      stores.code.files(view),
      stores.grep.candidates(view, literals, Math.ceil(MAX_CANDIDATES / views.length)),
      clipperFor(stores, view, filter),
    ]);
    return (candidates ?? wholeFiles(files))
      .flatMap((stretch) => {
        const file = files.get(stretch.version);
        return file ? clip(file, { ...stretch, view: index, isLate: comesLate(file, filter), file }) : [];
      })
      .sort((a, b) =>
        a.file === b.file ? a.start_line - b.start_line : comparePositions(positionIn(a), positionIn(b)),
      );
  };
  return (await Promise.all(views.map(selectIn))).flat();
}

/** What is left of the stretches from a position on. */
export function stretchesFrom(stretches: SelectedStretch[], from: LinePosition): SelectedStretch[] {
  const at = stretches.findIndex((stretch) => comparePositions(positionIn(stretch, stretch.end_line), from) >= 0);
  const first = stretches[at];
  if (!first) return [];
  const isCut = comparePositions(positionIn(first), from) < 0;
  return [isCut ? { ...first, start_line: from.line } : first, ...stretches.slice(at + 1)];
}
