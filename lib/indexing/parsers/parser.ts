import type { FileReferences } from "../../model/references.ts";
import type { Definition } from "../../model/structure.ts";

/** A part of a notebook. It runs to the next. */
export interface Cell {
  name: string;
  start_line: number;
}

export interface Structure {
  /** In source order, each after its parent. */
  definitions: Definition[];
  references?: FileReferences;
  /** What is outside the definitions is cut into spans at these, and named by them. */
  cells?: Cell[];
  /** For an extension that several languages share: the one that this file is in. */
  language?: string;
  /** Why some structure was lost, in words for the user. Any entry makes the file `partial`. */
  diagnostics: string[];
  /** Structure was lost for a reason that may pass, such as a time limit, so the next ingest tries again. */
  provisional?: boolean;
}

/** One language or format. lib/model/formats.ts says which files it gets. */
export interface Parser {
  /** For a format that is not text: the text that is stored and parsed in place of its bytes. */
  extractText?(bytes: Uint8Array): Promise<string>;
  /**
   * `text` has no byte-order mark, and its lines end in `\n`. Bad text gives diagnostics. Whatever is thrown, such as
   * a grammar that does not load, counts as a failure that may pass, and the next ingest tries the file again.
   */
  parse(text: string, path: string): Promise<Structure>;
}

/** Thrown by `extractText` when the fault is in the file, so that trying again is useless. The message says why. */
export class UnreadableDocument extends Error {}

/** Thrown when a file is not worth more work. The message says why, as in "it nests too deeply". */
export class TooComplex extends Error {}

export function indexedByLines({ message }: TooComplex): Structure {
  return { definitions: [], diagnostics: [`Indexed as plain lines, because ${message}.`], provisional: false };
}
