import type { Passage } from "../../model/search.ts";
import type { View } from "../../model/view.ts";
import { type Candidate, findCandidates } from "../rank/candidates.ts";
import { withCopiesSetBack } from "../rank/copies.ts";
import type { SearchFilter } from "../rank/filters.ts";
import type { Question } from "../rank/question.ts";
import { measuresOf, rank } from "../rank/rank.ts";
import { type RetrievalStores, retrieve } from "../rank/retrieve.ts";
import { type Measures, partsOfScore, WEIGHTS } from "../rank/signals.ts";
import { weigh } from "../rank/weighed-terms.ts";
import { questionOf } from "./plan.ts";
import type { Query } from "./query.ts";

/** With the rows of the files and of the hits, a search then reads fewer than 5,000. */
const FOR_WORDS = { rows: 2200, files: 50 };
/** A name's definitions are read whatever their number, and the rest only fills the list. */
const FOR_NAME = { rows: 500, files: 8 };
/** A lone word may be either. */
const FOR_WORD = { rows: 1200, files: 25 };
/** What a hit's file and text take of the rows. */
const ROWS_PER_HIT = 10;
const HITS_PER_FILE = 5;

export interface SearchRequest extends SearchFilter {
  query: Query;
  limit: number;
  /** How many of the best hits to pass over. */
  offset?: number;
}

export interface Found<V extends View> extends Passage {
  view: V;
  score: number;
  /** The named parts whose sum is the score. */
  signals(): Measures;
}

/** The spans that may answer a query, each with its measures. */
export async function searchCandidates(
  stores: RetrievalStores,
  views: View[],
  question: Question,
  filter: SearchFilter,
  hitCount: number,
): Promise<{ candidates: Candidate[]; isCutShort: boolean }> {
  const share = question.symbol ? (question.terms.length > 1 ? FOR_NAME : FOR_WORD) : FOR_WORDS;
  const rows = Math.min(share.rows + ROWS_PER_HIT * hitCount, FOR_WORDS.rows - ROWS_PER_HIT * hitCount);
  const { files } = share;
  const retrieval = await retrieve(stores, views, { question, filter, rows, hitCount, filesToRead: () => files });
  // Further hits give way to other files, so among many files none has more than a few of the best.
  const perFile = retrieval.files.length > 2 * hitCount ? HITS_PER_FILE : hitCount;
  const candidates = findCandidates(retrieval, weigh(question, retrieval), { perFile });
  return { candidates, isCutShort: retrieval.isCutShort };
}

/** The best spans of one view or several, with their text, in three round trips. */
export async function searchSpans<V extends View>(
  stores: RetrievalStores,
  views: V[],
  { query, limit, offset = 0, ...filter }: SearchRequest,
): Promise<{ found: Found<V>[]; isCutShort: boolean }> {
  const { candidates, isCutShort } = await searchCandidates(stores, views, questionOf(query), filter, limit);
  const weights = WEIGHTS.question;
  const best = withCopiesSetBack(rank(candidates, weights), offset + limit, weights).slice(offset);
  const passages = await stores.search.passages(
    best.map(({ file, span }) => ({ version: file.version, ordinal: span.ordinal })),
  );
  const found = best.flatMap((hit, at) => {
    const [passage, view] = [passages[at], views.find((each) => each === hit.file.view)];
    return passage && view
      ? [{ ...passage, view, score: hit.score, signals: () => partsOfScore(measuresOf(hit), weights) }]
      : [];
  });
  return { found, isCutShort };
}
