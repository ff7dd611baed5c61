/** Measures the signals that all the spans of a file share. signals.ts says what each means. */
import { isOwnLegacy, roleOf } from "../../model/file-roles.ts";
import type { Match } from "../../model/search.ts";
import { asksFor, strengthOfAsking } from "./asked-roles.ts";
import { halfCountOf, rarityOf, saturated } from "./bm25.ts";
import { isOtherEdition } from "./editions.ts";
import { likeness, moduleOf, type Word, wordsOfPath } from "./file-name.ts";
import type { Layout } from "./layout.ts";
import type { CandidateFile, Retrieval } from "./retrieve.ts";
import { type Measures, makeRelative } from "./signals.ts";
import { VOCABULARY_GROWTH } from "./votes.ts";
import type { Weighed } from "./weighed-terms.ts";

/** A file repeats its subject many times, so its count saturates late. */
const IN_FILE = { saturation: 4, lengthEffect: 0.6 };
/** Beyond these a file is no likelier for being larger or smaller. */
const FILE_BYTES = { small: 1000, large: 150_000 };
const DEEP_FOLDERS = 3;
const MANY_EXTRA_WORDS = 3;
export const DECLARATIONS = /\.(?:h|d\.[cm]?ts|pyi)$/;
/** The fourth word of a query counts about half as much as the first. */
const LATER_WORD_DECAY = 0.3;

const sumOf = <Item>(items: Item[], measure: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + measure(item), 0);

/** From 0 at `low` to 1 at `high`, by ratio. */
export function scale(value: number, low: number, high: number): number {
  return Math.log(Math.min(Math.max(value, low), high) / low) / Math.log(high / low);
}

function measureRole(file: CandidateFile, question: Weighed, layout?: Layout): Measures {
  const { unshipped = 0, dependedOn = 1, partImported = 1, imported = 0 } = layout?.standingOf(file.path) ?? {};
  const role = roleOf(file) ?? (unshipped > 0 && asksFor("example", question) ? "example" : undefined);
  // What is asked for stands as well as any source does.
  if (role && asksFor(role, question)) {
    return { asked_for: strengthOfAsking(role, question), depended_on: 1, part_imported: 1 };
  }
  const standing = { depended_on: dependedOn, part_imported: partImported };
  // Faults are as likely in code that keeps up with old versions as in any other.
  if (role && !isOwnLegacy(file.path))
    return { ...standing, supporting_file: 1, document: Number(role === "document") };
  return { ...standing, unshipped, imported, settings: Number(file.kind !== "code") };
}

function measureWords({ words, size_bytes }: CandidateFile, question: Weighed, meanBytes: number): Measures {
  const half = halfCountOf(IN_FILE, (size_bytes / meanBytes) ** VOCABULARY_GROWTH);
  const measures = { file_text: 0, file_title: 0, file_quoted: 0, file_cover: 0 };
  for (const term of question.terms) {
    const count = words.find(term.match).length;
    if (count === 0) continue;
    const score = term.rarity * saturated(count, half);
    measures.file_text += score * term.emphasis;
    measures.file_cover += term.share;
    if (term.isInTitle) measures.file_title += score;
    if (term.isQuoted) measures.file_quoted += score;
  }
  const isInFile = ({ match }: { match: Match }): boolean => words.find(match).length > 0;
  const phrases = question.phrases.filter(isInFile);
  const defined = question.mentions.filter((mention) => mention.isInTitle && isInFile(mention));
  return Object.assign(measures, {
    file_runs: sumOf(phrases, ({ share }) => share),
    file_messages: sumOf(phrases, ({ rarity, isInTitle }) => (isInTitle ? 0 : rarity)),
    file_defines: Math.max(0, ...defined.map(({ certainty, definers }) => certainty / definers)),
  });
}

function measurePaths(files: CandidateFile[], { titleWords, terms }: Weighed): Measures[] {
  const paths = files.map(({ path }) => wordsOfPath(path));
  const tokens = paths.map(({ name, folders }) => new Set([...folders, ...name.map(({ token }) => token)]));
  const inPaths = terms
    .map((term) => ({ ...term, having: tokens.filter((own) => own.has(term.token)).length }))
    .filter(({ having }) => having > 0);
  return paths.map(({ name, folders }, at) => {
    const inName = (word: Word): number => Math.max(0, ...name.map((part) => likeness(word, part)));
    const fitting = name.filter((part) => titleWords.some((word) => likeness(word, part) > 0));
    const earliest = Math.max(0, ...titleWords.map((word, place) => inName(word) / (1 + place * LATER_WORD_DECAY)));
    const own = inPaths.filter(({ token }) => tokens[at]?.has(token));
    const inFileName = own.filter(({ token }) => name.some((part) => part.token === token));
    return {
      file_name: (fitting.length / Math.max(1, name.length)) * earliest,
      file_name_extra: Math.min(1, (name.length - fitting.length) / MANY_EXTRA_WORDS),
      folder: sumOf(titleWords, (word) => (!inName(word) && folders.includes(word.token) ? word.share : 0)),
      file_path: sumOf(own, ({ having, emphasis }) => rarityOf(files.length, having) * emphasis),
      file_name_in_text:
        sumOf(inFileName, ({ rarity, emphasis }) => rarity * emphasis) * (inFileName.length / Math.max(1, name.length)),
    };
  });
}

/** In the order of the files. */
export function measureFiles({ files, corpus, layout }: Retrieval, question: Weighed): Measures[] {
  const depthOf = ({ path }: CandidateFile): number => path.split("/").length;
  const leastDepth = Math.min(...files.map(depthOf));
  const ofPaths = measurePaths(files, question);
  // Spreading several objects into one takes several times as long.
  const all = files.map((file, at) =>
    Object.assign(measureWords(file, question, corpus.meanBytes), ofPaths[at], measureRole(file, question, layout), {
      folder_file: Number(moduleOf(file.path).length < depthOf(file)),
      declarations: Number(DECLARATIONS.test(file.path)),
      other_edition: Number(isOtherEdition(file)),
      file_size: scale(file.size_bytes, FILE_BYTES.small, FILE_BYTES.large),
      depth: Math.min(1, (depthOf(file) - leastDepth) / DEEP_FOLDERS),
    }),
  );
  const wanted = all.filter(({ supporting_file, settings }) => !supporting_file && !settings);
  makeRelative(all, wanted.length > 0 ? wanted : all, [
    "file_text",
    "file_title",
    "file_quoted",
    "file_messages",
    "file_path",
    "file_name_in_text",
  ]);
  return all;
}
