import { hash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { LIMITS } from "../../model/limits.ts";
import { isIndexablePath } from "../../model/paths.ts";
import { clip } from "../../model/text.ts";
import { type Filters, LFS } from "./filters.ts";
import { skipUnread } from "./skip-rules.ts";
import { isInstalledFolder } from "./walk.ts";

/** A path and what the manifest says of it. */
export interface Scanned {
  path: string;
  sha256: string;
  size_bytes: number;
  /** Why it will not be read. */
  skipped?: string;
}

export function sha256Of(content: string | Uint8Array): string {
  return hash("sha256", content, "hex");
}

/** A text's hash is the same with either ending of lines, since `core.autocrlf` changes them on disk. */
export function contentHash(bytes: Buffer): string {
  const hasBothForms = bytes.includes("\r\n") && !bytes.includes(0);
  return sha256Of(hasBothForms ? Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : bytes);
}

/** A file that is not read has the hash of its reason, so that a change of reason is a change. */
export function skippedUnread(path: string, size_bytes: number, reason: string): Scanned {
  return { path, size_bytes, sha256: sha256Of(`${size_bytes} ${reason}`), skipped: reason };
}

export function unreadable(error: unknown): string {
  return `It could not be read (${(error as NodeJS.ErrnoException).code ?? "unknown error"}).`;
}

/** Spares the reading of a file that has not been written since it was hashed. */
export interface HashCache {
  hashOf(path: string, stats: Stats, read: () => string): string;
}

/** How a manifest names a path. One that cannot be indexed is still listed, to be reported. */
export function listedName(path: string): string {
  return isIndexablePath(path) ? path : clip(path.replace(/[\p{Cc}\\]/gu, "\ufffd"), LIMITS.pathChars);
}

/** A file system may spell a name in another case than git does, and macOS with its accents apart. */
export function isSameName(one: string, other: string): boolean {
  return one.normalize().toLowerCase() === other.normalize().toLowerCase();
}

/** Gives a function that hashes one file under `root`, or gives nothing for a file that git lists but is deleted. */
export function scanner(root: string, filters: Filters, hashes?: HashCache): (path: string) => Scanned | undefined {
  const realFolders = new Map<string, boolean>();
  const isRealFolder = (folder: string): boolean => {
    if (!realFolders.has(folder)) realFolders.set(folder, isSameName(realpathSync.native(folder), folder));
    return realFolders.get(folder) === true;
  };

  return (path) => {
    if (!isIndexablePath(path)) {
      return skippedUnread(listedName(path), 0, "Its name is too long, or has a control character or a backslash.");
    }
    const file = join(root, path);
    try {
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (!stats) return path.includes("\ufffd") ? skippedUnread(path, 0, "Its name is not UTF-8.") : undefined;
      if (stats.isSymbolicLink() || !isRealFolder(dirname(file)))
        return skippedUnread(path, 0, "It is a symbolic link, and links are not followed.");
      if (stats.isDirectory()) return skippedUnread(path, 0, folderReason(path, file));
      const filter = filters.get(path) ?? LFS;
      if (filter !== LFS) return skippedUnread(path, 0, `Git's filter "${filter}" keeps its text out of commits.`);
      const reason = stats.isFile() ? skipUnread(path, stats.size, file) : "It is not a regular file.";
      if (reason) return skippedUnread(path, stats.size, reason);
      const read = (): string => contentHash(readFileSync(file));
      return { path, size_bytes: stats.size, sha256: hashes?.hashOf(path, stats, read) ?? read() };
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === "ENOTDIR"
        ? undefined
        : skippedUnread(path, 0, unreadable(error));
    }
  };
}

function folderReason(path: string, folder: string): string {
  if (isInstalledFolder(path)) return "It holds installed or compiled files.";
  // Throws for a folder that may not be read.
  readdirSync(folder);
  return "It is a submodule or another repository. Run `kairos ingest` in it to make it a project of its own.";
}
