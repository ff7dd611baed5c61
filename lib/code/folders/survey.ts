/** Adds up the files below a folder, and never holds their list. */
import type { CodeStore } from "../../model/code.ts";
import { type FileRole, roleOf } from "../../model/file-roles.ts";
import { quickHash } from "../../model/ids.ts";
import { comparePaths } from "../../model/paths.ts";
import type { ListedFile, View } from "../../model/view.ts";
import { withoutExtension } from "../rank/file-name.ts";
import type { Layout } from "../rank/layout.ts";

/** A map has no room for more of the files directly in a folder. */
const MAX_OWN_FILES = 200;
/** What is read of a folder's code to see what it uses, for the product and again for its surroundings. */
const SAMPLE = { files: 100, bytes: 500_000 };

/** `unshipped` is code that only its place shows to be no part of the product. */
export type Purpose = FileRole | "unshipped" | "product";

function mostOf<Key>(lines: Map<Key, number>): Key | undefined {
  return [...lines].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** What some files add up to. */
export class Tally {
  files = 0;
  lines = 0;
  size_bytes = 0;
  readonly #byLanguage = new Map<string, number>();
  readonly #byPurpose = new Map<Purpose, number>();

  add({ line_count, size_bytes, language }: ListedFile, purpose: Purpose): void {
    this.files++;
    this.lines += line_count;
    this.size_bytes += size_bytes;
    this.#byLanguage.set(language, (this.#byLanguage.get(language) ?? 0) + line_count);
    this.#byPurpose.set(purpose, (this.#byPurpose.get(purpose) ?? 0) + line_count);
  }

  /** The one with the most lines. */
  get language(): string {
    return mostOf(this.#byLanguage) ?? "";
  }

  /** Tests often outweigh the code beside them, so a tenth of product is enough. */
  get purpose(): Purpose {
    const isProduct = (this.#byPurpose.get("product") ?? 0) * 10 >= this.lines;
    return isProduct ? "product" : (mostOf(this.#byPurpose) ?? "product");
  }
}

export interface Survey {
  /** By path: the folder itself, and every one below it. */
  folders: Map<string, Tally>;
  /** Those directly in it, unless there are too many. */
  ownFiles?: ListedFile[];
  /** The code files at which packages may start, by their paths without the extension. */
  entries: Map<string, string>;
  /** Fair samples of its code. */
  product: ListedFile[];
  surroundings: ListedFile[];
  isSampled: boolean;
}

export function purposeOf(file: ListedFile, layout: Layout): Purpose {
  return roleOf(file) ?? (layout.standingOf(file.path).unshipped === 1 ? "unshipped" : "product");
}

/** The same files whatever their order, and all of them if they are few. */
export function sampleOf(files: ListedFile[]): ListedFile[] {
  const lotOf = ({ path }: ListedFile): number => Math.imul(quickHash(path), 0x9e3779b1);
  let bytes = 0;
  return files
    .map((file) => ({ file, lot: lotOf(file) }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, SAMPLE.files)
    .filter(({ file }) => {
      bytes += file.size_bytes;
      return bytes - file.size_bytes < SAMPLE.bytes;
    })
    .map(({ file }) => file);
}

export async function surveyFolder(
  code: Pick<CodeStore, "eachFile">,
  view: View,
  folder: string,
  layout: Layout,
): Promise<Survey> {
  const survey: Survey = {
    folders: new Map(),
    ownFiles: [],
    entries: new Map(),
    product: [],
    surroundings: [],
    isSampled: false,
  };
  const wantedEntries = new Set(layout.packages.flatMap(({ entries }) => entries));

  function take(file: ListedFile): void {
    const { path } = file;
    const purpose = purposeOf(file, layout);
    for (let end = folder.length; end >= 0; end = path.indexOf("/", end + 1)) {
      const tally = survey.folders.get(path.slice(0, end)) ?? new Tally();
      survey.folders.set(path.slice(0, end), tally);
      tally.add(file, purpose);
    }
    if (!path.includes("/", folder.length + 1)) survey.ownFiles?.push(file);
    if (file.kind !== "code" || file.line_count === 0) return;
    if (wantedEntries.has(withoutExtension(path))) survey.entries.set(withoutExtension(path), path);
    survey[purpose === "product" ? "product" : "surroundings"].push(file);
  }

  function thin(): void {
    const count = survey.product.length + survey.surroundings.length;
    survey.product = sampleOf(survey.product);
    survey.surroundings = sampleOf(survey.surroundings);
    survey.isSampled ||= survey.product.length + survey.surroundings.length < count;
    if ((survey.ownFiles?.length ?? 0) > MAX_OWN_FILES) survey.ownFiles = undefined;
  }

  await code.eachFile(view, folder, (files) => {
    for (const file of files) take(file);
    thin();
  });
  survey.ownFiles?.sort((a, b) => comparePaths(a.path, b.path));
  return survey;
}
