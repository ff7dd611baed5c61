import { listen } from "../lib/client/cli/listen.ts";
import { openDatabase } from "../lib/stores/libsql/open.ts";
import { createServices } from "../lib/stores/services.ts";

/** A hosted server, set up by its environment alone. `kairos serve` is the same server with a laptop's defaults. */
const { env } = process;
const services = createServices(await openDatabase(env), { env });
const { url, close } = await listen({ env, services, host: env.HOST ?? "0.0.0.0", port: Number(env.PORT ?? 8000) });
console.log(`Listening on ${url}`);
// A container's first process ignores the signals that it does not handle.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => close().finally(() => process.exit()));
