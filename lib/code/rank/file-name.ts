/** What a path says in words. */
import { identifiersOf, partsOf, tokenize, tokensOf } from "./tokenizer.ts";

/** A file with one of these names stands for its folder. */
const FOLDER_FILES = new Set(["index", "mod", "init", "__init__"]);
/** Shorter starts are shared by too many words. */
const MIN_PREFIX_CHARS = 3;
const MIN_INNER_CHARS = 4;
/** What a match is worth when it is not the very word. */
const NEAR_MATCH = 0.7;

export interface Word {
  token: string;
  /** Before stemming. */
  spelling: string;
}

export const withoutExtension = (path: string): string => path.replace(/(?<=[^/])\.[^./]*$/, "");

/** The segments by which a file is imported: `shop/cart/__init__.py` gives `shop` and `cart`. */
export function moduleOf(path: string): string[] {
  const segments = withoutExtension(path).split("/");
  return FOLDER_FILES.has(segments.at(-1) ?? "") && segments.length > 1 ? segments.slice(0, -1) : segments;
}

/** The words of a text, each with its stem. */
export function spelledWordsOf(text: string): Word[] {
  return identifiersOf(text)
    .flatMap(partsOf)
    .map((spelling) => ({ spelling, token: tokensOf(spelling).words[0] ?? spelling }));
}

/** The words of a file's name without its extension, and the stems of those of its folders. */
export function wordsOfPath(path: string): { name: Word[]; folders: string[] } {
  const folders = path.slice(0, path.lastIndexOf("/") + 1);
  return { name: spelledWordsOf(moduleOf(path).at(-1) ?? ""), folders: tokenize(folders).words };
}

/** From 0 to 1. Names shorten words (`auth`) and run them together (`routergroup`). */
export function likeness(asked: Word, part: Word): number {
  if (asked.token === part.token) return 1;
  const isShortened = part.spelling.length >= MIN_PREFIX_CHARS && asked.spelling.startsWith(part.spelling);
  const isStart = asked.token.length >= MIN_PREFIX_CHARS && part.spelling.startsWith(asked.token);
  const isInside = asked.token.length >= MIN_INNER_CHARS && part.spelling.includes(asked.token);
  return isShortened || isStart || isInside ? NEAR_MATCH : 0;
}
