/** Spends a budget of characters on the source of the best hits. */
import { clip } from "../../model/text.ts";
import { commentFlags } from "./comments.ts";

/** Stands on a line of its own for the lines that are left out. */
export const GAP = "…";

/** Less than this shows a signature and little else, which a hit's name nearly does. */
const LEAST_CHARS = 300;
/** A body that is this much over its share is still shown whole, since a gap would save little. */
const TOLERANCE = 1.3;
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
  /** Its claim on the budget, against the others'. */
  weight: number;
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

/** How many hits, from the best on, can each have a share worth showing. */
export function affordable(weights: number[], budget: number): number {
  let total = 0;
  const first = weights.findIndex((weight, at) => {
    total += weight;
    return budget === 0 || (at > 0 && (budget * weight) / total < LEAST_CHARS);
  });
  return first < 0 ? weights.length : first;
}

/**
 * An excerpt for each body that the budget reaches. No line is given twice: the lines of a definition
 * that lies within another are its own. Short bodies go first, so that long ones get what they leave.
 */
export function excerptsOf(bodies: Body[], budget: number): (Excerpt | undefined)[] {
  const taken = new Set<string>();
  const pending = bodies
    .toSorted((a, b) => a.lines.length - b.lines.length)
    .map((body) => {
      const lines = weighLines(body).filter(({ number }) => !taken.has(`${body.version} ${number}`));
      for (const { number } of lines) taken.add(`${body.version} ${number}`);
      return { body, lines, chars: charsOf(excerptOf(lines).content) };
    })
    .sort((a, b) => a.chars / a.body.weight - b.chars / b.body.weight);

  const excerpts = new Map<Body, Excerpt>();
  let charsLeft = budget;
  let weightLeft = bodies.reduce((sum, { weight }) => sum + weight, 0);
  for (const { body, lines, chars } of pending) {
    const share = Math.min(charsLeft, (charsLeft * body.weight) / weightLeft);
    const shown = chars <= Math.min(charsLeft, share * TOLERANCE) ? lines : bestLines(lines, share);
    const excerpt = excerptOf(shown);
    if (shown.length > 0) excerpts.set(body, excerpt);
    charsLeft -= charsOf(excerpt.content);
    weightLeft -= body.weight;
  }
  return bodies.map((body) => excerpts.get(body));
}
