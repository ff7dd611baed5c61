import { HiveError } from "../../model/errors.ts";
import type { Environment } from "../../model/services.ts";
import { MINUTE, SECOND } from "../../model/time.ts";

/** Two calls a second from each of a hundred agents. A cold ingest makes about two calls a megabyte. */
const REQUESTS_A_MINUTE = 12_000;

/**
 * Counts each caller's requests in the current minute. The counts are in memory, so that a read never becomes a
 * database write; each process or isolate therefore counts for itself.
 */
export class RateLimiter {
  #ends = 0;
  readonly #counts = new Map<string, number>();

  /** Counts one request, and refuses it if the caller has had its share. `KAIROS_RATE_LIMIT=0` lifts the limit. */
  admit(caller: string, now: number, { KAIROS_RATE_LIMIT: setting = "" }: Environment): void {
    const limit = /^\d+$/.test(setting) ? Number(setting) : REQUESTS_A_MINUTE;
    if (now >= this.#ends) {
      this.#ends = now + MINUTE;
      this.#counts.clear();
    }
    const count = (this.#counts.get(caller) ?? 0) + 1;
    this.#counts.set(caller, count);
    if (limit === 0 || count <= limit) return;
    const retry_after = Math.ceil((this.#ends - now) / SECOND);
    const message = `This token may make ${limit} requests a minute. Try again in ${retry_after} s.`;
    throw new HiveError("rate_limited", message, { retry_after });
  }
}
