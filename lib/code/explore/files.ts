/** Measures every file that has a word of the report, and picks those whose spans are worth a look. */

import { isOwnLegacy, roleOf } from "../../model/file-roles.ts";
import { comparePaths, isWithin } from "../../model/paths.ts";
import type { Postings } from "../../model/search.ts";
import type { ListedFile } from "../../model/view.ts";
import { asksFor } from "../search/asked-roles.ts";
import { type Evidence, rarityOf } from "./evidence.ts";
import { filesOfName, type Pointer } from "./places.ts";
import type { Report } from "./report.ts";
import { type Measures, makeRelative } from "./signals.ts";

/** The file to fix is among this many for 19 reports in 20. */
const CANDIDATE_FILES = 40;
/** The best tests and documents, which are seldom the answer but often explain it. */
const SUPPORTING_FILES = 4;
/** BM25's k1 and b. A file repeats its subject many times, so its count saturates late. */
const SATURATION = 6;
const LENGTH_EFFECT = 0.6;
/** A file's vocabulary grows more slowly than its bytes. */
const VOCABULARY_GROWTH = 0.7;
const SMALL_FILE_BYTES = 2000;
const LARGE_FILE_BYTES = 200_000;

/** What picks the candidates, before any text is read. */
const PROMISE = {
  text: 3,
  title: 2,
  quoted: 0.7,
  textInPath: 1.5,
  titleInNames: 0.8,
  titleRuns: 0.3,
  messageRuns: 0.5,
  definesText: 0.5,
  definesTitle: 1,
  named: 1,
  pointedAt: 1.5,
  anchored: 10,
} as const;
type Hint = keyof typeof PROMISE;
type Hints = Partial<Record<Hint, number>>;
const RELATIVE_HINTS: Hint[] = [
  "text",
  "title",
  "quoted",
  "titleInNames",
  "textInPath",
  "titleRuns",
  "messageRuns",
  "definesText",
];

export interface CandidateFile extends ListedFile {
  measures: Measures;
  promise: number;
}

/** Source code, and whatever else a question asks for by name. A long report says "test" for other reasons. */
export function isPrimary(file: ListedFile, report: Report): boolean {
  // Faults are as likely in code that keeps up with old versions as in any other.
  const role = isOwnLegacy(file.path) ? undefined : roleOf(file);
  return role ? report.isShort && asksFor(role, report.title) : file.kind === "code";
}

class HintTable {
  readonly byVersion = new Map<number, Hints>();

  #of(version: number): Hints {
    const hints = this.byVersion.get(version) ?? {};
    this.byVersion.set(version, hints);
    return hints;
  }

  add(version: number, hint: Hint, amount: number): void {
    const hints = this.#of(version);
    hints[hint] = (hints[hint] ?? 0) + amount;
  }

  raise(version: number, hint: Hint, amount: number): void {
    const hints = this.#of(version);
    hints[hint] = Math.max(hints[hint] ?? 0, amount);
  }
}

function hintAtWords(table: HintTable, { corpus, files, terms, runs }: Evidence): void {
  const halves = new Map<number, number>();
  const halfOf = (version: number): number => {
    const length = ((files.get(version)?.size_bytes ?? 0) / corpus.meanBytes) ** VOCABULARY_GROWTH;
    const half = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * length);
    halves.set(version, half);
    return half;
  };
  for (const { inText, inNames, inPaths, fileRarity, emphasis, isInTitle, isQuoted } of terms) {
    for (const [version, { count }] of inText) {
      const score = (fileRarity * count) / (count + (halves.get(version) ?? halfOf(version)));
      table.add(version, "text", score * emphasis);
      if (isInTitle) table.add(version, "title", score);
      if (isQuoted) table.add(version, "quoted", score);
    }
    const pathRarity = rarityOf(corpus, inPaths);
    for (const version of inPaths.keys()) table.add(version, "textInPath", pathRarity * emphasis);
    const nameRarity = rarityOf(corpus, inNames);
    for (const [version, { spans }] of isInTitle ? inNames : []) {
      table.add(version, "titleInNames", (nameRarity * spans.length) / (spans.length + 1));
    }
  }
  for (const { postings, rarity, isInTitle } of runs) {
    for (const version of postings.keys()) table.add(version, isInTitle ? "titleRuns" : "messageRuns", rarity);
  }
}

/** At least 1. A name is worth less as a clue the more source files define it. */
export function definingFiles({ files }: Evidence, definitions: Postings): number {
  const defining = [...definitions.keys()].flatMap((version) => files.get(version) ?? []);
  return Math.max(1, defining.filter((file) => file.kind === "code" && !roleOf(file)).length);
}

function hintAtNames(table: HintTable, evidence: Evidence, report: Report): void {
  for (const [name, { certainty, isInTitle }] of report.names) {
    const definitions = evidence.definitionsOf(name);
    const worth = certainty / definingFiles(evidence, definitions);
    for (const version of definitions.keys()) {
      table.add(version, "definesText", worth);
      if (isInTitle) table.raise(version, "definesTitle", worth);
    }
  }
  for (const { file, certainty } of report.paths.flatMap((path) => filesOfName(evidence.files, path))) {
    table.raise(file.version, "named", certainty);
  }
}

function hintAtPlaces(table: HintTable, { files }: Evidence, report: Report, pointers: Pointer[]): void {
  for (const { file, certainty, isAnchor } of pointers) {
    table.raise(file.version, isAnchor ? "anchored" : "pointedAt", certainty);
  }
  for (const { path: anchored } of report.anchors) {
    for (const { version, path } of files.values()) if (isWithin(path, anchored)) table.raise(version, "named", 1);
  }
}

/** Whether the filters let through any span of the file that has a word of the report. */
function isAdmitted(file: ListedFile, { terms, admitted }: Evidence): boolean {
  if (file.line_count === 0) return false;
  if (admitted(file, [0]).length > 0) return true;
  return terms.some(({ inText }) => admitted(file, inText.get(file.version)?.spans ?? []).length > 0);
}

/** The most promising first. */
export function chooseFiles(evidence: Evidence, report: Report, pointers: Pointer[]): CandidateFile[] {
  const table = new HintTable();
  hintAtWords(table, evidence);
  hintAtNames(table, evidence, report);
  hintAtPlaces(table, evidence, report, pointers);

  const found = [...table.byVersion].flatMap(([version, hints]) => {
    const file = evidence.files.get(version);
    if (!file || !isAdmitted(file, evidence)) return [];
    return [{ file, hints, isWanted: isPrimary(file, report) || hints.anchored !== undefined }];
  });
  // Where no source matches, as in a folder of documents, nothing is there for the others to give way to.
  if (!found.some(({ isWanted }) => isWanted)) for (const each of found) each.isWanted = true;
  makeRelative(
    found.map(({ hints }) => hints),
    found.flatMap(({ hints, isWanted }) => (isWanted ? hints : [])),
    RELATIVE_HINTS,
  );

  const promiseOf = (hints: Hints): number =>
    Object.entries(hints).reduce((sum, [hint, measure]) => sum + PROMISE[hint as Hint] * measure, 0);
  const ranked = found
    .map((each) => ({ ...each, promise: promiseOf(each.hints) }))
    .sort((a, b) => b.promise - a.promise || comparePaths(a.file.path, b.file.path));
  const chosen = [
    ...ranked.filter(({ isWanted }) => isWanted).slice(0, CANDIDATE_FILES),
    ...ranked.filter(({ isWanted }) => !isWanted).slice(0, SUPPORTING_FILES),
  ];
  return chosen.map(({ file, hints, isWanted, promise }) => ({
    ...file,
    promise,
    measures: {
      file_text: hints.text ?? 0,
      file_title: hints.title ?? 0,
      file_quoted: hints.quoted ?? 0,
      file_path: hints.textInPath ?? 0,
      file_size: Math.log(1 + file.size_bytes / SMALL_FILE_BYTES) / Math.log(LARGE_FILE_BYTES / SMALL_FILE_BYTES),
      file_named: hints.named ?? 0,
      file_defines: hints.definesTitle ?? 0,
      supporting: Number(!isWanted),
    },
  }));
}
