/** Chooses the text that a scan reads: what the index points to, within the caller's filter, in order of path. */
import type { LineRange } from "../../model/code.ts";
import { pathFilter } from "../../model/globs.ts";
import type { Literals, Stretch } from "../../model/grep.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import type { Services } from "../../model/services.ts";
import type { ListedFile, View } from "../../model/view.ts";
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

export interface Selection {
  stretches: SelectedStretch[];
  /** Where to select again, if these are not all. */
  beyond?: LinePosition;
}

/** Over all views; about 3 MB. With more than this, the index saves little over reading everything. */
const MAX_CANDIDATES = 30_000;
/** Where the index is of no help, about as many files as one read looks through. */
const FILES_PER_SELECTION = 3000;
const LEAST_FILES_PER_VIEW = 200;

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

/**
 * The stretches that may have the literals, in order, from about `from` on. It takes one round trip
 * for any number of views, and another where the index cannot narrow them down.
 */
export async function selectStretches(
  stores: GrepStores,
  views: View[],
  literals: Literals,
  filter: Filter,
  from: LinePosition = { view: 0, path: "", line: 0 },
): Promise<Selection> {
  const selectIn = async (view: View, index: number): Promise<Selection[]> => {
    if (index < from.view) return [];
    const [files, candidates, clip] = await Promise.all([
      stores.code.fileSet(view),
      stores.grep.candidates(view, literals, Math.ceil(MAX_CANDIDATES / views.length)),
      clipperFor(stores, view, filter),
    ]);
    const clipped = (found: (Stretch & { file: ListedFile })[]): SelectedStretch[] =>
      found.flatMap(({ file, version, start_line, end_line, bytes }) =>
        clip(file, { file, version, start_line, end_line, bytes, view: index, isLate: comesLate(file, filter) }),
      );
    if (candidates) {
      const stretches = clipped(candidates.filter(({ version }) => files.has(version)));
      return [{ stretches: stretches.sort(compareStretches) }];
    }

    const limit = Math.max(LEAST_FILES_PER_VIEW, Math.ceil(FILES_PER_SELECTION / views.length));
    const listPass = async (isLate: boolean): Promise<Selection> => {
      const order = comparePositions({ ...from, view: index, isLate }, from);
      if (order < 0) return { stretches: [] };
      const only = filter.codeFirst ? (isLate ? "not code" : "code") : undefined;
      const page = { from: order === 0 ? from.path : "", limit: limit + 1 };
      const listed = await stores.code.listFiles(
        view,
        { bounds: filter.within, language: filter.language, only },
        page,
      );
      const next = listed[limit];
      return {
        stretches: clipped(listed.slice(0, limit).flatMap(wholeFile)),
        beyond: next && { view: index, isLate, path: next.path, line: 1 },
      };
    };
    return Promise.all((filter.codeFirst ? [false, true] : [false]).map(listPass));
  };
  const parts = (await Promise.all(views.map(selectIn))).flat();
  const cut = parts.findIndex(({ beyond }) => beyond);
  const kept = cut < 0 ? parts : parts.slice(0, cut + 1);
  return { stretches: kept.flatMap(({ stretches }) => stretches), beyond: kept.at(-1)?.beyond };
}

function compareStretches(a: SelectedStretch, b: SelectedStretch): number {
  return a.file === b.file ? a.start_line - b.start_line : comparePositions(positionIn(a), positionIn(b));
}

function wholeFile(file: ListedFile): (Stretch & { file: ListedFile })[] {
  const { version, line_count, size_bytes } = file;
  return line_count > 0 ? [{ version, start_line: 1, end_line: line_count, bytes: size_bytes, file }] : [];
}

/** What is left of the stretches from a position on. */
export function stretchesFrom(stretches: SelectedStretch[], from: LinePosition): SelectedStretch[] {
  const at = stretches.findIndex((stretch) => comparePositions(positionIn(stretch, stretch.end_line), from) >= 0);
  const first = stretches[at];
  if (!first) return [];
  const isCut = comparePositions(positionIn(first), from) < 0;
  return [isCut ? { ...first, start_line: from.line } : first, ...stretches.slice(at + 1)];
}
