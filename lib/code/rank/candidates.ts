/** Picks the spans of the retrieved files that may be hits, and measures each. signals.ts says what the measures mean. */
import { isDefinition } from "../../model/code.ts";
import type { Match } from "../../model/search.ts";
import { asksFor, strengthOfAsking } from "./asked-roles.ts";
import { halfCountOf, saturated } from "./bm25.ts";
import { measureFiles, scale } from "./file-measures.ts";
import { askedNamesOf, definitionsOf } from "./lookups.ts";
import { exactly } from "./matches.ts";
import { isCallable, isType, measureAskedName, measureNameWords } from "./name-measures.ts";
import type { CandidateFile, Retrieval } from "./retrieve.ts";
import { type Measures, makeRelative } from "./signals.ts";
import { identifiersOf } from "./tokenizer.ts";
import type { Weighed } from "./weighed-terms.ts";
import type { OutlinedSpan } from "./word-record.ts";

const IN_SPAN = { saturation: 1.2, lengthEffect: 0.75 };
const USUAL_TOKENS = 160;
const SPAN_TOKENS = { short: 15, long: 1000 };
/** A name in another case style is less surely the one that was mentioned. */
const OTHER_SPELLING = 0.3;
/** Some languages keep tests beside the code, in a module or class that is named so. */
const IN_TESTS = /(^|[.:])tests?[.:]/;

export interface Candidate {
  file: CandidateFile;
  span: OutlinedSpan;
  /** Those of the file, which its other candidates share. */
  shared: Measures;
  measures: Measures;
  /** The ordinals of the span and of the parts that were joined to it, as far as they match. */
  ordinals: number[];
}

export interface CandidateOptions {
  /** The most that one file gives. */
  perFile: number;
  /** A long function is indexed in parts. With this it is one candidate. */
  joinsParts?: boolean;
  /** The spans of a file that are candidates whatever words they have. */
  pinned?(file: CandidateFile): number[];
}

export function isTestWithinSource({ kind, qualified_name }: { kind: string; qualified_name: string }): boolean {
  return kind === "test" || IN_TESTS.test(qualified_name);
}

/** What a span has of a question. Most spans are dropped on this alone, before anything else is read of them. */
class Tally {
  text = 0;
  title = 0;
  quoted = 0;
  cover = 0;
  runs = 0;
  name = 0;
  nameInText = 0;
  member = 0;
  isMentioned = false;
  isAsked = false;
  isPinned = false;
  /** Those of its parts that match. */
  parts?: Set<number>;

  /** `bestText` is the most that a span of its file has. */
  worth(bestText: number): number {
    const ofName = this.name + this.member + Number(this.isMentioned) / 2;
    return this.text / bestText + this.cover + this.runs / 2 + ofName + 100 * Number(this.isAsked || this.isPinned);
  }
}

/** The function of each part that has one. The parts of a class lie between its methods, and stay apart. */
function wholesOf({ words, definition_count }: CandidateFile): Map<number, number> {
  const wholes = new Map<number, number>();
  for (let index = definition_count; index < words.lengths.length; index++) {
    const { parent } = words.span(index);
    const whole = typeof parent === "number" && parent < index ? words.span(parent) : undefined;
    if (whole && whole.ordinal === parent && isCallable(whole)) wholes.set(index, whole.ordinal);
  }
  return wholes;
}

function tallySpans(
  file: CandidateFile,
  question: Weighed,
  options: CandidateOptions,
  lengths: number[],
): Map<number, Tally> {
  const { words, eligible } = file;
  const wholes = options.joinsParts ? wholesOf(file) : new Map<number, number>();
  for (const [index, whole] of wholes) lengths[whole] = (lengths[whole] ?? 0) + (lengths[index] ?? 0);
  const tallies = new Map<number, Tally>();
  const counts = new Map<number, number>();
  function each(found: number[], add: (tally: Tally, count: number, whole: number) => void): void {
    if (found.length === 0) return;
    counts.clear();
    for (const index of found) {
      if (eligible && !eligible.has(index)) continue;
      const whole = wholes.get(index) ?? index;
      const count = counts.get(whole) ?? 0;
      counts.set(whole, count + 1);
      if (count === 0 && !tallies.has(whole)) tallies.set(whole, new Tally());
      if (whole === index) continue;
      const tally = tallies.get(whole) as Tally;
      tally.parts = (tally.parts ?? new Set<number>()).add(index);
    }
    for (const [whole, count] of counts) add(tallies.get(whole) as Tally, count, whole);
  }
  const mark = (match: Match, flag: "isMentioned" | "isAsked"): void =>
    each(words.find(match), (tally) => {
      tally[flag] = true;
    });

  for (const term of question.terms) {
    each(words.find(term.match), (tally, count, whole) => {
      const score = term.spanRarity * saturated(count, halfCountOf(IN_SPAN, (lengths[whole] ?? 0) / USUAL_TOKENS));
      tally.text += score * term.emphasis;
      tally.cover += term.share;
      if (term.isInTitle) tally.title += score;
      if (term.isQuoted) tally.quoted += score;
    });
    each(words.find(term.inNames), (tally) => {
      tally.name += term.share;
      tally.nameInText += term.spanRarity * term.emphasis;
    });
  }
  for (const { match, share } of question.phrases) {
    each(words.find(match), (tally) => {
      tally.runs += share;
    });
  }
  for (const member of question.members) {
    each(words.find(definitionsOf(member.join(""))), (tally) => {
      tally.member = 1;
    });
  }
  for (const { match } of question.mentions) mark(match, "isMentioned");
  for (const token of askedNamesOf(question)) mark(exactly(token), "isAsked");
  each(options.pinned?.(file) ?? [], (tally) => {
    tally.isPinned = true;
  });
  if (question.required) each([...(eligible ?? [])], () => {});
  return tallies;
}

function measureMention({ mentions }: Weighed, { name }: OutlinedSpan): number {
  const spelled = mentions.find((mention) => mention.name === identifiersOf(name).join(""));
  return spelled?.certainty ?? OTHER_SPELLING;
}

function candidatesIn(
  file: CandidateFile,
  shared: Measures,
  question: Weighed,
  options: CandidateOptions,
): Candidate[] {
  const lengths = [...file.words.lengths];
  const tallies = tallySpans(file, question, options, lengths);
  // A file that matches by its path alone is shown by its first span.
  if (tallies.size === 0 && shared.file_path && (file.eligible?.has(0) ?? true)) tallies.set(0, new Tally());
  let bestText = Number.MIN_VALUE;
  for (const { text } of tallies.values()) bestText = Math.max(bestText, text);
  const best = Array.from(tallies, ([index, tally]) => ({ index, tally, worth: tally.worth(bestText) }))
    .sort((a, b) => b.worth - a.worth || a.index - b.index)
    .filter(({ tally }, at) => at < options.perFile || tally.isPinned || tally.isAsked);

  const isSource = file.kind === "code" && !shared.supporting_file && !shared.asked_for && shared.unshipped !== 1;
  return best.map(({ index, tally }) => {
    const span = file.words.span(index);
    const measures: Measures = {
      span_text: tally.text,
      span_title: tally.title,
      span_quoted: tally.quoted,
      span_cover: tally.cover,
      span_runs: tally.runs,
      span_name: tally.name,
      span_name_in_text: tally.nameInText,
      member: tally.member,
      mentioned_name: tally.isMentioned && file.kind === "code" ? measureMention(question, span) : 0,
      callable: Number(isCallable(span)),
      type: Number(isType(span)),
      span_size: scale(lengths[index] ?? 0, SPAN_TOKENS.short, SPAN_TOKENS.long),
      unnamed: Number(file.kind === "code" && !isDefinition(span)),
    };
    if (isDefinition(span)) Object.assign(measures, measureNameWords(question, span, isSource));
    if (tally.isAsked) Object.assign(measures, measureAskedName(question, span, file));
    if (isSource && isTestWithinSource(span)) {
      if (asksFor("test", question)) measures.asked_for = strengthOfAsking("test", question);
      else measures.supporting_file = 1;
    }
    const ordinals = [index, ...(tally.parts ?? [])].map((each) => file.words.span(each).ordinal);
    return { file, span, shared, measures, ordinals };
  });
}

export const isSupporting = ({ shared, measures }: Pick<Candidate, "shared" | "measures">): boolean =>
  Boolean(shared.supporting_file || shared.settings || measures.supporting_file);

export function findCandidates(retrieval: Retrieval, question: Weighed, options: CandidateOptions): Candidate[] {
  const ofFiles = measureFiles(retrieval, question);
  const all = retrieval.files.flatMap((file, at) => candidatesIn(file, ofFiles[at] ?? {}, question, options));
  const wanted = all.filter((candidate) => !isSupporting(candidate));
  makeRelative(
    all.map(({ measures }) => measures),
    (wanted.length > 0 ? wanted : all).map(({ measures }) => measures),
    ["span_text", "span_title", "span_quoted", "span_name_in_text"],
  );
  return all;
}
