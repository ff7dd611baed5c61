import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { CharSet } from "./char-sets.ts";

/** `\w` alone has 800 ranges, which take time to fold and to compile wherever it is written. */
const MAX_RANGES = 100_000;

/** A pattern's text, the place that its parser has reached, and the flags that hold there. */
export class Reader {
  at = 0;
  #depth = 0;
  #ranges = 0;

  constructor(
    private readonly text: string,
    /** `spaced` is the flag `x`, under which white space and `#` comments mean nothing. */
    public flags: { ignoreCase: boolean; spaced: boolean; lazy: boolean },
  ) {}

  /** Whether `token`, a sticky expression, matches here. */
  sees(token: RegExp): boolean {
    token.lastIndex = this.at;
    return token.test(this.text);
  }

  /** Moves past `token`, a sticky expression, if it matches here. */
  take(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.at;
    const match = token.exec(this.text) ?? undefined;
    if (match) this.at = token.lastIndex;
    return match;
  }

  skipSpace(): void {
    if (this.flags.spaced) this.take(/(?:\s|#.*)*/y);
  }

  /** Reads what is inside a group or a class. */
  nested<Result>(read: () => Result): Result {
    if (++this.#depth > LIMITS.patternNesting) this.refuse(`it nests more than ${LIMITS.patternNesting} deep`);
    const result = read();
    this.#depth--;
    return result;
  }

  /** Gives the set back, unless the pattern's classes have become too many. */
  counted(set: CharSet): CharSet {
    this.#ranges += set.length;
    return this.#ranges > MAX_RANGES ? this.refuse("it has too many large classes; use a count, as in \\w{80}") : set;
  }

  refuse(reason: string, at = this.at): never {
    const advice = "To find the text as it is written, leave out `regex`.";
    throw new HiveError("invalid", `The pattern cannot be run: ${reason} (at character ${at + 1}). ${advice}`);
  }
}
