import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import type { Environment, Services } from "../../model/services.ts";
import { createApp } from "../../server/app.ts";
import { hostsOfListener } from "../../server/http/guard.ts";
import { startSweepTimer } from "../../tools/sweep-timer.ts";

export interface Listener {
  url: string;
  close(): Promise<void>;
}

export interface ListenOptions {
  env: Environment;
  services: Services;
  host: string;
  /** 0 takes any free port. */
  port: number;
}

/** Runs the app on Node, with the sweep's timer. */
export async function listen({ env, services, host, port }: ListenOptions): Promise<Listener> {
  const app = createApp({ open: () => ({ env, services }), hosts: hostsOfListener(host) });
  const server = serve({ fetch: app.fetch, hostname: host, port, overrideGlobalObjects: false });
  await once(server, "listening");
  const stopSweeping = startSweepTimer(services);
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      stopSweeping();
      server.close();
      if ("closeAllConnections" in server) server.closeAllConnections();
      await once(server, "close");
    },
  };
}
