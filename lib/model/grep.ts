import type { LineRange } from "./code.ts";
import type { FileWithGap } from "./gaps.ts";
import type { ListedFile, View } from "./view.ts";

/**
 * What a line must have to be worth reading: from every clause, at least one of its literals. ASCII letters are in
 * lower case, and stand for either case. With no clauses, any line may match.
 */
export type Literals = string[][];

/** Some lines of a file that may hold a match. */
export interface Stretch extends LineRange {
  bytes: number;
}

/** Whole lines as they are stored. They overlap a stretch, and may reach past either end of it. */
export interface FoundBlock {
  /** That stretch's index among those asked for. */
  stretch: number;
  start_line: number;
  /** Null when the reply had no room left. */
  text: string | null;
}

/** How much one reply may hold. */
export interface Room {
  chars: number;
  blocks: number;
}

export interface DefinitionRange extends LineRange {
  qualified_name: string;
}

/** Calls made in one tick share a round trip. */
export interface GrepStore {
  /**
   * The stretches, on any ref of the view's project, that may have the literals. Undefined when the index cannot
   * narrow them down to `most`: the literals are too short or too common, or it is not built yet.
   */
  candidates(view: View, literals: Literals, most: number): Promise<(Stretch & { file: ListedFile })[] | undefined>;
  /** The blocks of these stretches, in order. The first always comes with its text. */
  blocks(stretches: LineRange[], room: Room): Promise<FoundBlock[]>;
  /** The first files by path whose stored text lacks something. */
  gaps(view: View, most: number): Promise<{ files: FileWithGap[]; isAll: boolean }>;
  /** The definitions that overlap these lines, outer ones first. */
  definitionsAround(ranges: LineRange[]): Promise<DefinitionRange[]>;
}
