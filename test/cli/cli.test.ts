import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI, cleanEnv, kairos, kairosJson, startProcess } from "../support/cli.ts";
import { folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN, openHive } from "../support/hive.ts";
import { connectMcp } from "../support/mcp.ts";

const FILES = { "src/cart.py": "def total():\n    return '\x1b[2J'\n", "README.md": "# Shop\n" };

describe("the workspace", () => {
  test("ingest needs no init, takes the git root, and leaves git's status clean", async () => {
    const root = repositoryWith(FILES, { name: "clone", remote: "git@github.com:acme/Shop.git" });
    expect(await kairosJson(join(root, "src"), ["ingest"])).toMatchObject({ project: "shop", total: 2 });
    const { stdout, code } = await kairos(join(root, "src"), ["source", "src/cart.py#2,2"]);
    expect([code, git(root, "status", "--porcelain")]).toEqual([0, ""]);
    expect(stdout).toContain(`vscode://file${root}/src/cart.py:2`);
    expect(stdout).toContain("return '\ufffd[2J'");
  });

  test("a dry run and a mistyped folder change nothing", async () => {
    const root = folderWith(FILES);
    expect(await kairosJson(root, ["ingest", "--dry-run"])).toMatchObject({ new: 2, dry_run: true });
    expect(await kairosJson(root, ["search", "total"])).toMatchObject({ code: "not_found" });
    expect(existsSync(join(root, ".kairos"))).toBe(false);
    await kairos(root, ["ingest", ".", "--recursive"]);
    writeFiles(root, { "README.md": null, "src/cart.py": "x = 1" });
    expect(await kairosJson(root, ["ingest", "--dry-run"])).toMatchObject({ total: 1, changed: 1, removed: 1 });
    expect(await kairosJson(root, ["ingest", "scr"])).toMatchObject({ code: "not_found" });
    expect((await kairosJson(root, ["search", "def", "total"], { KAIROS_SYNC: "0" })).hits[0].name).toBe("total");
  });

  test("init keeps what the user wrote in kairos.toml, however it was saved", async () => {
    const root = folderWith({ "kairos.toml": Buffer.from('\ufeff# Ours\r\nproject = "Old" # why\r\n', "utf16le") });
    expect(await kairosJson(root, ["init"])).toMatchObject({ project: "old" });
    expect(
      await kairosJson(root, ["init", ".", "--project", "new", "--url", "https://hive.example/mcp"]),
    ).toMatchObject({ project: "new", url: "https://hive.example" });
    expect(readFileSync(join(root, "kairos.toml"), "utf8")).toBe(
      'url = "https://hive.example"\r\n# Ours\r\nproject = "new" # why\r\n',
    );
  });

  test("init saves no password in kairos.toml", async () => {
    const root = folderWith({ "kairos.toml": "" });
    const refusal = await kairosJson(root, ["init", "--url", "https://ann:hunter2@hive.example"]);
    expect(refusal).toMatchObject({ code: "invalid", error: expect.stringContaining("no name or password") });
    expect(readFileSync(join(root, "kairos.toml"), "utf8")).toBe("");
  });

  test.each([
    ['projcet = "x"', "projcet"],
    ["project = shop", "1:"],
    ['url = "ftp://x"', "url"],
  ])("a kairos.toml with %s names the cause", async (text, cause) => {
    const { code, stderr } = await kairos(folderWith({ "kairos.toml": text }), ["status"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`kairos.toml cannot be used.*${cause}`, "s"))]);
  });
});

test("wrong usage exits with 2, and help with 0", async () => {
  const codes = [
    [],
    ["serch"],
    ["search"],
    ["search", "x", "--limt", "1"],
    ["serve", "--port", "x"],
    ["token", "create", "ann"],
    ["well", "--help"],
  ];
  expect(await Promise.all(codes.map(async (args) => (await kairos(folderWith(), args)).code))).toEqual([
    2, 2, 2, 2, 2, 2, 0,
  ]);
});

test("KAIROS_TOKEN goes to KAIROS_URL or --url, and never to a URL from kairos.toml", async () => {
  const hive = await openHive();
  const url = await hive.serve();
  const root = folderWith({ ...FILES, "kairos.toml": `url = "${url}"` });
  expect(await kairosJson(root, ["ingest"], { KAIROS_TOKEN: ADMIN_TOKEN })).toMatchObject({
    code: "unauthorized",
    error: expect.stringContaining("kairos login"),
  });
  expect(hive.roundTrips).toBe(0);
  expect(await kairosJson(root, ["ingest", "--url", url], { KAIROS_TOKEN: ADMIN_TOKEN })).toMatchObject({ new: 3 });
});

test("serve indexes a folder and prints settings that work, while the CLI uses the same file", async () => {
  const root = folderWith(FILES);
  const server = await startProcess(process.execPath, [CLI, "serve", root, "--port", "0"]);
  onTestFinished(() => server.close());
  await expect.poll(server.output).toContain("Ctrl+C");
  const { url, headers } = JSON.parse(/^\{$.*^\}$/ms.exec(server.output())[0]).mcpServers.kairos;
  const client = await connectMcp(url.replace("&reply=text", ""), { token: headers.Authorization.split(" ")[1] });
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;

  writeFiles(root, { "tax.py": "def tax(): pass\n" });
  const results = await Promise.all([
    kairosJson(root, ["ingest"]),
    ...["a", "b"].map((name) => kairosJson(root, ["well", "create", name, "--purpose", "From the CLI"])),
    ...Array.from({ length: 30 }, (_, n) => call("kairos_well_create", { name: `w${n}` })),
  ]);
  expect(results.filter((result) => result.status !== "ok")).toEqual([]);
  expect((await call("kairos_status", {})).counts).toMatchObject({ artifacts: 3, wells: 32 });
});

test("kairos mcp serves the local tools too, and names its own agent", async () => {
  const root = folderWith(FILES);
  const start = async () => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: folderWith(), env: cleanEnv() }),
    );
    onTestFinished(() => client.close());
    const call = async (name, args = {}) => (await client.callTool({ name, arguments: args })).structuredContent;
    await call("kairos_init", { path: root });
    return call;
  };
  const [one, two] = [await start(), await start()];
  expect(await one("kairos_ingest")).toMatchObject({ status: "ok", total: 2 });
  await one("kairos_well_create", { name: "docs" });
  await one("kairos_well_use", { name: "docs" });
  expect([
    (await one("kairos_search", { query: "total" })).well,
    (await two("kairos_search", { query: "total" })).well,
  ]).toEqual(["docs", null]);
});
