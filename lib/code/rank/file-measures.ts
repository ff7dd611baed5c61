/** Measures the signals that all the spans of a file share. signals.ts says what each means. */
import { isOwnLegacy, roleOf } from "../../model/file-roles.ts";
import { asksFor } from "./asked-roles.ts";
import { halfCountOf, rarityOf, saturated } from "./bm25.ts";
import { likeness, type Word, wordsOfPath } from "./file-name.ts";
import type { Layout } from "./layout.ts";
import type { CandidateFile, Retrieval } from "./retrieve.ts";
import { type Measures, makeRelative } from "./signals.ts";
import { VOCABULARY_GROWTH } from "./votes.ts";
import { countDistinct, type Weighed } from "./weighed-terms.ts";

/** A file repeats its subject many times, so its count saturates late. */
const IN_FILE = { saturation: 4, lengthEffect: 0.6 };
/** With spans for occurrences. */
const SPREAD = { saturation: 1.5, lengthEffect: 0.6 };
/** Beyond these a file is no likelier for being larger or smaller. */
const FILE_BYTES = { small: 1000, large: 150_000 };
const DEEP_FOLDERS = 3;
/** The fourth word of a query counts about half as much as the first. */
const LATER_WORD_DECAY = 0.3;

const sumOf = <Item>(items: Item[], measure: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + measure(item), 0);

/** From 0 at `low` to 1 at `high`, by ratio. */
export function scale(value: number, low: number, high: number): number {
  return Math.log(Math.min(Math.max(value, low), high) / low) / Math.log(high / low);
}

function measureRole(file: CandidateFile, question: Weighed, layout?: Layout): Measures {
  // Faults are as likely in code that keeps up with old versions as in any other.
  const role = roleOf(file);
  if (role && asksFor(role, question)) return { asked_for: 1 };
  if (isOwnLegacy(file.path) && file.kind === "code") return { legacy: 1 };
  if (role || (file.kind !== "code" && !question.isShort)) {
    return { supporting_file: 1, document: Number(role === "document") };
  }
  if (!layout) return {};
  const { unshipped, dependedOn, partImported, imported } = layout.standingOf(file.path);
  if (unshipped > 0 && asksFor("example", question)) return { asked_for: 1 };
  return { unshipped, depended_on: dependedOn, part_imported: partImported, imported };
}

function measureWords(
  { words, size_bytes }: CandidateFile,
  question: Weighed,
  meanBytes: number,
  meanRead: number,
): Measures {
  const half = halfCountOf(IN_FILE, (size_bytes / meanBytes) ** VOCABULARY_GROWTH);
  const spreadHalf = halfCountOf(SPREAD, size_bytes / meanRead);
  const measures = { file_text: 0, file_title: 0, file_quoted: 0, file_spread: 0, file_cover: 0, file_names: 0 };
  for (const term of question.terms) {
    const spans = words.find(term.match);
    if (spans.length === 0) continue;
    const score = term.rarity * saturated(spans.length, half);
    measures.file_text += score * term.emphasis;
    if (term.isInTitle) measures.file_title += score;
    if (term.isQuoted) measures.file_quoted += score;
    if (term.share === 0) continue;
    measures.file_cover += term.share;
    measures.file_spread += term.share * saturated(countDistinct(spans), spreadHalf);
    measures.file_names += term.share * saturated(words.find(term.inNames).length, spreadHalf);
  }
  const phrases = question.phrases.filter(({ match }) => words.find(match).length > 0);
  const defined = question.mentions.filter(({ match }) => words.find(match).length > 0);
  return {
    ...measures,
    file_runs: sumOf(phrases, ({ share }) => share),
    file_messages: sumOf(phrases, ({ rarity, isInTitle }) => (isInTitle ? 0 : rarity)),
    file_defines: Math.max(0, ...defined.map((each) => (each.isInTitle ? each.certainty / each.definers : 0))),
    file_defines_text: sumOf(defined, ({ certainty, definers }) => certainty / definers),
  };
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
      folder: sumOf(titleWords, (word) => (!inName(word) && folders.includes(word.token) ? word.share : 0)),
      file_path: sumOf(own, ({ having, emphasis }) => rarityOf(files.length, having) * emphasis),
      file_name_in_text:
        sumOf(inFileName, ({ rarity, emphasis }) => rarity * emphasis) * (inFileName.length / Math.max(1, name.length)),
    };
  });
}

/** In the order of the files. */
export function measureFiles({ files, corpus, layout }: Retrieval, question: Weighed): Measures[] {
  const meanRead = sumOf(files, ({ size_bytes }) => size_bytes) / files.length;
  const depthOf = ({ path }: CandidateFile): number => path.split("/").length;
  const leastDepth = Math.min(...files.map(depthOf));
  const ofPaths = measurePaths(files, question);
  const all = files.map((file, at) => ({
    ...measureWords(file, question, corpus.meanBytes, meanRead),
    ...ofPaths[at],
    ...measureRole(file, question, layout),
    file_size: scale(file.size_bytes, FILE_BYTES.small, FILE_BYTES.large),
    depth: Math.min(1, (depthOf(file) - leastDepth) / DEEP_FOLDERS),
  }));
  const wanted = all.filter(({ supporting_file }) => !supporting_file);
  makeRelative(all, wanted.length > 0 ? wanted : all, [
    "file_text",
    "file_title",
    "file_quoted",
    "file_messages",
    "file_defines_text",
    "file_path",
    "file_name_in_text",
  ]);
  return all;
}
