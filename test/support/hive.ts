import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { listen } from "../../lib/client/cli/listen.ts";
import { ingest } from "../../lib/client/tools/ingest.ts";
import { workspaceAt } from "../../lib/client/workspace.ts";
import { ingest as upload } from "../../lib/indexing/upload/ingest.ts";
import { FIRST_ADMIN } from "../../lib/model/access.ts";
import { unwrap } from "../../lib/model/errors.ts";
import { createApp } from "../../lib/server/app.ts";
import { Database } from "../../lib/stores/libsql/database.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { createServices } from "../../lib/stores/services.ts";
import { parseArguments } from "../../lib/tools/arguments.ts";
import { invoke } from "../../lib/tools/invoke.ts";
import { findTool } from "../../lib/tools/registry.ts";
import { folderWith } from "./files.ts";

export const ADMIN_TOKEN = "test-admin-token";

/**
 * A workspace in this process, on a real libSQL file, with a clock that the test moves and a count of
 * round trips. With `isLocal: false` it treats the file as a server's database, as a Worker would.
 */
export async function openHive({ env: extra = {}, database = undefined, isLocal = true } = {}) {
  const file = join(folderWith(), "index.db");
  const env = { KAIROS_ADMIN_TOKEN: ADMIN_TOKEN, LIBSQL_URL: pathToFileURL(file).href, ...extra };
  const { driver } = database ?? (await openDatabase(env));
  const db = new Database({
    ...(isLocal && driver),
    batch(statements, mode) {
      hive.roundTrips++;
      return driver.batch(statements, mode);
    },
  });
  const services = createServices(db, { env, clock: () => hive.now, log: (line) => hive.logs.push(line) });
  const app = createApp({ open: () => ({ env, services }) });

  const hive = {
    ...{ env, file, db, services, app },
    now: Date.now(),
    roundTrips: 0,
    logs: [],

    /** Calls a tool through REST, and gives its envelope. */
    async call(name, args = {}, token = ADMIN_TOKEN) {
      const headers = { authorization: `Bearer ${token}` };
      const response = await app.request(`/api/v1/tools/${name}`, {
        method: "POST",
        headers,
        body: JSON.stringify(args),
      });
      return response.json();
    },

    /** As `call`, but a failure fails the test. */
    async ok(name, args = {}, token = ADMIN_TOKEN) {
      const envelope = await hive.call(name, args, token);
      if (envelope.status !== "ok")
        throw new Error(`${name}: ${JSON.stringify(envelope)} ${JSON.stringify(hive.logs.at(-1))}`);
      return envelope;
    },

    /** Calls a tool as any caller, with no token. */
    as:
      (caller, defaults) =>
      (name, args = {}) =>
        invoke(findTool(name), args, { services, caller, defaults }),

    /** Runs the real uploader on a folder. `intercept(name, args, send)` may stand between it and each operation. */
    async ingest(
      root,
      { caller = FIRST_ADMIN, subtree = "", intercept = (_name, _args, send) => send(), ...args } = {},
    ) {
      const workspace = await workspaceAt(root);
      const defaults = { project: args.project ?? workspace.project, checkout: workspace.checkout };
      const send = (tool, sent) =>
        intercept(tool.name, sent, async () => unwrap(await invoke(tool, sent, { services, caller, defaults })));
      return upload(workspace, { ...parseArguments(ingest, args), subtree }, send);
    },

    /** Listens on loopback until the test ends, and gives the URL. */
    async serve() {
      const { url, close } = await listen({ env, services, host: "127.0.0.1", port: 0 });
      onTestFinished(close);
      return url;
    },
  };
  return hive;
}

/** A workspace whose one project, `shop`, has these files. `root` is their folder. */
export async function hiveWith(files, options) {
  const hive = await openHive(options);
  const root = folderWith(files);
  await hive.ingest(root);
  return Object.assign(hive, { root });
}
