/**
 * Decides whether text that the index lacks could hold a match. It knows nothing of a secret but
 * `longest_word`, so a right guess at one gets the same answer as a wrong guess.
 */
import { CHARS_AROUND_MASK, type Gap, KEY_ARMOUR } from "../../model/gaps.ts";
import type { GrepStore } from "../../model/grep.ts";
import { LIMITS } from "../../model/limits.ts";
import { MASK } from "../../model/masking.ts";
import type { View } from "../../model/view.ts";
import { longestWord } from "../secrets/randomness.ts";
import { ASCII, difference, membersOf } from "./char-sets.ts";
import type { Matcher } from "./matcher.ts";
import { clipperFor, type Filter, type GrepStores } from "./selection.ts";
import { longestMatch, type PatternTree, setsIn } from "./tree.ts";

/** A given word of seven letters is in one key of ten million. */
const KEY: Gap = { absent: [...KEY_ARMOUR, MASK], longest_word: 6 };
/** A class with more than this outside ASCII, such as `\w`, asks for no letter in particular. */
const MAX_NAMED_CHARACTERS = 64;
/** These come with `s` and `k` whenever case is ignored. */
const OTHER_CASES_OF_ASCII = ["\u017f", "\u212a"];

/** With more in one view, no search of it is complete. */
const MAX_GAPS = 2000;

export type UnsearchedPart = "text" | "secrets" | "outputs" | "undecoded characters";

/** The files within a filter that have a gap. It takes one round trip. */
export async function gapsIn(stores: GrepStores, view: View, filter: Filter): ReturnType<GrepStore["gaps"]> {
  const [{ files, isAll }, clip] = await Promise.all([
    stores.grep.gaps(view, MAX_GAPS),
    clipperFor(stores, view, filter),
  ]);
  const everyLine = { start_line: 1, end_line: LIMITS.linesPerFile };
  return { files: files.filter((file) => clip(file, { ...everyLine, version: file.version }).length > 0), isAll };
}

/** What of a file could hold a match that its stored text does not, if anything. */
export async function partThatMayMatch(gap: Gap, matcher: Matcher): Promise<UnsearchedPart | undefined> {
  if (gap.undecoded && asksBeyondAscii(matcher.pattern)) return "undecoded characters";
  if (gap.anything) return "text";
  if (!(await mayHoldMatch(gap, matcher))) return undefined;
  return gap.absent?.length ? "outputs" : "secrets";
}

async function mayHoldMatch(gap: Gap, matcher: Matcher): Promise<boolean> {
  if (gap.cut && longestMatch(matcher.pattern) > CHARS_AROUND_MASK) return true;
  const { masked = [], absent = [], longest_word = 0 } = gap.key ? KEY : gap;
  const matches = async (text: string): Promise<boolean> => (await matcher.linesIn(text)).lines.length > 0;
  const mayHide = (line: string): boolean => mayMatchSecret(line, matcher, longest_word);
  if (absent.length > 0 && (absent.some(mayHide) || (await matches(absent.join("\n"))))) return true;
  // A line that matches as it is stored is listed already.
  for (const line of masked.filter(mayHide)) if (!(await matches(line))) return true;
  return matcher.isSpent && absent.length > 0;
}

/** Whether a match could reach into one of a line's masks. */
function mayMatchSecret(line: string, { literals, pattern }: Matcher, longestSecretWord: number): boolean {
  const known = line.split(MASK).map(inSmallLetters);
  if (known.length === 1) return false;
  const reach = longestMatch(pattern);
  // A literal outside the masks will do only where a match can be longer than it.
  const mayServe = (literal: string): boolean =>
    mayOverlapMask(known, literal, longestSecretWord) ||
    (literal.length < reach && known.some((text) => text.includes(literal)));
  return literals.every((clause) => clause.some(mayServe));
}

/** As a pattern's literals are written. */
const inSmallLetters = (text: string): string => text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());

function asksBeyondAscii(pattern: PatternTree): boolean {
  return setsIn(pattern).some((set) => {
    const named = membersOf(difference(set, ASCII), MAX_NAMED_CHARACTERS);
    return named ? named.some((char) => !OTHER_CASES_OF_ASCII.includes(char)) : (set[0]?.[0] ?? 0) > 0x7f;
  });
}

/** `known` is a line's text before, between and after its masks. */
function mayOverlapMask(known: string[], literal: string, longestSecretWord: number): boolean {
  return known.slice(1).some((after, index) => {
    const before = known[index] ?? "";
    // The literal may begin before the mask and end after it, and even reach into the next.
    const fitsBefore = (text: string): boolean => before.endsWith(text) || (index > 0 && text.endsWith(before));
    const fitsAfter = (text: string): boolean =>
      after.startsWith(text) || (index + 2 < known.length && text.startsWith(after));
    let [start, end] = [literal.length - 1, 1];
    while (!fitsBefore(literal.slice(0, start))) start--;
    while (!fitsAfter(literal.slice(end))) end++;
    const hidden = literal.slice(start, end);
    return !/\s/.test(hidden) && longestWord(hidden) <= longestSecretWord;
  });
}
