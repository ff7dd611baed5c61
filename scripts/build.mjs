// Bundles the entries into dist/. With --types it also writes the library's declarations.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { bundling, MODULES, writeLicences } from "./bundling.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
await import("./build-web.mjs");

/** What every command loads. One file loads several times faster than their hundreds. */
const START_UP =
  /^(zod|commander|smol-toml|sql-template-tag|stemmer|lru-cache|fastest-levenshtein|brace-expansion|balanced-match|ignore|p-limit|yocto-queue|p-retry|is-network-error|@noble\/.*|@exodus\/.*)$/;
/** As a dependency, Chroma's client would bring a native server of 51 MB that it never loads. */
const CHROMA_CLIENT = ["chromadb", "semver"];

const common = bundling((name) => START_UP.test(name) || CHROMA_CLIENT.includes(name));

const modules = await build({
  ...common,
  ...MODULES,
  entryPoints: {
    action: "functions/action.ts",
    node: "functions/node.ts",
    tool: "lib/client/library.ts",
    "parse-worker": "lib/indexing/upload/parse-worker.ts",
  },
  outdir: "dist",
});

// The CLI is one script, because V8 can cache the code of a script and not of a module.
const program = await build({
  ...common,
  entryPoints: ["functions/cli.ts"],
  outfile: "dist/program.cjs",
  format: "cjs",
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "moduleUrl" },
});
copyFileSync("scripts/launcher.cjs", "dist/cli.cjs");
writeLicences([modules, program], "dist/LICENSES.txt");

if (process.argv.includes("--types") && existsSync("node_modules/typescript")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}
