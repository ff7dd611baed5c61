import { SECOND } from "../../model/time.ts";

const SHORTEST_PAUSE = SECOND;
const LONGEST_PAUSE = 30 * SECOND;
/** Where no watcher tells what was written, a look asks git. Looking takes this share of the time at most. */
const SHARE_OF_TIME = 1 / 50;
/** Files that never rest are synced after this many looks. */
const MAX_CHANGES = 5;
/** The same state is tried again in case the server is back, each time after twice as long. */
const FIRST_RETRY_AFTER = 5 * SECOND;

/** What an idle sync needs of a session. Roots are those of checkouts. */
export interface Followed {
  roots(): Promise<string[]>;
  /** Stands for the files as they are now. Undefined when the index is known to have them. */
  unsent(root: string): Promise<string | undefined>;
  sync(root: string): Promise<void>;
}

interface Pending {
  state: string;
  /** How many looks in a row have found the files changed. */
  changes: number;
  /** Set once this state has been tried. */
  retry?: { at: number; after: number };
}

/** Syncs a long-lived process's checkouts once their files have rested, so that no edit waits for a read. */
export class IdleSync {
  readonly #pending = new Map<string, Pending>();
  #timer?: NodeJS.Timeout;
  #isStopped = false;
  #lastCost = 0;

  constructor(private readonly followed: Followed) {
    this.#wait(SHORTEST_PAUSE);
  }

  /** Sends what is left, since an agent's last edit is often its last act. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await this.#forEachRoot(async (root) => {
      if (await this.followed.unsent(root)) await this.followed.sync(root);
    });
  }

  #wait(pause: number): void {
    if (!this.#isStopped) this.#timer = setTimeout(() => this.#tick(), pause).unref();
  }

  async #tick(): Promise<void> {
    let cost = 0;
    await this.#forEachRoot(async (root) => {
      const started = performance.now();
      const state = await this.followed.unsent(root);
      cost += performance.now() - started;
      if (this.#isDue(root, state)) await this.followed.sync(root);
    });
    // A watched tree is looked at whole now and then, which says nothing of the next look.
    const usualCost = Math.min(cost, this.#lastCost);
    this.#lastCost = cost;
    this.#wait(Math.min(Math.max(usualCost / SHARE_OF_TIME, SHORTEST_PAUSE), LONGEST_PAUSE));
  }

  #isDue(root: string, state: string | undefined): boolean {
    const before = this.#pending.get(root);
    if (state === undefined) {
      this.#pending.delete(root);
      return false;
    }
    const hasRested = before?.state === state;
    const changes = (before?.changes ?? 0) + 1;
    if (!hasRested && changes < MAX_CHANGES) {
      this.#pending.set(root, { state, changes });
      return false;
    }
    const retry = hasRested ? before.retry : undefined;
    if (retry && Date.now() < retry.at) return false;
    const after = retry ? 2 * retry.after : FIRST_RETRY_AFTER;
    this.#pending.set(root, { state, changes: 0, retry: { at: Date.now() + after, after } });
    return true;
  }

  /** Nobody waits for it. The next read meets the same failure, and has someone to tell. */
  async #forEachRoot(work: (root: string) => Promise<void>): Promise<void> {
    for (const root of await this.followed.roots().catch(() => [])) await work(root).catch(() => {});
  }
}
