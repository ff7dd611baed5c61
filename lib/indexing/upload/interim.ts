/**
 * While a first ingest runs, the checkout's own ref shows the files that it has stored so far. They
 * are stored already, so each such upload is only a list of them.
 */
import { MINUTE, SECOND } from "../../model/time.ts";
import { uploadBegin } from "../../tools/upload/begin.ts";
import { uploadPublish } from "../../tools/upload/publish.ts";
import { Delivery, type Observer } from "./delivery.ts";
import type { Scanned } from "./scan.ts";
import type { Send } from "./send.ts";
import { type Survey, sourceOf } from "./survey.ts";
import type { Tree } from "./walk.ts";

/** In time for the first answer, and too late to slow a small ingest. */
const FIRST_AFTER = 5 * SECOND;
const LONGEST_INTERVAL = MINUTE;

export class Interim implements Observer {
  #stored: Scanned[] = [];
  #totalFiles = 0;
  /** How many of `#stored` the ref has. */
  #shown = 0;
  readonly #started = Date.now();
  #due = this.#started + FIRST_AFTER;

  constructor(
    private readonly tree: Tree,
    private readonly survey: Survey,
    private readonly send: Send,
  ) {}

  listed(stored: Scanned[], totalFiles: number): void {
    [this.#stored, this.#totalFiles, this.#shown] = [stored, totalFiles, 0];
  }

  async stored(files: Scanned[]): Promise<void> {
    this.#stored.push(...files);
    const count = this.#stored.length;
    if (Date.now() < this.#due || count === this.#totalFiles) return;
    this.#due = Number.POSITIVE_INFINITY;
    // A failure costs only this glimpse. The next lists every file again.
    this.#shown = await this.#publish(count).then(
      () => count,
      () => 0,
    );
    this.#due = Date.now() + Math.min(LONGEST_INTERVAL, (Date.now() - this.#started) / 2);
  }

  async #publish(count: number): Promise<void> {
    // It names no commit and no digest, so nothing takes the ref for more than it is.
    const { remote, prefix, folder_key } = sourceOf(this.tree, this.survey);
    const source = { remote, prefix, folder_key, unfinished: { files: count, totalFiles: this.#totalFiles } };
    const files = new Map(this.#stored.slice(this.#shown, count).map((file) => [file.path, file]));
    const begun = await this.send(uploadBegin, { source, personal: true, sync: true });
    await new Delivery(this.send).deliver(
      begun,
      this.tree.root,
      { files, isPatch: this.#shown > 0, kept: [] },
      new Map(),
    );
    await this.send(uploadPublish, { upload_id: begun.upload_id });
  }
}
