import type { GraphCacheScope } from "../lib/model/graph.ts";
import type { Environment, Services } from "../lib/model/services.ts";
import { createApp } from "../lib/server/app.ts";
import { Database, WORKER_HEAP_BYTES } from "../lib/stores/libsql/database.ts";
import { graphCacheFor } from "../lib/stores/libsql/graph.ts";
import { openRemote } from "../lib/stores/libsql/remote.ts";
import { createServices } from "../lib/stores/services.ts";
import { scheduledSweep } from "../lib/tools/sweep-timer.ts";

/** By the database's URL. Plain data may outlive a request. */
const graphCaches = new Map<string | undefined, GraphCacheScope>();

/** Made anew for each request: a Worker may not share I/O between them. */
function servicesFor(env: Environment): Services {
  const graphCache = graphCaches.get(env.LIBSQL_URL) ?? graphCacheFor(WORKER_HEAP_BYTES);
  graphCaches.set(env.LIBSQL_URL, graphCache);
  return createServices(new Database(openRemote(env)), { env, graphCache });
}

const app = createApp({
  open: (bindings) => ({ env: bindings as Environment, services: servicesFor(bindings as Environment) }),
});

export default {
  fetch: app.fetch,
  scheduled: (_controller: unknown, env: Environment): Promise<void> => scheduledSweep(servicesFor(env)),
};
