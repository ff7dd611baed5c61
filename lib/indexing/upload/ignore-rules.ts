import { type Dirent, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import expand from "brace-expansion";
import ignore, { type Ignore } from "ignore";
import { decode } from "../../model/decode.ts";

export function rulesOf(patterns: string | string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** The .gitignore files above a path, nearest first, each with the folder that it speaks for. */
export type IgnoreFiles = { folder: string; rules: Ignore }[];

/** A folder's path ends in `/`. */
export function isIgnored(path: string, ignoreFiles: IgnoreFiles): boolean {
  const verdicts = ignoreFiles.map(({ folder, rules }) => rules.test(path.slice(folder.length)));
  return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/**
 * The .gitignore files that speak for what is in a folder, given its entries and the files above
 * it.
 */
export function ignoreFilesIn(root: string, folder: string, entries: Dirent[], above: IgnoreFiles): IgnoreFiles {
  if (!entries.some((entry) => entry.name === ".gitignore" && entry.isFile())) return above;
  return [{ folder, rules: rulesOf(decode(readFileSync(join(root, folder, ".gitignore")))) }, ...above];
}

/**
 * Tests a path against `exclude` in kairos.toml. Its lines are those of a .gitignore, with `./a`
 * and `{a,b}` too.
 */
export function excluder(root: string, exclude: string[]): (path: string) => boolean {
  if (exclude.length === 0) return () => false;
  const lines = exclude.flatMap((line) => (line.includes("{") ? expand(line) : line));
  const rules = rulesOf(lines.map((line) => line.replace(/^(!?)\.\//, "$1/")));
  // Git lists a submodule as it does a file, so the disk has to say whether `vendor/` means it.
  const isFolder = (path: string): boolean => {
    try {
      return lstatSync(join(root, path)).isDirectory();
    } catch {
      return false;
    }
  };
  return (path) => {
    const [asFile, asFolder] = [rules.ignores(path), rules.ignores(`${path}/`)];
    return asFile !== asFolder && isFolder(path) ? asFolder : asFile;
  };
}
