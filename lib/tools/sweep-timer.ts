import { messageOf } from "../model/errors.ts";
import type { Services } from "../model/services.ts";
import { MINUTE } from "../model/time.ts";
import { sweep } from "./sweep.ts";

/** The same as the cron trigger in wrangler.toml. */
const SWEEP_MINUTES = 10;
export const SWEEP_SCHEDULE = `*/${SWEEP_MINUTES} * * * *`;
/** Keeps one run within a Worker's subrequests. What is left over waits for the next. */
export const SWEEP_ROUNDS = 25;

/** One scheduled run. Nobody is waiting for it, so the outcome goes to the log. */
export async function scheduledSweep(services: Services): Promise<void> {
  try {
    services.log({ level: "info", event: "swept", ...(await sweep(services, SWEEP_ROUNDS)) });
  } catch (error) {
    services.log({ level: "error", event: "sweep_failed", cause: messageOf(error) });
  }
}

/** For the runtimes that have no cron trigger. Gives the function that stops it. */
export function startSweepTimer(services: Services): () => void {
  const timer = setInterval(() => scheduledSweep(services), SWEEP_MINUTES * MINUTE);
  return () => clearInterval(timer);
}
