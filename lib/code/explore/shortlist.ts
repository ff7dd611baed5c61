/** Picks the spans of the candidate files whose text is worth reading, from their postings alone. */
import type { LineKey, Postings, SpanKey } from "../../model/search.ts";
import { type Evidence, rarityOf } from "./evidence.ts";
import { type CandidateFile, definingFiles } from "./files.ts";
import type { Pointer } from "./places.ts";
import type { Report } from "./report.ts";
import { makeRelative } from "./signals.ts";

/** Reading and tokenizing them is most of the work. A question has fewer ways to match than a report. */
const SPANS_FOR_REPORT = 180;
const SPANS_FOR_QUESTION = 90;
const SUPPORTING_SPANS = 8;
/** A function may have overloads, and a file may have a method of one name in many classes. */
const NAMESAKES_OF_POINTER = 8;

/** What picks the spans, beside the promise of their file. */
const PROMISE = {
  text: 2,
  title: 1.5,
  textInName: 1,
  titleInName: 1,
  titleRuns: 0.5,
  messageRuns: 1,
  mentioned: 1,
  member: 1,
} as const;
type Hint = keyof typeof PROMISE;
type Hints = Partial<Record<Hint, number>>;
const RELATIVE_HINTS: Hint[] = ["text", "title", "textInName", "titleInName", "titleRuns", "messageRuns"];

/** Some postings, and what each span in them gains. */
type Clue = [postings: Postings, hint: Hint, amount: number];

function cluesOf(evidence: Evidence, report: Report): Clue[] {
  const { corpus, terms, runs, definitionsOf } = evidence;
  const inTitle = terms.filter(({ isInTitle }) => isInTitle);
  const mentions = [...report.names].map(([name, { certainty }]): Clue => {
    const definitions = definitionsOf(name);
    return [definitions, "mentioned", certainty / Math.sqrt(definingFiles(evidence, definitions))];
  });
  return [
    ...terms.map((term): Clue => [term.inText, "text", term.spanRarity * term.emphasis]),
    ...terms.map((term): Clue => [term.inNames, "textInName", rarityOf(corpus, term.inNames) * term.emphasis]),
    ...inTitle.map((term): Clue => [term.inText, "title", term.spanRarity]),
    ...inTitle.map((term): Clue => [term.inNames, "titleInName", term.spanRarity]),
    ...runs.map((run): Clue => [run.postings, run.isInTitle ? "titleRuns" : "messageRuns", run.rarity]),
    ...mentions,
    ...report.members.map(([owner, name]): Clue => [definitionsOf(owner + name), "member", 1]),
  ];
}

function hintsIn(file: CandidateFile, clues: Clue[]): Map<number, Hints> {
  const byOrdinal = new Map<number, Hints>();
  for (const [postings, hint, amount] of clues) {
    for (const ordinal of postings.get(file.version)?.spans ?? []) {
      const hints = byOrdinal.get(ordinal) ?? {};
      hints[hint] = (hints[hint] ?? 0) + amount;
      byOrdinal.set(ordinal, hints);
    }
  }
  // A file that matches by its path alone is shown by its first span.
  return byOrdinal.size > 0 ? byOrdinal : byOrdinal.set(0, {});
}

/** A frame's line may be that of another version, so its name counts too. */
function spansPointedAt({ file: { version }, name, line }: Pointer, evidence: Evidence): (SpanKey | LineKey)[] {
  const named = name ? (evidence.definitionsOf(name).get(version)?.spans ?? []) : [];
  return [
    ...named.slice(0, NAMESAKES_OF_POINTER).map((ordinal) => ({ version, ordinal })),
    ...(line ? [{ version, line }] : []),
  ];
}

export function shortlist(
  evidence: Evidence,
  report: Report,
  files: CandidateFile[],
  pointers: Pointer[],
): (SpanKey | LineKey)[] {
  const clues = cluesOf(evidence, report);
  const spans = files.flatMap((file) => {
    const hints = hintsIn(file, clues);
    const ordinals = evidence.admitted(file, [...hints.keys()]).sort((a, b) => a - b);
    return ordinals.map((ordinal) => ({ file, ordinal, hints: hints.get(ordinal) ?? {}, promise: file.promise }));
  });
  const isWanted = ({ file }: (typeof spans)[number]): boolean => !file.measures.supporting;
  makeRelative(
    spans.map(({ hints }) => hints),
    spans.filter(isWanted).map(({ hints }) => hints),
    RELATIVE_HINTS,
  );
  for (const span of spans) {
    for (const hint in span.hints) span.promise += PROMISE[hint as Hint] * (span.hints[hint as Hint] ?? 0);
  }
  spans.sort((a, b) => b.promise - a.promise);

  const wanted = spans.filter(isWanted);
  const bestOfEachFile = new Map(wanted.toReversed().map((span) => [span.file, span]));
  const chosen = new Set([
    ...wanted.slice(0, report.isShort ? SPANS_FOR_QUESTION : SPANS_FOR_REPORT),
    ...bestOfEachFile.values(),
    ...spans.filter((span) => !isWanted(span)).slice(0, SUPPORTING_SPANS),
  ]);
  const inCandidates = pointers.filter(({ file }) => files.some(({ version }) => version === file.version));
  return [
    ...[...chosen].map(({ file, ordinal }) => ({ version: file.version, ordinal })),
    ...inCandidates.flatMap((pointer) => spansPointedAt(pointer, evidence)),
  ];
}
