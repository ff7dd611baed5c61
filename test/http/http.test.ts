import { once } from "node:events";
import { createServer, request } from "node:http";
import { createRequire } from "node:module";
import { describe, expect, onTestFinished, test } from "vitest";
import { TOOLS } from "../../lib/tools/registry.ts";
import { run } from "../support/cli.ts";
import { folderWith } from "../support/files.ts";
import { ADMIN_TOKEN, hiveWith, openHive } from "../support/hive.ts";
import { connectMcp } from "../support/mcp.ts";
import { denoProgram } from "../support/runtimes.ts";

const authorization = `Bearer ${ADMIN_TOKEN}`;
const rpc = (hive, path, method, params, headers = {}) =>
  hive.app.request(path, {
    method: "POST",
    headers: {
      authorization,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });

describe("authentication", () => {
  test.each(["/mcp", "/api/v1/tools/kairos_status", "/api/v1/tools/nope", "/api/v1/tools/kairos_upload_files"])(
    "%s needs a valid token",
    async (path) => {
      const { app } = await openHive();
      for (const headers of [{}, { authorization: "Bearer wrong" }, { authorization: ADMIN_TOKEN }]) {
        const response = await app.request(path, { method: "POST", headers, body: "not JSON" });
        expect([response.status, response.headers.get("www-authenticate")]).toEqual([
          401,
          expect.stringMatching(/^Bearer/),
        ]);
      }
    },
  );

  test("a server without an admin token refuses everything", async () => {
    const hive = await openHive({ env: { KAIROS_ADMIN_TOKEN: "" } });
    expect(await hive.call("kairos_status", {}, "undefined")).toMatchObject({ code: "unauthorized" });
  });

  test("a loopback server refuses another Host, unless it is listed", async () => {
    const url = await (await openHive({ env: { KAIROS_ALLOWED_HOSTS: "hive.example" } })).serve();
    const statusFor = async (host) =>
      (await once(request(`${url}/health`, { headers: { host } }).end(), "response"))[0].resume().statusCode;
    expect([
      await statusFor("rebound.example"),
      await statusFor("hive.example"),
      await statusFor("localhost:1"),
    ]).toEqual([403, 200, 200]);
  });
});

describe("REST", () => {
  test("a bad body, an oversized one and an unknown address each get their envelope", async () => {
    const { app } = await openHive();
    const post = async (path, body) => {
      const response = await app.request(path, { method: "POST", headers: { authorization }, body });
      return [response.status, (await response.json()).code];
    };
    expect(await post("/api/v1/tools/kairos_status", "{")).toEqual([400, "invalid"]);
    expect(await post("/api/v1/tools/kairos_status", " ".repeat(2e6))).toEqual([413, "too_large"]);
    expect(await post("/api/v1/tools/kairos_ingest", "{}")).toEqual([404, "not_found"]);
    expect(await post("/api/v2", "{}")).toEqual([404, "not_found"]);
  });

  test("OpenAPI describes every operation", async () => {
    const { app } = await openHive();
    const { paths } = await (await app.request("/api/v1/openapi.json", { headers: { authorization } })).json();
    expect(Object.keys(paths)).toEqual(TOOLS.map((tool) => `/api/v1/tools/${tool.name}`));
    expect(paths["/api/v1/tools/kairos_search"].post.requestBody.content["application/json"].schema.required).toEqual([
      "query",
    ]);
  });
});

describe("MCP", () => {
  test("the list of tools is small, has hints, and can be trimmed", async () => {
    const hive = await openHive();
    const text = await (await rpc(hive, "/mcp", "tools/list")).text();
    const { tools } = JSON.parse(text).result;
    expect([tools.length <= 28, text.length]).toEqual([true, expect.toSatisfy((length) => length <= 19_000)]);
    const hints = { readOnlyHint: expect.any(Boolean), destructiveHint: expect.any(Boolean), openWorldHint: false };
    for (const { annotations } of tools) expect(annotations).toEqual(hints);
    const trimmed = (await (await rpc(hive, "/mcp?toolsets=code", "tools/list")).json()).result.tools;
    expect(trimmed).toEqual(tools.filter(({ name }) => name.startsWith("kairos_")));
    expect((await rpc(hive, "/mcp?toolsets=cod", "tools/list")).status).toBe(400);
  });

  test.each(["2025-03-26", "2025-06-18", "2025-11-25"])(
    "revision %s is answered in JSON, with no session",
    async (protocolVersion) => {
      const response = await rpc(await openHive(), "/mcp", "initialize", {
        protocolVersion,
        capabilities: {},
        clientInfo: { name: "t", version: "1" },
      });
      expect([response.headers.get("content-type"), response.headers.get("mcp-session-id")]).toEqual([
        "application/json",
        null,
      ]);
      expect((await response.json()).result.protocolVersion).toBe(protocolVersion);
    },
  );

  test("the URL sets the connection's project, and an argument wins over it", async () => {
    const hive = await hiveWith({ "a.py": "x = 1" });
    await hive.ingest(folderWith({ "b.py": "x = 1" }, "blog"));
    const client = await connectMcp(`${await hive.serve()}/mcp?project=blog&ref=main`);
    const projectOf = async (args) =>
      (await client.callTool({ name: "kairos_status", arguments: args })).structuredContent.project;
    expect([await projectOf({}), await projectOf({ project: "shop" })]).toEqual(["blog", "shop"]);
  });

  test("a whole reply, fields and text together, stays within 40,000 characters", async () => {
    const text = Array.from({ length: 900 }, (_, n) => `def widget_${n}():\n    return "a widget, number ${n}"\n`).join(
      "",
    );
    const hive = await hiveWith({ "widgets.py": text });
    for (const [name, args] of [
      ["kairos_search", { query: "widget", limit: 100 }],
      ["kairos_show", { artifact_id: "widgets.py" }],
      ["kairos_source_content", { span_id: "widgets.py" }],
    ]) {
      const reply = await (await rpc(hive, "/mcp", "tools/call", { name, arguments: args })).text();
      expect(reply.length).toBeLessThanOrEqual(40_000);
      expect(JSON.parse(reply).result.structuredContent).toMatchObject({ truncated: true, cursor: expect.any(String) });
    }
  });

  test.each(["server-initialize", "ping", "tools-list", "dns-rebinding-protection"])(
    "the conformance scenario %s passes",
    async (scenario) => {
      const target = await (await openHive()).serve();
      // The suite sends no token, so this adds one and passes all else on, the Host header included.
      const proxy = createServer((incoming, outgoing) => {
        const options = { method: incoming.method, headers: { ...incoming.headers, authorization } };
        incoming.pipe(
          request(target + incoming.url, options, (reply) =>
            reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
          ),
        );
      });
      await once(proxy.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void proxy.close());
      const suite = createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/dist/index.js");
      const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
      // The suite itself needs a newer Node than the product does, and runs on Deno.
      const args = [
        "run",
        "--allow-all",
        "--no-lock",
        "--node-modules-dir=manual",
        suite,
        "server",
        "--url",
        url,
        "--scenario",
        scenario,
      ];
      const { code, stdout } = await run(denoProgram(), args, {
        cwd: folderWith(),
        env: { DENO_NO_UPDATE_CHECK: "1" },
      });
      expect([code, stdout]).toEqual([0, expect.stringMatching(/Passed: ([1-9]\d*)\/\1, 0 failed/)]);
    },
  );
});
