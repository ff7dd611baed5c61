import type { Literals } from "../../model/grep.ts";

/** A bit for each character of the text at most, within these powers of two. */
const FEWEST_BITS_LOG = 13;
const MOST_BITS_LOG = 22;
/** A large file has nearly every common run of three characters, so runs of six are noted too. */
const SHORT_RUN = 3;
const LONG_RUN = 6;
/** The bit in which an ASCII letter's cases differ. Other characters that it confuses only cost a read. */
const SMALL_LETTER = 0x20;
const NOT_ASCII = /[^\0-\x7f]/;

/** A Bloom filter of a text. It may take a literal for present that is not, but never the reverse. */
export class TextFilter {
  readonly #bits: Uint8Array;
  readonly #bitsLog: number;
  readonly #isAscii: boolean;

  constructor(text: string) {
    this.#bitsLog = Math.max(FEWEST_BITS_LOG, Math.min(MOST_BITS_LOG, Math.floor(Math.log2(text.length))));
    this.#bits = new Uint8Array(2 ** this.#bitsLog / 8);
    this.#isAscii = !NOT_ASCII.test(text);
    setBits(this.#bits, this.#bitsLog, text);
  }

  get bytes(): number {
    return this.#bits.length;
  }

  /** False only when no line of the text can match a pattern with these literals. */
  mayMatch(literals: Literals): boolean {
    return literals.every((clause) => clause.some((literal) => this.#mayHave(literal)));
  }

  #mayHave(literal: string): boolean {
    if (this.#isAscii && NOT_ASCII.test(literal)) return false;
    return everyRun(literal, this.#bitsLog, (bit) => ((this.#bits[bit >> 3] ?? 0) & (1 << (bit & 7))) !== 0);
  }
}

function setBits(bits: Uint8Array, bitsLog: number, text: string): void {
  everyRun(text, bitsLog, (bit) => {
    bits[bit >> 3] = (bits[bit >> 3] ?? 0) | (1 << (bit & 7));
    return true;
  });
}

/** Gives `accept` the bit of each short and each long run in a text, until it refuses one. */
function everyRun(text: string, bitsLog: number, accept: (bit: number) => boolean): boolean {
  const bitOf = (run: number): number => Math.imul(run, 0x9e3779b1) >>> (32 - bitsLog);
  // The low bytes of the last three characters, and of the three before them.
  let [last, earlier] = [0, 0];
  for (let length = 1; length <= text.length; length++) {
    earlier = ((earlier << 8) | (last >> 16)) & 0xffffff;
    last = ((last << 8) | (text.charCodeAt(length - 1) & 0xff) | SMALL_LETTER) & 0xffffff;
    if (length >= SHORT_RUN && !accept(bitOf(last))) return false;
    if (length >= LONG_RUN && !accept(bitOf(Math.imul(earlier, 0x85ebca6b) ^ last))) return false;
  }
  return true;
}
