import { setImmediate } from "node:timers/promises";
import { HiveError } from "../../model/errors.ts";
import { migrate as migrateSchema } from "../../stores/libsql/schema.ts";
import { defineLocalTool } from "../local-tool.ts";

export const migrate = defineLocalTool({
  name: "kairos_migrate",
  description:
    "Bring the schema and the indexes of the database at LIBSQL_URL up to date. The embedded file does so by itself.",
  command: "migrate",
  effect: "write",
  scope: "workspace",
  input: {},

  async run(_args, session) {
    const workspace = await session.workspace();
    if (!session.env.LIBSQL_URL && (session.server(workspace) || !session.isSetUp(workspace))) {
      throw new HiveError("invalid", "A migration works on the database itself. Set LIBSQL_URL and LIBSQL_AUTH_TOKEN.");
    }
    const versions = await migrateSchema(await session.database(workspace));
    const { indexes } = await session.services(workspace);
    let rebuilt = false;
    while (await indexes.rebuild()) {
      rebuilt = true;
      // The embedded database frees its statements only when the event loop turns.
      await setImmediate();
    }
    return { ...versions, rebuilt };
  },

  render({ from, to, rebuilt }) {
    const schema =
      from === to
        ? `The schema is up to date, at version ${to}.`
        : `Migrated the schema from version ${from} to ${to}.`;
    return rebuilt ? `${schema} Rebuilt the indexes that an earlier release made.` : schema;
  },
});
