/**
 * The references to something. It starts from every line that has the word, so it cannot miss what grep finds, and
 * adds the lines that use another name for it.
 */

import type { Confidence } from "../../model/graph.ts";
import { chunks } from "../../model/lists.ts";
import type { Services } from "../../model/services.ts";
import type { ListedFile, View } from "../../model/view.ts";
import { compile } from "../grep/matcher.ts";
import { type ScanOptions, scan } from "../grep/scan.ts";
import {
  clipperFor,
  comesLate,
  comparePositions,
  type Filter,
  type GrepStores,
  type LinePosition,
} from "../grep/selection.ts";
import { type AliasedLine, findAliases } from "./aliases.ts";
import { type Finding, REFERENCE_KINDS, type ReferenceKind } from "./file-sorter.ts";
import { wordPattern } from "./occurrences.ts";
import { portionsOf, type SortedLine, type SortedPortion, sortPortion } from "./sort.ts";
import type { Target } from "./target.ts";

export type ReferenceStores = GrepStores & Pick<Services, "graph">;

/** A call sorts this many portions to fill its page, or to count what follows it. */
const MAX_PORTIONS = { remote: 5, local: 16 };
/** What follows the page is counted only where that can come to an end: in files of this many bytes. */
const MAX_BYTES_TO_COUNT = { remote: 24_000_000, local: 48_000_000 };

export interface Reference extends LinePosition {
  file: ListedFile;
  text: string;
  kind: ReferenceKind;
  confidence: Confidence | "text";
  /** How many lines from the start of the page to here mean another thing. */
  elsewhereBefore: number;
}

export interface ReferencesQuestion extends Filter {
  limit: number;
  from?: LinePosition;
  /** False for a caller that has no use for the counts after its page. */
  count?: boolean;
  /** Leaves out, and does not count, the lines that are only `by_name` or `text`. */
  resolvedOnly?: boolean;
}

export interface References {
  /** One more than `limit` if there are more. In each view the code comes first, in order of path and line. */
  lines: Reference[];
  /** Where the text starts that was not read. */
  unread?: LinePosition;
  /** The references that were seen, and the lines on which the word means another thing. */
  seen: number;
  elsewhere: number;
  /** False when lines under another name may be missing. */
  hasAllAliases: boolean;
  /** False when some lines are `by_name` only because too many files had to be read. */
  settled: boolean;
}

/** A line that was found by an alias, before its text is read. */
type Aliased = AliasedLine & LinePosition & { file: ListedFile };

/** Keeps each reply of the database small, should every line lie in a block of its own. */
const LINES_PER_READ = 500;

function rankOf({ kind, meaning }: Finding): number {
  return (meaning === "target" ? 0 : REFERENCE_KINDS.length) + REFERENCE_KINDS.indexOf(kind);
}

/** What a line is listed as: the surest of its findings. Undefined when they all mean other things. */
function verdictOn(findings: Finding[]): Pick<Reference, "kind" | "confidence"> | undefined {
  const [best] = findings
    .filter(({ meaning }) => meaning !== "other" && meaning !== "outside")
    .sort((a, b) => rankOf(a) - rankOf(b));
  if (!best) return undefined;
  return {
    kind: best.kind,
    confidence: best.kind === "text" ? "text" : best.meaning === "target" ? "resolved" : "by_name",
  };
}

export async function findReferences(
  stores: ReferenceStores,
  views: View[],
  target: Target,
  { limit, resolvedOnly, count = true, ...scope }: ReferencesQuestion,
): Promise<References> {
  // For a name such as `run`, a changelog alone could fill the first page.
  const options = { ...scope, codeFirst: true };
  const aliases = await aliasedLines(stores, views, target, options);
  const where = stores.graph.isLocal ? "local" : "remote";
  const extent = { firstBlocks: 2 * (limit + 1), wholeUpTo: count ? MAX_BYTES_TO_COUNT[where] : 0 };
  const lines: Reference[] = [];
  const counts = { seen: 0, elsewhere: 0, settled: true };
  let waiting = aliases.lines;
  let unread: LinePosition | undefined;
  let portions = 0;

  for await (const portion of sortedPortions(stores, views, target, { ...options, ...extent })) {
    unread = portion.next;
    const due = waiting.filter((alias) => !unread || comparePositions(alias, unread) < 0);
    waiting = waiting.slice(due.length);
    for (const { findings, ...line } of merged([...portion.lines, ...(await withText(stores, due))])) {
      const verdict = verdictOn(findings);
      if (!verdict) counts.elsewhere++;
      else if (resolvedOnly && verdict.confidence !== "resolved") continue;
      else if (counts.seen++ <= limit) lines.push({ ...line, ...verdict, elsewhereBefore: counts.elsewhere });
    }
    counts.settled &&= portion.settled;
    if (++portions >= MAX_PORTIONS[where] || (counts.seen > limit && !portion.isWhole)) break;
  }

  return { lines, unread, ...counts, hasAllAliases: aliases.complete };
}

/** The lines with the word, each with its findings, and where the lines after them start. */
async function* sortedPortions(
  stores: ReferenceStores,
  views: View[],
  target: Target,
  options: ScanOptions,
): AsyncGenerator<SortedPortion & { next?: LinePosition; isWhole: boolean }> {
  const matcher = await compile(target.word, { word: true });
  for await (const batch of scan(stores, views, matcher, options)) {
    const portions = portionsOf(batch.lines);
    if (portions.length === 0) yield { lines: [], next: batch.next, settled: true, isWhole: batch.isWhole };
    for (const [index, portion] of portions.entries()) {
      const next = portions[index + 1]?.[0] ?? batch.next;
      yield { ...(await sortPortion(stores.graph, views, target, portion)), next, isWhole: batch.isWhole };
    }
  }
}

/** The lines under other names that lie within the filter, in order. */
async function aliasedLines(
  stores: ReferenceStores,
  views: View[],
  target: Target,
  { from, ...filter }: Filter & { from?: LinePosition },
): Promise<{ lines: Aliased[]; complete: boolean }> {
  const [{ lines, complete }, clippers] = await Promise.all([
    findAliases(stores.graph, views, target),
    Promise.all(views.map((view) => clipperFor(stores, view, filter))),
  ]);
  const versionsIn = (index: number): number[] => lines.flatMap(({ view, version }) => (view === index ? version : []));
  const files = await Promise.all(views.map((view, index) => stores.code.filesOf(view, versionsIn(index))));
  const within = lines.flatMap((aliased): Aliased[] => {
    const { view, version, line } = aliased;
    const file = files[view]?.get(version);
    const isWithin = file && clippers[view]?.(file, { version, start_line: line, end_line: line }).length;
    return isWithin ? [{ ...aliased, isLate: comesLate(file, filter), file }] : [];
  });
  const due = within.filter((aliased) => !from || comparePositions(aliased, from) >= 0);
  return { lines: due.sort(comparePositions), complete };
}

async function withText(stores: ReferenceStores, aliased: Aliased[]): Promise<SortedLine[]> {
  const ranges = aliased.map(({ version, line }) => ({ version, start_line: line, end_line: line }));
  const texts = (await Promise.all(chunks(ranges, LINES_PER_READ).map((some) => stores.code.lines(some)))).flat();
  return aliased.flatMap(({ view, isLate, path, line, file, name, finding }, index) => {
    const [text = ""] = texts[index] ?? [];
    return name && !wordPattern(name).test(text) ? [] : [{ view, isLate, path, line, file, text, findings: [finding] }];
  });
}

/** In order, with the findings of one line put together. */
function merged(all: SortedLine[]): SortedLine[] {
  const lines: SortedLine[] = [];
  for (const each of all.sort(comparePositions)) {
    const last = lines.at(-1);
    if (last && comparePositions(last, each) === 0) last.findings = [...last.findings, ...each.findings];
    else lines.push(each);
  }
  return lines;
}
