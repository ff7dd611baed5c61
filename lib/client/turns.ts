import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../model/time.ts";

const POLL_INTERVAL = 10;
const HEARTBEAT = SECOND;
/** A holder that is suspended, or whose process id was reused, is passed over after this long. */
const SILENT_FOR = 15 * SECOND;

function isHeld(file: string): boolean {
  try {
    if (Date.now() - statSync(file).mtimeMs > SILENT_FOR) return false;
    // Signal 0 only asks whether the process exists. The file is empty for a moment while it is
    // made.
    return process.kill(Number(readFileSync(file, "utf8")) || process.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/**
 * Waits for the lock, and says whether it had to. Where the file cannot be made at all, it goes
 * ahead without.
 */
async function acquire(file: string): Promise<boolean> {
  for (let waited = false; ; waited = true) {
    try {
      writeFileSync(file, String(process.pid), { flag: "wx" });
      return waited;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") return waited;
    }
    if (isHeld(file)) await sleep(POLL_INTERVAL);
    else if (!attempt(() => rmSync(file, { force: true }))) return waited;
  }
}

function attempt(work: () => void): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

/**
 * Lets the agents of one checkout sync one at a time, in this process and across processes, so that
 * one of them parses an edit and the others find it indexed. It only saves work: publishing is a
 * compare-and-set either way.
 */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();
  #queued = 0;

  constructor(private readonly lockFile: string) {}

  /** `work` is told whether someone else had a turn since it asked for its own. */
  take<Result>(work: (waited: boolean) => Promise<Result>): Promise<Result> {
    const isBehindOthers = this.#queued++ > 0;
    const turn = this.#last.then(async () => {
      const waited = await acquire(this.lockFile);
      const beat = (): boolean => attempt(() => utimesSync(this.lockFile, new Date(), new Date()));
      const heartbeat = setInterval(beat, HEARTBEAT).unref();
      try {
        return await work(waited || isBehindOthers);
      } finally {
        this.#queued--;
        clearInterval(heartbeat);
        attempt(() => rmSync(this.lockFile, { force: true }));
      }
    });
    this.#last = turn.catch(() => {});
    return turn;
  }
}
