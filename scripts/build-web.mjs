// Bundles the pages' script and style sheet into one module of strings, which is the one kind of
// file that Workers, Deno and Node all load alike.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const OUTPUT = "dist/web-assets.js";

async function bundled(entry) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    minify: true,
    write: false,
  });
  return JSON.stringify(outputFiles[0].text);
}

const script = await bundled("./lib/server/web/browser/main");
const styles = await bundled("./lib/server/web/styles/main.css");

// Wrangler runs this too, perhaps while a server that is starting reads the file.
const draft = `${OUTPUT}.${process.pid}`;
mkdirSync("dist", { recursive: true });
writeFileSync(draft, `export const SCRIPT = ${script};\nexport const STYLES = ${styles};\n`);
renameSync(draft, OUTPUT);
