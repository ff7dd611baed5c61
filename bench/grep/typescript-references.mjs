/**
 * Prints the references to a seeded sample of a repository's definitions, as the TypeScript 5 language service finds
 * them. It is JavaScript because the compiler whose types it would need is not a dependency.
 *
 *   node typescript-references.mjs PEERS REPOSITORY FOLDER COUNT SEED
 */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";

const [peers, root, folder, count, seed] = process.argv.slice(2);
const ts = createRequire(resolve(peers, "package.json"))("typescript");

const tracked = execFileSync("git", ["ls-files", folder], { cwd: root, encoding: "utf8" }).split("\n");
const paths = tracked.filter((path) => /\.[cm]?tsx?$/.test(path));

/** Nothing is installed or built, so each workspace package is found by its source. */
function sourceOf(manifest) {
  const { name } = JSON.parse(readFileSync(join(root, manifest), "utf8"));
  const source = resolve(root, dirname(manifest), "src");
  return name ? { [name]: [source], [`${name}/*`]: [`${source}/*`] } : {};
}

const settings = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  allowImportingTsExtensions: true,
  types: [],
  paths: Object.assign({}, ...tracked.filter((path) => path.endsWith("package.json")).map(sourceOf)),
};

const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => settings,
  getScriptFileNames: () => paths.map((path) => resolve(root, path)),
  getScriptVersion: () => "1",
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
});
const program = service.getProgram();

/** The named declarations at a file's top level, and the members of its classes and interfaces. */
function declarationsIn(file) {
  return file.statements
    .flatMap((node) => (ts.isVariableStatement(node) ? [...node.declarationList.declarations] : [node]))
    .flatMap((node) =>
      ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) ? [node, ...node.members] : [node],
    )
    .filter((node) => node.name && ts.isIdentifier(node.name) && !ts.isImportEqualsDeclaration(node));
}

function placeOf(fileName, offset) {
  const line = program.getSourceFile(fileName).getLineAndCharacterOfPosition(offset).line + 1;
  return { path: relative(root, fileName), line };
}

const orderOf = ({ name }) =>
  createHash("sha256")
    .update(`${seed} ${relative(root, name.getSourceFile().fileName)} ${name.pos}`)
    .digest("hex");

// Binding the files sets the parents that a node's place is found by.
program.getTypeChecker();
const sample = paths
  .filter((path) => !/\.(?:test|spec)\.|\btests?\//.test(path))
  .flatMap((path) => declarationsIn(program.getSourceFile(resolve(root, path))))
  .map((node) => ({ node, order: orderOf(node) }))
  .sort((a, b) => a.order.localeCompare(b.order))
  .slice(0, Number(count));

const symbols = sample.map(({ node }) => {
  const { fileName } = node.getSourceFile();
  const start = node.name.getStart();
  const found = (service.findReferences(fileName, start) ?? []).flatMap((symbol) => symbol.references);
  return {
    ...placeOf(fileName, start),
    name: node.name.text,
    isMember: ts.isClassElement(node) || ts.isTypeElement(node),
    references: found
      .map((each) => placeOf(each.fileName, each.textSpan.start))
      .filter(({ path }) => paths.includes(path)),
  };
});
process.stdout.write(JSON.stringify({ paths, symbols }));
