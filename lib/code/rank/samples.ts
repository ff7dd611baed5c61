/** Reads the start of the index's lists. What it gives depends on the view's own files alone. */
import { LRUCache } from "lru-cache";
import type { CodeStore } from "../../model/code.ts";
import type { Match, SearchStore } from "../../model/search.ts";
import type { View } from "../../model/view.ts";
import { placeOf, shareBefore, versionOf } from "./entries.ts";

/** A list has the versions of every ref, so a little more is asked for than is wanted. */
const SPARE = { share: 0.1, entries: 4 };
const MOST_OVERREAD = 16;
/** By project: how many entries were read of late for each that a view had. It saves round trips, and moves no answer. */
const overreads = new LRUCache<number, number>({ max: 1000 });

export interface SampleStores {
  search: SearchStore;
  code: Pick<CodeStore, "fileSet">;
}

export interface SampleRequest {
  match: Match;
  limit: number;
}

export interface Sample {
  entries: number[];
  /** How much of the whole list they are: 1 if they are all of it. */
  share: number;
}

function cut(entries: number[], limit: number): Sample {
  const next = entries[limit];
  if (next === undefined) return { entries, share: 1 };
  return { entries: entries.filter((entry) => placeOf(entry) < placeOf(next)), share: shareBefore(next) };
}

/** One round trip, and another where other refs had more of a list than was expected. */
export async function readSamples(stores: SampleStores, view: View, requests: SampleRequest[]): Promise<Sample[]> {
  const lists = requests.map((request) => ({
    ...request,
    entries: [] as number[],
    after: 0,
    read: 0,
    hasEnded: false,
  }));
  let overread = overreads.get(view.project) ?? 1;
  for (let open = lists; open.length > 0; overread *= 2) {
    const asked = open.map(({ match, limit, after }) => {
      const wanted = limit * (1 + SPARE.share) + SPARE.entries;
      return { match, after, limit: Math.ceil(wanted * Math.min(overread, MOST_OVERREAD)) };
    });
    const [files, found] = await Promise.all([stores.code.fileSet(view), stores.search.entries(view, asked)]);
    for (const [at, list] of open.entries()) {
      const entries = found[at] ?? [];
      list.entries = list.entries.concat(entries.filter((entry) => files.has(versionOf(entry))));
      list.after = entries.at(-1) ?? 0;
      list.read += entries.length;
      list.hasEnded = entries.length < (asked[at]?.limit ?? 0);
    }
    open = open.filter(({ hasEnded, entries, limit }) => !hasEnded && entries.length <= limit);
  }
  const long = lists.filter(({ entries, limit }) => entries.length > limit);
  if (long.length > 0) overreads.set(view.project, Math.max(...long.map(({ read, entries }) => read / entries.length)));
  return lists.map(({ entries, limit }) => cut(entries, limit));
}
