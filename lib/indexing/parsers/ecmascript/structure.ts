/**
 * Reads the structure of JavaScript or TypeScript. oxc gives the syntax tree, and then, each building on the last:
 * `outline` finds the definitions, `scopes` what each name means, `modules` the imports and exports, `inference` what
 * each expression holds, and `uses` and `holdings` put that in the terms of lib/model/references.ts.
 */
import type { Node, ParseResult } from "oxc-parser";
import { definitionExpression } from "../../../model/expressions.ts";
import {
  DEFAULT_EXPORT,
  FILE_LEVEL,
  type FileReferences,
  GLOBALS_KEY,
  MAX_DECLARATIONS,
  MAX_REFERENCE_LENGTH,
  MAX_USES,
  type Use,
} from "../../../model/references.ts";
import { Source } from "../code/source.ts";
import { indexedByLines, type Structure, TooComplex } from "../parser.ts";
import { readHoldings } from "./holdings.ts";
import { Inference } from "./inference.ts";
import { moduleKeys } from "./module-keys.ts";
import { Modules } from "./modules.ts";
import { type Component, Outline } from "./outline.ts";
import { COMMONPLACE, isBuiltIn } from "./platform.ts";
import { repair } from "./repair.ts";
import { Scopes } from "./scopes.ts";
import { type Dialect, fatalErrorAt, parseSyntax } from "./syntax.ts";
import { readToolSettings } from "./tooling.ts";
import { closest, flatten, unwrapped } from "./tree.ts";
import { readUses, type Script } from "./uses.ts";
import { isTraceable } from "./value.ts";

interface Parsed {
  /** The text that the tree is of: the file's own, or a mended one with the same lines. */
  text: string;
  result: ParseResult;
  errorLine?: number;
}

/** `dialects` are tried in order, and a file that fits none is mended in the one that reads furthest. */
export function readStructure(text: string, path: string, dialects: Dialect[], component?: Component): Structure {
  try {
    const parsed = parse(text, dialects);
    const { result, errorLine } = parsed;
    const diagnostics = errorLine ? [`Syntax error at line ${errorLine}; definitions near it may be missing.`] : [];
    const isTyped = dialects[0] !== "jsx";
    const source = new Source(parsed.text);
    const nodes = flatten(result.program);
    const outline = new Outline(source, nodes, result.comments, { requiresDefine: isTyped && !component, component });
    const scopes = new Scopes(nodes, outline);
    const modules = new Modules(nodes, source, path);
    const inference = new Inference(nodes, outline, scopes, modules.bound);
    const script: Script = { source, nodes, outline, scopes, modules, inference };

    function bounded<Item>(items: Item[], limit = MAX_DECLARATIONS): Item[] | undefined {
      if (items.length > limit) diagnostics.push(`Only the first ${limit} of ${items.length} references are traced.`);
      return items.length > 0 ? items.slice(0, limit) : undefined;
    }
    const uses = readUses(script);
    const { values, fields, untypedFields, owners, implemented, parameters, signatures, required } = readHoldings(
      script,
      isTyped,
    );
    const settings = readToolSettings(nodes, path, (offset) => source.lineAt(offset));
    const globals = globalsIn(script, path, result);
    const references: FileReferences = {
      family: "javascript",
      lookups: ["declared-globals", "structural-types", "unnamed-arguments"],
      quoting: "// /* <!-- \" ' `",
      constructors: ["constructor"],
      modules: [...moduleKeys(path).filter(fits), ...(globals.length > 0 ? [GLOBALS_KEY] : [])],
      globals: bounded(globals),
      uses: bounded(uses, MAX_USES),
      mounts: bounded(settings.mounts),
      imports: bounded([...modules.imports, ...settings.imports]),
      exports: bounded(exportsOf(script)),
      hidden: bounded(hiddenIn(script)),
      values: bounded(values),
      fields: bounded(fields),
      owners: bounded(owners),
      implemented: bounded(implemented),
      untypedFields: bounded(untypedFields),
      parameters: bounded(parameters),
      signatures: bounded(signatures),
      required: bounded(required),
      builtins: [...new Set(uses.map(([, , target]) => target))].filter(isBuiltIn),
      commonplace: bounded(commonplaceIn(uses)),
      quotations: bounded(quotationsIn(script, result)),
      shadows: bounded(shadowsIn(script, result.program)),
    };
    return { definitions: outline.definitions, references, diagnostics };
  } catch (error) {
    if (error instanceof TooComplex) return indexedByLines(error);
    // Patterns and types are read by recursion, which a file can nest deeply enough to exhaust.
    if (error instanceof RangeError) return indexedByLines(new TooComplex("it nests too deeply"));
    throw error;
  }
}

function parse(text: string, dialects: Dialect[]): Parsed {
  let best = { dialect: dialects[0] ?? "ts", offset: -1 };
  for (const dialect of dialects) {
    const result = parseSyntax(text, dialect);
    const offset = fatalErrorAt(result);
    if (offset === undefined) return { text, result };
    if (offset > best.offset) best = { dialect, offset };
  }
  const mended = repair(text, best.dialect);
  const errorLine = new Source(text).lineAt(Math.min(best.offset, text.trimEnd().length - 1));
  return { text: mended, result: parseSyntax(mended, best.dialect), errorLine };
}

function fits(text: string): boolean {
  return text.length > 0 && text.length <= MAX_REFERENCE_LENGTH;
}

function exportsOf({ modules, outline, scopes, inference }: Script): [string, string][] {
  function expressionOf(node: Node): string | undefined {
    const index = outline.byNode.get(node) ?? (node.parent && outline.byNode.get(node.parent));
    if (typeof index === "number") return definitionExpression(index);
    const inner = unwrapped(node);
    const isName = inner.type === "Identifier" && scopes.find(inner.name, inner, "value")?.definition === undefined;
    const type = isName ? scopes.find(inner.name, inner, "type")?.definition : undefined;
    if (type !== undefined) return definitionExpression(type);
    const value = inference.value(inner);
    return isTraceable(value) ? value.text : undefined;
  }
  const stated = modules.exports.flatMap(([name, node]): [string, string][] => {
    const expression = expressionOf(node);
    return expression && fits(name) && fits(expression) ? [[name, expression]] : [];
  });
  // Of two exports with one name, the later counts.
  return outline.top === FILE_LEVEL ? stated : [...stated, [DEFAULT_EXPORT, definitionExpression(outline.top)]];
}

function hiddenIn({ modules, outline, scopes }: Script): number[] {
  // `export { Cart }` offers all that has the name: a value and a type, or a function and its namespace.
  const listed = modules.exports.filter(([name, node]) => node.type === "Identifier" && node.name === name);
  const offered = new Set(listed.map(([name]) => name));
  return outline.definitions.flatMap(({ parent, kind, name }, index) => {
    const [declaration] = outline.declarations[index] ?? [];
    if (!declaration) return [];
    const { node, key } = declaration;
    const isPrivate = key.type === "PrivateIdentifier" || ("accessibility" in node && node.accessibility === "private");
    if (parent !== undefined) return isPrivate ? [index] : [];
    const statement = modules.statements.has(node) ? node : closest(node, (outer) => modules.statements.has(outer));
    const isExported = statement !== undefined || (offered.has(name) && scopes.byKey.has(key));
    return kind === "test" || (modules.statements.size > 0 && !isExported) ? [index] : [];
  });
}

/** What `declare global` holds, and all of a declaration file that has no import or export. */
function globalsIn({ outline }: Script, path: string, result: ParseResult): string[] {
  const isAllGlobal = path.endsWith(".d.ts") && !result.module.hasModuleSyntax;
  const isGlobalBlock = (node: Node): boolean => node.type === "TSModuleDeclaration" && node.global;
  const declared = outline.definitions.filter(({ parent }, index) => {
    const [declaration] = outline.declarations[index] ?? [];
    return parent === undefined && declaration && (isAllGlobal || closest(declaration.node, isGlobalBlock));
  });
  return [...new Set(declared.map(({ name }) => name))].filter(fits);
}

function commonplaceIn(uses: Use[]): string[] {
  const called = uses.filter(([, predicate]) => predicate === "calls").map(([, , target]) => target);
  const names = new Set(called.map((target) => target.slice(target.lastIndexOf(" ") + 1)));
  return [...names].filter((name) => COMMONPLACE.has(name));
}

function quotationsIn({ source, nodes }: Script, { comments }: ParseResult): [number, number][] {
  return [...comments, ...nodes.filter(({ type }) => type === "TemplateElement")]
    .map(({ start, end }): [number, number] => [source.lineAt(start), source.lineAt(end - 1)])
    .filter(([first, last]) => last > first)
    .sort(([a], [b]) => a - b);
}

function shadowsIn({ source, scopes }: Script, program: Node): [string, number, number][] {
  return scopes.bindings
    .filter(({ key, scope, definition }) => definition === undefined && scope !== program && fits(key.name))
    .filter(({ key }) => scopes.declares(program, key.name))
    .map(({ key, scope }) => [key.name, source.lineAt(scope.start), source.lineAt(scope.end - 1)]);
}
