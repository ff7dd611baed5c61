import type { RE2JS } from "re2js";
import { HiveError, messageOf } from "../../model/errors.ts";
import type { Literals } from "../../model/grep.ts";
import { LIMITS } from "../../model/limits.ts";
import { type Meter, Walk } from "./automaton.ts";
import { ANY, ASCII, charsMatching, complement, WORD_CLASS } from "./char-sets.ts";
import { literalsOf, quickToTry } from "./literals.ts";
import { parseLiteral, parseRegex } from "./parse.ts";
import { EXACT_IN_ASCII, mark, re2Syntax, type Target } from "./re2-syntax.ts";
import { type Boundary, type PatternTree, positionsIn, sizeOf, withoutCounts } from "./tree.ts";

export interface PatternOptions {
  regex?: boolean;
  ignore_case?: boolean;
  /** No word character may stand next to a match, as with ripgrep's `-w`. */
  word?: boolean;
}

const TARGETS = {
  ascii: { alphabet: ASCII, marked: false },
  unicode: { alphabet: ANY, marked: false },
  marked: { alphabet: ANY, marked: true },
} satisfies Record<string, Target>;

/** The matching that one call may do, and one line too, in characters: about a second of it. */
const MAX_WORK = 80_000_000;
/** After this much, other requests get their turn. */
const WORK_PER_TURN = 2_000_000;
/** To fetch it, and to look for the literals in it. */
const WORK_TO_READ_A_CHAR = 0.25;
const WORK_TO_MARK_A_CHAR = 15;
const WORK_PER_STEP_TO_LOCATE = 2;
/** On a line this long, a simpler pattern is tried first. */
const LONG_LINE_CHARS = 2000;

export interface FoundLines {
  /** `index` counts the text's lines from 0, and `matchEnd` is where the line's first match ends. */
  lines: { index: number; text: string; matchEnd: number }[];
  /** The lines on which the pattern took too long to tell whether it matches. */
  undecided: number[];
  /** The first line that was not tried, because the matcher is spent. */
  unread?: number;
}

const NOT_ASCII = /[^\0-\x7f]/;

/** The matcher for any of some patterns. Throws `invalid`, with the reason, for one that cannot be run. */
export async function compile(patterns: string | string[], options: PatternOptions = {}): Promise<Matcher> {
  const parse = options.regex ? parseRegex : parseLiteral;
  const parts = [patterns].flat().map((pattern) => parse(pattern.toWellFormed(), options.ignore_case ?? false));
  if (parts.some((part) => sizeOf(part) > LIMITS.patternSteps)) {
    const limit = `With its repetitions written out it may have ${LIMITS.patternSteps} characters`;
    throw new HiveError("invalid", `The pattern cannot be run: it is too large. ${limit}.`);
  }
  // Loaded here, so that commands which match nothing start no slower for it.
  const { RE2JS } = await import("re2js");
  return new Matcher({ is: "choice", parts }, options.word ?? false, (source) => RE2JS.compile(source));
}

/** Decides which lines a pattern matches. Its work is bounded, and it lets other requests in between. */
export class Matcher {
  readonly literals: Literals;
  readonly #meter: Meter = { work: 0 };
  #turnEnds = WORK_PER_TURN;
  readonly #tree: PatternTree;
  /** Matches every line that the pattern does, with far fewer states. */
  readonly #simpler: PatternTree;
  readonly #forAscii: Target;
  readonly #forOthers: Target;
  /** Finds the lines that are worth the engine's time. It has only short literals, so it cannot backtrack far. */
  readonly #finder: RegExp;
  readonly #programs = new Map<PatternTree, Map<Target, RE2JS>>();
  #locator?: RE2JS;

  constructor(
    readonly pattern: PatternTree,
    private readonly word: boolean,
    private readonly compileSource: (source: string) => RE2JS,
  ) {
    this.literals = literalsOf(pattern);
    this.#tree = word ? { is: "sequence", parts: [noWord("line-start"), pattern, noWord("line-end")] } : pattern;
    const simpler = withoutCounts(this.#tree);
    this.#simpler = sizeOf(simpler) < sizeOf(this.#tree) ? simpler : this.#tree;
    this.#finder = new RegExp((quickToTry(this.literals)[0] ?? []).map(inEitherCase).join("|"), "g");

    const atWords = positionsIn(pattern).filter((position) => !position.startsWith("line-"));
    this.#forAscii = atWords.every((position) => EXACT_IN_ASCII.has(position)) ? TARGETS.ascii : TARGETS.marked;
    this.#forOthers = atWords.length === 0 ? TARGETS.unicode : TARGETS.marked;
    this.#program(this.#tree, this.#forAscii);
  }

  /** Whether it has done all the work that one call may. */
  get isSpent(): boolean {
    return this.#meter.work > MAX_WORK;
  }

  /** The matching lines of a text, of those from the index `first` to `last`. */
  async linesIn(text: string, first = 0, last = Number.POSITIVE_INFINITY): Promise<FoundLines> {
    const found: FoundLines = { lines: [], undecided: [] };
    this.#meter.work += text.length * WORK_TO_READ_A_CHAR;
    if (this.#meter.work >= this.#turnEnds) await this.#endTurn();
    for (const [index, line] of this.#candidatesIn(text)) {
      if (index < first) continue;
      if (index > last) break;
      if (this.isSpent) return { ...found, unread: index };
      const target = NOT_ASCII.test(line) ? this.#forOthers : this.#forAscii;
      if (target.marked) this.#meter.work += line.length * WORK_TO_MARK_A_CHAR;
      const input = target.marked ? mark(line) : line;
      const limit = this.#meter.work + MAX_WORK;
      if (line.length > LONG_LINE_CHARS && this.#simpler !== this.#tree) {
        const trial = new Walk(this.#program(this.#simpler, target), input, this.#meter);
        if ((await this.#finish(trial, limit)) === false) continue;
      }
      const walk = new Walk(this.#program(this.#tree, target), input, this.#meter);
      const matches = walk.matches(this.#turnEnds) ?? (await this.#finish(walk, limit));
      const matchEnd = Math.round((walk.at * line.length) / (input.length || 1));
      if (matches) found.lines.push({ index, text: line, matchEnd });
      else if (matches === undefined) found.undecided.push(index);
    }
    return found;
  }

  /**
   * Where the matches of a line are, to show them, for as long as the matcher is not spent. Next to
   * a letter outside ASCII, `\b` may misplace one.
   */
  *rangesIn(line: string): Generator<[start: number, end: number]> {
    const write = (tree: PatternTree): string => re2Syntax(tree, TARGETS.unicode);
    const around = (end: Boundary): string => (this.word ? write(noWord(end)) : "");
    this.#locator ??= this.compileSource(`${around("line-start")}(${write(this.pattern)})${around("line-end")}`);
    const search = this.#locator.matcher(line);
    for (let from = 0; from < line.length; from = Math.max(from + 1, search.end(1))) {
      // This search cannot be interrupted, so it pays for its worst case first.
      this.#meter.work += (line.length - from) * sizeOf(this.pattern) * WORK_PER_STEP_TO_LOCATE;
      if (this.isSpent || !search.find(from)) return;
      if (search.end(1) > search.start(1)) yield [search.start(1), search.end(1)];
    }
  }

  /** The lines that have a literal, each with its index among the text's lines. */
  *#candidatesIn(text: string): Generator<[index: number, line: string]> {
    for (let start = 0, index = 0; start <= text.length; index++) {
      this.#finder.lastIndex = start;
      const found = this.#finder.exec(text)?.index;
      if (found === undefined) return;
      let end = endOfLine(text, start);
      for (; end < found; end = endOfLine(text, start)) {
        start = end + 1;
        index++;
      }
      yield [index, text.slice(start, end)];
      start = end + 1;
    }
  }

  /** Walks on in turns. Undefined when the meter reaches `limit` first. */
  async #finish(walk: Walk, limit: number): Promise<boolean | undefined> {
    while (this.#meter.work < limit) {
      const matches = walk.matches(this.#turnEnds);
      if (matches !== undefined) return matches;
      await this.#endTurn();
    }
    return undefined;
  }

  async #endTurn(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.#turnEnds = this.#meter.work + WORK_PER_TURN;
  }

  #program(tree: PatternTree, target: Target): RE2JS {
    const programs = this.#programs.get(tree) ?? new Map<Target, RE2JS>();
    let program = programs.get(target);
    if (program) return program;
    try {
      program = this.compileSource(re2Syntax(tree, target));
    } catch (error) {
      // Its message goes on to quote the pattern as it was rewritten for it.
      const reason = messageOf(error).replace(/^error parsing regexp: |: `.*/gs, "");
      throw new HiveError("invalid", `The pattern cannot be run: ${reason}. Use fewer or smaller repetitions.`);
    }
    this.#programs.set(tree, programs.set(target, program));
    return program;
  }
}

/** Not by the flag `i`, with which V8 takes `Ω|ω|Ω` for one letter and loses the ohm sign. */
function inEitherCase(literal: string): string {
  return escapeLiteral(literal).replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

/** An end of the line, or a character that is not part of a word. */
function noWord(end: Boundary): PatternTree {
  const set = complement(charsMatching(WORD_CLASS));
  return {
    is: "choice",
    parts: [
      { is: "position", position: end },
      { is: "char", set },
    ],
  };
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}

/** The source of a JavaScript expression that matches this text. */
export function escapeLiteral(literal: string): string {
  return literal.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
