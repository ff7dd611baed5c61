import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { globbySync } from "globby";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { attachAgents, detachAgents } from "../../lib/client/agents/attach.ts";
import { pluginFiles } from "../../lib/client/agents/plugins.ts";
import { CLIENT_IDS } from "../../lib/server/mcp/client-settings.ts";
import { kairosJson, run } from "../support/cli.ts";
import { folderWith } from "../support/files.ts";

const URL = "https://hive.example";
const ENDPOINT = "https://hive.example/mcp?project=shop&reply=text";
const STDIO_ARGS = ["mcp", "--reply", "text"];

function repository(files = {}) {
  const root = folderWith(files);
  return {
    root,
    attach: (serverUrl?: string) => attachAgents(root, { project: "shop", clients: CLIENT_IDS, serverUrl }),
    paths: () => globbySync("**", { cwd: root, dot: true, onlyFiles: false, ignore: [".kairos"] }).sort(),
    read: (path) => readFileSync(join(root, path), "utf8"),
    bytes: (path) => readFileSync(join(root, path)),
  };
}

it("the plugins have the same settings; if not, run `npm run plugins`", () => {
  for (const [path, text] of Object.entries(pluginFiles())) expect(readFileSync(path, "utf8"), path).toBe(text);
});

describe("attaching agents to a repository", () => {
  it("points the clients at the server and names the token only by its variable", async () => {
    const repo = repository();
    const files = await repo.attach("https://ann:s3cret@hive.example/?token=s3cret");
    const server = (reference) => ({ type: "http", url: ENDPOINT, headers: { Authorization: `Bearer $${reference}` } });
    expect(JSON.parse(repo.read(".mcp.json")).mcpServers.kairos).toEqual(server("{KAIROS_TOKEN}"));
    expect(JSON.parse(repo.read(".cursor/mcp.json")).mcpServers.kairos).toEqual(server("{env:KAIROS_TOKEN}"));
    expect(JSON.parse(repo.read(".vscode/mcp.json")).servers.kairos).toEqual(server("{env:KAIROS_TOKEN}"));
    expect(parseToml(repo.read(".codex/config.toml"))).toEqual({
      mcp_servers: { kairos: { url: ENDPOINT, bearer_token_env_var: "KAIROS_TOKEN" } },
    });
    expect(JSON.parse(repo.read(".gemini/settings.json")).mcpServers.kairos.httpUrl).toBe(ENDPOINT);
    expect(JSON.parse(repo.read("opencode.json")).mcp.kairos).toMatchObject({ type: "remote", url: ENDPOINT });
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

  it("has Codex pass the server's address and token on, also in settings that lacked that", async () => {
    const written = '[mcp_servers.kairos]\ncommand = "kairos"\nargs = [ "mcp", "--reply", "text" ]\n';
    const repo = repository({ ".codex/config.toml": written });
    await repo.attach();
    const { env_vars } = parseToml(repo.read(".codex/config.toml")).mcp_servers.kairos;
    expect(env_vars).toEqual(expect.arrayContaining(["KAIROS_URL", "KAIROS_TOKEN", "LIBSQL_URL"]));
  });

  it("installs a hook beside the user's own, and it succeeds where kairos is missing", async () => {
    const own = { matcher: "Edit", hooks: [{ type: "command", command: "lint" }] };
    const repo = repository({ ".claude/settings.json": JSON.stringify({ hooks: { PostToolUse: [own] } }) });
    await repo.attach();
    const [first, ours] = JSON.parse(repo.read(".claude/settings.json")).hooks.PostToolUse;
    expect(first).toEqual(own);
    expect(await run("/bin/sh", ["-c", ours.hooks[0].command], { env: { PATH: "/nowhere" } })).toMatchObject({
      code: 0,
      stdout: "",
    });
  });

  it("writes only for the clients that are in use or named", async () => {
    const repo = repository({ ".codex/config.toml": "" });
    const env = { HOME: folderWith({ ".gemini/settings.json": "{}" }) };
    expect((await kairosJson(repo.root, ["init", "--agents"], env)).clients).toEqual(["codex", "gemini"]);
    expect(repo.paths().filter((path) => /claude|cursor|vscode|github|opencode/.test(path))).toEqual([]);
    const named = await kairosJson(repo.root, ["init", "--agents", "--clients", "Cursor"], env);
    expect(named.clients).toEqual(["cursor"]);

    await kairosJson(repo.root, ["init", "--agents", "--remove", "--clients", "cursor,gemini"], env);
    expect(repo.paths().filter((path) => /cursor|gemini/i.test(path))).toEqual([]);
    expect(repo.read("AGENTS.md")).toContain("## Kairos Hive");
  });

  it("is taken out again, and leaves the user's files as they were", async () => {
    const own = {
      "AGENTS.md": "# Rules\n",
      ".claude/settings.json": '{\n  // mine\n  "model": "big"\n}\n',
      ".codex/config.toml": 'model = "big"\n',
      ".claude/commands/wrap.md": "# My own wrap\n",
    };
    const repo = repository(own);
    const before = repo.paths();
    await repo.attach();
    await detachAgents(repo.root, CLIENT_IDS);
    expect(repo.paths()).toEqual(before);
    for (const [path, text] of Object.entries(own)) expect(repo.read(path)).toBe(text);
  });

  it("changes nothing when repeated, and follows a new URL", async () => {
    const repo = repository();
    await repo.attach();
    expect(new Set((await repo.attach()).map((file) => file.outcome))).toEqual(new Set(["unchanged"]));
    await repo.attach(URL);
    const fresh = repository();
    for (const { path } of await fresh.attach(URL)) {
      // The first run put the hook in Gemini's file too.
      if (!path.startsWith(".gemini")) expect(repo.read(path)).toBe(fresh.read(path));
    }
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
    const kept = (await attachAgents(root, { project: "shop", clients: ["claude", "codex"] })).filter(
      (file) => file.outcome === "kept",
    );
    expect(kept.map((file) => file.path)).toEqual([".mcp.json", ".codex/config.toml", ".codex/hooks.json"]);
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
    ["AGENTS.md", Buffer.from("\uFEFF# Rules", "utf16le"), /not valid for encoding utf-8/],
  ])("leaves %s alone and says why (%#)", async (path, content, reason) => {
    const repo = repository({ [path]: content });
    const files = await repo.attach(URL);
    expect(files.filter((file) => file.outcome === "kept")).toEqual([
      { path, outcome: "kept", reason: expect.stringMatching(reason) },
    ]);
    expect(repo.bytes(path)).toEqual(Buffer.from(content));
  });
});
