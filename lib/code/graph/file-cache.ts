import type { FoundFile } from "../../model/graph.ts";
import { File } from "./nodes.ts";

/** What a remembered answer counts for, beside a file's bytes of content. */
const BYTES_PER_ENTRY = 40;

/** The decoded files of one project. A version never changes, so every snapshot that has it can use the same object. */
export class FileCache {
  readonly #files = new Map<number, { file: File; fingerprint: string }>();

  /** `usage` is shared by all the projects of a database. */
  constructor(private readonly usage: { bytes: number }) {}

  get versions(): number[] {
    return [...this.#files.keys()];
  }

  get(version: number): File | undefined {
    return this.#files.get(version)?.file;
  }

  add({ version, fingerprint, bytes, content }: FoundFile): void {
    if (this.#files.get(version)?.fingerprint === fingerprint) return;
    this.#files.delete(version);
    if (!content) return;
    this.#files.set(version, { file: new File(content), fingerprint });
    this.usage.bytes += bytes;
  }

  /** Counts what has been worked out from the files, which is kept for as long as they are. */
  countEntries(count: number): void {
    this.usage.bytes += count * BYTES_PER_ENTRY;
  }
}
