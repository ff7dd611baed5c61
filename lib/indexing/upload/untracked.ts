/**
 * What may be sent to an index that others use: tracked files, and untracked ones only if they are
 * program source that no ignore rule of this branch or of the default ref covers.
 */
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { formatOf, hasTrait } from "../../model/formats.ts";
import { artifactId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { chunks } from "../../model/lists.ts";
import { clip, plural } from "../../model/text.ts";
import { ignoreRules } from "../../tools/upload/ignore-rules.ts";
import type { Standing } from "../../tools/upload/standing.ts";
import { askGit, entriesOf } from "./git.ts";
import { tipsOf, trunkOf } from "./history.ts";
import { type IgnoreFiles, isIgnored, rulesOf } from "./ignore-rules.ts";
import type { Send } from "./send.ts";
import { type Survey, withoutUntracked } from "./survey.ts";
import type { Tree } from "./walk.ts";

/** A larger file with no extension is not read to see whether it is a script. */
const SCRIPT_BYTES = 100_000;
const NAMED_FILES = 3;
const NAME_CHARS = 80;

function headOf(file: string): string {
  try {
    return readFileSync(file, "utf8").slice(0, 200);
  } catch {
    return "";
  }
}

function isProgramSource({ root }: Tree, survey: Survey, path: string): boolean {
  const file = survey.uncommitted.get(path);
  if (!file || file.skipped) return false;
  const mayBeScript = posix.extname(path) === "" && file.size_bytes <= SCRIPT_BYTES;
  const format = formatOf(path, mayBeScript ? headOf(join(root, path)) : "");
  return format?.kind === "code" && !hasTrait(format.language, "holds-data");
}

/** Every folder above these paths, each ending in `/` but the root, deepest first. */
function foldersAbove(paths: string[]): string[] {
  const folders = paths.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)));
  return [...new Set([...folders, ""])].sort((a, b) => b.length - a.length);
}

function ignoredAmong(paths: string[], texts: Map<string, string | undefined>): string[] {
  const files: IgnoreFiles = [...texts].flatMap(([folder, text]) => (text ? { folder, rules: rulesOf(text) } : []));
  return paths.filter((path) =>
    isIgnored(
      path,
      files.filter(({ folder }) => path.startsWith(folder)),
    ),
  );
}

/** The index may have a newer default ref than this clone has fetched. */
async function ignoredInIndex(paths: string[], send: Send): Promise<string[]> {
  const texts = new Map<string, string | undefined>();
  for (const folders of chunks(foldersAbove(paths), LIMITS.filesPerManifestPage)) {
    // Ids are hashes, so no name of a folder is sent.
    const ids = folders.map((folder) => artifactId(`${folder}.gitignore`));
    const { rules } = await send(ignoreRules, { ids });
    for (const [index, folder] of folders.entries()) texts.set(folder, rules[index]);
  }
  return ignoredAmong(paths, texts);
}

/** Git has the rules above the project's folder too, and those of a branch that is not indexed yet. */
async function ignoredInGit({ root, repository }: Tree, paths: string[], standing: Standing): Promise<string[]> {
  const trunk = repository && (standing.default_ref ?? (await trunkOf(root)));
  if (!repository || !trunk) return [];
  const fromTop = paths.map((path) => repository.prefix + path);
  const folders = foldersAbove(fromTop);
  const ignored: string[] = [];
  for (const tip of new Set(await tipsOf(root, trunk))) {
    const texts = new Map<string, string | undefined>();
    for (const some of chunks(folders, LIMITS.pathsPerCommand)) {
      const files = some.map((folder) => `${folder}.gitignore`);
      const listing = ["ls-tree", "-z", "--full-tree", "--name-only", tip, "--", ...files];
      const found = entriesOf((await askGit(root, "--literal-pathspecs", ...listing)) ?? "");
      for (const folder of some.filter((each) => found.includes(`${each}.gitignore`))) {
        texts.set(folder, await askGit(root, "cat-file", "blob", `${tip}:${folder}.gitignore`));
      }
    }
    ignored.push(...ignoredAmong(fromTop, texts));
  }
  return ignored.map((path) => path.slice(repository.prefix.length));
}

/** Keeps what it has learnt about one checkout's untracked files. Call `review` before any upload. */
export class UntrackedFiles {
  /** Source files that the default ref ignores. */
  #ignored = new Set<string>();
  /** Where there is no commit, the files that were ingested count as tracked. */
  #ingested = new Set<string>();
  #reviewed?: string;
  #last?: { whole: Survey; sendable: Survey };

  /** The survey without the files that must stay here. */
  sendable(tree: Tree, whole: Survey): Survey {
    if (this.#last?.whole !== whole) {
      const maySend = (path: string): boolean =>
        this.#ingested.has(path) || (isProgramSource(tree, whole, path) && !this.#ignored.has(path));
      this.#last = { whole, sendable: withoutUntracked(whole, (path) => !maySend(path)) };
    }
    return this.#last.sendable;
  }

  /** Tests the untracked source files against the default ref's ignore rules. */
  async review(tree: Tree, whole: Survey, standing: Standing, send: Send): Promise<void> {
    const paths = [...whole.untracked.keys()].filter((path) => isProgramSource(tree, whole, path));
    const question = JSON.stringify([standing.default?.snapshot, whole.commit, paths]);
    if (paths.length === 0 || question === this.#reviewed) return;
    const found = await Promise.all([
      standing.default ? ignoredInIndex(paths, send) : [],
      ignoredInGit(tree, paths, standing),
    ]);
    this.#ignored = new Set(found.flat());
    this.#reviewed = question;
    this.#last = undefined;
  }

  countAsTracked(paths: string[]): void {
    this.#ingested = new Set(paths);
    this.#last = undefined;
  }
}

/** What a reply says of the untracked files that were kept from the index, if any were. */
export function leftOutWarnings({ withheld = [], commit }: Survey): string[] {
  if (withheld.length === 0) return [];
  const named = withheld.slice(0, NAMED_FILES).map((path) => clip(path, NAME_CHARS));
  const more = withheld.length > named.length ? ` and ${withheld.length - named.length} more` : "";
  const advice = commit ? "`git add` includes a file." : "`kairos ingest` includes them.";
  return [
    `Left out, and not sent: ${plural(withheld.length, "untracked file")} (${named.join(", ")}${more}). ${advice}`,
  ];
}
