/** The same set-up as plugins, for a user who wants it in every repository. `npm run plugins` writes them. */
import manifest from "../../../package.json" with { type: "json" };
import { AGENT_CLIENTS, type ClientId, SERVER_NAME } from "../../server/mcp/client-settings.ts";
import { CLAUDE_HOOKS, CODEX_HOOKS, COPILOT_HOOKS, CURSOR_HOOKS, GEMINI_HOOKS } from "./hook-settings.ts";
import { SKILL } from "./instructions.ts";

const PLUGIN = `plugins/${manifest.name}`;
/** Gemini CLI and Claude Code both load hooks/hooks.json, each in its own format, so they cannot share a folder. */
const GEMINI_EXTENSION = "plugins/gemini";
/** Where Codex finds a portable manifest, it loads no hooks and starts the server outside the project. */
const PORTABLE = "plugins/portable";
const PORTABLE_SCHEMAS = "https://agent-plugins.org/schemas/1.0.0";

function serversOf(id: ClientId): { mcpServers: object } {
  const settings = AGENT_CLIENTS.find((client) => client.id === id)?.settings(undefined);
  return { mcpServers: { [SERVER_NAME]: settings } };
}

/** The text of each file, by its path in this repository. */
export function pluginFiles(): Record<string, string> {
  const { name, version, description, license } = manifest;
  const identity = { name, version, description, license };
  const manifests = {
    ".claude-plugin/marketplace.json": {
      name,
      owner: { name: "Kairos Hive" },
      plugins: [{ name, description, source: `./${PLUGIN}` }],
    },
    [`${PLUGIN}/.claude-plugin/plugin.json`]: { ...identity, ...serversOf("claude"), hooks: "./hooks/claude.json" },
    [`${PLUGIN}/hooks/claude.json`]: CLAUDE_HOOKS,
    [`${PLUGIN}/.codex-plugin/plugin.json`]: { ...identity, ...serversOf("codex"), hooks: "./hooks/codex.json" },
    [`${PLUGIN}/hooks/codex.json`]: CODEX_HOOKS,
    [`${PLUGIN}/.cursor-plugin/plugin.json`]: { ...identity, ...serversOf("cursor"), hooks: "./hooks/cursor.json" },
    [`${PLUGIN}/hooks/cursor.json`]: CURSOR_HOOKS,
    [`${PORTABLE}/plugin.json`]: { $schema: `${PORTABLE_SCHEMAS}/plugin.schema.json`, ...identity },
    [`${PORTABLE}/mcp.json`]: { $schema: `${PORTABLE_SCHEMAS}/mcp.schema.json`, ...serversOf("vscode") },
    [`${PORTABLE}/com.github.copilot/hooks/hooks.json`]: COPILOT_HOOKS,
    [`${GEMINI_EXTENSION}/gemini-extension.json`]: { name, version, description, ...serversOf("gemini") },
    [`${GEMINI_EXTENSION}/hooks/hooks.json`]: GEMINI_HOOKS,
  };
  return {
    ...Object.fromEntries(
      Object.entries(manifests).map(([path, json]) => [path, `${JSON.stringify(json, null, 2)}\n`]),
    ),
    [`${PLUGIN}/skills/${SKILL.name}/SKILL.md`]: SKILL.frontMatter + SKILL.body,
    [`${PORTABLE}/skills/${SKILL.name}/SKILL.md`]: SKILL.frontMatter + SKILL.body,
  };
}
