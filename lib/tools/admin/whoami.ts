import { ROLES } from "../../model/access.ts";
import { VERSION } from "../../model/version.ts";
import { defineTool } from "../tool.ts";
import { renderGrant } from "./accounts.ts";

export const whoami = defineTool({
  name: "kairos_whoami",
  description: "Say whose credential this is, and what it may use.",
  command: "whoami",
  roles: ROLES,
  effect: "read",
  scope: "workspace",
  input: {},

  async run(_args, { caller: { name, role, projects } }) {
    return { name, role, projects: projects ?? null, version: VERSION };
  },

  render: (caller) => `${caller.name}: ${renderGrant(caller)}`,
});
