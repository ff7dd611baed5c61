import type { Structure } from "../parser.ts";

/** Counts a syntax tree's tokens as they are made. Memory follows them, and one character can make hundreds. */
export class TokenAllowance {
  #spent = 0;

  constructor(readonly most: number) {}

  spend(): void {
    if (++this.#spent > this.most) throw new TooManyTokens(`made of over ${this.most.toLocaleString("en")} tokens`);
  }
}

class TooManyTokens extends Error {}

/**
 * Runs a format's parser within its bounds. A file that is too long, too dense, or nested deeper than the library's
 * recursion goes, gets no structure and a diagnostic.
 */
export async function withinLimits(
  text: string,
  maxCharacters: number,
  parse: () => Promise<Structure>,
): Promise<Structure> {
  if (text.length > maxCharacters) return linesOnly(`longer than ${maxCharacters.toLocaleString("en")} characters`);
  try {
    return await parse();
  } catch (error) {
    if (error instanceof TooManyTokens) return linesOnly(error.message);
    if (error instanceof RangeError) return linesOnly("nested too deeply");
    throw error;
  }
}

function linesOnly(cause: string): Structure {
  return { definitions: [], diagnostics: [`The file is ${cause}, so it is indexed by lines only.`] };
}
