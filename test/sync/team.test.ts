import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serveFolder } from "../../lib/client/sync/served-folder.ts";
import { FIRST_ADMIN } from "../../lib/model/access.ts";
import { invoke } from "../../lib/tools/invoke.ts";
import { findTool } from "../../lib/tools/registry.ts";
import { CLI, cleanEnv, kairos } from "../support/cli.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN, openHive } from "../support/hive.ts";
import { connectMcp } from "../support/mcp.ts";
import { clientIn, defining, ingested, pathOf } from "./checkout.ts";

const FILES = { "app.py": defining("alpha"), "src/cart.py": defining("basket"), "src/tax.py": defining("levy") };

/** A server whose `main` CI has indexed, and a checkout of the same commit. */
async function team() {
  const [hive, root] = [await openHive(), repositoryWith(FILES)];
  await hive.ingest(root, { caller: { name: "robot", role: "ci" } });
  const url = await hive.serve();
  const tokenOf = async (name, role) => (await hive.ok("kairos_token_create", { name, role })).token;
  const clientWith = (token) => clientIn(root, { env: { KAIROS_URL: url, KAIROS_TOKEN: token } });
  const refs = async () =>
    (await hive.ok("kairos_ref_list")).refs.map(({ name }) => name.replace(/shop-\w+/, "shop")).sort();
  return { hive, root, url, tokenOf, clientWith, refs };
}

describe("towards a team's server", () => {
  test("a clean checkout reads the team's ref, and an edit goes alone to a personal one, for an admin too", async () => {
    const { hive, root, clientWith, refs } = await team();
    const admin = clientWith(ADMIN_TOKEN);
    expect([(await admin.search("alpha")).ref, await refs()]).toEqual(["main", ["main"]]);

    const listed = vi.spyOn(hive.services.uploads, "list");
    writeFiles(root, { "app.py": defining("omega"), "src/tax.py": null });
    const reply = await admin.search("omega");
    expect([reply.hits.map(pathOf), reply.dirty, reply.warnings]).toEqual([["app.py"], true, undefined]);
    expect(await refs()).toEqual(["main", "~admin/shop/main"]);
    expect(listed.mock.calls.map(([, { files, removed }]) => [files.map(([path]) => path), removed])).toEqual([
      [["app.py"], ["src/tax.py"]],
    ]);
    expect([await admin.find("omega", { ref: "main" }), await admin.find("levy", { ref: "main" })]).toEqual([
      [],
      ["src/tax.py"],
    ]);
  });

  test("a new ref starts from the nearest indexed commit", async () => {
    const { hive, root, tokenOf, clientWith } = await team();
    git(root, "switch", "-qc", "release");
    writeFiles(root, { "release.py": defining("notes") });
    commitAll(root);
    await hive.ingest(root, { caller: { name: "robot", role: "ci" } });
    git(root, "switch", "-qc", "hotfix");
    writeFiles(root, { "app.py": defining("omega") });
    const stored = vi.spyOn(hive.services.uploads, "store");
    expect(await clientWith(await tokenOf("ann", "member")).find("notes omega")).toEqual(["app.py", "release.py"]);
    expect(stored.mock.calls.flatMap(([, files]) => files.map(({ path }) => path))).toEqual(["app.py"]);
  });

  test.each(["begin", "list"])(
    "a file that changes during the upload's %s, and then back, is not left so",
    async (step) => {
      const { hive, root, clientWith } = await team();
      const client = clientWith(ADMIN_TOKEN);
      const committed = { "app.py": defining("omega") };
      writeFiles(root, committed);
      commitAll(root);
      const original = hive.services.uploads[step];
      vi.spyOn(hive.services.uploads, step).mockImplementationOnce((...args) => {
        writeFiles(root, { "app.py": defining("passing") });
        return original(...args);
      });
      expect(await client.search("passing")).toMatchObject({ hits: [{}], dirty: true });
      writeFiles(root, committed);
      expect([await client.find("passing"), await client.find("omega")]).toEqual([[], ["app.py"]]);
    },
  );

  test("a reader, and a sync that fails, get the last answer and the names of the files that differ", async () => {
    const { hive, root, tokenOf, clientWith } = await team();
    writeFiles(root, { "app.py": defining("omega") });
    const reader = await clientWith(await tokenOf("rita", "reader")).search("alpha");
    expect([reader.hits.length, reader.warnings]).toEqual([1, [expect.stringMatching(/: app\.py\. A reader's token/)]]);

    const member = clientWith(await tokenOf("ann", "member"));
    vi.spyOn(hive.services.uploads, "store").mockRejectedValueOnce(new Error("The disk is full"));
    const failed = await member.search("alpha");
    expect([failed.hits.length, failed.warnings]).toEqual([1, [expect.stringMatching(/: app\.py\. The sync failed/)]]);
  });

  test("a remote read finds its caller's own ref by directory or by branch, and nobody else's", async () => {
    const { hive, root, tokenOf, clientWith } = await team();
    const [ann, bob] = [await tokenOf("ann", "member"), await tokenOf("bob", "member")];
    const local = clientWith(ann);
    const remote = (token, args) => hive.call("kairos_search", { query: "omega", project: "shop", ...args }, token);
    git(root, "switch", "-qc", "feat/x");
    writeFiles(root, { "app.py": defining("omega") });
    commitAll(root);
    const { ref } = await local.search("omega");
    for (const args of [{ directory: root }, { directory: join(root, "src") }, { ref: "feat/x" }]) {
      expect(await remote(ann, args)).toMatchObject({
        ref,
        hits: [{}],
        warnings: [expect.stringContaining("last synced")],
      });
    }
    expect([(await remote(bob, { directory: root })).ref, (await remote(bob, { ref: "feat/x" })).code]).toEqual([
      "main",
      "not_found",
    ]);
    git(root, "switch", "-q", "main");
    await local.search("omega");
    expect((await remote(ann, { directory: root })).hits).toEqual([]);
  });

  test("a repository that the server does not know is not sent to it", async () => {
    const { hive, url } = await team();
    const env = { KAIROS_URL: url, KAIROS_TOKEN: ADMIN_TOKEN };
    const diary = clientIn(repositoryWith(FILES, { name: "diary" }), { env, indexesOnFirstRead: true });
    expect((await diary.call("kairos_search", { query: "alpha" })).code).toBe("not_found");
    expect((await hive.ok("kairos_status")).projects).toEqual(["shop"]);
    const namesake = clientIn(repositoryWith({ "app.py": defining("omega") }, { remote: "" }), { env });
    expect(await namesake.search("omega")).toMatchObject({ ref: "main", hits: [], warnings: [expect.anything()] });
  });
});

describe("the steps that init prints", () => {
  async function followSteps(flags, envOf) {
    const setUp = await team();
    const token = await setUp.tokenOf("ann", "member");
    const env = { XDG_CONFIG_HOME: folderWith(), ...envOf(token) };
    const { stdout } = await kairos(setUp.root, ["init", "--agents", "--url", setUp.url, ...flags], env);
    for (const [step] of stdout.split("Next:")[1].matchAll(/(?<=kairos ).*/g)) {
      expect(await kairos(setUp.root, step.split(" "), env, token)).toMatchObject({ code: 0 });
    }
    const settings = JSON.parse(readFileSync(join(setUp.root, ".mcp.json"), "utf8")).mcpServers.kairos;
    return { ...setUp, token, env, settings };
  }
  const textOf = async (client, args) =>
    (await client.callTool({ name: "kairos_search", arguments: args })).content[0].text;

  test("in a checkout they lead to an agent that sees its own edits", async () => {
    const { root, env, settings } = await followSteps([], () => ({}));
    const client = new Client({ name: "test", version: "1" });
    const launch = { command: process.execPath, args: [CLI, ...settings.args], cwd: root, env: cleanEnv(env) };
    await client.connect(new StdioClientTransport(launch));
    onTestFinished(() => client.close());
    writeFiles(root, { "app.py": defining("omega") });
    expect(await textOf(client, { query: "omega" })).toMatch(/shop@~ann\/.*dirty.*app\.py/s);
  });

  test("for a hosted agent they lead to the checkout as it was ingested", async () => {
    const { root, token, settings } = await followSteps(["--hosted"], (KAIROS_TOKEN) => ({ KAIROS_TOKEN }));
    const client = await connectMcp(settings.url, { token });
    expect(await textOf(client, { query: "alpha", directory: root })).toMatch(/shop@~ann\/.*app\.py/s);
  });
});

test("kairos mcp sends an edit with no read, and its last one as it ends", async () => {
  const { hive, root, url, tokenOf } = await team();
  const env = cleanEnv({ KAIROS_URL: url, KAIROS_TOKEN: await tokenOf("ann", "member") });
  const agent = spawn(process.execPath, [CLI, "mcp"], { cwd: root, env, stdio: ["pipe", "ignore", "inherit"] });
  onTestFinished(() => agent.kill());
  const changed = async () => (await hive.ok("kairos_work_in_progress")).refs.flatMap(({ files }) => files);
  writeFiles(root, { "app.py": defining("omega"), "customers.csv": "Ann" });
  await expect.poll(changed, { timeout: 30_000, interval: 200 }).toEqual(["app.py"]);
  writeFiles(root, { "last.py": defining("last") });
  agent.stdin.end();
  await once(agent, "exit");
  expect(await changed()).toEqual(["app.py", "last.py"]);
});

describe("releases that differ", () => {
  test("a client from before the protocol was named is told to upgrade", async () => {
    const { hive } = await team();
    for (const tool of ["kairos_upload_begin", "kairos_status"]) {
      const reply = await hive.call(`${tool}?checkout=shop&branch=main&digest=0`);
      expect(reply.error).toContain("Upgrade Kairos Hive");
    }
  });

  test("an older server still answers, and each reply says to upgrade it", async () => {
    const { hive, root } = await team();
    const older = serve({
      hostname: "127.0.0.1",
      port: 0,
      // It has no such tool, and names no protocol.
      async fetch(request) {
        const address = request.url.replace("kairos_upload_standing", "kairos_unknown");
        const { protocol: _, ...reply } = await (await hive.app.fetch(new Request(address, request))).json();
        return Response.json(reply);
      },
    });
    onTestFinished(() => older.close());
    await once(older, "listening");
    const env = { KAIROS_URL: `http://127.0.0.1:${older.address().port}`, KAIROS_TOKEN: ADMIN_TOKEN };
    const upgrade = expect.stringContaining("Upgrade the server");
    writeFiles(root, { "app.py": defining("omega") });
    expect(await clientIn(root, { env }).search("alpha")).toMatchObject({ hits: [{}], warnings: [upgrade] });
    expect(await clientIn(root, { env }).call("kairos_ingest")).toMatchObject({ error: upgrade });
  });
});

test("kairos mcp indexes a repository at its first read, and reports progress", async () => {
  const client = new Client({ name: "test", version: "1" });
  const launch = { command: process.execPath, args: [CLI, "mcp"], cwd: repositoryWith(FILES), env: cleanEnv() };
  await client.connect(new StdioClientTransport(launch));
  onTestFinished(() => client.close());
  const heard = [];
  const onprogress = ({ progress, total }) => heard.push([progress, total]);
  const reply = await client.callTool({ name: "kairos_search", arguments: { query: "alpha" } }, { onprogress });
  expect([reply.structuredContent.hits.map(pathOf), heard[0]]).toEqual([["app.py"], [0, 3]]);
});

test("a served folder's edits are read by admins and by its own agent, and its commits by everyone", async () => {
  const root = repositoryWith(FILES);
  const { session } = await ingested(root);
  const servedFolder = await serveFolder(session, "local-agent");
  const services = { ...(await session.services(await session.workspace())), servedFolder };
  const search = (caller, args) => invoke(findTool("kairos_search"), { query: "omega", ...args }, { services, caller });
  const [agent, teammate] = ["local-agent", "ann"].map((name) => ({ name, role: "member" }));
  writeFiles(root, { "app.py": defining("omega") });
  expect(await search(teammate)).toMatchObject({ ref: "main", hits: [] });
  expect(await search(agent)).toMatchObject({ dirty: true, hits: [{}] });
  const { ref } = await search(FIRST_ADMIN);
  expect(await search(teammate, { ref })).toMatchObject({ code: "forbidden" });
  expect(await search(FIRST_ADMIN, { ref: "main" })).toMatchObject({ ref: "main", hits: [] });
  commitAll(root);
  expect(await search(teammate)).toMatchObject({ ref: "main", hits: [{}] });

  const hive = await openHive({ database: await session.database(await session.workspace()) });
  const pushed = folderWith();
  git(pushed, "clone", "-q", root, ".");
  writeFiles(pushed, { "ci.py": defining("pushed") });
  commitAll(pushed);
  await hive.ingest(pushed, { caller: { name: "robot", role: "ci" } });
  expect(await search(teammate, { query: "pushed" })).toMatchObject({ ref: "main", hits: [{}] });
});
