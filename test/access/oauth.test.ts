import { once } from "node:events";
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";
import { expect, onTestFinished, test } from "vitest";
import { hiveWith, openHive } from "../support/hive.ts";
import { startIssuer } from "../support/issuer.ts";

const FILES = { "cart.py": "def total(): pass\n" };
/** Never visited: the browser below stops at the redirect to it. */
const CALLBACK = "http://127.0.0.1/callback";

/** A real authorization server, with dynamic registration, PKCE, resource indicators and its own sign-in pages. */
async function startProvider() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  const provider = new Provider(url, {
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ["test"] },
    scopes: ["openid", "offline_access", "hive"],
    ttl: { AccessToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_context, audience) => ({ audience, scope: "hive", accessTokenFormat: "jwt" }),
      },
    },
  });
  server.on("request", provider.callback());
  return url;
}

/** Does what a person would in a browser: signs in, consents, and comes back with the callback's parameters. */
async function browse(start, login) {
  const cookies = new Map();
  let [url, body] = [new URL(start), undefined];
  while (!url.href.startsWith(CALLBACK)) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(url, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const page = await response.text();
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
    if (!prompt && !response.headers.has("location")) throw new Error(page);
    body = prompt && new URLSearchParams({ prompt, login, password: "any" });
    url = new URL(response.headers.get("location") ?? url, url);
  }
  return url.searchParams;
}

/** Connects the official client, which is told nothing but the MCP address. */
async function signIn(address, login) {
  const saved = {};
  const keep = (name) => (value) => Object.assign(saved, { [name]: value });
  const authProvider = {
    redirectUrl: CALLBACK,
    clientMetadata: { redirect_uris: [CALLBACK], token_endpoint_auth_method: "none" },
    clientInformation: () => saved.client,
    saveClientInformation: keep("client"),
    tokens: () => saved.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: keep("authorization"),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(address), { authProvider });
  const first = transport();
  await expect(new Client({ name: "test", version: "1" }).connect(first)).rejects.toThrow(UnauthorizedError);
  await first.finishAuth(await browse(saved.authorization, login));
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport());
  onTestFinished(() => client.close());
  return (name, args) => client.callTool({ name, arguments: args }).then((result) => result.structuredContent);
}

test("an MCP client finds the issuer, signs a member in, and acts with that member's role", async () => {
  const hive = await hiveWith(FILES, {
    env: { KAIROS_OAUTH_ISSUER: await startProvider(), KAIROS_OAUTH_SCOPES: "hive" },
  });
  hive.env.KAIROS_PUBLIC_URL = await hive.serve();
  const address = `${hive.env.KAIROS_PUBLIC_URL}/mcp?project=shop`;
  await hive.ok("kairos_member_add", { name: "ann", subject: "user-1", role: "reader" });

  const call = await signIn(address, "user-1");
  expect((await call("kairos_search", { query: "total" })).hits).toHaveLength(1);
  expect(await call("mcp_mem_kanban_quick", { title: "Ship" })).toMatchObject({ code: "forbidden" });
  await hive.ok("kairos_member_update", { name: "ann", role: "member" });
  expect((await call("mcp_mem_kanban_quick", { title: "Ship" })).task.created_by).toBe("ann");
  await hive.ok("kairos_member_remove", { name: "ann" });
  await expect(call("kairos_status", {})).rejects.toThrow("not a member");
  await expect(signIn(address, "stranger")).rejects.toThrow("not a member");
});

test("a token must be for this resource, and an address counts only once it is verified", async () => {
  const issuer = await startIssuer();
  onTestFinished(issuer.close);
  const hive = await hiveWith(FILES, {
    env: { KAIROS_OAUTH_ISSUER: issuer.url, KAIROS_PUBLIC_URL: "https://hive.test" },
  });
  await hive.ok("kairos_member_add", { name: "ann", email: "ann@example.com", project: ["shop"] });
  const claims = { aud: "https://hive.test/mcp", sub: "1", email: "Ann@Example.com", email_verified: true };
  const whoami = async (changes) => hive.call("kairos_whoami", {}, await issuer.sign({ ...claims, ...changes }));

  hive.roundTrips = 0;
  expect(await whoami()).toMatchObject({ name: "ann", role: "member", projects: ["shop"] });
  expect(hive.roundTrips).toBe(1);
  expect(await whoami({ email_verified: false })).toMatchObject({ code: "forbidden" });
  expect(await whoami({ aud: "https://other.test/mcp" })).toMatchObject({ code: "unauthorized" });
  expect(await whoami({ aud: ["other", "https://hive.test/mcp?project=shop"] })).toMatchObject({ name: "ann" });
  expect(await whoami({ aud: "https://hive.test/mcp-other?project=shop" })).toMatchObject({ code: "unauthorized" });
  expect(await whoami({ iss: `${issuer.url}/other` })).toMatchObject({ code: "unauthorized" });
  await hive.ok("kairos_member_add", { name: "zed", subject: "1" });
  expect(await whoami()).toMatchObject({ name: "zed" });
  hive.env.KAIROS_OAUTH_AUDIENCE = "api://hive";
  expect([(await whoami({ aud: "api://hive" })).name, (await whoami()).code]).toEqual(["zed", "unauthorized"]);
});

test.each(["", "?project=shop&reply=text"])("the metadata's resource is the very address /mcp%s", async (query) => {
  const env = { KAIROS_OAUTH_ISSUER: "https://login.test", KAIROS_PUBLIC_URL: "https://hive.test" };
  const { app } = await openHive({ env });
  const address = `https://hive.test/mcp${query}`;
  const refused = await app.request(address, { method: "POST" });
  const [, metadata] = /resource_metadata="(.*)"/.exec(refused.headers.get("www-authenticate"));
  expect(await (await app.request(metadata)).json()).toMatchObject({ resource: address });
});

test("a server with no issuer advertises none", async () => {
  const { app } = await hiveWith(FILES);
  expect((await app.request("/.well-known/oauth-protected-resource/mcp")).status).toBe(404);
  const refused = await app.request("/mcp", { method: "POST" });
  expect(refused.headers.get("www-authenticate")).toBe('Bearer realm="kairos-hive"');
});
