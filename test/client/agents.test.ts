import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { attachAgents } from "../../lib/client/agents/attach.ts";
import { folderWith } from "../support/files.ts";

const URL = "https://hive.example";
const ENDPOINT = "https://hive.example/mcp?project=shop&reply=text";
const STDIO_ARGS = ["mcp", "--reply", "text"];

function repository(files = {}) {
  const root = folderWith(files);
  return {
    attach: (url?: string) => attachAgents(root, "shop", url),
    read: (path) => readFileSync(join(root, path), "utf8"),
    bytes: (path) => readFileSync(join(root, path)),
  };
}

describe("attaching agents to a repository", () => {
  it("points four clients at the server and names the token only by its variable", async () => {
    const repo = repository();
    const files = await repo.attach("https://ann:s3cret@hive.example/?token=s3cret");
    const server = (reference) => ({ type: "http", url: ENDPOINT, headers: { Authorization: `Bearer $${reference}` } });
    expect(JSON.parse(repo.read(".mcp.json")).mcpServers.kairos).toEqual(server("{KAIROS_TOKEN}"));
    expect(JSON.parse(repo.read(".cursor/mcp.json")).mcpServers.kairos).toEqual(server("{env:KAIROS_TOKEN}"));
    expect(JSON.parse(repo.read(".vscode/mcp.json")).servers.kairos).toEqual(server("{env:KAIROS_TOKEN}"));
    expect(parseToml(repo.read(".codex/config.toml"))).toEqual({
      mcp_servers: { kairos: { url: ENDPOINT, bearer_token_env_var: "KAIROS_TOKEN" } },
    });
    for (const { path } of files) expect(repo.read(path)).not.toContain("s3cret");
  });

  it("writes the instructions, both commands and the skill", async () => {
    const repo = repository();
    await repo.attach();
    expect(repo.read("AGENTS.md")).toMatch(/Detect.*Connect.*catchup.*Ingest.*Well.*Search.*trace.*Source link.*wrap/s);
    expect(repo.read(".claude/commands/catchup.md")).toContain("`catchup`");
    expect(repo.read(".claude/commands/wrap.md")).toContain("`wrap`");
    expect(repo.read(".claude/skills/kairos-agent-tool/SKILL.md")).toMatch(/^---\nname: kairos-agent-tool\n/);
    expect(JSON.parse(repo.read(".mcp.json")).mcpServers.kairos).toMatchObject({ command: "kairos", args: STDIO_ARGS });
  });

  it("brings the settings that 0.1.0 wrote up to date", async () => {
    const kairos = { type: "stdio", command: "kairos", args: ["mcp"] };
    const repo = repository({ ".mcp.json": JSON.stringify({ mcpServers: { kairos } }) });
    await repo.attach();
    expect(JSON.parse(repo.read(".mcp.json")).mcpServers.kairos.args).toEqual(STDIO_ARGS);
  });

  it("changes nothing when repeated, and follows a new URL", async () => {
    const repo = repository();
    await repo.attach();
    expect(new Set((await repo.attach()).map((file) => file.outcome))).toEqual(new Set(["unchanged"]));
    await repo.attach(URL);
    const fresh = repository();
    for (const { path } of await fresh.attach(URL)) expect(repo.read(path)).toBe(fresh.read(path));
  });

  it("keeps the user's text, comments, servers, byte-order mark and line ends", async () => {
    const repo = repository({
      "AGENTS.md": "\uFEFF# Rules\r\nUse tabs.",
      ".vscode/mcp.json": '{\n\t// ours\n\t"servers": {\n\t\t"db": {\n\t\t\t"command": "db"\n\t\t},\n\t}\n}',
      ".codex/config.toml": '# ours\nmodel = "big"\n\n[mcp_servers.db]\ncommand = "db"',
    });
    await repo.attach();
    await repo.attach(URL);
    expect(repo.read("AGENTS.md")).toMatch(/^\uFEFF# Rules\r\nUse tabs\.\r\n\r\n<!-- kairos:begin/);
    expect(repo.read("AGENTS.md")).not.toMatch(/[^\r]\n/);
    expect(repo.read("AGENTS.md").match(/## Kairos Hive/g)).toHaveLength(1);
    expect(repo.read(".vscode/mcp.json")).toContain('\t// ours\n\t"servers"');
    expect(Object.keys(parseJsonc(repo.read(".vscode/mcp.json")).servers)).toEqual(["db", "kairos"]);
    expect(repo.read(".codex/config.toml")).toMatch(/^# ours\nmodel = "big"/);
    expect(Object.keys(parseToml(repo.read(".codex/config.toml")).mcp_servers)).toEqual(["db", "kairos"]);
  });

  it("follows a link inside the repository, and none that leaves it", async () => {
    const [root, outside] = [folderWith({ "CLAUDE.md": "Mine\n" }), folderWith()];
    symlinkSync("CLAUDE.md", join(root, "AGENTS.md"));
    symlinkSync(outside, join(root, ".codex"));
    symlinkSync(join(outside, "new.json"), join(root, ".mcp.json"));
    const kept = (await attachAgents(root, "shop")).filter((file) => file.outcome === "kept");
    expect(kept.map((file) => file.path)).toEqual([".mcp.json", ".codex/config.toml"]);
    expect(readdirSync(outside)).toEqual([]);
    expect(readFileSync(join(root, "CLAUDE.md"), "utf8")).toMatch(/^Mine\n.*Kairos Hive/s);
  });

  it.each([
    [".claude/commands/wrap.md", "My own wrap.", /your own text/],
    [".mcp.json", '{"mcpServers": {"kairos": {"command": "/opt/kairos"}}}', /your own "kairos"/],
    [".mcp.json", '{\n"mcpServers": {', /not valid JSON.*line 2/],
    [".cursor/mcp.json", "[]", /not an object/],
    [".codex/config.toml", "model = ", /not valid TOML/],
    [".codex/config.toml", 'mcp_servers = { db = { command = "db" } }', /no place/],
    ["AGENTS.md", "<!-- kairos:begin -->\nMine, after the end marker was lost.", /not one pair/],
    ["AGENTS.md", Buffer.from("\uFEFF# Rules", "utf16le"), /not UTF-8/],
  ])("leaves %s alone and says why (%#)", async (path, content, reason) => {
    const repo = repository({ [path]: content });
    const files = await repo.attach(URL);
    expect(files.filter((file) => file.outcome === "kept")).toEqual([
      { path, outcome: "kept", reason: expect.stringMatching(reason) },
    ]);
    expect(repo.bytes(path)).toEqual(Buffer.from(content));
  });
});
