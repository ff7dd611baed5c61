// Installs the real coding clients into a cache (900 MB), and runs their tests in a network namespace
// that has only loopback, so that they reach nothing but the scripted model. Linux only.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLIENTS = {
  "@openai/codex": "0.177.4",
  "@google/gemini-cli": "0.72.0",
  [`opencode-linux-${process.arch}`]: "1.19.5",
};

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const folder = join(cache, "kairos-hive", `clients-${Object.values(CLIENTS).join("-")}`);
if (!existsSync(join(folder, "installed"))) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: CLIENTS }));
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder, stdio: "inherit" });
  writeFileSync(join(folder, "installed"), "");
}
execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });

const tests = [
  process.execPath,
  "--test",
  "--test-reporter=spec",
  ...process.argv.slice(2),
  "test/real-clients/team.mjs",
];
const namespace = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
const { status } = spawnSync("unshare", [...namespace, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...tests], {
  env: { ...process.env, CLIENT_MODULES: join(folder, "node_modules") },
  stdio: "inherit",
});
process.exitCode = status ?? 1;
