import { identifiersOf, partsOf, tokenize, tokensOf } from "./tokenizer.ts";

/** A file with one of these names stands for its folder. */
const FOLDER_FILES = new Set(["index", "mod", "init", "__init__"]);
/** Shorter starts are shared by too many words. */
const MIN_PREFIX_CHARS = 3;
const MIN_INNER_CHARS = 4;
/** What a match is worth when it is not the very word. */
const NEAR_MATCH = 0.7;

export interface Word {
  stem: string;
  spelling: string;
}

function wordsOf(text: string): Word[] {
  return partsOf(identifiersOf(text).join(" ")).map((spelling) => ({
    spelling,
    stem: tokensOf(spelling).words[0] ?? spelling,
  }));
}

/** The words of a file's name without its extension, and the stems of those of its folders. */
export function wordsOfPath(path: string): { name: Word[]; folders: string[] } {
  const folders = path.split("/");
  const name = folders.pop()?.replace(/(?<=.)\.[^.]*$/, "") ?? "";
  return {
    name: wordsOf((FOLDER_FILES.has(name) && folders.at(-1)) || name),
    folders: tokenize(folders.join(" ")).words,
  };
}

/** From 0 to 1. Names shorten words (`auth`) and run them together (`routergroup`). */
export function likeness(asked: Word, part: Word): number {
  if (asked.stem === part.stem) return 1;
  const isShortened = part.spelling.length >= MIN_PREFIX_CHARS && asked.spelling.startsWith(part.spelling);
  const isStart = asked.stem.length >= MIN_PREFIX_CHARS && part.spelling.startsWith(asked.stem);
  const isInside = asked.stem.length >= MIN_INNER_CHARS && part.spelling.includes(asked.stem);
  return isShortened || isStart || isInside ? NEAR_MATCH : 0;
}
