import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI, cleanEnv } from "../support/cli.ts";
import { folderWith, repositoryWith } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";
import { connectMcp } from "../support/mcp.ts";

/** Every page of a call's text, without the lines that lead to the next. */
async function pagesOf(client, name, args) {
  const pages = [];
  let cursor;
  do {
    const { content, structuredContent } = await client.callTool({ name, arguments: { ...args, cursor } });
    expect(structuredContent).toBeUndefined();
    expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(8192);
    const ending = /\nTruncated\. For the rest, pass cursor (".*")\./.exec(content[0].text);
    pages.push(content[0].text.replace(ending?.[0], ""));
    cursor = ending ? JSON.parse(ending[1]) : undefined;
  } while (cursor);
  return pages;
}

describe("a reply of text alone", () => {
  test("fits 8,192 bytes, and its pages have every line once", async () => {
    const lines = Array.from({ length: 500 }, (_, n) => `widget_${n} = "größer als 漢字"`);
    const hive = await hiveWith({ "widgets.py": lines.join("\n") });
    const client = await connectMcp(`${await hive.serve()}/mcp?reply=text`);
    for (const [name, args] of [
      ["kairos_source_content", { span_id: "widgets.py" }],
      ["kairos_grep", { pattern: "widget_", limit: 1000 }],
    ]) {
      const pages = await pagesOf(client, name, args);
      expect(pages.join("\n").match(/widget_\d+ = .*/g), name).toEqual(lines);
      for (const page of pages) expect(page, name).toContain("widgets.py");
    }
  });

  test("goes on inside one entry that is longer, unless the connection takes more", async () => {
    const hive = await openHive();
    const words = Array.from({ length: 1400 }, (_, n) => `step${n}`);
    const { task } = await hive.ok("mcp_mem_kanban_create", {
      project: "shop",
      title: "Long",
      context: words.join(" ").slice(0, 11_000),
    });
    const url = await hive.serve();
    const pages = await pagesOf(await connectMcp(`${url}/mcp?reply=text`), "mcp_mem_kanban_get", { task_id: task.id });
    expect(pages.join("")).toContain(task.context);
    const roomy = await connectMcp(`${url}/mcp?reply=text&reply_bytes=20000`);
    const { content } = await roomy.callTool({ name: "mcp_mem_kanban_get", arguments: { task_id: task.id } });
    expect(content[0].text).toContain(task.context);
  });

  test("says when the call failed", async () => {
    const client = await connectMcp(`${await (await hiveWith({ "a.py": "x = 1" })).serve()}/mcp?reply=text`);
    const reply = await client.callTool({ name: "kairos_source_content", arguments: { span_id: "gone.py" } });
    expect(reply).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("not_found") }] });
  });
});

test("the core toolset is the short path, and its main tools are always loaded", async () => {
  const { tools } = await (await connectMcp(`${await (await openHive()).serve()}/mcp?toolsets=core`)).listTools();
  expect(tools).toHaveLength(8);
  const loaded = tools.filter(({ _meta }) => _meta?.["anthropic/alwaysLoad"]).map(({ name }) => name);
  expect(loaded.sort()).toEqual(["catchup", "kairos_changes", "kairos_explore", "kairos_references"]);
});

test.each([
  ["2025", {}],
  ["2026", { versionNegotiation: { mode: "auto" } }],
])("started outside the project, kairos mcp asks a client of %s for its roots", async (_revision, options) => {
  const root = repositoryWith({ "notes.txt": "walrus\n" });
  const client = new Client({ name: "test", version: "1" }, { ...options, capabilities: { roots: {} } });
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  const cwd = folderWith({}, "plugin");
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env: cleanEnv() }),
  );
  onTestFinished(() => client.close());
  const { structuredContent } = await client.callTool({ name: "kairos_grep", arguments: { pattern: "walrus" } });
  expect(structuredContent).toMatchObject({ project: "shop", total: 1 });
});
