import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { HiveError } from "../../model/errors.ts";
import { projectIdSchema } from "../../model/names.ts";
import type { Environment } from "../../model/services.ts";
import { CLIENT_IDS, type ClientId } from "../../server/mcp/client-settings.ts";
import type { AttachedFile } from "../agents/attach.ts";
import { savedToken } from "../credentials.ts";
import { defineLocalTool } from "../local-tool.ts";
import { readSettings, serverUrlSchema, writeSettings } from "../settings.ts";
import { ensureMarker } from "../store/place.ts";
import { workspaceAt } from "../workspace.ts";

/** Where no client shows itself. Cursor and Copilot read some of this one's files too. */
const FALLBACK_CLIENT: ClientId = "claude";

export interface Initialised {
  project: string;
  path: string;
  url: string | null;
  clients?: ClientId[];
  files?: AttachedFile[];
  /** What to do now. There is nothing after a removal. */
  next: string[];
}

/** The index, the board and kairos.toml stay. */
async function detach(folder: string, clients: readonly ClientId[]): Promise<Initialised> {
  if (!existsSync(folder)) throw new HiveError("not_found", `There is no folder ${folder}. Check the path.`);
  const { project, root, url = null } = await workspaceAt(realpathSync.native(folder));
  const { detachAgents } = await import("../agents/attach.ts");
  return { project, path: root, url, files: await detachAgents(root, clients), next: [] };
}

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
    agents: z.boolean().optional().describe("Also set up the coding clients in use: MCP, hook and instructions"),
    clients: z
      .array(z.enum(CLIENT_IDS))
      .optional()
      .describe(`With agents: only these, of ${CLIENT_IDS.join(", ")}`),
    remove: z.boolean().optional().describe("With agents: take that set-up out again"),
    hosted: z.boolean().optional().describe("With agents: connect by URL, for agents that cannot run kairos"),
  },
  positional: ["path"],

  async run({ path, project, url, agents, clients, remove, hosted }, session): Promise<Initialised> {
    const folder = resolve(session.cwd, path);
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new HiveError("invalid", `${folder} is a file. Pass the folder that is the project's root.`);
    }
    const [option] = Object.entries({ hosted, clients, remove }).find(([, value]) => value) ?? [];
    if (option && !agents) throw new HiveError("invalid", `--${option} is about agents. Pass --agents too.`);
    if (remove) return detach(folder, clients ?? CLIENT_IDS);
    if (hosted && !(url || session.options.url || session.env.KAIROS_URL || readSettings(folder).url)) {
      throw new HiveError("invalid", "--hosted needs the team's server. Pass --url.");
    }
    mkdirSync(folder, { recursive: true });
    const root = realpathSync.native(folder);
    // A kairos.toml that cannot be read is reported before it is changed.
    readSettings(root);
    writeSettings(root, { project, url });
    ensureMarker(root);
    session.cwd = root;

    const workspace = await session.workspaceAt(root);
    const server = session.server(workspace);
    if (!server) await (await session.services(workspace)).catalog.ensureProject(workspace.project, Date.now());
    // A clone has no .kairos/, so it is kairos.toml that tells its agents of the workspace.
    if (agents) writeSettings(root, { project: workspace.project, url: server?.url });
    const next = nextSteps(server?.url, hosted ?? false, session.env);
    const result = { project: workspace.project, path: root, url: server?.url ?? null, next };
    if (!agents) return result;

    const [{ attachAgents }, { clientsInUse, SET_UPS }] = await Promise.all([
      import("../agents/attach.ts"),
      import("../agents/clients.ts"),
    ]);
    const found = clients ?? clientsInUse(root, session.env);
    const chosen = found.length > 0 ? found : [FALLBACK_CLIENT];
    const serverUrl = hosted ? server?.url : undefined;
    const files = await attachAgents(root, { project: workspace.project, clients: chosen, serverUrl });
    const approvals = hosted ? [] : chosen.flatMap((id) => SET_UPS[id].approval ?? []);
    return { ...result, clients: chosen, files, next: [...next, ...approvals.map((step) => `# ${step}`)] };
  },

  render({ project, path, url, clients, files = [], next }) {
    const written = files.map((file) => `${file.outcome} ${file.path}${file.reason ? `: ${file.reason}` : ""}`);
    if (next.length === 0) return written.join("\n") || `No client was set up in ${path}.`;
    const others = CLIENT_IDS.filter((id) => !clients?.includes(id));
    const adding = others.length > 0 ? `--clients adds any of ${others.join(", ")}, and ` : "";
    return [
      ...written,
      ...(clients ? [`Set up ${clients.join(", ")}. With --agents, ${adding}--remove takes the set-up out.`] : []),
      `${path} is the workspace of the project ${project}, kept ${url ? `at ${url}` : "on this machine"}.`,
      next.length === 1 ? `Next: ${next[0]}` : ["Next:", ...next].join("\n  "),
    ].join("\n");
  },
});
