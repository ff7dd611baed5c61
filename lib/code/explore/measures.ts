/** Joins the spans that were read into whole definitions, and measures each against the report. */
import { isDefinition, type Span } from "../../model/code.ts";
import { groupBy } from "../../model/lists.ts";
import type { Passage } from "../../model/search.ts";
import { asksFor } from "../search/asked-roles.ts";
import { asMeant } from "../search/escapes.ts";
import { identifiersOf, tokenize, tokensOf } from "../search/tokenizer.ts";
import { measureCalls } from "./calls.ts";
import { type Candidate, isCallable, isTestWithinSource } from "./candidate.ts";
import { withoutComments } from "./comments.ts";
import type { Evidence, Term } from "./evidence.ts";
import type { CandidateFile } from "./files.ts";
import { templateMatcher } from "./messages.ts";
import type { Pointer } from "./places.ts";
import type { Report } from "./report.ts";
import { type Measures, makeRelative } from "./signals.ts";

/** BM25's k1 and b, and the length of a usual definition. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
const USUAL_WORDS = 130;
const LONG_BODY_LINES = 55;
/** A message that shares this many words with a template is surely made from it. */
const SURE_MESSAGE_WORDS = 6;

/** A long function is indexed in parts, and is one answer. The parts of a class lie between its methods, and are not. */
function wholeOf({ span, definition }: Passage): Span {
  return definition && isCallable(definition) ? definition : span;
}

/** What some text has of a report's words, and of its pairs of words. */
interface Reading {
  length: number;
  counts: Map<Term, number>;
  pairs: Set<string>;
}

function readerOf(terms: Term[], report: Report): (text: string) => Reading {
  const byToken = new Map(terms.map((term) => [term.token, term]));
  const followers = new Map<string, Set<string>>();
  for (const [at, word] of report.sequence.entries()) {
    followers.set(word, (followers.get(word) ?? new Set<string>()).add(report.sequence[at + 1] ?? ""));
  }
  return (text) => {
    const reading: Reading = { length: 0, counts: new Map(), pairs: new Set() };
    const count = (token: string): void => {
      const term = byToken.get(token);
      if (term) reading.counts.set(term, (reading.counts.get(term) ?? 0) + 1);
    };
    let previous = "";
    for (const identifier of identifiersOf(text)) {
      const { words, wholes } = tokensOf(identifier);
      if (words.length > 1) wholes.forEach(count);
      for (const word of words) {
        count(word);
        if (followers.get(previous)?.has(word)) reading.pairs.add(`${previous} ${word}`);
        previous = word;
      }
      reading.length += words.length;
    }
    return reading;
  };
}

function measureText({ length, counts }: Reading): Measures {
  const half = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / USUAL_WORDS);
  const measures = { text: 0, title: 0, quoted: 0 };
  for (const [term, count] of counts) {
    const score = (term.spanRarity * count) / (count + half);
    measures.text += score * term.emphasis;
    if (term.isInTitle) measures.title += score;
    if (term.isQuoted) measures.quoted += score;
  }
  return measures;
}

function measureName(span: Span, inTitle: Term[], report: Report): Measures {
  if (!isDefinition(span)) return {};
  const words = tokenize(span.name).words;
  const owner = identifiersOf(span.qualified_name.slice(0, -span.name.length)).at(-1) ?? "";
  const ownerWords = tokenize(owner).words;
  const hasWord = (word: string): boolean => inTitle.some(({ token }) => token === word);
  return {
    name: inTitle.reduce((sum, { token, spanRarity }) => sum + (words.includes(token) ? spanRarity : 0), 0),
    owner: ownerWords.filter(hasWord).length / Math.max(1, ownerWords.length),
    mentioned: report.names.get(identifiersOf(span.name).join(""))?.certainty ?? 0,
  };
}

/** The definition of that name that is nearest to the line. Without one, whatever is at the line. */
function candidateAt({ file, name, line, spanId }: Pointer, candidates: Candidate[]): Candidate | undefined {
  const inFile = candidates.filter(({ span }) => span.version === file.version);
  const distance = ({ span }: Candidate): number =>
    line === undefined ? 0 : Math.max(0, span.start_line - line, line - span.end_line);
  const lengthOf = ({ span }: Candidate): number => span.end_line - span.start_line;
  const named = inFile.filter(({ span }) => span.name === name && isDefinition(span));
  const possible = named.length > 0 ? named : inFile.filter((each) => line !== undefined && distance(each) === 0);
  const nearest = possible.sort((a, b) => distance(a) - distance(b) || lengthOf(a) - lengthOf(b))[0];
  return inFile.find(({ span }) => span.id === spanId) ?? nearest;
}

function measurePointers(pointers: Pointer[], candidates: Candidate[]): void {
  for (const pointer of pointers) {
    const candidate = candidateAt(pointer, candidates);
    if (!candidate) continue;
    const { measures, pointedLines } = candidate;
    if (pointer.line) pointedLines.push(pointer.line);
    if (pointer.isAnchor) measures.anchored = 1;
    else measures.frame = Math.max(measures.frame ?? 0, pointer.certainty / Math.sqrt(1 + pointer.depth));
  }
}

function joinPassages(passages: Passage[], files: CandidateFile[], { admitted }: Evidence): Candidate[] {
  const distinct = new Map(passages.map((passage) => [passage.span.id, passage]));
  return [...groupBy(distinct.values(), (passage) => wholeOf(passage).id).values()].flatMap((own): Candidate[] => {
    const [first] = own.sort((a, b) => a.span.start_line - b.span.start_line);
    const file = files.find(({ version }) => version === first?.span.version);
    if (!first || !file || admitted(file, [first.span.ordinal]).length === 0) return [];
    return [{ file, span: wholeOf(first), passages: own, pointedLines: [], measures: { ...file.measures } }];
  });
}

export function measureCandidates(
  passages: Passage[],
  files: CandidateFile[],
  pointers: Pointer[],
  evidence: Evidence,
  report: Report,
): Candidate[] {
  const read = readerOf(evidence.terms, report);
  const messageWords = templateMatcher(report.text);
  const inTitle = evidence.terms.filter(({ isInTitle }) => isInTitle);
  const wantsTests = report.isShort && asksFor("test", report.title);
  const candidates = joinPassages(passages, files, evidence);

  const pairsOfEach = candidates.map(({ span, passages: own, measures }) => {
    const lines = own.flatMap((passage) => passage.lines);
    const reading = read(asMeant(span.path, lines.join("\n")));
    const code = withoutComments(lines);
    const mostWords = reading.pairs.size > 0 ? Math.max(0, ...code.map(messageWords)) : 0;
    Object.assign(measures, measureText(reading), measureName(span, inTitle, report), {
      code_lines: Math.log(2 + code.length) / Math.log(LONG_BODY_LINES),
      callable: Number(isCallable(span)),
      message: Math.min(1, mostWords / SURE_MESSAGE_WORDS),
    });
    if (!wantsTests && isTestWithinSource(span)) measures.supporting = 1;
    return [...reading.pairs];
  });
  const holders = groupBy(pairsOfEach.flat(), (pair) => pair);
  for (const [at, { measures }] of candidates.entries()) {
    const rarities = (pairsOfEach[at] ?? []).map((pair) => 1 / (holders.get(pair)?.length ?? 1));
    measures.word_pairs = Math.log(1 + rarities.reduce((sum, rarity) => sum + rarity, 0));
  }
  measurePointers(pointers, candidates);

  const all = candidates.map(({ measures }) => measures);
  for (const measures of all) {
    measures.only_clue = report.bareness * Math.max(measures.frame ?? 0, measures.message ?? 0) ** 2;
  }
  const wanted = all.filter(({ supporting }) => !supporting);
  makeRelative(all, wanted.length > 0 ? wanted : all, ["text", "title", "quoted", "name"]);
  measureCalls(candidates.filter(({ measures }) => measures.callable && !measures.supporting));
  return candidates;
}
