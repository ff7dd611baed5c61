/**
 * Compares the definitions that we find in a checkout's TypeScript and JavaScript with those of the TypeScript 5
 * parser: in each file as it is, and with one line cut short as if half typed.
 * It is JavaScript because the compiler whose types it would need is not a dependency.
 *
 *   node scripts/run.mjs bench/typescript-syntax.mjs PEERS CHECKOUT [--mistakes]
 */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { parserFor } from "../lib/indexing/parsers/registry.ts";
import { quickHash } from "../lib/model/ids.ts";
import { fileReferencesSchema } from "../lib/model/references.ts";

const [peers, root, mistakes] = process.argv.slice(2);
const ts = createRequire(resolve(peers, "package.json"))("typescript");

/** To the compiler too, a variable that JavaScript sets by `require` is an import. */
function isImport(declaration, path) {
  const text = declaration.initializer?.getText() ?? "";
  return /\.[cm]?jsx?$/.test(path) && /^(require|await import)\(['"`][^'"`$]*['"`]\)(\.\w+)?$/.test(text);
}

function namesOf(name) {
  return ts.isIdentifier(name)
    ? [name]
    : (name.elements ?? []).flatMap((each) => (each.name ? namesOf(each.name) : []));
}

function topLevelNames(file) {
  return file.statements.flatMap((statement) => {
    if (ts.isVariableStatement(statement)) {
      const declarations = statement.declarationList.declarations.filter((each) => !isImport(each, file.fileName));
      return declarations.flatMap(({ name }) => namesOf(name));
    }
    const isAlias = ts.isImportEqualsDeclaration(statement) || ts.isNamespaceExportDeclaration(statement);
    return statement.name && !isAlias && !ts.isGlobalScopeAugmentation(statement) ? [statement.name] : [];
  });
}

function missingFrom({ definitions }, wanted) {
  return wanted.filter(
    ({ name, line }) => !definitions.some((own) => own.name === name && own.start_line <= line && line <= own.end_line),
  );
}

const listed = execFileSync("git", ["ls-files"], { cwd: root, encoding: "utf8", maxBuffer: 1e9 }).split("\n");
const counts = { files: 0, clean: 0, definitions: 0, found: 0, broken: 0, others: 0, kept: 0 };
for (const path of listed.filter((each) => /\.[cm]?[jt]sx?$/.test(each) && existsSync(join(root, each)))) {
  const text = readFileSync(join(root, path), "utf8").replaceAll("\r\n", "\n");
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  if (file.parseDiagnostics.length > 0) continue;
  const lineOf = (node) => text.slice(0, node.getStart()).split("\n").length;
  const wanted = topLevelNames(file).map((node) => ({ name: node.text, line: lineOf(node) }));
  const parser = await parserFor(path);
  const structure = await parser.parse(text, path);
  fileReferencesSchema.optional().parse(structure.references);
  const missing = missingFrom(structure, wanted);
  counts.files++;
  counts.clean += Number(structure.diagnostics.length === 0);
  counts.definitions += wanted.length;
  counts.found += wanted.length - missing.length;
  if (mistakes && missing.length + structure.diagnostics.length > 0) console.log(path, structure.diagnostics, missing);

  const cut = quickHash(path) % text.length;
  const cutLine = text.slice(0, cut).split("\n").length;
  const halfTyped = await parser.parse(text.slice(0, cut) + text.slice(cut).replace(/.*/, ""), path);
  if (halfTyped.diagnostics.length === 0) continue;
  const others = wanted.filter(({ line }) => line !== cutLine);
  const lost = missingFrom(halfTyped, others);
  counts.broken++;
  counts.others += others.length;
  counts.kept += others.length - lost.length;
  if (mistakes && lost.length > 0) console.log(`${path} cut at offset ${cut}, line ${cutLine}, loses ${lost.length}`);
}
console.table([counts]);
