import type { RE2JS } from "re2js";
import { HiveError, messageOf } from "../../model/errors.ts";
import type { Literals } from "../../model/grep.ts";
import { LIMITS } from "../../model/limits.ts";
import { ANY, ASCII, charsMatching, complement, WORD_CLASS } from "./char-sets.ts";
import { literalsOf } from "./literals.ts";
import { parseLiteral, parseRegex } from "./parse.ts";
import { EXACT_IN_ASCII, mark, re2Syntax, type Target } from "./re2-syntax.ts";
import { type Boundary, type PatternTree, positionsIn, sizeOf } from "./tree.ts";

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

/** What it costs the engine to build one state of its automaton, in characters that it could match in that time. */
const WORK_PER_STATE = 500;
const WORK_PER_STATE_AND_STEP = 10;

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

/** Decides which lines a pattern matches, in time that is linear in their length. */
export class Matcher {
  readonly literals: Literals;
  /** What the matching has cost so far, in characters. A Worker's clock stands still while it computes. */
  work = 0;
  readonly #tree: PatternTree;
  readonly #size: number;
  readonly #forAscii: Target;
  readonly #forOthers: Target;
  /** Finds the lines that are worth the engine's time. It has only short literals, so it cannot backtrack far. */
  readonly #finder: RegExp;
  readonly #programs = new Map<Target, RE2JS>();
  #locator?: RE2JS;

  constructor(
    private readonly pattern: PatternTree,
    private readonly word: boolean,
    private readonly compileSource: (source: string) => RE2JS,
  ) {
    this.literals = literalsOf(pattern);
    this.#tree = word ? { is: "sequence", parts: [noWord("line-start"), pattern, noWord("line-end")] } : pattern;
    this.#size = sizeOf(pattern);
    this.#finder = new RegExp((this.literals[0] ?? []).map(escapeLiteral).join("|"), "gi");

    const atWords = positionsIn(pattern).filter((position) => !position.startsWith("line-"));
    this.#forAscii = atWords.every((position) => EXACT_IN_ASCII.has(position)) ? TARGETS.ascii : TARGETS.marked;
    this.#forOthers = atWords.length === 0 ? TARGETS.unicode : TARGETS.marked;
    this.#program(this.#forAscii);
  }

  /** The matching lines of a text, each with its index among the text's lines. */
  *linesIn(text: string): Generator<[index: number, line: string]> {
    const isAscii = !NOT_ASCII.test(text);
    let index = 0;
    for (let start = 0; start <= text.length; index++) {
      const found = this.#nextCandidate(text, start);
      if (found < 0) return;
      let end = endOfLine(text, start);
      for (; end < found; end = endOfLine(text, start)) {
        start = end + 1;
        index++;
      }
      const line = text.slice(start, end);
      if (this.#matches(line, isAscii || !NOT_ASCII.test(line))) yield [index, line];
      start = end + 1;
    }
  }

  /** Where the matches of a line are, to show them. Next to a letter outside ASCII, `\b` may misplace one. */
  *rangesIn(line: string): Generator<[start: number, end: number]> {
    const write = (tree: PatternTree): string => re2Syntax(tree, TARGETS.unicode);
    const around = (end: Boundary): string => (this.word ? write(noWord(end)) : "");
    this.#locator ??= this.compileSource(`${around("line-start")}(${write(this.pattern)})${around("line-end")}`);
    const search = this.#locator.matcher(line);
    for (let from = 0; from < line.length && search.find(from); from = Math.max(from + 1, search.end(1))) {
      if (search.end(1) > search.start(1)) yield [search.start(1), search.end(1)];
    }
  }

  #nextCandidate(text: string, from: number): number {
    if (this.literals.length === 0) return from;
    this.#finder.lastIndex = from;
    return this.#finder.exec(text)?.index ?? -1;
  }

  #matches(line: string, isAscii: boolean): boolean {
    const target = isAscii ? this.#forAscii : this.#forOthers;
    const program = this.#program(target);
    const input = target.marked ? mark(line) : line;
    const { dfa } = program.re2();
    const statesBefore = dfa.stateCount;
    const matches = program.test(input);
    // The engine drops its states when they fill their memory. Then any character may have made one.
    const newStates = dfa.stateCount < statesBefore ? input.length : dfa.stateCount - statesBefore;
    this.work += input.length + newStates * (WORK_PER_STATE + WORK_PER_STATE_AND_STEP * Math.min(this.#size, 100));
    return matches;
  }

  #program(target: Target): RE2JS {
    let program = this.#programs.get(target);
    try {
      program ??= this.compileSource(re2Syntax(this.#tree, target));
    } catch (error) {
      // Its message goes on to quote the pattern as it was rewritten for it.
      const reason = messageOf(error).replace(/^error parsing regexp: |: `.*/gs, "");
      throw new HiveError("invalid", `The pattern cannot be run: ${reason}. Use fewer or smaller repetitions.`);
    }
    this.#programs.set(target, program);
    return program;
  }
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
