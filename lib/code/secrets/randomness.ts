/** Tells a generated value from a name, a path or a phrase, by how its neighbouring characters go together. */

/** The letters that commonly follow each letter in English and in code: 253 pairs of 676, and over 94% of those met. */
const FOLLOWERS = `a:bcdgiklmnprstuvwy b:aeijlorsuy c:acehiklorstu d:adeilorsu e:acdefgilmnpqrstvwxy f:aefiloru g:eghinrsu
  h:aeiort i:abcdefglmnoprstvxz j:eos k:eis l:adefilostuy m:abeimopsu n:acdefgiklnostuv o:abcdfgiklmnoprstuvw
  p:aeiloprstuy q:u r:acdegiklmnorstuy s:acehiklopstuy t:acdehiloprstuy u:abcefilmnprst v:aei w:aehinor x:cept y:pst z:e`;

const COMMON_PAIRS = new Set(
  FOLLOWERS.split(/\s+/).flatMap((row) => Array.from(row.slice(2), (follower) => row.charAt(0) + follower)),
);

/** Roughly the logarithm of how much likelier each kind of pair is in a generated value than in a name. */
const EVIDENCE = {
  commonLetters: -1,
  rareLetters: 1.5,
  lowerThenUpper: 1,
  upperInMixedCase: 0.5,
  letterAndDigit: 1,
  digits: 0.2,
  separator: -0.6,
  symbol: 0.8,
};
/** Among random letters of both cases, five common pairs in a row hardly occur. In `Slf4jSqlDebugLogger` they do. */
const WORD_PAIRS = 5;
const WORD_EVIDENCE = -5;

/** The sum of evidence from which a value counts as generated. `npm run bench:secrets` measures both errors. */
const THRESHOLD = 0;
/** Small letters alone give the least evidence, and few names are so long without a separator or a capital. */
const THRESHOLD_FOR_SMALL_LETTERS = -4;

const isLower = (character: string): boolean => character >= "a" && character <= "z";
const isUpper = (character: string): boolean => character >= "A" && character <= "Z";
const isDigit = (character: string): boolean => character >= "0" && character <= "9";
const isLetter = (character: string): boolean => isLower(character) || isUpper(character);
const isSeparator = (character: string): boolean => "_-./:".includes(character);

function evidenceOf(first: string, second: string, isMixedCase: boolean): number {
  if (isLetter(first) && isLetter(second)) {
    if (isLower(first) && isUpper(second)) return EVIDENCE.lowerThenUpper;
    if (!COMMON_PAIRS.has((first + second).toLowerCase())) return EVIDENCE.rareLetters;
    return isMixedCase && isUpper(second) ? EVIDENCE.upperInMixedCase : EVIDENCE.commonLetters;
  }
  if (isSeparator(first) || isSeparator(second)) return EVIDENCE.separator;
  if (isDigit(first) && isDigit(second)) return EVIDENCE.digits;
  const isAlphanumeric = [first, second].every((character) => isLetter(character) || isDigit(character));
  return isAlphanumeric ? EVIDENCE.letterAndDigit : EVIDENCE.symbol;
}

/** `xxxxxxxxxxxxxxxx` and `changeme00000000` are placeholders, and digits alone are a number. */
const MIN_DISTINCT_CHARACTERS = 7;
const MIN_SHARE_OF_DISTINCT_CHARACTERS = 0.4;
const FILLER_OR_NUMBER = /(.)\1{7}$|^[\d_.-]+$/;

export function looksRandom(value: string): boolean {
  const leastDistinct = Math.min(MIN_DISTINCT_CHARACTERS, value.length * MIN_SHARE_OF_DISTINCT_CHARACTERS);
  if (new Set(value).size < leastDistinct || FILLER_OR_NUMBER.test(value)) return false;
  const isMixedCase = /[a-z][A-Z]/.test(value);
  let evidence = 0;
  let commonInARow = 0;
  for (let index = 1; index < value.length; index++) {
    const pair = evidenceOf(value.charAt(index - 1), value.charAt(index), isMixedCase);
    commonInARow = pair === EVIDENCE.commonLetters ? commonInARow + 1 : 0;
    evidence += pair + (isMixedCase && commonInARow === WORD_PAIRS ? WORD_EVIDENCE : 0);
  }
  return evidence >= (/^[a-z]{15,}$/.test(value) ? THRESHOLD_FOR_SMALL_LETTERS : THRESHOLD);
}

/**
 * The length of the longest stretch that reads as a name does, in any case: 11 for `total_price`, and
 * about 4 for a generated key. No part of a text has a longer one than the whole.
 */
export function longestWord(text: string): number {
  const small = text.toLowerCase();
  let longest = Math.min(1, small.length);
  for (let at = 1, length = 1; at < small.length; at++) {
    const pair = small.slice(at - 1, at + 1);
    length = COMMON_PAIRS.has(pair) || /[a-z][_.]|[_.][a-z]/.test(pair) ? length + 1 : 1;
    longest = Math.max(longest, length);
  }
  return longest;
}

/** A template, a regular expression, an address, a command or escaped text: full of symbols, and yet written by a person. */
const WRITTEN_SYNTAX =
  /[$#]\{|\{\{|\{[a-z_.]{3,}\}|%\(\w+\)s|^\$\(|a-z|A-Z|0-9|\\[wdsS][+*{]|\(\?[:=!<]|:\/\/|\.\.\.|\\x[0-9a-f]{2}|\\[uU][0-9a-fA-F]{4}|&(?:#\d+|[lg]t|amp);|%[sd].*%[sd]/;

/** Whether a value that stands where a secret would is one. */
export function isGenerated(value: string): boolean {
  return !WRITTEN_SYNTAX.test(value) && looksRandom(value);
}
