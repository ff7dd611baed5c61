/** The ways to load a module that test runners and bundlers add: aliases, set-up files and globs. */
import type { Node } from "oxc-parser";
import { EVERY_NAME, type Import, MAX_REFERENCE_LENGTH } from "../../../model/references.ts";
import { relativeKey } from "../code/module-keys.ts";
import { locate, packageKey } from "./module-keys.ts";
import { dottedName, keyName, stringOf, unwrapped } from "./tree.ts";

export interface ToolSettings {
  mounts: [prefix: string, key: string][];
  /** The files that the runner loads for every test. */
  imports: Import[];
}

const SETTINGS_FILE = /(?:^|\/)[\w.-]+\.(?:config|conf|workspace)(?:\.\w+)?\.[cm]?[jt]s$|(?:^|\/)\.\w+rc\.c?js$/;
const ALIASES = new Set(["alias", "moduleNameMapper"]);
const SET_UP = new Set(["setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "supportFile", "require"]);
/** Settings nest no deeper than this. */
const MAX_DEPTH = 8;

/** `^@tools/(.*)$` and `@tools` both give `@tools`. A pattern that is no plain prefix gives nothing. */
function prefixOf(pattern: string): string | undefined {
  const plain = pattern
    .replace(/^\^|\$$/g, "")
    .replace(/\\(?=\W)/g, "")
    .replace(/\/?(?:\(\.[*+]\??\))?$/, "");
  return /^[\w@~#$][\w@~#$./-]*$/.test(plain) ? plain : undefined;
}

/** The key of a file or folder that the settings at `path` name. */
function keyOfTarget(target: string, path: string): string {
  const relative = target.replace(/^<rootDir>|\/?\$\d.*$/g, "");
  return locate(`./${relative}`, path)[0] ?? "/";
}

function aliasesIn(value: unknown): [alias: unknown, target: unknown][] {
  if (Array.isArray(value)) return value.map((each) => [each?.find, each?.replacement]);
  return typeof value === "object" && value ? Object.entries(value) : [];
}

/** What some settings say, given as `[key, value, line]` with the values as plain data. */
export function toolSettings(entries: [string, unknown, number][], path: string): ToolSettings {
  const strings = (value: unknown): string[] =>
    [value].flat().filter((each): each is string => typeof each === "string" && each.length < MAX_REFERENCE_LENGTH / 2);
  const mounts = entries
    .flatMap(([key, value]) => (ALIASES.has(key) ? aliasesIn(value) : []))
    .flatMap(([alias, target]): ToolSettings["mounts"] => {
      const prefix = prefixOf(strings(alias)[0] ?? "");
      return prefix ? strings(target).map((each) => [packageKey(prefix), keyOfTarget(each, path)]) : [];
    });
  const imports = entries.flatMap(([key, value, line]) =>
    SET_UP.has(key) ? strings(value).map((file) => ({ module: [keyOfTarget(file, path)], line })) : [],
  );
  const fits = (key: string): boolean => key.length <= MAX_REFERENCE_LENGTH;
  return {
    mounts: mounts.filter((mount) => mount.every(fits)),
    imports: imports.filter(({ module }) => module.every(fits)),
  };
}

/** An expression as plain data. One that builds a path, as `resolve(__dirname, "src")` does, gives its strings. */
function dataOf(expression: Node | null, depth = 0): unknown {
  const node = expression && depth < MAX_DEPTH ? unwrapped(expression) : undefined;
  const inner = (each: Node | null): unknown => dataOf(each, depth + 1);
  const joined = (parts: unknown[]): string | undefined =>
    parts.filter((part) => typeof part === "string").join("/") || undefined;
  switch (node?.type) {
    case "Literal":
      return "regex" in node ? node.regex.pattern : node.value;
    case "TemplateLiteral":
      return joined(node.quasis.map(({ value }) => value.raw));
    case "ArrayExpression":
      return node.elements.map(inner);
    case "ObjectExpression":
      return Object.fromEntries(
        node.properties.flatMap((each) =>
          each.type === "Property" ? [[keyName(each.key, each.computed), inner(each.value)]] : [],
        ),
      );
    case "CallExpression":
    case "NewExpression":
      return joined(node.arguments.map(inner));
    case "BinaryExpression":
      return joined([inner(node.left), inner(node.right)]);
    case "MemberExpression":
      return inner(node.object);
    default:
      return undefined;
  }
}

export function readToolSettings(nodes: Node[], path: string, lineAt: (offset: number) => number): ToolSettings {
  const entries = (SETTINGS_FILE.test(path) ? nodes : []).flatMap((node): [string, unknown, number][] => {
    if (node.type !== "Property") return [];
    const key = keyName(node.key, node.computed) ?? "";
    return ALIASES.has(key) || SET_UP.has(key) ? [[key, dataOf(node.value), lineAt(node.start)]] : [];
  });
  return toolSettings(entries, path);
}

/** The globs in `import.meta.glob("./rules/*.js")`, `require.context("./rules")` and an `import()` of a template. */
function globsOf(node: Node): string[] {
  if (node.type === "CallExpression") {
    const {
      callee,
      arguments: [first = null],
    } = node;
    const isOnMeta = callee.type === "MemberExpression" && callee.object.type === "MetaProperty";
    const patterns = first?.type === "ArrayExpression" ? first.elements : [first];
    if (isOnMeta && keyName(callee.property)?.startsWith("glob"))
      return patterns.flatMap((each) => stringOf(each) ?? []);
    if (dottedName(callee) === "require.context") return patterns.map((each) => `${stringOf(each)}/**`);
  }
  const isRequire = node.type === "CallExpression" && dottedName(node.callee) === "require";
  const loaded = node.type === "ImportExpression" ? node.source : isRequire ? node.arguments[0] : undefined;
  if (loaded?.type !== "TemplateLiteral" || loaded.quasis.length < 2) return [];
  return [
    `${loaded.quasis
      .map(({ value }) => value.raw)
      .join("*")
      .replace(/\.[cm]?[jt]sx?$|\*$/, "")}*`,
  ];
}

/** Two module keys for each glob by which a node loads files: `/its/folder/*`, by which it is found, and the glob. */
export function globbedModules(node: Node, path: string): string[][] {
  return globsOf(node).flatMap((glob) => {
    if (!/^\.{0,2}\//.test(glob)) return [];
    const whole = glob.startsWith("/") ? glob : relativeKey(path, glob);
    const folder = whole.replace(/\/[^/]*[*?{[].*$/, "");
    return folder !== whole && whole.length <= MAX_REFERENCE_LENGTH ? [[`${folder}/${EVERY_NAME}`, whole]] : [];
  });
}
