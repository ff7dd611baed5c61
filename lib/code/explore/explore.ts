/** Finds the definitions that may answer a report: ranks them by the index, then reads the best and measures those. */
import { isWithin } from "../../model/paths.ts";
import type { View } from "../../model/view.ts";
import { type Candidate, findCandidates, isSupporting } from "../rank/candidates.ts";
import type { SearchFilter } from "../rank/filters.ts";
import { rank } from "../rank/rank.ts";
import { type CandidateFile, type RetrievalStores, retrieve } from "../rank/retrieve.ts";
import { weightsFor } from "../rank/signals.ts";
import { type Weighed, weigh } from "../rank/weighed-terms.ts";
import { filesOfName, lookupsOfPlaces, type Pointer, pointersOf, soughtByPlaces } from "./places.ts";
import { measureTexts, type ReadCandidate } from "./reading.ts";
import type { Report } from "./report.ts";

/** With the rows of the files, the text and the graph, an explore then reads fewer than 20,000. */
const ROWS = { question: 6000, report: 12_000 };
/** The more files there are, the more of them match by chance. So the square root of their number is added. */
const FILES = { least: 50, most: 140 };
const SPANS_PER_FILE = 40;
/** Reading and tokenizing them is much of the work. A question has fewer ways to match than a report. */
const SPANS_READ = { question: 70, report: 190 };
/** The best tests and documents, which are seldom the answer but often explain it. */
const SUPPORTING_SPANS = 6;
/** Of a long function, besides its start. */
const PARTS_READ = 4;

export interface Shortlist {
  question: Weighed;
  /** The likeliest first. */
  candidates: Candidate[];
  pointers: Pointer[];
}

function measurePlaces(candidates: Candidate[], files: CandidateFile[], report: Report, pointers: Pointer[]): void {
  const named = report.paths.flatMap((path) => filesOfName(files, path));
  for (const [file, shared] of new Map(candidates.map(({ file, shared }) => [file, shared]))) {
    const isAnchored = report.anchors.some(({ path }) => isWithin(file.path, path));
    shared.file_named = Math.max(Number(isAnchored), ...named.map((each) => (each.file === file ? each.certainty : 0)));
  }
  for (const pointer of pointers) {
    const { measures } = candidates.find((candidate) => isPointedAt(candidate, pointer)) ?? {};
    if (!measures) continue;
    if (pointer.isAnchor) measures.anchored = 1;
    else measures.frame = Math.max(measures.frame ?? 0, pointer.certainty / Math.sqrt(1 + pointer.depth));
  }
}

function isPointedAt({ file, ordinals }: Candidate, pointer: Pointer): boolean {
  return file === pointer.file && ordinals.includes(file.words.span(pointer.index).ordinal);
}

/** Two round trips. */
export async function shortlist(
  stores: RetrievalStores,
  view: View,
  report: Report,
  filter: SearchFilter,
): Promise<Shortlist> {
  const size = report.isShort ? "question" : "report";
  const retrieval = await retrieve(stores, [view], {
    question: report,
    filter,
    rows: ROWS[size],
    hitCount: 1,
    filesToRead: (fileCount) => Math.min(FILES.most, Math.round(FILES.least + Math.sqrt(fileCount))),
    lookups: lookupsOfPlaces(report),
    sought: soughtByPlaces(report),
  });
  const question = weigh(report, retrieval);
  const pointers = pointersOf(report, retrieval.files);
  const all = findCandidates(retrieval, question, {
    perFile: SPANS_PER_FILE,
    joinsParts: true,
    pinned: (file) => pointers.flatMap((pointer) => (pointer.file === file ? pointer.index : [])),
  });
  measurePlaces(all, retrieval.files, report, pointers);

  // Until its lines are read, a span's size stands for them.
  const weights = weightsFor(report);
  const ranked = rank(all, { ...weights, same_file: 0, span_size: weights.span_size ?? weights.code_lines });
  const chosen = new Set([
    ...ranked.slice(0, SPANS_READ[size]),
    ...ranked.filter(isSupporting).slice(0, SUPPORTING_SPANS),
    ...ranked.filter(({ measures }) => measures.frame),
  ]);
  return { question, pointers, candidates: [...chosen] };
}

/** One round trip. */
export async function readShortlist(
  { search }: Pick<RetrievalStores, "search">,
  { candidates, pointers }: Shortlist,
  report: Report,
): Promise<ReadCandidate[]> {
  const keys = candidates.map(({ file: { version }, ordinals }) =>
    ordinals.slice(0, 1 + PARTS_READ).map((ordinal) => ({ version, ordinal })),
  );
  const texts = await search.passages(keys.flat());
  const read = candidates.flatMap((candidate, at): ReadCandidate[] => {
    const passages = texts.splice(0, keys[at]?.length).filter((passage) => passage !== undefined);
    const span = passages[0]?.span;
    const pointedLines = pointers.flatMap((pointer) =>
      pointer.line && isPointedAt(candidate, pointer) ? pointer.line : [],
    );
    return span
      ? [{ ...candidate, span, pointedLines, passages: passages.sort((a, b) => a.span.start_line - b.span.start_line) }]
      : [];
  });
  measureTexts(read, report);
  return read;
}
