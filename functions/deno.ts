import { createApp } from "../lib/server/app.ts";
import { hostsOfListener } from "../lib/server/http/guard.ts";
import { openDatabase } from "../lib/stores/libsql/open.ts";
import { createServices } from "../lib/stores/services.ts";
import { SWEEP_SCHEDULE, scheduledSweep, startSweepTimer } from "../lib/tools/sweep-timer.ts";

declare const Deno: {
  env: { toObject(): Record<string, string> };
  /** On Deno Deploy, and elsewhere with `--unstable-cron`. */
  cron?(name: string, schedule: string, handler: () => Promise<void>): void;
  serve(options: { hostname: string; port: number }, handler: (request: Request) => Response | Promise<Response>): void;
};

const env = Deno.env.toObject();
const { HOST: hostname = "0.0.0.0", PORT: port = "8000" } = env;
const services = createServices(await openDatabase(env), { env });
const app = createApp({ open: () => ({ env, services }), hosts: hostsOfListener(hostname) });

// Deno Deploy stops an idle app, and its timers with it. It looks for cron jobs at the top level.
Deno.cron?.("sweep", SWEEP_SCHEDULE, () => scheduledSweep(services));
if (!Deno.cron) startSweepTimer(services);
Deno.serve({ hostname, port: Number(port) }, (request) => app.fetch(request));
