import type { Passage } from "../../model/search.ts";
import type { View } from "../../model/view.ts";
import { gatherEvidence, type SearchFilter, type SearchStores } from "./evidence.ts";
import { planOf } from "./plan.ts";
import type { Query } from "./query.ts";
import { type Ranked, rank } from "./rank.ts";

export interface SearchRequest extends SearchFilter {
  query: Query;
  limit: number;
  /** How many of the best hits to pass over. */
  offset?: number;
}

export type Found<V extends View> = Ranked & Passage & { view: V };

/** The best spans of one view or several, with their text, in two round trips. */
export async function searchSpans<V extends View>(
  stores: SearchStores,
  views: V[],
  request: SearchRequest,
): Promise<Found<V>[]> {
  const { query, limit, offset = 0 } = request;
  const plan = planOf(query);
  const evidence = await gatherEvidence(stores, views, plan, request, limit);
  const ranked = rank(plan, evidence, offset + limit).slice(offset);
  const passages = await stores.search.passages(ranked);
  return ranked.flatMap((hit, index) => {
    const [passage, view] = [passages[index], views.find(({ project }) => project === hit.project)];
    return passage && view ? [{ ...hit, ...passage, view }] : [];
  });
}
