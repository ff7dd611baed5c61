/** Node's `fetch` ignores `HTTPS_PROXY`, and an agent's sandbox may have no other way out. */
import type { Dispatcher } from "undici";
import { HiveError } from "../model/errors.ts";

/** A proxy cannot reach this machine's own servers, and has no business seeing their tokens. */
const LOOPBACK = "localhost,127.0.0.1,[::1]";

/** As curl reads them: in either case, and a proxy's address perhaps without a scheme. */
const setting = (name: string): string => (process.env[name.toLowerCase()] || process.env[name] || "").trim();

function proxyIn(name: string): string {
  const address = setting(name);
  const url = address === "" || address.includes("://") ? address : `http://${address}`;
  // The message leaves the address out, since it may hold a password.
  if (url && !URL.canParse(url)) throw new HiveError("invalid", `${name} is not a URL, such as http://proxy:3128.`);
  return url;
}

let agent: Promise<Dispatcher> | undefined;

/** What sends a request through the proxy that the environment names, if it names one. */
export async function proxyAgent(): Promise<Dispatcher | undefined> {
  const [httpProxy, httpsProxy, exempt] = [proxyIn("HTTP_PROXY"), proxyIn("HTTPS_PROXY"), setting("NO_PROXY")];
  if (!(httpProxy || httpsProxy) || exempt === "*") return undefined;
  const options = { httpProxy, httpsProxy, noProxy: `${exempt},${LOOPBACK}` };
  agent ??= import("undici").then(({ EnvHttpProxyAgent }) => new EnvHttpProxyAgent(options));
  return agent;
}

/** For a process that is ours alone: every `fetch` in it uses the proxy, such as those to Turso and Chroma. */
export async function proxyEveryRequest(): Promise<void> {
  const dispatcher = await proxyAgent();
  if (dispatcher) (await import("undici")).setGlobalDispatcher(dispatcher);
}
