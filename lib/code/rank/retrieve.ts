/**
 * Finds the files that may answer a question, for search and explore alike. It reads a bounded number of the index's
 * entries, and then the word records of the files that those vote for, so its cost does not grow with the project.
 */
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import type { Match } from "../../model/search.ts";
import type { ListedFile, View } from "../../model/view.ts";
import { asksForSurroundings } from "./asked-roles.ts";
import { placeOf, roughBytesOf } from "./entries.ts";
import type { SearchFilter } from "./filters.ts";
import { knownLayout, LAYOUT_SAMPLES, type Layout, type LayoutStores, readLayout } from "./layout.ts";
import { type Lookup, lookupsOf, soughtBy } from "./lookups.ts";
import { withPairs } from "./matches.ts";
import type { Question } from "./question.ts";
import { type ScanStores, scanFiles } from "./scanned-files.ts";
import { type Corpus, isSource, poll, type Voted, type VoteStores } from "./votes.ts";
import { Sought, WordRecord } from "./word-record.ts";

/** Tests and documents repeat a question's words, and would crowd out the code. They get this many for each source. */
const SURROUNDINGS_SHARE = 0.2;
const MAX_DECISIVE_FILES = 40;
/** The text that the records of one round trip stand for. They are a third of that, and a server sends 10 MB. */
const BYTES_PER_ROUND = 12_000_000;
/** Where the files that were read lack what is required, more are read in further rounds. */
const FURTHER_ROUNDS = { count: 2, files: 80 };

export type RetrievalStores = VoteStores & LayoutStores & ScanStores;

export interface RetrievalRequest {
  question: Question;
  filter: SearchFilter;
  /** The entries of the index that it may read. */
  rows: number;
  /** How many source files to read, in a corpus of so many. */
  filesToRead(fileCount: number): number;
  /** The hits that are wanted. */
  hitCount: number;
  /** Besides those of the question. */
  lookups?: Lookup[];
  sought?: Match[];
}

/** A very large file has one for each piece that was read. */
export interface CandidateFile extends ListedFile {
  view: View;
  words: WordRecord;
  /** When set, no other span may be a hit. */
  eligible?: Set<number>;
}

export interface Retrieval {
  corpus: Corpus;
  /** In order of path. */
  files: CandidateFile[];
  layout?: Layout;
  /** Whether there were too few hits, and files that may have more were left unread. */
  isCutShort: boolean;
}

/** The first `count`, and those that tie with the last: the order of upload must not choose between them. */
function leading(voted: Voted[], count: number): Voted[] {
  const last = voted[count - 1];
  const tiesWithLast = ({ votes, entry }: Voted): boolean =>
    last !== undefined && votes === last.votes && placeOf(entry) === placeOf(last.entry);
  return voted.filter((file, at) => at < count || tiesWithLast(file));
}

function choose(voted: Voted[], count: number, wantsSurroundings: boolean): Voted[] {
  const groups = groupBy(voted, (file) => (file.isDecisive ? "decisive" : isSource(file) ? "source" : "other"));
  const [decisive = [], source = [], other = []] = (["decisive", "source", "other"] as const).map((key) =>
    groups.get(key),
  );
  const otherCount =
    Math.ceil(count * (wantsSurroundings ? 1 : SURROUNDINGS_SHARE)) + Math.max(0, count - source.length);
  const sourceFirst = decisive.toSorted((a, b) => Number(isSource(b)) - Number(isSource(a)));
  const chosen = [
    ...leading(sourceFirst, Math.max(MAX_DECISIVE_FILES, count)),
    ...[...leading(source, count), ...leading(other, otherCount)].sort((a, b) => b.votes - a.votes),
  ];
  let bytes = 0;
  return chosen.filter(({ entry }) => {
    const fits = bytes + roughBytesOf(entry) <= BYTES_PER_ROUND;
    if (fits) bytes += roughBytesOf(entry);
    return fits;
  });
}

async function readFiles(
  stores: RetrievalStores,
  chosen: Voted[],
  sought: Sought,
  required: Match | undefined,
): Promise<CandidateFile[]> {
  const scanned = await scanFiles(stores, chosen);
  return chosen.flatMap(({ view, admission }, at) => {
    const { file, record } = scanned[at] ?? {};
    if (!file || !record || !admission.admitsFile(file)) return [];
    const words = new WordRecord(record, sought);
    const admits = admission.spanTestOf(file);
    const spans = required ? words.find(required) : admits && [...words.lengths.keys()];
    const eligible = spans && new Set(admits ? spans.filter((index) => admits(words.span(index))) : spans);
    return eligible?.size === 0 ? [] : [{ ...file, view, words, eligible }];
  });
}

/** A phrase is in some of the files that have its words, and most likely in those that have them in pairs. */
function lookupsOfRequired(required: Match, claims: number): Lookup[] {
  const inPairs = withPairs(required);
  const lookups = [{ match: required, worth: 1, claim: claims / 2 }];
  if (JSON.stringify(inPairs) === JSON.stringify(required)) return lookups;
  return [...lookups, { match: inPairs, worth: 1, claim: claims / 8, isDecisive: true }];
}

/** Two round trips, for any number of views. A phrase or an operator that few files satisfy may take two more. */
export async function retrieve(stores: RetrievalStores, views: View[], request: RetrievalRequest): Promise<Retrieval> {
  const { question, filter, rows, hitCount } = request;
  const { required } = question;
  const lookups = [...lookupsOf(question), ...(request.lookups ?? [])];
  if (required)
    lookups.push(
      ...lookupsOfRequired(
        required,
        lookups.reduce((sum, { claim }) => sum + claim, 0),
      ),
    );
  // Across projects, no package is the product.
  const only = views.length === 1 ? views[0] : undefined;
  const known = only && knownLayout(only);
  const polled = await poll(stores, views, { lookups, rows, filter, besides: only && !known ? LAYOUT_SAMPLES : [] });

  const possible = required && polled.allWith(required);
  let unread = possible ? polled.voted.filter(({ entry }) => possible.has(entry)) : polled.voted;
  const sought = new Sought([...soughtBy(question), ...(request.sought ?? [])]);
  const readNext = (count: number): Promise<CandidateFile[]> => {
    const chosen = new Set(choose(unread, count, asksForSurroundings(question)));
    unread = unread.filter((file) => !chosen.has(file));
    return readFiles(stores, [...chosen], sought, required);
  };
  const [files, layout] = await Promise.all([
    readNext(Math.max(request.filesToRead(polled.corpus.fileCount), hitCount)),
    known ?? (only && readLayout(stores, only, polled.besides[0] ?? [])),
  ]);

  const hasEnough = (): boolean =>
    files.reduce((count, { eligible, words }) => count + (eligible?.size ?? words.lengths.length), 0) >= hitCount;
  for (let round = 0; round < FURTHER_ROUNDS.count && unread.length > 0 && !hasEnough(); round++) {
    files.push(...(await readNext(FURTHER_ROUNDS.files)));
  }
  return {
    corpus: polled.corpus,
    files: files.sort(
      (a, b) => comparePaths(a.path, b.path) || a.words.span(0).start_line - b.words.span(0).start_line,
    ),
    layout,
    isCutShort: !hasEnough() && (unread.length > 0 || (required !== undefined && !possible)),
  };
}
