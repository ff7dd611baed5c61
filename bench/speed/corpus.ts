import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client";
import { globbySync } from "globby";

export interface Corpus {
  root: string;
  paths: string[];
  bytes: number;
}

export function pythonLibrary(): string {
  return execFileSync("python3", ["-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"]).toString().trim();
}

/**
 * Commits the `.py` files of `source` in `root`. Each further copy has a folder of its own and other names for its
 * tests and private functions, so that no two files are alike and the vocabulary grows.
 */
export function copyCorpus(source: string, root: string, copies = 1): Corpus {
  const corpus: Corpus = { root, paths: [], bytes: 0 };
  for (const path of globbySync("**/*.py", { cwd: source, ignore: ["site-packages"] }).sort()) {
    const original = readFileSync(join(source, path), "latin1");
    for (let copy = 0; copy < copies; copy++) {
      const mark = String.fromCharCode(97 + copy).repeat(2);
      const text =
        copy === 0 ? original : `${original.replace(/\b(test_|_)(?=[a-z])/g, `$1${mark}`)}\n# ${mark} ${path}\n`;
      const target = copy === 0 ? path : `${mark}/${path}`;
      mkdirSync(dirname(join(root, target)), { recursive: true });
      writeFileSync(join(root, target), text, "latin1");
      corpus.paths.push(target);
      corpus.bytes += text.length;
    }
  }
  // Asking git about the tree and the branch is part of what a user waits for.
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd: root });
  git("init", "--quiet", "--initial-branch=main");
  git("remote", "add", "origin", `https://example.com/python/${basename(root)}`);
  git("add", "--all");
  git("-c", "gc.auto=0", "commit", "--quiet", "--message=Corpus");
  return corpus;
}

/**
 * Adds a function to each of `count` files, and gives their size. They are spread over the first copy, so they are the
 * same at any scale.
 */
export function edit({ root, paths }: Corpus, count: number): number {
  const first = paths.filter((path) => !/^([b-z])\1\//.test(path));
  let bytes = 0;
  for (let index = 0; index < count; index++) {
    const file = join(root, first[Math.floor(((index + 0.5) * first.length) / count)] ?? "");
    appendFileSync(file, `\ndef added_${index}():\n    return ${count}\n`);
    bytes += statSync(file).size;
  }
  return bytes;
}

/** The folder of a corpus's store, whether or not it is a repository. */
export function storeOf(root: string): string {
  return join(root, existsSync(join(root, ".git")) ? ".git/kairos" : ".kairos");
}

export function databaseFile({ root }: Corpus): string {
  return join(storeOf(root), "index.db");
}

export function fileBytes(corpus: Corpus): number {
  return statSync(databaseFile(corpus)).size;
}

/** The bytes of the pages in use. The file's size would hide growth into pages that happen to be free. */
export async function usedBytes(corpus: Corpus): Promise<number> {
  const client = createClient({ url: pathToFileURL(databaseFile(corpus)).href });
  const { rows } = await client.execute(`
    SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`);
  client.close();
  return Number(rows[0]?.[0]);
}
