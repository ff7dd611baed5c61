/** One client's settings for the server: over HTTP when there is a URL, else over stdio. */
export type ServerSettings = (url: string | undefined) => Record<string, unknown>;

export const CLIENT_IDS = ["claude", "codex", "cursor", "vscode", "gemini", "opencode"] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

export interface AgentClient {
  id: ClientId;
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
export const STDIO = { command: "kairos", args: ["mcp", "--reply", "text"] };

/** Gemini CLI withholds variables with such names from a server, unless its settings list them. */
const SECRET_VARIABLES = [TOKEN_VARIABLE, "LIBSQL_AUTH_TOKEN", "CHROMA_API_KEY", "KAIROS_EMBEDDINGS_KEY"];
/** Codex withholds all but those listed. Without KAIROS_URL, its agent would get a board of its own. */
const VARIABLES = [
  ...SECRET_VARIABLES,
  ...["KAIROS_URL", "KAIROS_SYNC", "KAIROS_EMBEDDINGS_URL", "KAIROS_EMBEDDINGS_MODEL"],
  ...["LIBSQL_URL", "CHROMA_URL", "CHROMA_TENANT", "CHROMA_DATABASE", "XDG_CONFIG_HOME"],
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy", "NODE_EXTRA_CA_CERTS"],
];

/** Each client has its own way to name an environment variable, so no file ever holds the token itself. */
const bearer = (reference: string): object => ({ Authorization: `Bearer ${reference}` });

function typedSettings(tokenReference: string): ServerSettings {
  return (url) => (url ? { type: "http", url, headers: bearer(tokenReference) } : { type: "stdio", ...STDIO });
}
const claude = typedSettings(`\${${TOKEN_VARIABLE}}`);
const editor = typedSettings(`\${env:${TOKEN_VARIABLE}}`);

const codex: ServerSettings = (url) =>
  url ? { url, bearer_token_env_var: TOKEN_VARIABLE } : { ...STDIO, env_vars: VARIABLES };

const gemini: ServerSettings = (url) =>
  url
    ? { httpUrl: url, headers: bearer(`\${${TOKEN_VARIABLE}}`) }
    : { ...STDIO, env: Object.fromEntries(SECRET_VARIABLES.map((name) => [name, `$${name}`])) };

const opencode: ServerSettings = (url) =>
  url
    ? { type: "remote", url, headers: bearer(`{env:${TOKEN_VARIABLE}}`), oauth: false }
    : { type: "local", command: [STDIO.command, ...STDIO.args] };

export const AGENT_CLIENTS: AgentClient[] = [
  { id: "claude", name: "Claude Code", file: ".mcp.json", format: "json", table: "mcpServers", settings: claude },
  { id: "codex", name: "Codex", file: ".codex/config.toml", format: "toml", table: "mcp_servers", settings: codex },
  { id: "cursor", name: "Cursor", file: ".cursor/mcp.json", format: "json", table: "mcpServers", settings: editor },
  { id: "vscode", name: "VS Code", file: ".vscode/mcp.json", format: "json", table: "servers", settings: editor },
  {
    id: "gemini",
    name: "Gemini CLI",
    file: ".gemini/settings.json",
    format: "json",
    table: "mcpServers",
    settings: gemini,
  },
  { id: "opencode", name: "opencode", file: "opencode.json", format: "json", table: "mcp", settings: opencode },
];

/** Built from the origin and path alone, because a password or a query in the URL may be a secret. */
export function mcpEndpoint(serverUrl: string, project?: string): string {
  const { origin, pathname } = new URL(serverUrl);
  const query = new URLSearchParams({ ...(project && { project }), reply: "text" });
  return `${origin}${pathname.replace(/(\/mcp)?\/*$/, "")}/mcp?${query}`;
}
