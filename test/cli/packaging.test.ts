import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { REPOSITORY, run } from "../support/cli.ts";
import { commitAll, folderWith, git, writeFiles } from "../support/files.ts";
import { packageFile } from "../support/worker.ts";

const NPM_FLAGS = ["--prefer-offline", "--no-audit", "--no-fund"];
const MAX_MEGABYTES = 110;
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

async function succeed(command, args, cwd) {
  // npm passes its own settings down to scripts, and they would point a nested npm at this checkout.
  const env = Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^npm_(package|config_local)/.test(name))
      .map((name) => [name, undefined]),
  );
  const { code, stdout, stderr } = await run(command, args, { cwd, env });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

describe("installed outside the checkout", () => {
  let clone;
  beforeAll(() => {
    clone = folderWith({}, "kairos-hive");
    const paths = git(REPOSITORY, "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
    for (const path of paths.filter((each) => existsSync(join(REPOSITORY, each))))
      cpSync(join(REPOSITORY, path), join(clone, path));
    git(clone, "init", "-q");
    commitAll(clone);
  });

  const sources = {
    "a local git URL": async () => `git+file://${clone}`,
    "npm pack": async () => join(clone, (await succeed("npm", ["pack", "--silent"], clone)).trim().split("\n").at(-1)),
  };

  test.each(Object.keys(sources))(
    "from %s, the command and the typed library work",
    { timeout: 400_000 },
    async (source) => {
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
    },
  );
});
