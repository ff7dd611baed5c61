import { mkdirSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { HiveError } from "../../model/errors.ts";
import { projectIdSchema } from "../../model/names.ts";
import type { Environment } from "../../model/services.ts";
import { savedToken } from "../credentials.ts";
import { defineLocalTool } from "../local-tool.ts";
import { readSettings, serverUrlSchema, writeSettings } from "../settings.ts";
import { ensureDataFolder, workspaceAt } from "../workspace.ts";

/** `KAIROS_TOKEN` never goes to a URL from kairos.toml, so each way to a server names it in a command. */
function nextSteps(url: string | undefined, hosted: boolean, env: Environment): string[] {
  if (url && hosted)
    return [...(env.KAIROS_TOKEN ? [] : ["export KAIROS_TOKEN=<your token>"]), `kairos ingest --url ${url}`];
  return [...(url && !savedToken(url, env) ? [`kairos login ${url}`] : []), "kairos ingest"];
}

export const init = defineLocalTool({
  name: "kairos_init",
  description: "Make a folder a workspace, and switch to it. Safe to repeat.",
  toolset: "code",
  command: "init",
  effect: "write",
  scope: "workspace",
  input: {
    path: z.string().default(".").describe("The project's root"),
    project: projectIdSchema.optional().describe("The project's id, saved in kairos.toml"),
    url: serverUrlSchema.optional().describe("The team's server, saved in kairos.toml"),
    agents: z.boolean().optional().describe("Also write AGENTS.md, MCP settings, commands and a skill"),
    hosted: z.boolean().optional().describe("With agents: connect by URL, for agents that cannot run kairos"),
  },
  positional: ["path"],

  async run({ path, project, url, agents, hosted }, session) {
    const folder = resolve(session.cwd, path);
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new HiveError("invalid", `${folder} is a file. Pass the folder that is the project's root.`);
    }
    if (hosted && !agents) throw new HiveError("invalid", "--hosted says how agents connect. Pass --agents too.");
    if (hosted && !(url || session.options.url || session.env.KAIROS_URL || readSettings(folder).url)) {
      throw new HiveError("invalid", "--hosted needs the team's server. Pass --url.");
    }
    mkdirSync(folder, { recursive: true });
    const root = realpathSync.native(folder);
    // A kairos.toml that cannot be read is reported before it is changed.
    readSettings(root);
    writeSettings(root, { project, url });
    ensureDataFolder(root);
    session.cwd = root;

    const workspace = await workspaceAt(root);
    const server = session.server(workspace);
    if (!server) await (await session.services(workspace)).catalog.ensureProject(workspace.project, Date.now());
    // A clone has no .kairos/, so it is kairos.toml that tells its agents of the workspace.
    if (agents) writeSettings(root, { project: workspace.project, url: server?.url });
    const attach = agents ? (await import("../agents/attach.ts")).attachAgents : undefined;
    const files = await attach?.(root, workspace.project, hosted ? server?.url : undefined);
    const next = nextSteps(server?.url, hosted ?? false, session.env);
    return { project: workspace.project, path: root, url: server?.url ?? null, ...(files && { files }), next };
  },

  render: ({ project, path, url, files = [], next }) =>
    [
      ...files.map((file) => `${file.outcome} ${file.path}${file.reason ? `: ${file.reason}` : ""}`),
      `${path} is the workspace of the project ${project}, kept ${url ? `at ${url}` : "in .kairos/"}.`,
      next.length === 1 ? `Next: ${next[0]}` : ["Next:", ...next].join("\n  "),
    ].join("\n"),
});
