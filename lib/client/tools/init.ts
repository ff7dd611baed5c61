import { mkdirSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { HiveError } from "../../model/errors.ts";
import { projectIdSchema } from "../../model/names.ts";
import { defineLocalTool } from "../local-tool.ts";
import { readSettings, serverUrlSchema, writeSettings } from "../settings.ts";
import { ensureDataFolder, workspaceAt } from "../workspace.ts";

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
  },
  positional: ["path"],

  async run({ path, project, url, agents }, session) {
    const folder = resolve(session.cwd, path);
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new HiveError("invalid", `${folder} is a file. Pass the folder that is the project's root.`);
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
    if (agents) writeSettings(root, { project: workspace.project });
    const attach = agents ? (await import("../agents/attach.ts")).attachAgents : undefined;
    const files = await attach?.(root, workspace.project, server?.url);
    return { project: workspace.project, path: root, url: server?.url ?? null, ...(files && { files }) };
  },

  render: ({ project, path, url, files = [] }) =>
    [
      ...files.map((file) => `${file.outcome} ${file.path}${file.reason ? `: ${file.reason}` : ""}`),
      `${path} is the workspace of the project ${project}, kept ${url ? `at ${url}` : "in .kairos/"}.`,
      "Next: kairos ingest",
    ].join("\n"),
});
