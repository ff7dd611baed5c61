// The GitHub Action's entry. A release comes built. From any other commit, a runner brings only the source, and this
// installs and builds first. All of it runs on the runner's own Node, and none of it touches the job's.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cwd = fileURLToPath(new URL("..", import.meta.url));
// The job may have no npm, or one too old for the lock file. Where this Node comes with its own, that one is used.
const ownNpm = join(process.execPath, "../../lib/node_modules/npm/bin/npm-cli.js");
const env = { ...process.env, ...(existsSync(ownNpm) && { npm_execpath: ownNpm }) };
const run = (...step) => execFileSync(process.execPath, step, { cwd, env, stdio: "inherit" });

/** A release has one native package, for the sort of machine that built it. */
const suitsThisMachine = () => spawnSync(process.execPath, ["-e", 'import("oxc-parser")'], { cwd }).status === 0;

if (existsSync(join(cwd, "scripts/build.mjs"))) {
  run("scripts/install.mjs", "--omit=dev");
  run("scripts/build.mjs");
} else if (!suitsThisMachine()) {
  rmSync(join(cwd, "node_modules"), { recursive: true, force: true });
  run("scripts/install.mjs", "--omit=dev");
}
await import("../dist/action.js");
