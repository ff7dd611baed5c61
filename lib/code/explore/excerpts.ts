/** Spends a budget of characters on the source of the best hits. */
import { clip } from "../../model/text.ts";
import { commentFlags } from "./comments.ts";

/** Stands on a line of its own for the lines that are left out. */
export const GAP = "…";

/** The budget is a ceiling. A hit is shown while the source so far stays within this part of it. */
const USUAL_SHARE = 0.48;
/** A likely hit may go this much further to be whole. If that is not enough, it is cut to this part of what is left. */
const LEEWAY_SHARE = 0.15;
const CUT_SHARE = 0.5;
/** A hit that is this likely against the best is worth an excerpt when it does not fit whole. */
const LIKELY = 0.4;
/** Less than this shows a signature and little else, which a hit's name nearly does. */
const LEAST_CHARS = 400;
/** A body with more comment than this keeps only the first line of each. The best hit keeps more. */
const COMMENT_CHARS = { best: 800, others: 160 };
const MAX_LINE_CHARS = 240;
const MAX_SIGNATURE_LINES = 4;
/** What is left of a line's worth for its neighbour, so that a match comes with its surroundings. */
const NEIGHBOUR_WORTH = 0.8;
/** Prose has the words of a question, but the code is what answers it. */
const COMMENT_WORTH = 0.15;
/** Every line of code is worth something, and the start of a body a little more than its end. */
const BASE_WORTH = 0.1;

export interface Body {
  version: number;
  start_line: number;
  /** The line with the definition's name, if it is one. */
  name_line?: number;
  lines: string[];
  /** Against the best hit's, from 0 to 1. */
  likelihood: number;
  /** How much one line has to do with the question, from 0 up. */
  worthOf(text: string, line: number): number;
}

export interface Excerpt {
  content: string;
  /** The first and last line of each stretch of `content`. A `GAP` stands between them. */
  content_ranges: [number, number][];
}

interface Line {
  number: number;
  text: string;
  worth: number;
  isComment: boolean;
}

/** As JSON, so that a budget which fits a reply is never overrun by escapes. */
const charsOf = (text: string): number => JSON.stringify(text).length;

/** From the name to where its brackets close. */
function signatureOf({ lines, start_line, name_line }: Body): number[] {
  if (name_line === undefined) return [];
  const numbers: number[] = [];
  let open = 0;
  for (const text of lines.slice(name_line - start_line).slice(0, MAX_SIGNATURE_LINES)) {
    numbers.push(name_line + numbers.length);
    open += text.split("(").length - text.split(")").length;
    if (open <= 0) break;
  }
  return numbers;
}

function weighLines(body: Body): Line[] {
  const isComment = commentFlags(body.lines);
  const factor = (at: number): number => (isComment[at] ? COMMENT_WORTH : 1);
  const worths = body.lines.map((text, at) => body.worthOf(text, body.start_line + at) * factor(at));
  const spread = (at: number, from: number): void => {
    worths[at] = Math.max(worths[at] ?? 0, (worths[from] ?? 0) * NEIGHBOUR_WORTH);
  };
  for (let at = 1; at < worths.length; at++) spread(at, at - 1);
  for (let at = worths.length - 2; at >= 0; at--) spread(at, at + 1);

  const signature = signatureOf(body);
  return body.lines.map((text, at) => {
    const number = body.start_line + at;
    const worth = ((worths[at] ?? 0) + BASE_WORTH * (2 - at / worths.length)) * factor(at);
    return {
      number,
      text: clip(text, MAX_LINE_CHARS),
      isComment: isComment[at] === true && !signature.includes(number),
      worth: signature.includes(number) ? Number.MAX_VALUE : worth,
    };
  });
}

function excerptOf(lines: Line[]): Excerpt {
  const content_ranges: Excerpt["content_ranges"] = [];
  const texts: string[] = [];
  for (const { number, text } of lines) {
    const range = content_ranges.at(-1);
    if (range?.[1] === number - 1) range[1] = number;
    else if (content_ranges.push([number, number]) > 1) texts.push(GAP);
    texts.push(text);
  }
  return { content: texts.join("\n"), content_ranges };
}

/** The worthiest lines whose excerpt has at most `chars` characters, in their order. */
function bestLines(lines: Line[], chars: number): Line[] {
  const chosen = new Set<number>();
  let used = 0;
  for (const { number, text } of lines.toSorted((a, b) => b.worth - a.worth)) {
    // A line on its own makes a gap, and one between two stretches closes one.
    const gaps = 1 - Number(chosen.has(number - 1)) - Number(chosen.has(number + 1));
    used += charsOf(text) + gaps * charsOf(GAP);
    if (used > chars) break;
    chosen.add(number);
  }
  return lines.filter(({ number }) => chosen.has(number));
}

/** All the code, and of long comments their first line of words. */
function withShortComments(lines: Line[], commentChars: number): Line[] {
  const comments = lines.filter(({ isComment }) => isComment);
  if (comments.reduce((chars, { text }) => chars + text.length, 0) <= commentChars) return lines;
  let hasWords = false;
  return lines.filter(({ isComment, text }) => {
    if (!isComment) hasWords = false;
    else if (hasWords || !/\w/.test(text)) return false;
    else hasWords = true;
    return true;
  });
}

/**
 * The code of the likeliest bodies, whole, since the line that is left out may be the faulty one. Only a likely body
 * that does not fit is cut. The best come first, and no line is given twice.
 */
export function excerptsOf(bodies: Body[], budget: number): (Excerpt | undefined)[] {
  const taken = new Set<string>();
  let spent = 0;
  return bodies.map((body, at) => {
    const usual = budget * USUAL_SHARE - spent;
    const isLikely = at === 0 || (body.likelihood >= LIKELY && usual >= LEAST_CHARS);
    const room = at === 0 ? budget : usual + (isLikely ? budget * LEEWAY_SHARE : 0);
    const own = weighLines(body).filter(({ number }) => !taken.has(`${body.version} ${number}`));
    let lines = withShortComments(own, COMMENT_CHARS[at === 0 ? "best" : "others"]);
    if (charsOf(excerptOf(lines).content) > room) {
      lines = isLikely ? bestLines(own, Math.min(room, Math.max(LEAST_CHARS, usual * CUT_SHARE))) : [];
    }
    if (lines.length === 0) return undefined;
    for (const { number } of lines) taken.add(`${body.version} ${number}`);
    const excerpt = excerptOf(lines);
    spent += charsOf(excerpt.content);
    return excerpt;
  });
}
