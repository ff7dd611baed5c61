/** The retriever's first step: a bounded read of the index's lists, which says which files are worth reading. */
import type { CodeStore } from "../../model/code.ts";
import type { Match } from "../../model/search.ts";
import type { View } from "../../model/view.ts";
import { halfCountOf, rarityOf, saturated } from "./bm25.ts";
import { isSourceEntry, placeOf, roughBytesOf, versionOf } from "./entries.ts";
import { type Admission, type FilterStores, narrowingsOf, readAdmission, type SearchFilter } from "./filters.ts";
import type { Lookup } from "./lookups.ts";
import { allOf, exactly } from "./matches.ts";
import { readSamples, type Sample, type SampleRequest, type SampleStores } from "./samples.ts";

const LEAST_ENTRIES = 4;
const ROWS_FOR_SCORES = 8000;
/** So many files within a filter are all read, whatever their votes. */
const FEW_FILES = 60;
const BY_CHANCE = { saturation: 1, lengthEffect: 0.3 };
/** An entry does not tell sizes much below this apart. */
const LEAST_USUAL_BYTES = 3000;
/** A file's vocabulary grows more slowly than its bytes. */
export const VOCABULARY_GROWTH = 0.7;

export type VoteStores = SampleStores & FilterStores & { code: Pick<CodeStore, "totals"> };

export interface Voted {
  view: View;
  admission: Admission;
  entry: number;
  votes: number;
  isDecisive: boolean;
}

/** The files that a question is put to. Several views count as one body of text, which makes their scores comparable. */
export interface Corpus {
  fileCount: number;
  meanBytes: number;
  /** How many of the files have a match that was looked up. For a long list it is an estimate. */
  filesWith(match: Match): number;
}

export interface Poll {
  corpus: Corpus;
  /** The most votes first. */
  voted: Voted[];
  /** The entries of a match that was looked up, if they are all of them. */
  allWith(match: Match): Set<number> | undefined;
  /** For each view, the samples that were asked for besides. */
  besides: Sample[][];
}

export interface PollRequest {
  lookups: Lookup[];
  /** The entries that the lookups may read between them. */
  rows: number;
  filter: SearchFilter;
  /** These share the round trip, and no filter applies to them. */
  besides?: SampleRequest[];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const sizeOf = ({ entries, share }: Sample): number => (share < 1 ? entries.length + 1 : entries.length) / share;

async function pollView(stores: VoteStores, view: View, { lookups, rows, filter, besides = [] }: PollRequest) {
  const narrowings = narrowingsOf(filter);
  const claims = sum(lookups.map(({ claim }) => claim));
  const requests = lookups.map(({ match, claim }) => ({
    match: allOf([match, ...narrowings]),
    limit: Math.max(LEAST_ENTRIES, Math.floor((rows * claim) / claims)),
  }));
  const everyFile = narrowings.length > 0 ? [{ match: allOf(narrowings), limit: FEW_FILES }] : [];
  const [samples, admission, totals] = await Promise.all([
    readSamples(stores, view, [...requests, ...besides, ...everyFile]),
    readAdmission(stores, view, filter),
    stores.code.totals(view),
  ]);
  const { files } = admission;
  const narrowed = everyFile.length > 0 ? samples.pop() : undefined;
  const lists = samples.slice(0, requests.length).map(({ entries, share }) => ({
    share,
    entries: files ? entries.filter((entry) => files.has(versionOf(entry))) : entries,
  }));
  const few = files ? (files.size <= FEW_FILES ? [...files] : []) : narrowed?.share === 1 ? narrowed.entries : [];
  const fileCount = files?.size ?? (narrowed ? sizeOf(narrowed) : totals.text_files);
  return { view, admission, totals, lists, few, fileCount, besides: samples.slice(requests.length) };
}

/** One round trip, for any number of views. */
export async function poll(stores: VoteStores, views: View[], request: PollRequest): Promise<Poll> {
  const { lookups } = request;
  const shared = { ...request, rows: request.rows / views.length };
  const polled = await Promise.all(views.map((view) => pollView(stores, view, shared)));
  const fileCount = sum(polled.map((each) => each.fileCount));
  const meanBytes =
    sum(polled.map(({ totals }) => totals.text_bytes)) /
    Math.max(1, sum(polled.map(({ totals }) => totals.text_files)));
  const listsAt = (at: number): Sample[] => polled.flatMap(({ lists }) => lists[at] ?? []);
  const sizes = lookups.map((_, at) => sum(listsAt(at).map(sizeOf)));
  const byChance = (entry: number): number =>
    2 *
    saturated(
      1,
      halfCountOf(BY_CHANCE, (roughBytesOf(entry) / Math.max(meanBytes, LEAST_USUAL_BYTES)) ** VOCABULARY_GROWTH),
    );

  const voted = polled.flatMap(({ view, admission, lists, few }) => {
    const byEntry = new Map<number, Voted & { chanceVotes: number }>();
    for (const [at, { worth, isByChance, isDecisive = false }] of lookups.entries()) {
      const { entries = [], share = 1 } = lists[at] ?? {};
      // The files that a cut list happens to start with are no better than those that it lost.
      const vote = worth * rarityOf(fileCount, sizes[at] ?? 0) * share;
      for (const entry of entries) {
        const file = byEntry.get(entry) ?? { view, admission, entry, votes: 0, chanceVotes: 0, isDecisive };
        byEntry.set(entry, file);
        file[isByChance ? "chanceVotes" : "votes"] += vote;
        file.isDecisive ||= isDecisive;
      }
    }
    for (const file of byEntry.values()) file.votes += file.chanceVotes * byChance(file.entry);
    const versions = new Set(few.length > 0 ? [...byEntry.keys()].map(versionOf) : []);
    const unvoted = few.filter((entry) => !versions.has(versionOf(entry)));
    return [...byEntry.values(), ...unvoted.map((entry) => ({ view, admission, entry, votes: 0, isDecisive: false }))];
  });

  const places = new Map(lookups.map(({ match }, at) => [JSON.stringify(match), at]));
  const placeOfMatch = (match: Match): number => places.get(JSON.stringify(match)) ?? -1;
  return {
    corpus: { fileCount, meanBytes, filesWith: (match) => sizes[placeOfMatch(match)] ?? 0 },
    voted: voted.sort((a, b) => b.votes - a.votes || placeOf(a.entry) - placeOf(b.entry)),
    allWith(match) {
      const lists = listsAt(placeOfMatch(match));
      return lists.every(({ share }) => share === 1) ? new Set(lists.flatMap(({ entries }) => entries)) : undefined;
    },
    besides: polled.map(({ besides }) => besides),
  };
}

/** A rough BM25 of some tokens, by version, from the index's lists alone. */
export async function scoreFiles(stores: VoteStores, view: View, tokens: string[]): Promise<Map<number, number>> {
  const lookups = tokens.map((token) => ({ match: exactly(token), worth: 1, claim: 1, isByChance: true }));
  const { voted } = await poll(stores, [view], { lookups, rows: ROWS_FOR_SCORES, filter: { within: [] } });
  return new Map(voted.map(({ entry, votes }) => [versionOf(entry), votes]));
}

export const isSource = ({ entry }: Voted): boolean => isSourceEntry(entry);
