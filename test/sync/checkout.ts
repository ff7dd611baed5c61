import { CLIENT_TOOLS } from "../../lib/client/registry.ts";
import { Session } from "../../lib/client/session.ts";
import { unwrap } from "../../lib/model/errors.ts";

/** A local client in a folder, as the library or `kairos mcp` is one. */
export function clientIn(cwd, { env = {}, ...options } = {}) {
  const session = new Session({ cwd, env, ...options });
  const call = (name, args = {}, onProgress = undefined) =>
    session.call(
      CLIENT_TOOLS.find((tool) => tool.name === name),
      args,
      onProgress,
    );
  const ok = async (name, args = {}) => unwrap(await call(name, args));
  const search = (query, args = {}) => ok("kairos_search", { query, ...args });
  return {
    ...{ session, call, ok, search },
    /** The files in which a word is found. */
    find: async (word, args = {}) => [...new Set((await search(word, args)).hits.map(pathOf))].sort(),
    /** The snapshot count of its database, which rises with every upload. */
    async uploads() {
      const db = await session.database(await session.workspace());
      const [{ rows }] = await db.driver.batch([{ sql: "SELECT max(id) AS id FROM snapshots", args: [] }], "read");
      return rows[0].id;
    },
  };
}

export const pathOf = (hit) => hit.provenance.source_path;

export const defining = (name) => `def ${name}():\n    return 1\n`;

/** A client of a workspace that has been ingested. */
export async function ingested(root, options = {}, args = {}) {
  const client = clientIn(root, options);
  await client.ok("kairos_ingest", args);
  return client;
}
