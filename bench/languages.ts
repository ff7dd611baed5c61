/**
 * How much of a real repository's structure is found: `npm run bench:languages -- CHECKOUT LANGUAGE...`.
 * It needs Universal Ctags on the PATH.
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { globby } from "globby";
import { loadParser } from "../lib/indexing/parsers/registry.ts";
import { decode } from "../lib/model/decode.ts";
import { formatOf } from "../lib/model/formats.ts";
import type { Definition } from "../lib/model/structure.ts";

interface Tag {
  name: string;
  path: string;
  line: number;
  kind: string;
  pattern: string;
}

const FUNCTIONS_AND_TYPES =
  /^(?:func|function|method|singletonMethod|class|struct|interface|trait|enum|module|typedef)$/;

/** Ctags lists the parameters of a Kotlin lambda as methods. */
function counts({ path, kind, pattern }: Tag): boolean {
  return FUNCTIONS_AND_TYPES.test(kind) && (!/\.kts?$/.test(path) || /\b(?:fun|class|interface) /.test(pattern));
}

const [root = ".", ...languages] = process.argv.slice(2);
const definitions = new Map<string, Definition[]>();
let clean = 0;
for (const path of await globby("**", { cwd: root, followSymbolicLinks: false })) {
  const format = formatOf(path);
  if (!format?.parser || !languages.includes(format.language)) continue;
  const parser = await loadParser(format);
  const structure = await parser.parse(decode(readFileSync(join(root, path))).replaceAll("\r\n", "\n"), path);
  definitions.set(path, structure.definitions);
  if (structure.diagnostics.length === 0) clean++;
}

const listing = execFileSync("ctags", ["--output-format=json", "--fields=+nK", "--extras=-{anonymous}", "-L", "-"], {
  cwd: root,
  input: [...definitions.keys()].join("\n"),
  encoding: "utf8",
  maxBuffer: Number.POSITIVE_INFINITY,
  stdio: "pipe",
});
const tags = (listing.match(/.+/g) ?? []).map((line): Tag => JSON.parse(line)).filter(counts);
// For a declaration of several lines, the two may name different ones.
const found = tags.filter(({ path, name, line }) =>
  definitions.get(path)?.some((each) => Math.abs(each.name_line - line) <= (each.name === name ? 3 : 0)),
);

const percent = (part: number, whole: number): string => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "no data");
console.log(
  JSON.stringify({
    repository: basename(root),
    files: definitions.size,
    clean: percent(clean, definitions.size),
    definitions: [...definitions.values()].flat().length,
    of_ctags: percent(found.length, tags.length),
  }),
);
