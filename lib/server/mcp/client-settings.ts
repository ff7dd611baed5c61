/** One client's settings for the server: over HTTP when there is a URL, else over stdio. */
export type ServerSettings = (url: string | undefined) => Record<string, unknown>;

export interface AgentClient {
  name: string;
  /** Where it looks for MCP servers, from a repository's root. */
  file: string;
  format: "json" | "toml";
  /** The key in that file under which servers are listed. */
  table: string;
  settings: ServerSettings;
}

export const SERVER_NAME = "kairos";
export const TOKEN_VARIABLE = "KAIROS_TOKEN";
const STDIO = { command: "kairos", args: ["mcp", "--reply", "text"] };
/** The arguments in the settings that version 0.1.0 wrote, which are still ours to replace. */
export const EARLIER_STDIO_ARGS = ["mcp"];

/** Each client has its own way to name an environment variable, so no file ever holds the token itself. */
function typedSettings(tokenReference: string): ServerSettings {
  return (url) =>
    url ? { type: "http", url, headers: { Authorization: `Bearer ${tokenReference}` } } : { type: "stdio", ...STDIO };
}
const claudeSettings = typedSettings(`\${${TOKEN_VARIABLE}}`);
const editorSettings = typedSettings(`\${env:${TOKEN_VARIABLE}}`);
const codexSettings: ServerSettings = (url) => (url ? { url, bearer_token_env_var: TOKEN_VARIABLE } : STDIO);

export const AGENT_CLIENTS: AgentClient[] = [
  { name: "Claude Code", file: ".mcp.json", format: "json", table: "mcpServers", settings: claudeSettings },
  { name: "Cursor", file: ".cursor/mcp.json", format: "json", table: "mcpServers", settings: editorSettings },
  { name: "VS Code", file: ".vscode/mcp.json", format: "json", table: "servers", settings: editorSettings },
  { name: "Codex", file: ".codex/config.toml", format: "toml", table: "mcp_servers", settings: codexSettings },
];

/** Built from the origin and path alone, because a password or a query in the URL may be a secret. */
export function mcpEndpoint(serverUrl: string, project?: string): string {
  const { origin, pathname } = new URL(serverUrl);
  const query = new URLSearchParams({ ...(project && { project }), reply: "text" });
  return `${origin}${pathname.replace(/(\/mcp)?\/*$/, "")}/mcp?${query}`;
}
