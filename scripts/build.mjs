// Bundles the entries into dist/. With --types it also writes the library's declarations.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { isBuiltin } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { bundling, MODULES, writeLicences } from "./bundling.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
await import("./build-web.mjs");

// Only the `dependencies` of package.json are installed with the package. The rest is built in: one file loads several
// times faster than hundreds, and a package's unused parts stay behind, such as the native server of 51 MB that
// Chroma's client would bring. zod is both, since the library's types need it and every command loads it.
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const common = bundling((name) => name === "zod" || !(name in dependencies || isBuiltin(name)));

const modules = await build({
  ...common,
  ...MODULES,
  entryPoints: {
    action: "functions/action.ts",
    node: "functions/node.ts",
    tool: "lib/client/library.ts",
    "parse-worker": "lib/client/parse-worker.ts",
  },
  outdir: "dist",
});

/**
 * A command reads the whole of its script before it starts. So what is large and seldom needed is a
 * script of its own: these packages, and the part of the hook that syncs and calls tools.
 */
const SELDOM_NEEDED = ["undici", "chromadb", "re2js", "yaml"];
function leaveApart({ path, kind, importer }) {
  if (kind !== "entry-point" && SELDOM_NEEDED.includes(path)) return { path: `./${path}.cjs`, external: true };
  if (path === "./calls.ts" && importer.endsWith("hook.ts")) return { path: "./hook-calls.cjs", external: true };
  return undefined;
}
const apart = {
  name: "leave-apart",
  setup: ({ onResolve }) => onResolve({ filter: /^(\w+|\.\/calls\.ts)$/ }, leaveApart),
};

// The CLI is a script, because V8 can cache the code of a script and not of a module.
const scripts = await build({
  ...common,
  entryPoints: {
    program: "functions/cli.ts",
    hook: "lib/client/hook/hook.ts",
    "hook-calls": "lib/client/hook/calls.ts",
    ...Object.fromEntries(SELDOM_NEEDED.map((name) => [name, name])),
  },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "moduleUrl" },
  plugins: [apart, ...common.plugins],
});
copyFileSync("scripts/launcher.cjs", "dist/cli.cjs");
writeLicences([modules, scripts], "dist/LICENSES.txt");

if (process.argv.includes("--types") && existsSync("node_modules/typescript")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}
