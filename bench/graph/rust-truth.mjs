/**
 * Prints every call in a Cargo package as rust-analyzer resolves it, as a `Truth` of score.ts. SCIP marks names and not
 * calls, so a call is a name before a bracket. Dependencies are not fetched, so a call on their values is not known.
 *
 *   RUST_SRC_PATH=…/library node rust-truth.mjs PEERS REPOSITORY
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [peers, root] = process.argv.slice(2);
const peer = createRequire(resolve(peers, "package.json"));
const DEFINITION_ROLE = 1;
/** A name with what follows it: type arguments and a bracket, a macro's mark, or the brace of a struct. */
const CALLEE = /(?<!\bfn )\b(\w+)(?:(?:::<[^()]*>)?\(|!\s*[([{]|(?<brace> \{))/g;

function index() {
  const scratch = mkdtempSync(join(tmpdir(), "scip-"));
  const [config, output] = [join(scratch, "config.json"), join(scratch, "index.scip")];
  writeFileSync(config, JSON.stringify({ cargo: { noDeps: true, sysrootSrc: process.env.RUST_SRC_PATH } }));
  execFileSync("rust-analyzer", ["scip", root, "--config-path", config, "--output", output], {
    env: { ...process.env, CARGO_NET_OFFLINE: "true", CARGO_TARGET_DIR: scratch },
    stdio: "ignore",
  });
  const { documents } = peer("@c4312/scip").deserializeSCIP(readFileSync(output));
  rmSync(scratch, { recursive: true });
  return documents.filter(({ relativePath }) => !relativePath.startsWith(".."));
}

const files = index().map(({ relativePath: path, occurrences }) => {
  const lines = readFileSync(join(root, path), "utf8").split("\n");
  const marks = occurrences.map(({ range, symbol, symbolRoles, enclosingRange }) => ({
    symbol,
    line: range[0] + 1,
    column: range[1],
    name: Buffer.from(lines[range[0]]).subarray(range[1], range.at(-1)).toString(),
    defines: Boolean(symbolRoles & DEFINITION_ROLE),
    lastLine: (enclosingRange.length === 4 ? enclosingRange[2] : range[0]) + 1,
  }));
  return { path, lines, marks, items: marks.filter(({ defines, symbol }) => defines && !symbol.startsWith("local ")) };
});

const declarations = new Map();
for (const { path, items } of files) {
  for (const { symbol, name, line } of items) {
    declarations.set(symbol, [...(declarations.get(symbol) ?? []), { path, name, line }]);
  }
}

/** Each file of tests is a crate of its own, and SCIP gives their items of one name the same symbol. */
function targetsOf(symbol, path) {
  const all = declarations.get(symbol) ?? [];
  return all.some((each) => each.path === path) ? all.filter((each) => each.path === path) : all;
}

function typesNamed(name) {
  return [...declarations].flatMap(([symbol, places]) => (symbol.endsWith(`${name}#`) ? places : []));
}

function callsIn({ path, lines, marks, items }) {
  const marksAt = new Map();
  for (const mark of marks) marksAt.set(`${mark.line} ${mark.column}`, mark);
  const callerOf = (line) =>
    items.findLast((item) => item.line <= line && line <= item.lastLine && item.symbol.endsWith(")."));
  return lines.flatMap((text, row) =>
    [...text.matchAll(CALLEE)].flatMap(({ 1: name, index, groups }) => {
      const line = row + 1;
      const mark = marksAt.get(`${line} ${Buffer.byteLength(text.slice(0, index))}`);
      if (mark?.defines) return [];
      // SCIP does not say which type `Self { … }` builds, but the symbol of the method around it does.
      const own = name === "Self" ? /impl#\[`?(\w+)/.exec(callerOf(line)?.symbol ?? "")?.[1] : undefined;
      const declared = own ? typesNamed(own) : targetsOf(mark?.symbol, path);
      // A struct or variant that is built or matched may be reported as called, but need not be.
      const isDemanded = !groups.brace && !/^\p{Lu}/u.test(name);
      return {
        path,
        lines: [line, line],
        name: declared[0]?.name ?? name,
        caller: `${callerOf(line)?.line}`,
        targets: isDemanded ? declared : [],
        alternatives: isDemanded ? [] : declared,
        known: mark !== undefined,
      };
    }),
  );
}

process.stdout.write(JSON.stringify({ paths: files.map(({ path }) => path), calls: files.flatMap(callsIn) }));
