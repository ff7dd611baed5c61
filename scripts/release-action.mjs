// Builds the GitHub Action into a new folder, from which a runner can start it with nothing to install or build.
// With --push, that folder becomes the next commit of the branch `release` on the remote `origin`.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { bundling, MODULES, writeLicences } from "./bundling.mjs";

/** These load files of their own, so they cannot be bundled. */
const INSTALLED = ["oxc-parser", "web-tree-sitter", "tinypool"];
/** The stores. The Action calls a server and opens none. */
const UNUSED = ["libsql", "@libsql/client", "chromadb"];
const COPIED = ["action.yml", "LICENSE", "scripts/action.mjs", "scripts/install.mjs", "grammars", "cmaps"];
const BRANCH = "release";

const { values, positionals } = parseArgs({ options: { push: { type: "boolean" } }, allowPositionals: true });
if (positionals.length !== 1) throw new Error("Usage: node scripts/release-action.mjs NEW_FOLDER [--push]");
const out = resolve(positionals[0]);
mkdirSync(out);
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const { name, version, license, type, imports } = readJson("package.json");

async function buildRelease() {
  const result = await build({
    ...bundling((each) => !INSTALLED.includes(each) && !UNUSED.includes(each)),
    ...MODULES,
    entryPoints: { action: "functions/action.ts", "parse-worker": "lib/client/parse-worker.ts" },
    outdir: join(out, "dist"),
  });
  writeLicences([result], join(out, "dist/LICENSES.txt"));
  for (const path of COPIED) cpSync(path, join(out, path), { recursive: true });

  const pinned = INSTALLED.map((each) => [each, readJson(`node_modules/${each}/package.json`).version]);
  const manifest = { name, version, license, type, private: true, imports, dependencies: Object.fromEntries(pinned) };
  writeFileSync(join(out, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  const flags = [
    "--ignore-scripts",
    "--prefer-offline",
    "--omit-lockfile-registry-resolved",
    "--no-audit",
    "--no-fund",
  ];
  execFileSync("npm", ["install", "--prefix", out, "--loglevel=error", ...flags], { cwd: out, stdio: "inherit" });
}

/** The branch keeps its history, so that a workflow may pin any of its commits. The checkout is left as it is. */
function pushRelease() {
  const env = {
    ...process.env,
    GIT_INDEX_FILE: `${out}.index`,
    GIT_AUTHOR_NAME: "github-actions[bot]",
    GIT_AUTHOR_EMAIL: "41898282+github-actions[bot]@users.noreply.github.com",
  };
  Object.assign(env, { GIT_COMMITTER_NAME: env.GIT_AUTHOR_NAME, GIT_COMMITTER_EMAIL: env.GIT_AUTHOR_EMAIL });
  const git = (...args) => execFileSync("git", args, { env, encoding: "utf8" }).trim();

  git("--work-tree", out, "add", "--all", "--force");
  const exists = spawnSync("git", ["fetch", "--quiet", "origin", `refs/heads/${BRANCH}`]).status === 0;
  const message = `Build ${version} from ${git("rev-parse", "HEAD")}`;
  const commit = git("commit-tree", git("write-tree"), "-m", message, ...(exists ? ["-p", "FETCH_HEAD"] : []));
  git("push", "--quiet", "origin", `${commit}:refs/heads/${BRANCH}`);
  console.log(`The branch ${BRANCH} is at ${commit}.`);
}

await buildRelease();
if (values.push) pushRelease();
