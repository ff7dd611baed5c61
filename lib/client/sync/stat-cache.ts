import { readFileSync, renameSync, type Stats, writeFileSync } from "node:fs";
import type { HashCache } from "../../indexing/upload/scan.ts";
import { SECOND } from "../../model/time.ts";

/**
 * A second write within one tick of the file system's clock leaves the same times. The coarsest
 * tick is FAT's.
 */
const RACY_FOR = 2 * SECOND;

/**
 * What changes with any write to a file, also one that puts its size and modification time back.
 */
export function signatureOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Whether any later write is sure to change the file's signature. */
export function isSettled({ ctimeMs, mtimeMs }: Stats): boolean {
  return Date.now() - Math.max(ctimeMs, mtimeMs) > RACY_FOR;
}

type Entry = [signature: string, sha256: string];

/**
 * The hashes of the files that git does not vouch for: the uncommitted ones, or all outside a
 * repository.
 */
export class StatCache implements HashCache {
  #entries?: Map<string, Entry>;
  #hasNews = false;

  /**
   * The file lets it outlive the process. That only saves time, so a file that cannot be used is no
   * error.
   */
  constructor(private readonly file: string) {}

  hashOf(path: string, stats: Stats, read: () => string): string {
    this.#entries ??= this.#load();
    const signature = signatureOf(stats);
    const known = this.#entries.get(path);
    if (known?.[0] === signature) return known[1];
    const mayKeep = isSettled(stats);
    const sha256 = read();
    if (mayKeep) {
      this.#entries.set(path, [signature, sha256]);
      this.#hasNews = true;
    }
    return sha256;
  }

  /** Keeps the entries of these paths, and forgets the rest. */
  save(paths: Pick<Set<string>, "has">): void {
    if (!this.#hasNews) return;
    this.#hasNews = false;
    this.#entries = new Map([...(this.#entries ?? [])].filter(([path]) => paths.has(path)));
    try {
      writeFileSync(`${this.file}.${process.pid}`, JSON.stringify([...this.#entries]));
      renameSync(`${this.file}.${process.pid}`, this.file);
    } catch {}
  }

  #load(): Map<string, Entry> {
    try {
      return new Map(JSON.parse(readFileSync(this.file, "utf8")) as [string, Entry][]);
    } catch {
      return new Map();
    }
  }
}
