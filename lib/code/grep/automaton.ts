/**
 * Walks RE2's automaton over a line a character at a time. The engine's own loop cannot be
 * interrupted, and on a long line some patterns keep it busy for many seconds.
 */
import type { RE2JS } from "re2js";

/** What matching has cost, in characters. A Worker's clock stands still while it computes. */
export interface Meter {
  work: number;
}

interface State {
  isMatch: boolean;
  nfaStates: number[];
  /** The states that have been reached from this one, by class of character. */
  next: (State | null)[] | null;
}

/** What it costs to build a state, in characters that could be matched in that time. */
const WORK_PER_STATE = 400;
const WORK_PER_STATE_AND_STEP = 20;

/** The engine's own constants, which it does not export. package.json pins its version. */
const UNANCHORED = 0;
const END_OF_TEXT = -1;
const AT_START_OF_TEXT = { context: () => 4 };

export class Walk {
  /** How much of the line has been read. */
  at = 0;
  readonly #automaton: ReturnType<RE2JS["re2"]>["dfa"];
  #state: State;

  constructor(
    program: RE2JS,
    private readonly line: string,
    private readonly meter: Meter,
  ) {
    this.#automaton = program.re2().dfa;
    this.#state = this.#automaton.start(AT_START_OF_TEXT, 0);
  }

  /** Whether the line matches. Undefined when the meter reached `until` first: ask again to go on. */
  matches(until: number): boolean | undefined {
    const { line, meter } = this;
    const automaton = this.#automaton;
    while (this.at < line.length) {
      if (meter.work++ >= until) return undefined;
      const char = line.codePointAt(this.at) ?? 0;
      const charClass: number = automaton.runeClass(char);
      this.#state = this.#state.next?.[charClass] ?? this.#build(charClass, char);
      // The automaton learns of a match one character after its end.
      if (this.#state.isMatch) return true;
      this.at += char > 0xffff ? 2 : 1;
    }
    const { numClasses } = automaton;
    return (this.#state.next?.[numClasses] ?? this.#build(numClasses, END_OF_TEXT)).isMatch;
  }

  #build(charClass: number, char: number): State {
    const automaton = this.#automaton;
    const stepFrom = (state: State): State => automaton.step(state, charClass, char, UNANCHORED);
    // A step gives nothing when the states have filled their memory.
    const next = stepFrom(this.#state) ?? stepFrom(automaton.resetCache(this.#state));
    const steps = Math.max(this.#state.nfaStates.length, next.nfaStates.length);
    this.meter.work += WORK_PER_STATE + WORK_PER_STATE_AND_STEP * steps;
    return next;
  }
}
