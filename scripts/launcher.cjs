#!/usr/bin/env node
// Becomes dist/cli.cjs. Compiling would be most of a short command's time, and Node 20 has no compile cache of its own,
// so this runs the CLI's bundle with the code that V8 compiled the last time the same command ran. It is CommonJS
// because Node's module loader would take another tenth.
const { readFileSync, renameSync, writeFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

const command = process.argv.slice(2).find((word) => /^[a-z]+$/.test(word)) ?? "help";

/** The cache only saves time, so a missing one or a read-only folder is no error. */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function saveAtExit(script, cacheFile) {
  process.once("exit", (code) => {
    if (code !== 0) return;
    attempt(() => {
      writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
      renameSync(`${cacheFile}.${process.pid}`, cacheFile);
    });
  });
}

function run(name) {
  const filename = require.resolve(name);
  const cacheFile = `${filename}.${command}.cache`;
  const cachedData = attempt(() => readFileSync(cacheFile));
  const source = `(function (require, module, moduleUrl) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) saveAtExit(script, cacheFile);
  const bundle = { exports: {} };
  script.runInThisContext()(load, bundle, pathToFileURL(filename).href);
  return bundle.exports;
}

const loaded = new Map();

/** As `require`, with the cache for the bundles in this folder. */
function load(name) {
  if (!name.startsWith("./")) return require(name);
  if (!loaded.has(name)) loaded.set(name, run(name));
  return loaded.get(name);
}

// The hook runs after most of an agent's tools, and most often has nothing to do, so it has a small bundle.
if (process.argv[2] === "hook" && process.argv.length === 3) load("./hook.cjs").hook();
else load("./program.cjs");
