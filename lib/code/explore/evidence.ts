/** Asks the index of words about everything in a report at once, in one round trip. */
import type { Match, Postings } from "../../model/search.ts";
import type { FileList, ListedFile, View } from "../../model/view.ts";
import { type Corpus, readCorpus } from "../search/corpus.ts";
import { nameToken, pathToken, symbolToken } from "../search/document.ts";
import { type SearchFilter, type SearchStores, type SpanFilter, spanFilter } from "../search/evidence.ts";
import { exactly, inOrder, word } from "../search/matches.ts";
import type { Report, Word } from "./report.ts";

/** The index does not count spans, and a rarity needs only their order of magnitude. */
const BYTES_PER_SPAN = 700;

export interface Term extends Word {
  inText: Postings;
  inNames: Postings;
  inPaths: Postings;
  /** Its inverse document frequency, among files and among spans. */
  fileRarity: number;
  spanRarity: number;
  /** More for a word that the report repeats. */
  emphasis: number;
}

export interface Run {
  isInTitle: boolean;
  postings: Postings;
  rarity: number;
}

export interface Evidence {
  corpus: Corpus;
  files: FileList;
  terms: Term[];
  runs: Run[];
  /** Where a name of the report is defined, in any case style. A member goes by its owner and name together. */
  definitionsOf(name: string): Postings;
  /** Those of a file's spans that the caller's filters let through. */
  admitted: SpanFilter;
}

export function rarityOf({ fileCount }: Corpus, { size }: Postings): number {
  return Math.log(1 + (fileCount - size + 0.5) / (size + 0.5));
}

function spanRarityOf({ fileCount, meanBytes }: Corpus, postings: Postings): number {
  let having = 0;
  for (const { spans } of postings.values()) having += spans.length;
  return having === 0 ? 0 : Math.log(2 + (fileCount * meanBytes) / BYTES_PER_SPAN / having);
}

export async function gatherEvidence(
  stores: SearchStores,
  view: View,
  report: Report,
  { within, language }: SearchFilter,
): Promise<Evidence> {
  const names = [
    ...report.names.keys(),
    ...report.members.map(([owner, name]) => owner + name),
    ...[...report.frames, ...report.anchors].flatMap(({ name }) => name ?? []),
  ];
  const marked = [
    ...report.words.flatMap(({ token }) => [nameToken(token), pathToken(token)]),
    ...names.map(symbolToken),
  ];
  const matches = new Map<string, Match>([
    ...report.words.map(({ token }) => [token, word(token)] as const),
    ...marked.map((token) => [token, exactly(token)] as const),
    ...report.runs.map(({ tokens }) => [tokens.join(" "), inOrder(tokens)] as const),
  ]);
  const [{ corpus, postings }, filters] = await Promise.all([
    readCorpus(stores, [view], [...matches.values()]),
    Promise.all(within.map((bounds) => spanFilter(stores, [view], bounds))),
  ]);
  const found = new Map([...matches.keys()].map((key, at) => [key, postings[at]]));
  const postingsOf = (key: string): Postings => found.get(key) ?? new Map();

  const terms = report.words.map((reported): Term => {
    const inText = postingsOf(reported.token);
    return {
      ...reported,
      inText,
      inNames: postingsOf(nameToken(reported.token)),
      inPaths: postingsOf(pathToken(reported.token)),
      fileRarity: rarityOf(corpus, inText),
      spanRarity: spanRarityOf(corpus, inText),
      emphasis: 1 + Math.log(reported.count),
    };
  });
  const runs = report.runs.map(({ tokens, isInTitle }): Run => {
    const ofRun = postingsOf(tokens.join(" "));
    return { isInTitle, postings: ofRun, rarity: rarityOf(corpus, ofRun) };
  });
  return {
    corpus,
    files: corpus.lists[0] ?? new Map(),
    terms,
    runs,
    definitionsOf: (name) => postingsOf(symbolToken(name)),
    admitted: (file: ListedFile, ordinals) =>
      language && file.language !== language ? [] : filters.reduce((left, filter) => filter(file, left), ordinals),
  };
}
