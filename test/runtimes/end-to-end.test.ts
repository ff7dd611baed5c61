import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { kairosJson } from "../support/cli.ts";
import { commitAll, git, repositoryWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN } from "../support/hive.ts";
import { connectMcp, MCP_CLIENTS } from "../support/mcp.ts";
import { deploy, RUNTIMES } from "../support/runtimes.ts";

const CART = `"""The cart."""

class Cart:
    def total(self):
        return sum(item.price for item in self.items)
`;

describe.each(Object.keys(RUNTIMES))("on %s", (runtime) => {
  let server;
  let root = "";
  const cli = (...args) => kairosJson(root, args, { KAIROS_URL: server.url, KAIROS_TOKEN: ADMIN_TOKEN });
  const post = (name, args, headers = {}) =>
    fetch(`${server.url}/api/v1/tools/${name}`, {
      method: "POST",
      headers: { authorization: `Bearer ${ADMIN_TOKEN}`, ...headers },
      body: JSON.stringify(args),
    });

  beforeAll(async () => {
    server = await deploy(runtime);
    root = repositoryWith({ "src/cart.py": CART, "notes.txt": "Notes on 订单状态 and cafés.\n".repeat(400) });
    expect(await cli("ingest")).toMatchObject({ status: "ok", project: "shop", ref: "main", new: 2 });
  });
  afterAll(() => server?.close());

  test.each(Object.keys(MCP_CLIENTS))("the %s client searches and reads exact source", async (kind) => {
    const client = await connectMcp(`${server.url}/mcp`, { kind });
    expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("kairos_search");

    const found = await client.callTool({ name: "kairos_search", arguments: { query: "total" } });
    const [hit] = found.structuredContent.hits;
    const link = `https://github.com/acme/shop/blob/${git(root, "rev-parse", "HEAD")}/src/cart.py#L4-L5`;
    expect(hit).toMatchObject({ name: "total", span_kind: "method", source_link: link });
    expect(found.content).toEqual([{ type: "text", text: expect.stringContaining(link) }]);

    const source = await client.callTool({
      name: "kairos_source_content",
      arguments: { span_id: hit.span_id, ctx_lines: 0 },
    });
    expect(source.structuredContent.content).toBe(CART.split("\n").slice(3, 5).join("\n"));
    expect(await client.callTool({ name: "kairos_search", arguments: { query: "?" } })).toMatchObject({
      isError: true,
    });
  });

  test("a search takes four round trips, authentication included", async () => {
    const client = await connectMcp(`${server.url}/mcp`);
    await client.listTools();
    const before = server.hrana.roundTrips;
    const { structuredContent } = await client.callTool({
      name: "kairos_search",
      arguments: { query: "订单", directory: "/home/ann/shop/src" },
    });
    expect(structuredContent.hits[0].source_link).toContain("vscode://file/home/ann/shop/notes.txt:");
    expect(server.hrana.roundTrips - before).toBe(4);
  });

  test("a trace of depth 1 takes at most five round trips", async () => {
    const before = server.hrana.roundTrips;
    const { nodes } = await (await post("kairos_trace", { term: "total", depth: 1 })).json();
    expect(nodes.map(({ label }) => label)).toEqual(["Cart.total", "Cart"]);
    expect(server.hrana.roundTrips - before).toBeLessThanOrEqual(5);
  });

  test("a grep takes at most four round trips, and references reads the stored graph", async () => {
    const before = server.hrana.roundTrips;
    const search = { pattern: "\\bCAFÉS\\.$|item\\.\\w+", regex: true, ignore_case: true, ctx_lines: 1, limit: 1 };
    expect(await (await post("kairos_grep", search)).json()).toMatchObject({ total: 401, complete: true });
    expect(server.hrana.roundTrips - before).toBeLessThanOrEqual(4);
    const { references } = await (await post("kairos_references", { term: "Cart.total" })).json();
    expect(references).toMatchObject([{ source_path: "src/cart.py", line: 4, kind: "definition" }]);
  });

  test("it refuses a wrong token, another site's page and an oversized body", async () => {
    expect((await fetch(`${server.url}/health`)).status).toBe(200);
    expect((await post("kairos_status", {}, { authorization: "Bearer wrong" })).status).toBe(401);
    expect((await post("kairos_status", {}, { origin: "https://elsewhere.example" })).status).toBe(403);
    const body = await new Response(
      new Blob([" ".repeat(5e6)]).stream().pipeThrough(new CompressionStream("gzip")),
    ).arrayBuffer();
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, "content-encoding": "gzip" };
    expect((await fetch(`${server.url}/api/v1/tools/kairos_status`, { method: "POST", headers, body })).status).toBe(
      413,
    );
  });

  test("with the database down it says unavailable, and recovers by itself", async () => {
    server.hrana.down = true;
    const failed = await post("kairos_search", { query: "total" });
    server.hrana.down = false;
    expect([failed.status, (await failed.json()).code]).toEqual([503, "unavailable"]);
    expect((await post("kairos_search", { query: "total" })).status).toBe(200);
  });

  test("a second ingest sends only the change and leaves nothing stale", async () => {
    writeFiles(root, { "src/cart.py": CART.replace("total", "subtotal") });
    commitAll(root);
    expect(await cli("ingest")).toMatchObject({ changed: 1, already_ingested: 1, uploaded: 1 });
    expect((await cli("search", "total")).hits).toEqual([]);
    expect((await cli("search", "subtotal")).hits[0].provenance.locator_str).toBe(`file://${root}/src/cart.py#4,5`);
  });
});
