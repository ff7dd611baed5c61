/**
 * What the index of words keeps about a file. It needs nothing but the file, so any thread may compute it. A change to
 * what it gives needs a new version of that index.
 */
import { isDefinition, type Span } from "../../model/code.ts";
import { roleOfPath } from "../../model/file-roles.ts";
import type { FileReferences } from "../../model/references.ts";
import { entryBase } from "./entries.ts";
import { asMeant } from "./escapes.ts";
import { moduleOf } from "./file-name.ts";
import { factToken, frequentToken, nameToken, pairsOf, pathToken, placeToken, symbolsOf } from "./matches.ts";
import { identifiersOf, type Tokens, tokenize, tokensOf } from "./tokenizer.ts";
import { codeOf, type OutlinedSpan, packRecord } from "./word-record.ts";

/** Words with single spaces between them, as comments, messages and documents have. */
const SENTENCE = /\b[A-Za-z]+(?: [A-Za-z]+)+/g;
const PROSE_KINDS: ReadonlySet<string> = new Set(["section", "key", "page", "part", "lines"]);
/** They show which parts of a project a file leans on, and the first are enough for that. */
const MAX_IMPORTS = 100;

export type IndexedSpan = OutlinedSpan & Pick<Span, "text_end">;

/** A file, or a run of lines of one that is too large to hold at once. */
export interface IndexedText {
  path: string;
  /** Its place among the file's pieces, from 0. */
  number: number;
  first_line: number;
  lines: string[];
  /** Those that start in these lines, in order of ordinal. */
  spans: IndexedSpan[];
  /** These are known only of a file that comes whole. */
  language?: string;
  kind?: string;
  parse_status?: string;
  outline?: { references: FileReferences };
}

export interface IndexedWords {
  /** Add the version, and it is the entry by which the terms list this piece. */
  entryBase: number;
  /** Each once, with single spaces between them. */
  terms: string;
  /** See word-record.ts. */
  record: string;
  /** The keys of the modules and names that it imports, one a line. */
  imports: string;
}

interface Identifier {
  tokens: Tokens;
  /** The codes of those tokens. */
  words: string;
  whole: string;
  count: number;
  lastSpan: number;
}

/** Gives each token of a piece its code, in the order in which they first occur. */
class Vocabulary {
  readonly codes = new Map<string, string>();
  /** Code repeats its identifiers, so each is taken apart once. */
  readonly #identifiers = new Map<string, Identifier>();

  encode(tokens: string[]): string {
    let codes = "";
    for (const token of tokens) {
      let code = this.codes.get(token);
      if (code === undefined) {
        code = codeOf(this.codes.size);
        this.codes.set(token, code);
      }
      codes += code;
    }
    return codes;
  }

  /** A span's words in order, a space, and then each of its whole identifiers once. */
  encodeText(text: string, ordinal: number): string {
    let [words, wholes] = ["", " "];
    for (const identifier of identifiersOf(text)) {
      let known = this.#identifiers.get(identifier);
      if (!known) {
        const tokens = tokensOf(identifier);
        known = { tokens, words: this.encode(tokens.words), whole: this.encode(tokens.wholes), count: 0, lastSpan: -1 };
        this.#identifiers.set(identifier, known);
      }
      words += known.words;
      if (known.lastSpan !== ordinal) wholes += known.whole;
      known.lastSpan = ordinal;
      known.count++;
    }
    return words + wholes;
  }

  /** That takes 4 times in a file of 200 words, 8 in one of 2,400 and 24 in one of 30,000. */
  frequentWords(): string[] {
    const counts = new Map<string, number>();
    let length = 0;
    for (const { tokens, count } of this.#identifiers.values()) {
      for (const word of tokens.words) {
        counts.set(word, (counts.get(word) ?? 0) + count);
        length += count;
      }
    }
    const least = 2 + Math.sqrt(length) / 8;
    return [...counts.keys()].filter((word) => (counts.get(word) ?? 0) >= least);
  }
}

function importsOf({ imports = [] }: FileReferences = {}): string[] {
  const keys = imports.flatMap(({ module, name, line }) => {
    const likeliestAndLast = line === undefined ? [] : [...module.slice(0, 1), ...module.slice(-1)];
    return likeliestAndLast.map((key) => (name && /^\w+$/.test(name) ? `${key}/${name}` : key));
  });
  return [...new Set(keys)].slice(0, MAX_IMPORTS);
}

export function indexWords(text: IndexedText): IndexedWords {
  const { path, spans, first_line } = text;
  const vocabulary = new Vocabulary();
  const place = tokenize(path);
  const pairs = new Set<string>();
  let chars = 0;

  const sequences = spans.map((span) => {
    const written = text.lines.slice(span.start_line - first_line, span.text_end - first_line + 1).join("\n");
    const meant = asMeant(path, written);
    chars += written.length;
    for (const sentence of meant.match(SENTENCE) ?? []) {
      // `flatMap` would take a twentieth of an ingest.
      const words: string[] = [];
      for (const each of sentence.split(" ")) for (const word of tokensOf(each).words) words.push(word);
      for (const pair of pairsOf(words)) pairs.add(pair);
    }
    const extras = [
      // Someone may also paste the text with its escapes.
      ...(meant === written ? [] : wordsLost(written, meant)),
      // The first span answers to the file's path.
      ...(span.ordinal === 0 ? place.wholes : []),
      ...(isDefinition(span) ? [...symbolsOf(span), ...tokenize(span.name).words.map(nameToken)] : []),
    ];
    return vocabulary.encodeText(meant, span.ordinal) + vocabulary.encode(extras);
  });

  const tokens = [...vocabulary.codes.keys()];
  const imports = importsOf(text.outline?.references);
  const aboutTheFile = new Set([
    ...[...place.words, ...place.wholes].map(pathToken),
    ...path.split("/").map((_, at, names) => placeToken(names.slice(0, at + 1).join("/"))),
    ...[...new Set([text.kind, ...spans.map(({ kind }) => kind)])].map((kind) => factToken("kind", kind)),
    factToken("language", text.language),
    ...(text.parse_status === "ok" ? [] : [factToken("parsed", text.parse_status)]),
    factToken("module", moduleOf(path).at(-1)),
    ...(imports.length > 0 ? [factToken("imports")] : []),
  ]);
  const isCode = text.kind ? text.kind === "code" : spans.some(({ kind }) => !PROSE_KINDS.has(kind));
  return {
    entryBase: entryBase(path, text.number, isCode && roleOfPath(path) === undefined, chars),
    terms: [...tokens, ...vocabulary.frequentWords().map(frequentToken), ...pairs, ...aboutTheFile].join(" "),
    record: packRecord(tokens, spans, sequences),
    imports: imports.join("\n"),
  };
}

function wordsLost(written: string, meant: string): Set<string> {
  const lost = new Set(tokenize(written).words);
  for (const word of tokenize(meant).words) lost.delete(word);
  return lost;
}
