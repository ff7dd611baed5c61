import type { Envelope } from "../../model/errors.ts";
import { SECOND } from "../../model/time.ts";

/** Agents' hosts give up on a call after as little as a minute, and a person much sooner. */
const PATIENCE = 7.5 * SECOND;

type Reply = Envelope<object>;
type Call = (digest?: string) => Promise<Reply>;

/** Lets a long sync go on after the read that began it has been answered. */
export class Patience {
  #running = 0;

  /** Whether a sync has outlasted its read, so that the next need not wait either. */
  get isSpent(): boolean {
    return this.#running > 0;
  }

  /**
   * The reply of `work`, or undefined if that takes too long. It then runs on, but may make the
   * call no more. `isAnswer` tells the call's own reply from a refusal to make it.
   */
  async await(call: Call, isAnswer: (reply: Reply) => boolean, work: (call: Call) => Promise<Reply>) {
    let hasGivenUp = false;
    let lastCall: Promise<Reply> | undefined;
    const working = work((digest) => {
      if (hasGivenUp) return Promise.reject(new Error("The read has been answered."));
      lastCall = call(digest);
      return lastCall;
    });
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), PATIENCE);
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
