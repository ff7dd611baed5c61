/** Pages several lists at once. Their cursor is the number of items given from each, as `12.0.40`. */
import { type Continuation, continuation, fit, offsetOf, unknownCursor } from "../paging.ts";

type Lists = Record<string, unknown[]>;

export interface Room {
  /** Its part of the reply. */
  share: number;
  /** No more items than this, however short. */
  most: number;
  /** It also gets what the other lists leave of their parts. At most one list does. */
  takesSpare?: boolean;
}

export type Paged<All extends Lists> = All & Continuation & { totals: Record<keyof All, number> };

export function pageLists<All extends Lists>(
  all: All,
  rooms: Record<keyof All, Room>,
  cursor: string | undefined,
  budget: number,
): Paged<All> {
  const names = Object.keys(all);
  const offsets = cursor ? cursor.split(".").map(offsetOf) : names.map(() => 0);
  if (offsets.length !== names.length) throw unknownCursor();
  function keptOf(name: string, at: number, spare = 0): unknown[] {
    const [items = [], offset = 0, { share = 0, most = 0 } = {}] = [all[name], offsets[at], rooms[name]];
    return fit(items.slice(offset, offset + most), budget * share + spare);
  }
  const spare = names.reduce((sum, name, at) => {
    const { share = 0, takesSpare = false } = rooms[name] ?? {};
    return takesSpare ? sum : sum + budget * share - JSON.stringify(keptOf(name, at)).length;
  }, 0);
  const pages = names.map((name, at) => {
    const [items = [], offset = 0, { most = 0, takesSpare = false } = {}] = [all[name], offsets[at], rooms[name]];
    const kept = keptOf(name, at, takesSpare ? Math.max(0, spare) : 0);
    return {
      name,
      kept,
      total: items.length,
      end: offset + kept.length,
      hasMore: most > 0 && offset + kept.length < items.length,
    };
  });
  return {
    totals: Object.fromEntries(pages.map(({ name, total }) => [name, total])),
    ...Object.fromEntries(pages.map(({ name, kept }) => [name, kept])),
    ...continuation(pages.some(({ hasMore }) => hasMore) ? pages.map(({ end }) => end).join(".") : undefined),
  } as Paged<All>;
}
