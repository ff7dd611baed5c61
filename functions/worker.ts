import type { Environment, Services } from "../lib/model/services.ts";
import { scheduledSweep } from "../lib/operations/sweep-timer.ts";
import { createApp } from "../lib/server/app.ts";
import { Database } from "../lib/stores/libsql/database.ts";
import { openRemote } from "../lib/stores/libsql/remote.ts";
import { createServices } from "../lib/stores/services.ts";

/** Made anew for each request: a Worker may not share I/O between them. */
function servicesFor(env: Environment): Services {
  return createServices(new Database(openRemote(env)), { env });
}

const app = createApp({
  open: (bindings) => ({ env: bindings as Environment, services: servicesFor(bindings as Environment) }),
});

export default {
  fetch: app.fetch,
  scheduled: (_controller: unknown, env: Environment): Promise<void> => scheduledSweep(servicesFor(env)),
};
