// Bundles the entries into dist/. With --types it also writes the library's declarations.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
await import("./build-web.mjs");

/** What every command loads. One file loads several times faster than their hundreds; the rest stay packages. */
const START_UP =
  /^(#web-assets|zod|commander|smol-toml|sql-template-tag|stemmer|lru-cache|fastest-levenshtein|brace-expansion|balanced-match|p-limit|yocto-queue|p-retry|is-network-error|@noble|@exodus)($|\/)/;

const bundleStartUpPackages = {
  name: "bundle-start-up-packages",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
      kind === "entry-point" || START_UP.test(path) ? undefined : { external: true },
    ),
};

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  lineLimit: 200,
  plugins: [bundleStartUpPackages],
  logLevel: "warning",
};

await build({
  ...common,
  entryPoints: {
    action: "functions/action.ts",
    node: "functions/node.ts",
    tool: "lib/client/library.ts",
    "parse-worker": "lib/uploader/parse-worker.ts",
  },
  outdir: "dist",
  splitting: true,
  format: "esm",
  // Some of those packages are CommonJS.
  banner: {
    js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
  },
});

// The CLI is one script, because V8 can cache the code of a script and not of a module.
await build({
  ...common,
  entryPoints: ["functions/cli.ts"],
  outfile: "dist/program.cjs",
  format: "cjs",
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "moduleUrl" },
});
copyFileSync("scripts/launcher.cjs", "dist/cli.cjs");

if (process.argv.includes("--types") && existsSync("node_modules/typescript")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}
