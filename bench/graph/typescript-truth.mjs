/**
 * Prints every call in a repository's TypeScript, and every other use of a value or type, as the TypeScript 5 checker
 * resolves it: a `Truth` of score.ts.
 * It is JavaScript because the compiler whose types it would need is not a dependency.
 *
 *   node typescript-truth.mjs PEERS REPOSITORY FOLDER
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";

const [peers, root, folder] = process.argv.slice(2);
const ts = createRequire(resolve(peers, "package.json"))("typescript");

const tracked = execFileSync("git", ["ls-files", folder], { cwd: root, encoding: "utf8" }).split("\n");
const paths = tracked.filter((path) => /\.[cm]?tsx?$/.test(path));
const indexed = new Set(paths);

/** Nothing is installed or built, so each workspace package is found by its source. */
const packages = tracked
  .filter((path) => path.endsWith("package.json"))
  .flatMap((path) => {
    const { name } = JSON.parse(readFileSync(join(root, path), "utf8"));
    const source = resolve(root, dirname(path), "src");
    return name
      ? [
          [name, [source]],
          [`${name}/*`, [`${source}/*`]],
        ]
      : [];
  });

const program = ts.createProgram(
  paths.map((path) => resolve(root, path)),
  {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    jsx: ts.JsxEmit.Preserve,
    strict: true,
    allowImportingTsExtensions: true,
    noEmit: true,
    types: [],
    paths: Object.fromEntries(packages),
  },
);
const checker = program.getTypeChecker();

const pathOf = (node) => relative(root, node.getSourceFile().fileName);
const lineAt = (node, offset) => node.getSourceFile().getLineAndCharacterOfPosition(offset).line + 1;
const isFunction = (node) => node !== undefined && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

/** Functions, classes, members and top-level variables; not parameters, nor variables inside a function. */
function isDefinition(node) {
  if (ts.isVariableDeclaration(node)) return isFunction(node.initializer) || !ts.findAncestor(node, ts.isFunctionLike);
  if (ts.isPropertyAssignment(node)) return isFunction(node.initializer);
  const isMember = ts.isClassElement(node) || ts.isTypeElement(node);
  return ts.isFunctionDeclaration(node) || ts.isClassLike(node) || (isMember && node.name !== undefined);
}

/** What can be used without being called: those, and types, enums with their members, and parameter properties. */
function isUsable(node) {
  // A variable of a loop or block is local, even outside any function.
  const holder =
    ts.isVariableDeclaration(node) && !isFunction(node.initializer) ? node.parent.parent.parent : undefined;
  if (
    holder &&
    !(ts.isVariableStatement(node.parent.parent) && (ts.isSourceFile(holder) || ts.isModuleBlock(holder)))
  ) {
    return false;
  }
  const isType = ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node);
  return isType || ts.isEnumMember(node) || ts.isParameterPropertyDeclaration(node, node.parent) || isDefinition(node);
}

function declared(nodes, counts = isDefinition) {
  return nodes
    .filter((node) => node !== undefined && counts(node) && indexed.has(pathOf(node)))
    .map((node) => ({
      path: pathOf(node),
      name: node.name?.text ?? "default",
      line: lineAt(node, (node.name ?? node).getStart()),
    }));
}

function calleeOf(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return node.expression;
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  // `<div>` stands for a string, even where the repository declares a type for it.
  return ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$/.test(node.tagName.getText()) ? node.tagName : undefined;
}

function symbolAt(name) {
  const isShorthand = ts.isShorthandPropertyAssignment(name.parent);
  const symbol = isShorthand
    ? checker.getShorthandAssignmentValueSymbol(name.parent)
    : checker.getSymbolAtLocation(name);
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** `fn.call(…)` and `fn.apply(…)` call `fn`. */
function isInvoker(callee) {
  if (!ts.isPropertyAccessExpression(callee) || !["call", "apply"].includes(callee.name.text)) return false;
  return /^(Callable)?Function$/.test(symbolAt(callee.name)?.declarations?.[0]?.parent.name?.text);
}

/** The member that a variable was taken from: `const { close } = file`, or `const close = file.close ?? other`. */
function takenMembers(symbol) {
  const node = symbol?.valueDeclaration;
  if (node && ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    const holder = checker.getTypeAtLocation(node.parent).getNonNullableType();
    return holder.getProperty((node.propertyName ?? node.name).text ?? "")?.declarations ?? [];
  }
  let value = node && ts.isVariableDeclaration(node) ? node.initializer : undefined;
  while (value && (ts.isBinaryExpression(value) || ts.isNonNullExpression(value)))
    value = value.left ?? value.expression;
  const name = value && ts.isPropertyAccessExpression(value) ? value.name : value;
  if (!name || !ts.isMemberName(name)) return [];
  const source = symbolAt(name);
  const isEarlier = source?.valueDeclaration?.pos < node.pos;
  return [...(source?.declarations ?? []), ...(isEarlier ? takenMembers(source) : [])];
}

const calleeNames = new Set();

function describeCall(call, callee) {
  while (ts.isNonNullExpression(callee) || ts.isParenthesizedExpression(callee) || isInvoker(callee)) {
    callee = callee.expression;
  }
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  if (!ts.isMemberName(name)) return [];
  calleeNames.add(name);
  const symbol = symbolAt(name);
  const signature = checker.getResolvedSignature(call)?.declaration;
  const held = checker.getTypeAtLocation(callee).symbol?.declarations ?? [];
  const caller = ts.findAncestor(call, (node) => isDefinition(node));
  return {
    path: pathOf(call),
    lines: [lineAt(call, call.getStart()), lineAt(call, name.getStart())],
    name: name.text,
    caller: String(caller?.pos ?? "file"),
    targets: declared(symbol?.declarations ?? []),
    alternatives: [
      ...declared([signature, ...held].map((node) => (isFunction(node) ? node.parent : node))),
      ...declared(symbol?.declarations ?? [], (node) => isUsable(node) || ts.isBindingElement(node)),
      ...declared(takenMembers(symbol), isUsable),
    ],
    known: (symbol?.declarations ?? []).length > 0,
  };
}

/** Imports, exports and bases have edges of their own, and a closing tag only repeats the opening one. */
function isUse(name) {
  const path = ts.findAncestor(
    name,
    (node) => node.parent.name !== node || !ts.isPropertyAccessExpression(node.parent),
  );
  const { parent } = path;
  const isDeclared = parent.name === path && !ts.isShorthandPropertyAssignment(parent);
  const isBase = ts.isExpressionWithTypeArguments(parent) && ts.isHeritageClause(parent.parent);
  const isTag = parent.tagName === path;
  return !calleeNames.has(name) && !isDeclared && !isBase && !isTag && !ts.isImportOrExportSpecifier(parent);
}

function describeUse(name) {
  const isType = ts.isPartOfTypeNode(ts.isQualifiedName(name.parent) ? name.parent : name);
  // A type and a value of one name are one symbol to the compiler.
  const isOnlyType = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
  const isOnlyValue = (node) => ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node);
  const declarations = (symbolAt(name)?.declarations ?? []).filter(
    (node) => !(isType ? isOnlyValue : isOnlyType)(node),
  );
  const user = ts.findAncestor(name.parent, isUsable);
  const targets = declared(declarations, isUsable);
  // A definition that names itself gets no edge.
  if (targets.length === 0 || declarations.includes(user)) return [];
  const isMember = declarations.some(
    (node) => ts.isClassElement(node) || ts.isTypeElement(node) || ts.isParameter(node),
  );
  const line = lineAt(name, name.getStart());
  return {
    path: pathOf(name),
    lines: [line, line],
    name: name.text,
    caller: String(user?.pos ?? "file"),
    targets,
    alternatives: [],
    known: true,
    of: isMember ? "members" : isType ? "types" : "values",
  };
}

/** The types that a class or interface derives from at any distance, or the one that an object is written for. */
function basesOf(holder, found = new Set()) {
  if (ts.isObjectLiteralExpression(holder)) {
    const type = checker.getContextualType(holder)?.getNonNullableType();
    for (const part of type?.isUnion() ? type.types : [type ?? []].flat()) found.add(part);
  }
  for (const base of (holder.heritageClauses ?? []).flatMap(({ types }) => types)) {
    const type = checker.getTypeAtLocation(base);
    if (found.has(type)) continue;
    found.add(type);
    for (const node of type.symbol?.declarations ?? []) if (node.heritageClauses) basesOf(node, found);
  }
  return found;
}

function describeOverrides(member) {
  const bases = [...basesOf(member.parent)].flatMap((type) => type.getProperty(member.name.text)?.declarations ?? []);
  const [own] = declared([member], () => true);
  return declared(bases).map((base) => [own, base]);
}

const calls = [];
const overrides = [];
const uses = [];
function visit(node) {
  const callee = calleeOf(node);
  if (callee) calls.push(...[describeCall(node, callee)].flat());
  if (ts.isMemberName(node) && isUse(node)) uses.push(...[describeUse(node)].flat());
  const isMember = ts.isClassElement(node) || ts.isTypeElement(node) || ts.isPropertyAssignment(node);
  if (isMember && node.name?.text) overrides.push(...describeOverrides(node));
  ts.forEachChild(node, visit);
}
for (const file of program.getSourceFiles()) if (indexed.has(pathOf(file))) visit(file);
process.stdout.write(JSON.stringify({ paths, calls, uses, overrides }));
