/** Finds the type that a place asks for, which `new()` and `.empty()` leave out. */
import { type Capture, type Match, type Matches, nameOf } from "./captures.ts";
import type { Language } from "./language.ts";
import type { Outline, Region } from "./outline.ts";
import { lastAtOrBefore, type Source } from "./source.ts";

/** Room for an indentation, and for the accessors between a property's name and its value. */
const LOOK_BACK = 80;

export class ExpectedTypes {
  #declarations?: Match[];

  constructor(private readonly file: { language: Language; source: Source; matches: Matches; outline: Outline }) {}

  /** The type of the variable that the value at an offset starts, or of the function that returns it. */
  at(offset: number): Capture | undefined {
    const { source, outline, language } = this.file;
    const before = source.text.slice(Math.max(0, offset - LOOK_BACK), offset).trimEnd();
    if (/[^=!<>]=$/.test(before)) return this.#ofVariable(offset);
    if (!/(?:\breturn|=>|\{)$/.test(before)) return undefined;
    // A `return` leaves the blocks around it, except where a block is a function.
    const isBlock = ({ match }: Region): boolean =>
      match?.role === "scope" && source.text[match.node.start] === "{" && !language.hasTrailingBlocks;
    let region = outline.regionAt(offset);
    while (region.outer && before.endsWith("return") && isBlock(region)) region = region.outer;
    return region.definition?.kind === "method" || region.definition?.kind === "function" || !before.endsWith("{")
      ? region.match?.parts.type
      : undefined;
  }

  #ofVariable(offset: number): Capture | undefined {
    const { matches, source } = this.file;
    const position = (match: Match): number => nameOf(match).end;
    this.#declarations ??= [...matches.definition, ...matches.local]
      .filter(({ parts }) => parts.type)
      .sort((a, b) => position(a) - position(b));
    const last = this.#declarations[lastAtOrBefore(this.#declarations, offset, position)];
    const type = last?.parts.type;
    if (!last || !type) return undefined;
    const between = source.text.slice(Math.max(position(last), type.end), offset);
    return /^\s*(?:\{[\w\s;]*\}\s*)?=\s*$/.test(between) ? type : undefined;
  }
}
