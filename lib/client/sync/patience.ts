import type { Progress } from "../../indexing/upload/delivery.ts";
import type { Envelope } from "../../model/errors.ts";
import { SECOND } from "../../model/time.ts";

/** Agents' hosts give up on a call after as little as a minute, and a person much sooner. */
const PATIENCE = 7.5 * SECOND;
/** However long it took to list the files, a small edit is still worth waiting for. */
const LEAST_WAIT = SECOND;

type Reply = Envelope<object>;
type Call = (digest?: string) => Promise<Reply>;

interface Waiting {
  call: Call;
  /** Tells the call's own reply from a refusal to make it. */
  isAnswer(reply: Reply): boolean;
  /** When the read arrived. */
  since: number;
}

/** Lets a long sync go on after the read that began it has been answered. */
export class Patience {
  #running = 0;

  /** Whether a sync has outlasted its read, so that the next need not wait either. */
  get isSpent(): boolean {
    return this.#running > 0;
  }

  /**
   * The reply of `work`, or undefined if that takes too long. It then runs on, but may make the
   * call no more.
   */
  async waitFor(work: (call: Call) => Promise<Reply>, { call, isAnswer, since }: Waiting): Promise<Reply | undefined> {
    let hasGivenUp = false;
    let lastCall: Promise<Reply> | undefined;
    const working = work((digest) => {
      if (hasGivenUp) return Promise.reject(new Error("The read has been answered."));
      lastCall = call(digest);
      return lastCall;
    });
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), Math.max(LEAST_WAIT, since + PATIENCE - Date.now()));
    });
    const reply = await Promise.race([working, timeout]).finally(() => clearTimeout(timer));
    if (reply) return reply;

    hasGivenUp = true;
    this.#running++;
    const ended = working.catch(() => undefined).finally(() => this.#running--);
    // A call that is under way may have an effect, so it is not made a second time.
    const last = await lastCall;
    return last && isAnswer(last) ? ((await ended) ?? last) : undefined;
  }
}

export function stillIndexing(progress?: Progress): string {
  return progress ? `Still indexing: ${progress.files} of ${progress.totalFiles} files are done.` : "Still indexing.";
}

/** The failure of a read that comes before any file can be read. */
export function nothingIndexedYet(progress?: Progress): Reply {
  return { status: "error", code: "unavailable", error: `${stillIndexing(progress)} Ask again in a few seconds.` };
}
