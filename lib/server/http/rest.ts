import { Hono } from "hono";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip } from "../../model/text.ts";
import { PROTOCOL, VERSION } from "../../model/version.ts";
import { invoke } from "../../tools/invoke.ts";
import { findTool, TOOLS } from "../../tools/registry.ts";
import { uploadBegin } from "../../tools/upload/begin.ts";
import { bodyOf, callerOf, connect } from "./connect.ts";
import type { AppEnv, RequestContext } from "./env.ts";
import { openApi } from "./openapi.ts";
import { respond } from "./respond.ts";

/** Only our own clients name a checkout. An older one would send what it should not, so it may not upload. */
function isOlderClient(c: RequestContext): boolean {
  return Boolean(c.req.query("checkout")) && Number(c.req.query("protocol") ?? 0) < PROTOCOL;
}

const UPGRADE = `This client is too old to sync or upload here. Upgrade Kairos Hive to ${VERSION}.`;

export const rest = new Hono<AppEnv>()
  .get("/openapi.json", async (c) => {
    await callerOf(c);
    return c.json(openApi(TOOLS, c.var.origin));
  })

  .post("/tools/:name", async (c) => {
    const tool = findTool(c.req.param("name"));
    if (!tool) {
      await callerOf(c);
      const name = clip(c.req.param("name"), 100);
      throw new HiveError("not_found", `There is no tool "${name}" on a server. /api/v1/openapi.json lists them.`);
    }
    if (tool === uploadBegin && isOlderClient(c)) {
      await callerOf(c);
      throw new HiveError("invalid", UPGRADE);
    }
    if (tool.bulk) {
      // Nobody gets to send a large body before they are known.
      const connection = await connect(c);
      const args = tool.roles.includes(connection.caller.role) ? await bodyOf(c, LIMITS.uploadBytes) : {};
      return respond(c, await invoke(tool, args, connection));
    }
    const args = await bodyOf(c, LIMITS.requestBytes);
    const reply = await invoke(tool, args, await connect(c, { tool, args }));
    if ("behind" in reply && isOlderClient(c)) throw new HiveError("invalid", UPGRADE);
    return respond(c, reply);
  });
