import { describe, expect, test } from "vitest";
import { hiveWith } from "../support/hive.ts";
import { connectMcp } from "../support/mcp.ts";

describe("a directory", () => {
  test.each([
    ["file:///home/ann%20b/shop", "vscode://file/home/ann%20b/shop/a.py:1"],
    ["file:///c%3A/dev/shop/", "vscode://file/c:/dev/shop/a.py:1"],
    ["/home/ann/shop/src/..", "vscode://file/home/ann/shop/a.py:1"],
    ["/home/ann/old/../shop", "vscode://file/home/ann/shop/a.py:1"],
    ["~/shop", expect.stringContaining("/p/shop/source/a.py")],
    ["shop", expect.stringContaining("/p/shop/source/a.py")],
  ])("written as %s names its project, and gives a link that opens", async (directory, source_link) => {
    const hive = await hiveWith({ "a.py": "x = 1\n" });
    const shown = await hive.call("kairos_show", { artifact_id: "a.py", directory });
    expect(shown).toMatchObject({ project: "shop", source_link });
  });
});

test("an empty file is located at its first line", async () => {
  const hive = await hiveWith({ "empty.py": "", "a.py": "x = 1\n" });
  const { content, provenance } = await hive.ok("kairos_source_content", { span_id: "empty.py" });
  expect([content, provenance.locator_str]).toEqual(["", "empty.py#1,1"]);
});

test("an empty number or choice is left out, and a wrong one is refused in plain words", async () => {
  const hive = await hiveWith({ "a.py": "x = 1\n" });
  await hive.ok("mcp_mem_kanban_list_slim", { status: "", limit: "", ready: "" });
  const refusal = async (name, args) => (await hive.call(name, args)).error;
  expect(await refusal("kairos_trace", { term: "x", depth: 9 })).toBe("depth: must be at most 5.");
  expect(await refusal("kairos_search", { query: "x", limit: "ten" })).toBe("limit: must be a number.");
  expect(await refusal("kairos_search", { query: "x".repeat(2001) })).toMatch(
    /^query: must have at most 2000 characters./,
  );
  expect(await refusal("mcp_mem_kanban_move", { task_id: "t", new_status: "wip" })).toBe(
    "new_status: must be one of todo, doing, review, done.",
  );
});

describe("a reply stays within 40,000 characters", () => {
  test("with twenty anchors on long paths, and says that links were left out", async () => {
    const folder = "папка с длинным именем/".repeat(12);
    const anchors = Array.from({ length: 20 }, (_, at) => `${folder}${at}.py`);
    const hive = await hiveWith(Object.fromEntries(anchors.map((path) => [path, "x = 1\n"])));
    const client = await connectMcp(`${await hive.serve()}/mcp`);
    const directory = `/${folder}shop`;
    for (const [name, args] of [
      ["mcp_mem_kanban_create", { title: "Tidy", context: "x\n".repeat(2000), anchors }],
      ["mcp_memory_add", { type: "note", content: "Mind these", anchors }],
      ["mcp_memory_query", {}],
      ["kairos_show", { artifact_id: anchors[0] }],
      ["catchup", {}],
    ]) {
      const reply = await client.callTool({ name, arguments: { ...args, directory } });
      expect(reply.isError, name).toBe(false);
      expect(JSON.stringify(reply).length, name).toBeLessThanOrEqual(40_000);
    }
    const { task, truncated } = await hive.ok("mcp_mem_kanban_create", { title: "Again", anchors, directory });
    expect([truncated, task.anchors.map((anchor) => anchor.path)]).toEqual([true, anchors]);
  });

  test("with text that grows when it is quoted", async () => {
    const hive = await hiveWith({ "a.py": "x = 1\n" });
    const content = "x\n".repeat(5300).trim();
    await hive.ok("mcp_memory_add", { type: "note", content });
    const client = await connectMcp(`${await hive.serve()}/mcp`);
    const reply = await client.callTool({ name: "mcp_memory_query", arguments: {} });
    expect(JSON.stringify(reply).length).toBeLessThanOrEqual(40_000);
    expect(reply.structuredContent.entries[0].content).toBe(content);
    expect(reply.content[0].text).toMatch(/The text is cut here.*$/);
  });
});

test("a file's name starts no line of text as a command to a CI runner", async () => {
  const hive = await hiveWith({ "::error::a.py": "x = 1\n" });
  const client = await connectMcp(`${await hive.serve()}/mcp`);
  const { content } = await client.callTool({ name: "kairos_show", arguments: { artifact_id: "." } });
  expect(content[0].text).toContain("\n\\::error::a.py");
});
