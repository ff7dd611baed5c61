// Installs the dependencies unless they are there already, so that `npm start` and `npm test` work in a fresh clone.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const STAMP = "node_modules/.kairos-installed";
const runtimeOnly = process.argv.includes("--omit=dev");
const lock = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");

const manifestIn = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
const { dependencies, devDependencies, workspaces = [] } = manifestIn(".");
const forBuilding = workspaces.map((folder) => manifestIn(folder).dependencies);
const needed = [dependencies, ...forBuilding, runtimeOnly ? {} : devDependencies].flatMap(Object.keys);
const isComplete = needed.every((name) => existsSync(`node_modules/${name}/package.json`));
// What a plain `npm ci` left has no stamp, and is taken to be current.
const isStale = existsSync(STAMP) && readFileSync(STAMP, "utf8") !== lock;

if (!isComplete || isStale) {
  console.error("Installing dependencies…");
  const flags = [
    runtimeOnly ? "--omit=dev" : "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ];
  const stdio = ["ignore", 2, 2];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith("npm-cli.js")) execFileSync(process.execPath, [npm, "ci", ...flags], { stdio });
  else execFileSync("npm", ["ci", ...flags], { stdio, shell: process.platform === "win32" });
}
writeFileSync(STAMP, lock);
