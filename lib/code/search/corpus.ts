/** The files that one question reads, and BM25 over them. Nothing outside them counts, so no other ref moves a rank. */
import type { Match, Postings, SearchStore } from "../../model/search.ts";
import type { FileList, ListedFile, View } from "../../model/view.ts";

/** BM25's k1 and b. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** A file's distinct words, which are its length here, grow more slowly than its bytes. */
const VOCABULARY_GROWTH = 0.7;
/** A word that most files have still breaks ties. */
const LEAST_RARITY = 1e-6;

export interface Corpus {
  lists: FileList[];
  /** Of the files that have text. */
  fileCount: number;
  meanBytes: number;
}

const totals = new WeakMap<FileList, { count: number; bytes: number }>();

function totalOf(files: FileList): { count: number; bytes: number } {
  let total = totals.get(files);
  if (!total) {
    total = { count: 0, bytes: 0 };
    for (const file of files.values()) {
      if (file.line_count === 0) continue;
      total.count++;
      total.bytes += file.size_bytes;
    }
    totals.set(files, total);
  }
  return total;
}

/** Several views count as one body of text, which makes their scores comparable. */
export function corpusOf(lists: FileList[]): Corpus {
  const fileCount = lists.reduce((count, files) => count + totalOf(files).count, 0);
  const bytes = lists.reduce((sum, files) => sum + totalOf(files).bytes, 0);
  return { lists, fileCount, meanBytes: bytes / Math.max(1, fileCount) };
}

export function fileIn({ lists }: Corpus, version: number): ListedFile | undefined {
  for (const files of lists) {
    const file = files.get(version);
    if (file) return file;
  }
  return undefined;
}

/** Joins what the store gave for each view, and keeps the postings of that view's files. */
export function postingsIn({ lists }: Corpus, byView: (Postings | undefined)[]): Postings {
  const kept: Postings = new Map();
  for (const [at, postings] of byView.entries()) {
    for (const [version, posting] of postings ?? []) if (lists[at]?.has(version)) kept.set(version, posting);
  }
  return kept;
}

export interface WordStores {
  search: SearchStore;
  code: { files(view: View): Promise<FileList> };
}

/** The views' files, and the postings of each match among them, in one round trip. */
export async function readCorpus(
  { search, code }: WordStores,
  views: View[],
  matches: Match[],
): Promise<{ corpus: Corpus; postings: Postings[] }> {
  const [lists, found] = await Promise.all([
    Promise.all(views.map((view) => code.files(view))),
    Promise.all(views.map((view) => search.postings(view, matches))),
  ]);
  const corpus = corpusOf(lists);
  const postings = matches.map((_, at) =>
    postingsIn(
      corpus,
      found.map((ofView) => ofView[at]),
    ),
  );
  return { corpus, postings };
}

/** Adds one term's BM25 to the score of each file that has it. A count weighs as its number of doublings. */
export function addTextScores(scores: Map<number, number>, corpus: Corpus, postings: Postings, weight: number): void {
  const rarity = Math.max(LEAST_RARITY, Math.log((corpus.fileCount - postings.size + 0.5) / (postings.size + 0.5)));
  for (const [version, { count }] of postings) {
    const frequency = weight * (32 - Math.clz32(count));
    const length = ((fileIn(corpus, version)?.size_bytes ?? 0) / corpus.meanBytes) ** VOCABULARY_GROWTH;
    const half = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * length);
    scores.set(version, (scores.get(version) ?? 0) + (rarity * frequency * (SATURATION + 1)) / (frequency + half));
  }
}
