import type { View } from "../../model/view.ts";
import type { Matcher } from "./matcher.ts";
import { type MatchedLine, scan } from "./scan.ts";
import type { Filter, GrepStores, LinePosition } from "./selection.ts";

/** A call reads on for this many round trips to fill its page, and for fewer only to count what follows it. */
const MAX_READS = 12;
const MAX_READS_TO_COUNT = 4;

export interface GrepQuestion extends Filter {
  limit: number;
  from?: LinePosition;
  /** Only the first match of each file. */
  firstOnly?: boolean;
  /** False for a caller that has no use for the number of matches after its page. */
  count?: boolean;
}

export interface Matches {
  /** At most `limit`, in order of view, path and line. */
  lines: MatchedLine[];
  /** Where the next page starts, if anything follows or may follow. */
  next?: LinePosition;
  /** The matches that were seen, these among them. */
  seen: number;
  /** Whether the text was read to its end, so that `seen` is all that there are. */
  isExhausted: boolean;
  /** The lines that are too long for the pattern to be run on them. */
  undecided: LinePosition[];
}

/** A page of the lines that match, in one view or several. A selective pattern takes two round trips. */
export async function grep(
  stores: GrepStores,
  views: View[],
  matcher: Matcher,
  { limit, firstOnly, count = true, ...options }: GrepQuestion,
): Promise<Matches> {
  const found: MatchedLine[] = [];
  const undecided: LinePosition[] = [];
  let seen = 0;
  let last: MatchedLine | undefined;
  let unread: LinePosition | undefined;
  let reads = 0;
  const firstBlocks = count || firstOnly ? undefined : 2 * (limit + 1);

  for await (const batch of scan(stores, views, matcher, { ...options, firstBlocks })) {
    for (const line of batch.lines) {
      if (firstOnly && line.file === last?.file) continue;
      last = line;
      // One more than the page holds says where the next one starts.
      if (seen++ <= limit) found.push(line);
    }
    undecided.push(...batch.undecided);
    unread = batch.next;
    const maxReads = seen <= limit ? MAX_READS : count ? MAX_READS_TO_COUNT : 0;
    if (++reads >= maxReads) break;
  }

  if (firstOnly && last && unread?.view === last.view && unread.path === last.path) {
    unread = { ...unread, line: last.file.line_count + 1 };
  }
  const next = found[limit] ?? unread;
  return { lines: found.slice(0, limit), next, seen, isExhausted: unread === undefined, undecided };
}
