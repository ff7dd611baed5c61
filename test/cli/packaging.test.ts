import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { cleanEnv, REPOSITORY, run } from "../support/cli.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { packageFile } from "../support/worker.ts";

const NPM_FLAGS = ["--prefer-offline", "--no-audit", "--no-fund"];
const MAX_MEGABYTES = 75;
const PROGRAM = `
import { kairos_ingest, kairos_init, kairos_search, kairos_well_create, kairos_well_use } from "kairos-hive/tool";

await kairos_init(process.argv[2] ?? "");
const ingested = await kairos_ingest(".");
await kairos_well_create("cart", "The cart");
await kairos_well_use();
const found = await kairos_search("total", { limit: 1 });
// @ts-expect-error
const refused = await kairos_search("total", { limt: 1 });
console.log(JSON.stringify([ingested.status, found.status === "ok" && found.hits[0]?.name, refused.status]));
`;

const megabytesIn = (folder) => Number.parseInt(execFileSync("du", ["-sk", folder], { encoding: "utf8" }), 10) / 1024;

const readJson = (file) => JSON.parse(readFileSync(join(REPOSITORY, file), "utf8"));

/** npm passes its own settings down to scripts, and they would point a nested npm at this checkout. */
const NOT_THIS_CHECKOUT = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^npm_(package|config_local)/.test(name))
    .map((name) => [name, undefined]),
);

async function succeed(command, args, cwd) {
  const { code, stdout, stderr } = await run(command, args, { cwd, env: NOT_THIS_CHECKOUT });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

test("the MCP registry's entry names this package and version", () => {
  const { name, mcpName, version } = readJson("package.json");
  const entry = readJson("server.json");
  expect(entry).toMatchObject({ name: mcpName, version, packages: [{ identifier: name, version }] });
  expect(entry.description.length).toBeLessThanOrEqual(100);
});

describe("installed outside the checkout", { tags: ["installs"] }, () => {
  let clone;
  beforeAll(() => {
    clone = folderWith({}, "kairos-hive");
    const paths = git(REPOSITORY, "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
    for (const path of paths.filter((each) => existsSync(join(REPOSITORY, each))))
      cpSync(join(REPOSITORY, path), join(clone, path));
    git(clone, "init", "-q");
    commitAll(clone);
  });

  let tarball;
  async function packed() {
    tarball ??= (await succeed("npm", ["pack", "--silent"], clone)).trim().split("\n").at(-1);
    return join(clone, tarball);
  }

  const sources = {
    "a local git URL": async () => `git+file://${clone}`,
    "npm pack": packed,
  };

  test("npx serves MCP from the tarball with no other step", async () => {
    const cwd = repositoryWith({ "cart.py": "def total():\n    pass\n" });
    // The arguments that the MCP registry's entry gives.
    const [{ packageArguments }] = readJson("server.json").packages;
    const args = packageArguments.flatMap(({ name, value }) => (name ? [name, value] : [value]));
    const npx = ["--yes", ...NPM_FLAGS, `file:${await packed()}`, ...args];
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: "npx", args: npx, cwd, env: cleanEnv(NOT_THIS_CHECKOUT) }),
      {
        timeout: 300_000,
      },
    );
    onTestFinished(() => client.close());
    const { content } = await client.callTool({ name: "kairos_search", arguments: { query: "total" } });
    expect(content[0].text).toContain("cart.py:1-2 function total");
  });

  test.each(Object.keys(sources))("from %s, the command and the typed library work", async (source) => {
    const consumer = folderWith({ "package.json": '{ "type": "module" }' }, "consumer");
    await succeed("npm", ["install", ...NPM_FLAGS, await sources[source]()], consumer);
    expect(megabytesIn(join(consumer, "node_modules"))).toBeLessThanOrEqual(MAX_MEGABYTES);

    // Enough source for the parsing threads to start.
    const shop = folderWith({ "cart.py": "def total():\n    pass\n", "notes.txt": "Some notes.\n".repeat(60_000) });
    const kairos = (...args) => succeed(join(consumer, "node_modules/.bin/kairos"), args, shop);
    await kairos("init", ".");
    expect(await kairos("ingest", ".", "--recursive")).not.toContain("diagnostic");
    expect(await kairos("search", "total")).toContain("cart.py:1-2 function total");

    writeFiles(consumer, {
      "program.js": PROGRAM,
      "program.ts": `declare const process: { argv: string[] };${PROGRAM}`,
    });
    expect(JSON.parse(await succeed(process.execPath, ["program.js", shop], consumer))).toEqual([
      "ok",
      "total",
      "error",
    ]);
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
    await succeed(process.execPath, [packageFile("typescript", "bin/tsc"), ...flags, "program.ts"], consumer);
  });
});
