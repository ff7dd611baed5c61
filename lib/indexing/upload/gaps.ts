/** Describes what a file's stored text lacks, without giving any of a secret away. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Masked } from "../../code/secrets/mask.ts";
import { decode } from "../../model/decode.ts";
import { CHARS_AROUND_MASK, type Gap, KEY_ARMOUR, MAX_GAP_CHARS } from "../../model/gaps.ts";
import { MASK } from "../../model/masking.ts";
import type { Scanned } from "./scan.ts";
import { BINARY, headOf, SECRET } from "./skip-rules.ts";

export const ANYTHING: Gap = { anything: true };

/** Chance alone gives a word of this length. A longer one is rounded up, so as not to tell a password's. */
const WORD_BY_CHANCE = 6;
const WORD_LENGTH_STEP = 4;
const LONG_LINE_CHARS = 4 * CHARS_AROUND_MASK;
const BASE64 = /^[A-Za-z0-9+/=]*$/;

/** A key with its chain of certificates is a tenth of this. */
const MAX_KEY_BYTES = 100_000;
/** The reasons for which a file with text is listed without its size. */
const NOT_OPENED = /^It could not be read|^Its name/;

function isKey(text: string): boolean {
  const lines = text.trim().split(/\r?\n/);
  return KEY_ARMOUR.includes(lines[0] ?? "") && lines.every((line) => BASE64.test(line) || KEY_ARMOUR.includes(line));
}

/** The gap of a file that was skipped before it was hashed. A link, a folder and a binary file have none. */
export function gapOfUnread(root: string, { path, size_bytes, skipped = "" }: Scanned): Gap | undefined {
  if (size_bytes === 0 || skipped === BINARY) return NOT_OPENED.test(skipped) ? ANYTHING : undefined;
  const file = join(root, path);
  try {
    if (headOf(file).includes("\0")) return undefined;
    const mayBeKey = skipped === SECRET && size_bytes <= MAX_KEY_BYTES;
    return mayBeKey && isKey(decode(readFileSync(file))) ? { key: true } : ANYTHING;
  } catch {
    return ANYTHING;
  }
}

function aroundMasks(line: string): string[] {
  return [...line.matchAll(new RegExp(MASK, "g"))].map(({ index }) =>
    line.slice(Math.max(0, index - CHARS_AROUND_MASK), index + MASK.length + CHARS_AROUND_MASK).toWellFormed(),
  );
}

/** The gap that masking leaves in a text, and that of its lines which `isStored` denies. */
export function gapOfText(found: Masked, isStored?: (index: number) => boolean): Gap | undefined {
  const gap: Gap = found.text.includes("\ufffd") ? { undecoded: true } : {};
  if (found.masked === 0 && !isStored) return gap.undecoded && gap;
  const lines = found.text.split("\n");
  const absent = [...new Set(lines.filter((_line, index) => isStored?.(index) === false))];
  const withMask = found.masked > 0 ? lines.filter((line) => line.includes(MASK)) : [];
  const isLong = (line: string): boolean => line.length > LONG_LINE_CHARS;
  const masked = [...new Set(withMask.flatMap((line) => (isLong(line) ? aroundMasks(line) : line)))];
  if ([absent, masked].some((some) => some.join("\n").length > MAX_GAP_CHARS)) return ANYTHING;

  const { longestWord } = found;
  const rounded = Math.ceil(longestWord / WORD_LENGTH_STEP) * WORD_LENGTH_STEP;
  const longest_word = longestWord <= WORD_BY_CHANCE ? longestWord : rounded;
  return { ...gap, masked, absent, longest_word, cut: withMask.some(isLong) || undefined };
}
