import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { workspaceAt } from "../../lib/client/workspace.ts";
import { ingest } from "../../lib/indexing/upload/ingest.ts";
import type { Send } from "../../lib/indexing/upload/send.ts";
import { FIRST_ADMIN } from "../../lib/model/access.ts";
import { unwrap } from "../../lib/model/errors.ts";
import type { Services } from "../../lib/model/services.ts";
import type { View } from "../../lib/model/view.ts";
import { openDatabase } from "../../lib/stores/libsql/open.ts";
import { createServices } from "../../lib/stores/services.ts";
import { invoke } from "../../lib/tools/invoke.ts";

/** A folder as the one project of a database file. The folder is only read. */
export interface BenchProject {
  services: Services;
  send: Send;
  /** Makes a ref match the folder as it is now. By default that is the ref of its branch. */
  index(ref?: string): Promise<void>;
  view(ref?: string): Promise<View>;
}

export async function openProject(folder: string, databaseFile: string): Promise<BenchProject> {
  mkdirSync(dirname(databaseFile), { recursive: true });
  const services = createServices(await openDatabase({ LIBSQL_URL: pathToFileURL(databaseFile).href }));
  const workspace = await workspaceAt(folder);
  const defaults = { project: workspace.project, checkout: workspace.checkout };
  const send: Send = async (tool, args) =>
    unwrap(await invoke(tool, args, { services, caller: FIRST_ADMIN, defaults }));
  return {
    services,
    send,
    async index(ref) {
      await ingest(workspace, { subtree: "", recursive: true, force: false, ref }, send);
    },
    async view(ref) {
      const { key, default_ref } = await services.catalog.ensureProject(workspace.project, services.clock());
      const [view] = await services.catalog.refs(key, [ref ?? default_ref ?? ""]);
      if (!view) throw new Error(`${folder} is not indexed at ${ref}.`);
      return view;
    },
  };
}
