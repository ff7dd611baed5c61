// Makes the files of grammars/ from the sources that grammars/sources.json pins: all of them, or those named.
// A source with `wasm` has its maker's own build. Any other is compiled here, which takes Emscripten's `emcc`.
// One that names a `maker` is someone else's build, and the maker's licence is kept here by hand.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync } from "node:zlib";

process.chdir(fileURLToPath(new URL("../grammars", import.meta.url)));

function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

function download({ npm, git, commit, wasm }, folder) {
  if (npm) {
    const tarball = run(folder, "npm", "pack", "--silent", "--ignore-scripts", npm);
    run(folder, "tar", "--extract", "--strip-components=1", "--file", tarball);
  } else {
    run(folder, "git", "clone", "--quiet", "--no-checkout", git, ".");
    run(folder, "git", "checkout", "--quiet", commit, "--", wasm ?? "src", "LICENSE*");
  }
}

/** Gives the name of the `.wasm` file. */
function compile(name, folder) {
  const units = ["parser", "scanner"].filter((unit) => existsSync(join(folder, `src/${unit}.c`)));
  for (const unit of units) run(folder, "emcc", "-c", "-Os", "-fPIC", "-DNDEBUG", "-Isrc", `src/${unit}.c`);
  const objects = units.map((unit) => `${unit}.o`);
  const exported = `-sEXPORTED_FUNCTIONS=_tree_sitter_${name}`;
  run(folder, "emcc", "-O1", "-sSIDE_MODULE=2", exported, ...objects, "-o", "grammar.wasm");
  return "grammar.wasm";
}

const sources = JSON.parse(readFileSync("sources.json", "utf8"));
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sources);
for (const name of names) {
  const source = sources[name];
  if (!source) throw new Error(`grammars/sources.json has no ${name}.`);
  const folder = mkdtempSync(join(tmpdir(), "kairos-grammar-"));
  try {
    download(source, folder);
    const wasm = readFileSync(join(folder, source.wasm ?? compile(name, folder)));
    const license = readdirSync(folder).find((file) => file.startsWith("LICENSE"));
    writeFileSync(`${name}.wasm.br`, brotliCompressSync(wasm));
    if (!source.maker) writeFileSync(`${name}.LICENSE`, readFileSync(join(folder, license)));
    source.sha256 = createHash("sha256").update(wasm).digest("hex");
    writeFileSync("sources.json", `${JSON.stringify(sources, null, 2)}\n`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
