import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { newToken, tokenCredential } from "../../../model/credentials.ts";
import { HiveError, messageOf } from "../../../model/errors.ts";
import { signInLink } from "../../../server/auth/sessions.ts";
import { mcpEndpoint } from "../../../server/mcp/client-settings.ts";
import { tokenCreate, tokenRevoke } from "../../../tools/admin/tokens.ts";
import { renderEnvelope } from "../../../tools/render.ts";
import type { Session } from "../../session.ts";
import { ensureFolder, ensureMarker } from "../../store/place.ts";
import { serveFolder } from "../../sync/served-folder.ts";
import { ingest } from "../../tools/ingest.ts";
import type { Workspace } from "../../workspace.ts";
import { type Listener, type ListenOptions, listen } from "../listen.ts";
import { endProgress } from "../progress.ts";
import { print, sessionFor } from "../terminal.ts";

const DEFAULT_PORT = 7420;
const LOCAL_AGENT = "local-agent";

interface ServeFlags {
  port?: number;
  host: string;
  ingest: boolean;
}

/** Kept in a file, so that it outlives a restart. */
function localAdminToken(root: string): string {
  const file = join(ensureMarker(root), "admin-token");
  if (!existsSync(file)) writeFileSync(file, `${newToken()}\n`, { mode: 0o600 });
  return readFileSync(file, "utf8").trim();
}

/** The token in the settings that are printed. It is a member's, made anew if it was revoked or lost. */
async function localAgentToken(session: Session, workspace: Workspace): Promise<string> {
  const file = join(ensureFolder(workspace.store.folder), "agent-token");
  const { access } = await session.services(workspace);
  const saved = existsSync(file) ? readFileSync(file, "utf8").trim() : "";
  if ((await access.find([tokenCredential(saved)])).length > 0) return saved;
  const send = session.sender(workspace);
  await send(tokenRevoke, { name: LOCAL_AGENT }).catch(() => {});
  const { token } = await send(tokenCreate, { name: LOCAL_AGENT, role: "member", expires: "never" });
  writeFileSync(file, `${token}\n`, { mode: 0o600 });
  return token;
}

/** A port that was asked for is used or refused. The default gives way to any free one. */
async function listenOn(port: number | undefined, options: Omit<ListenOptions, "port">): Promise<Listener> {
  try {
    return await listen({ ...options, port: port ?? DEFAULT_PORT });
  } catch (error) {
    if (port === undefined) return listenOn(0, options);
    throw new HiveError(
      "unavailable",
      `Cannot listen on ${options.host}:${port} (${messageOf(error)}). Pass another --port or --host.`,
    );
  }
}

interface Serving {
  url: string;
  mcp_url: string;
  sign_in_url: string;
  /** The admin's, unless it came from the environment. It is for scripts, and is not in the text. */
  token: string | null;
  agent_token: string | null;
}

function renderWelcome({ url, mcp_url, sign_in_url, agent_token }: Serving): string {
  const authorization = `Bearer ${agent_token ?? "<a member's token>"}`;
  const settings = {
    mcpServers: { kairos: { type: "http", url: mcp_url, headers: { Authorization: authorization } } },
  };
  const whose = agent_token
    ? "That token is for your own agents: it sees this folder's uncommitted edits.\nThe admin's token is in .kairos/admin-token.\n"
    : "";
  return `
Kairos Hive is serving at ${url}

Open the workspace (this link signs you in once, within an hour):
  ${sign_in_url}

Connect Claude Code:
  claude mcp add --transport http kairos "${mcp_url}" --header "Authorization: ${authorization}"

Or paste this into any agent's MCP settings:
${JSON.stringify(settings, null, 2)}

${whose}Give each teammate a token from the page Tokens, or from \`kairos token create NAME --role member\`.

Press Ctrl+C to stop.`;
}

export async function serve(dir: string | undefined, flags: ServeFlags, command: Command): Promise<void> {
  const cwd = resolve(dir ?? ".");
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new HiveError("not_found", `${cwd} is not a folder. Check the path.`);
  const session = sessionFor(command, { cwd, direct: true, watches: true });
  const workspace = await session.workspace();
  const token = process.env.KAIROS_ADMIN_TOKEN ? null : localAdminToken(workspace.root);
  // A line for every request would bury the welcome in a terminal.
  const env = { KAIROS_LOG: "error", ...process.env, ...(token && { KAIROS_ADMIN_TOKEN: token }) };
  const services = await session.services(workspace);

  // A server on a shared database is not started for the sake of the folder that it happens to run in.
  const indexes = flags.ingest && (dir !== undefined || !process.env.LIBSQL_URL);
  const ingested = indexes ? await session.call(ingest, { path: dir && cwd }) : undefined;
  await endProgress();
  if (ingested)
    console.error(ingested.status === "ok" ? renderEnvelope(ingest, ingested) : `Not indexed: ${ingested.error}`);

  const agent_token = token && (await localAgentToken(session, workspace));
  const servedFolder = ingested?.status === "ok" ? await serveFolder(session, LOCAL_AGENT) : undefined;
  if (servedFolder) session.syncWhenIdle();
  const { close, ...listener } = await listenOn(flags.port, {
    env,
    services: { ...services, servedFolder },
    host: flags.host,
  });
  // Behind a proxy, nobody else can reach the address that it listens on.
  const url = URL.parse(process.env.KAIROS_PUBLIC_URL ?? "")?.origin ?? listener.url;
  const mcp_url = mcpEndpoint(url, ingested?.status === "ok" ? workspace.project : undefined);
  const sign_in_url = await signInLink(services, url, env.KAIROS_ADMIN_TOKEN?.trim() ?? "");
  const serving = { url, mcp_url, sign_in_url, token, agent_token };
  print(command, { render: () => renderWelcome(serving) }, { status: "ok", ...serving });
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, close);
}
