/** Reads a question, a task or a whole bug report into the things that can be looked for in code. */
import { spelledWordsOf } from "../rank/file-name.ts";
import { STOP_WORDS, word } from "../rank/matches.ts";
import type { Mention, Question, Term } from "../rank/question.ts";
import { identifiersOf, tokenize, tokensOf } from "../rank/tokenizer.ts";
import { withoutRoutine } from "./logs.ts";
import { messagesIn } from "./messages.ts";
import { asPlainText, withoutNoise } from "./noise.ts";
import { type Frame, framesIn } from "./stack-traces.ts";

/** A first line longer than this is a paragraph, of which the start stands for a title. */
const TITLE_CHARS = 300;
/** Each costs a look-up. The title's come first, then the quoted, then the repeated. */
const MAX_WORDS = 100;
const MAX_NAMES = 100;
const MAX_MEMBERS = 40;
const MAX_RUNS = 24;
const MAX_PATHS = 30;
/** A path is matched by its end. */
const MAX_SEGMENTS = 10;
/** With this many words of its own, a report describes its subject about as well as a trace points at it. */
const DESCRIPTION_WORDS = 15;
/** Pasted code or output with more words than this counts for less with each. */
const PASTED_WORDS = 30;
/** What a name is worth as a mention when nothing but its spelling says that it is one. */
const PLAIN_WORD_CERTAINTY = 0.25;

/** What people say in any report or question, whatever it is about. */
const CHATTER = new Set([
  ...STOP_WORDS,
  ...tokenize(`about actual actually after again all also am any because been before behavior behaviour being
    bug but could describe description did doesn don example expect expected following get gives had happen has
    have here however if issue just like me minimal more my no not now one only other our please problem
    reproduce same seems should since so some steps such sure than thanks their them then there these they think
    those tried try use using very want was we were while who why will work would you your`).words,
]);

/** A file or folder that a task is tied to, or a place in that file. */
export interface ReportAnchor {
  path: string;
  name?: string;
  line?: number;
}

export interface Report extends Question {
  /** From 0 to 1: how nearly it is a trace or a message alone, with no description. */
  bareness: number;
  /** What may be a file or a module, as segments: `src/cart.py`, `shop.cart`. */
  paths: string[][];
  frames: Frame[];
  anchors: ReportAnchor[];
  /** All of the text that is not noise. */
  text: string;
  /** Its stems, in order. */
  sequence: string[];
}

function countsOf(tokens: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  return counts;
}

/** The stems of a text, and its identifiers of several words whole. */
function termsOf(text: string): string[] {
  return identifiersOf(text).flatMap((identifier) => {
    const { words, wholes } = tokensOf(identifier);
    return words.length > 1 ? [...words, ...wholes] : words;
  });
}

const isTelling = (token: string): boolean => !CHATTER.has(token) && !/^(?:[a-z]|\d{1,2})$/.test(token);

const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;

/** What the reporter wrote, and did not paste. Lines of a trace are indented, or have a line number. */
function proseOf(text: string): string {
  const lines = text.replace(CODE_BLOCK, "").split("\n");
  return lines.filter((line) => !/^[ \t]|(?::|line )\d/.test(line)).join("\n");
}

function tellingTermsOf(title: string, text: string): Term[] {
  const inTitle = new Set(termsOf(title));
  const quoted = new Set(
    termsOf(
      text
        .replace(CODE_BLOCK, "")
        .match(/`[^`\n]+`/g)
        ?.join(" ") ?? "",
    ),
  );
  const inProse = countsOf(termsOf(`${title}\n${proseOf(text.slice(title.length))}`));
  const counts = countsOf(termsOf(text));
  const pastedWorth = Math.min(1, Math.sqrt(PASTED_WORDS / Math.max(1, counts.size - inProse.size)));
  const emphasisOf = (token: string, count: number): number => {
    const own = inProse.has(token) ? 1 + Math.log(inProse.get(token) ?? 1) : 0;
    return own + pastedWorth * Math.max(0, 1 + Math.log(count) - own);
  };
  const stems = new Set(tokenize(text).words);
  const spellings = new Map(spelledWordsOf(title).map(({ token, spelling }) => [token, spelling]));
  const all = [...counts].map(
    ([token, count]): Term => ({
      token,
      spelling: spellings.get(token) ?? token,
      match: word(token),
      type: stems.has(token) ? "word" : "whole",
      emphasis: emphasisOf(token, count),
      isInTitle: inTitle.has(token),
      isQuoted: quoted.has(token),
    }),
  );
  const telling = all.filter(({ token }) => isTelling(token));
  const kept = telling.length > 0 ? telling : all;
  const ofBody = kept
    .filter(({ isInTitle }) => !isInTitle)
    .sort((a, b) => Number(b.isQuoted) - Number(a.isQuoted) || b.emphasis - a.emphasis);
  return [...kept.filter(({ isInTitle }) => isInTitle), ...ofBody].slice(0, MAX_WORDS);
}

/** Each two telling words in a row, with the one word between them if there is one. */
function runsOf(text: string): string[][] {
  const { words } = tokenize(text);
  return words.flatMap((first, at) => {
    const length = [2, 3].find((size) => isTelling(words[at + size - 1] ?? "a"));
    return isTelling(first) && length ? [words.slice(at, at + length)] : [];
  });
}

/** A name that is quoted, called, or has a dot on one side. */
const WRITTEN_AS_CODE = /(?<=`)\w+|(?<=[\w)\]]\.|::|->|@)\w+|\b\w+(?=[(`]|\.\w|::)/g;
const CAPITAL_WITHIN_SENTENCE = /(?<=[a-z,] )[A-Z]\w+/g;

function namesOf(title: string, text: string): Report["names"] {
  const marked = [WRITTEN_AS_CODE, CAPITAL_WITHIN_SENTENCE].flatMap((pattern) => text.match(pattern) ?? []);
  const asCode = new Set(marked);
  const inTitle = new Set(identifiersOf(title));
  const mentions = [...new Set(identifiersOf(text))].flatMap((name): [string, Mention][] => {
    const { words } = tokensOf(name);
    const isCode = asCode.has(name) || words.length > 1 || name.includes("_");
    if (name.length < 2 || /^\d/.test(name) || !(isCode || words.some(isTelling))) return [];
    return [[name, { certainty: isCode ? 1 : PLAIN_WORD_CERTAINTY, isInTitle: inTitle.has(name) }]];
  });
  mentions.sort(([, a], [, b]) => Number(b.isInTitle) - Number(a.isInTitle) || b.certainty - a.certainty);
  return new Map(mentions.slice(0, MAX_NAMES));
}

function barenessOf(text: string): number {
  const prose = proseOf(text);
  return 1 / (1 + (new Set(termsOf(prose).filter(isTelling)).size / DESCRIPTION_WORDS) ** 2);
}

function distinct<Item>(items: Item[], most: number): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()].slice(0, most);
}

export function readReport(typed: string, anchors: ReportAnchor[] = []): Report {
  const pasted = asPlainText(typed);
  const [firstLine = ""] = pasted.split("\n", 1);
  const whole = firstLine + withoutRoutine(pasted.slice(firstLine.length));
  const body = withoutNoise(whole.slice(firstLine.length));
  const text = firstLine + body;
  const messages = messagesIn(text);
  // A pasted Python trace says nothing in its first line, and what went wrong in its last.
  const title = (/^(?:```|Traceback )/.test(firstLine) ? (messages[0] ?? "") : firstLine).slice(0, TITLE_CHARS);

  const runs = [title, ...messages].flatMap((line, at) =>
    runsOf(line).map((tokens) => ({ tokens, isInTitle: at === 0 })),
  );
  const members = [...text.matchAll(/\b(\w+)(?:\(\))?(?:\.|::|#|->)(?=(\w+))/g)];
  const paths = whole.match(/(?<![\w-])[\w-]+(?:(?:[./\\]|::)[\w-]+)+/g) ?? [];
  return {
    title,
    isShort: body.trim() === "",
    bareness: barenessOf(text),
    terms: tellingTermsOf(title, text),
    symbol: body.trim() === "" && /^[\w.:#]+(?:\(\))?$/.test(title) ? identifiersOf(title) : undefined,
    runs: distinct(runs, MAX_RUNS),
    names: namesOf(title, text),
    members: distinct(
      members.map(([, owner = "", name = ""]): [string, string] => [owner, name]),
      MAX_MEMBERS,
    ),
    paths: distinct(
      paths
        .filter((path) => /^\D/.test(path) || path.includes("/"))
        .map((path) => path.split(/[./\\]|::/).slice(-MAX_SEGMENTS)),
      MAX_PATHS,
    ),
    frames: framesIn(whole),
    anchors,
    text,
    sequence: tokenize(text).words,
  };
}
