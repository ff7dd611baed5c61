/** Reads the source of the best hits, and says which of its lines matter to the report. */
import { type CodeStore, isDefinition, type LineRange } from "../../model/code.ts";
import { isCallable } from "../rank/name-measures.ts";
import { identifiersOf, tokensOf } from "../rank/tokenizer.ts";
import type { WeighedTerm } from "../rank/weighed-terms.ts";
import type { Body } from "./excerpts.ts";
import type { Likely } from "./likelihood.ts";
import { templateMatcher } from "./messages.ts";
import type { ReadCandidate } from "./reading.ts";
import type { Report } from "./report.ts";

/** Of a function that is longer than this, only the stretch that matched is read. */
const MAX_LINES = 2000;
/** A type of up to this many lines is shown with its members. */
const SHORT_TYPE_LINES = 30;
/** No budget reaches further down. */
const MAX_BODIES = 20;
/** What a line is worth when a frame points at it or it makes a message of the report. Its words give at most 1. */
const POINTED_WORTH = 3;
const MESSAGE_WORTH = 2;

/** The members of a class are hits of their own, so it is shown by its head. */
function rangeOf({ span, passages }: ReadCandidate): LineRange {
  const { version, start_line, end_line } = span;
  if (isCallable(span) && end_line - start_line < MAX_LINES) return { version, start_line, end_line };
  const read = passages[0]?.span ?? span;
  const last = end_line - start_line < SHORT_TYPE_LINES ? end_line : Math.max(read.start_line, read.text_end);
  return { version, start_line: read.start_line, end_line: last };
}

function lineWeigher(terms: WeighedTerm[], report: Report): (text: string) => number {
  const worths = new Map(terms.map((term) => [term.token, term.spanRarity * (term.emphasis + Number(term.isInTitle))]));
  const most = Math.max(1, ...worths.values());
  const messageWords = templateMatcher(report.text);
  return (text) => {
    const tokens = new Set(identifiersOf(text).flatMap((name) => [...tokensOf(name).words, ...tokensOf(name).wholes]));
    const worth = [...tokens].reduce((sum, token) => sum + (worths.get(token) ?? 0), 0);
    return worth / (worth + most) + (worth > 0 && messageWords(text) > 0 ? MESSAGE_WORTH : 0);
  };
}

/** A body for each of the leading hits. One round trip. */
export async function readBodies(
  code: Pick<CodeStore, "lines">,
  hits: Likely<ReadCandidate>[],
  { terms, report, budget }: { terms: WeighedTerm[]; report: Report; budget: number },
): Promise<Body[]> {
  const leading = budget > 0 ? hits.slice(0, MAX_BODIES) : [];
  const ranges = leading.map(rangeOf);
  const texts = await code.lines(ranges);
  const worthOfWords = lineWeigher(terms, report);
  return leading.map(({ span, pointedLines, likelihood }, at) => {
    const start_line = ranges[at]?.start_line ?? 1;
    return {
      version: span.version,
      start_line,
      name_line: isDefinition(span) && span.name_line >= start_line ? span.name_line : undefined,
      lines: texts[at] ?? [],
      likelihood,
      worthOf: (text, line) => worthOfWords(text) + (pointedLines.includes(line) ? POINTED_WORTH : 0),
    };
  });
}
