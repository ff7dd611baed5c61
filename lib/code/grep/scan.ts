import type { Room } from "../../model/grep.ts";
import type { ListedFile, View } from "../../model/view.ts";
import type { Matcher } from "./matcher.ts";
import {
  type Filter,
  type GrepStores,
  type LinePosition,
  positionIn,
  type SelectedStretch,
  selectStretches,
  stretchesFrom,
} from "./selection.ts";

/** The text of one reply, which a Worker must hold beside those to its other requests. */
export const FULL_READ: Room = { chars: 12_000_000, blocks: 4000 };
const STRETCHES_PER_READ = FULL_READ.blocks;

export interface MatchedLine extends LinePosition {
  file: ListedFile;
  text: string;
  /** Where its first match ends. */
  matchEnd?: number;
}

/** The matches of one round trip. */
export interface Batch {
  lines: MatchedLine[];
  /** The lines that are too long for the pattern to be run on them. */
  undecided: LinePosition[];
  /** Where the text that has not been read yet starts. Undefined when there is none. */
  next?: LinePosition;
}

export interface ScanOptions extends Filter {
  from?: LinePosition;
  /** For a caller that wants few lines: the blocks to fetch in the first round trip. */
  firstBlocks?: number;
  /** The caller wants every line after all, if they may lie in files of no more bytes than this. */
  wholeUpTo?: number;
}

/**
 * The lines that match, in order of view, path and line. Choosing the text takes one round trip, and each batch one
 * more. The scan ends early, with a `next` in its last batch, when the pattern has taken all the work that it may.
 */
export async function* scan(
  stores: GrepStores,
  views: View[],
  matcher: Matcher,
  { from, firstBlocks = FULL_READ.blocks, wholeUpTo = 0, ...filter }: ScanOptions,
): AsyncGenerator<Batch & { isWhole: boolean }> {
  let { stretches: unread, beyond } = await selectStretches(stores, views, matcher.literals, filter, from);
  if (from) unread = stretchesFrom(unread, from);
  const isWhole = wholeUpTo > 0 && !beyond && bytesOfFiles(unread) <= wholeUpTo;
  for (let blocks = isWhole ? FULL_READ.blocks : firstBlocks; ; blocks *= 4) {
    const batch = await readBatch(stores, unread, matcher, Math.min(blocks, FULL_READ.blocks));
    const next = batch.next ?? beyond;
    yield { ...batch, next, isWhole };
    if (!next || matcher.isSpent) return;
    if (!batch.next)
      ({ stretches: unread, beyond } = await selectStretches(stores, views, matcher.literals, filter, next));
    unread = stretchesFrom(unread, next);
  }
}

function bytesOfFiles(stretches: SelectedStretch[]): number {
  return [...new Set(stretches.map(({ file }) => file))].reduce((sum, file) => sum + file.size_bytes, 0);
}

/** The leading stretches that one read can look through. */
function firstRead(stretches: SelectedStretch[]): SelectedStretch[] {
  let bytes = 0;
  const end = stretches.findIndex((stretch, index) => {
    const isFull = index === STRETCHES_PER_READ || bytes >= FULL_READ.chars;
    bytes += stretch.bytes;
    return isFull;
  });
  return end < 0 ? stretches : stretches.slice(0, end);
}

async function readBatch(
  stores: GrepStores,
  unread: SelectedStretch[],
  matcher: Matcher,
  maxBlocks: number,
): Promise<Batch> {
  const stretches = firstRead(unread);
  const room = { ...FULL_READ, blocks: maxBlocks };
  const blocks = stretches.length === 0 ? [] : await stores.grep.blocks(stretches, room);
  const batch: Batch = { lines: [], undecided: [] };
  for (const { stretch: index, start_line: top, text } of blocks) {
    const stretch = stretches[index];
    if (!stretch) continue;
    if (text === null) return { ...batch, next: positionIn(stretch, top) };
    const found = await matcher.linesIn(text, stretch.start_line - top, stretch.end_line - top);
    for (const { index, text, matchEnd } of found.lines) {
      // Field by field: a spread takes longer than it took to match the line.
      const { view, isLate, path, line } = positionIn(stretch, top + index);
      batch.lines.push({ view, isLate, path, line, file: stretch.file, text, matchEnd });
    }
    batch.undecided.push(...found.undecided.map((index) => positionIn(stretch, top + index)));
    if (found.unread !== undefined) return { ...batch, next: positionIn(stretch, top + found.unread) };
  }
  const following = unread[stretches.length];
  return { ...batch, next: following && positionIn(following) };
}
