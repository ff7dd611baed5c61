import { stemmer } from "stemmer";

/** One tokenizer serves indexing and queries. A change to these tokens needs a new version of the index of words. */

export interface Tokens {
  /** The parts of identifiers, stemmed and in order: `RotatingFile` gives `rotat`, `file`. */
  words: string[];
  /** Identifiers whole and unstemmed, where that differs from their one word: `rotatingfile`. */
  wholes: string[];
}

/** Longer runs are hashes and encoded data; their start is enough to find them by. */
const MAX_TOKEN_CHARS = 64;
const MAX_IDENTIFIER_CHARS = 256;
/** Code repeats its identifiers, so remembering them makes tokenizing several times faster. */
const MAX_REMEMBERED = 100_000;

/** V8 copies a shorter piece of a text by itself. */
const SHORTEST_SLICE = 13;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\u30fc`;
const ASCII_IDENTIFIER = /\w+/g;
const ASCII_WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

/** Unicode classes are slow to compile, and most text needs none. */
let unicode: { identifier: RegExp; word: RegExp; unspaced: RegExp } | undefined;
function unicodePatterns(): NonNullable<typeof unicode> {
  unicode ??= {
    identifier: new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_])+`, "gu"),
    word: /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{M}]+|\p{N}+/gu,
    unspaced: new RegExp(`^[${UNSPACED}]`, "u"),
  };
  return unicode;
}

export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

/** Scripts written without spaces are indexed as overlapping pairs of characters. */
export function isUnspaced(identifier: string): boolean {
  return !isAscii(identifier) && unicodePatterns().unspaced.test(identifier);
}

/** The runs of letters, digits and underscores in a text, with accents removed. */
export function identifiersOf(text: string): string[] {
  if (isAscii(text)) return text.match(ASCII_IDENTIFIER) ?? [];
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return plain.normalize("NFC").match(unicodePatterns().identifier) ?? [];
}

/** An identifier's parts in lower case, unstemmed. */
export function partsOf(identifier: string): string[] {
  const parts = identifier.match(isAscii(identifier) ? ASCII_WORD : unicodePatterns().word) ?? [];
  return parts.map((part) => part.slice(0, MAX_TOKEN_CHARS).toLowerCase());
}

/** A name without case or separators, so that `rotating_file` and `RotatingFile` are equal. */
export function wholeOf(name: string): string {
  const letters = isAscii(name) ? name.replace(/[\W_]+/g, "") : identifiersOf(name).join("").replaceAll("_", "");
  return letters.slice(0, MAX_TOKEN_CHARS).toLowerCase();
}

/** Identifiers share their parts even more than texts share identifiers. */
const stems = new Map<string, string>();

function stemOf(part: string): string {
  if (stems.size >= MAX_REMEMBERED) stems.clear();
  const stem = stems.get(part) ?? stemmer(part);
  stems.set(part, stem);
  return stem;
}

function analyse(identifier: string): Tokens {
  if (isUnspaced(identifier)) {
    const characters = [...identifier];
    const pairs = characters.slice(1).map((character, index) => characters[index] + character);
    // Every character but the last starts a pair, and so can be found as a prefix.
    return { words: pairs.length > 0 ? pairs : characters, wholes: characters.slice(-1) };
  }
  const words = partsOf(identifier.slice(0, MAX_IDENTIFIER_CHARS)).map(stemOf);
  const whole = wholeOf(identifier);
  return { words, wholes: whole === "" || (words.length === 1 && words[0] === whole) ? [] : [whole] };
}

const remembered = new Map<string, Tokens>();

export function tokensOf(identifier: string): Tokens {
  let tokens = remembered.get(identifier);
  if (!tokens) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    // A match is a slice that keeps its whole text alive, so the cache holds a copy.
    const copy = identifier.length < SHORTEST_SLICE ? identifier : Array.from(identifier).join("");
    tokens = analyse(copy);
    if (copy.length <= MAX_TOKEN_CHARS) remembered.set(copy, tokens);
  }
  return tokens;
}

export function tokenize(text: string): Tokens {
  const words: string[] = [];
  const wholes = new Set<string>();
  for (const identifier of identifiersOf(text)) {
    const tokens = tokensOf(identifier);
    for (const word of tokens.words) words.push(word);
    for (const whole of tokens.wholes) wholes.add(whole);
  }
  return { words, wholes: [...wholes] };
}
