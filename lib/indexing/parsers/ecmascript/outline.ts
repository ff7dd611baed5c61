import type { Comment, Node } from "oxc-parser";
import { DEFAULT_EXPORT, FILE_LEVEL } from "../../../model/references.ts";
import type { Definition } from "../../../model/structure.ts";
import type { Source } from "../code/source.ts";
import { TooComplex } from "../parser.ts";
import { loadedModule } from "./commonjs.ts";
import { type Declaration, declarationsAt } from "./declarations.ts";
import { dottedName, isSignature, unwrapped } from "./tree.ts";

/** Deeper than people nest definitions. It bounds qualified names. */
const MAX_NESTING = 100;
const MAX_NAME_LENGTH = 200;

/** What a Vue, Svelte or Astro file is as a whole. */
export interface Component {
  name: string;
  lines: number;
}

interface Options {
  /** True in TypeScript, where `const cart = require("./cart")` is a variable like any other. */
  requiresDefine: boolean;
  component?: Component;
}

/** A file's definitions, and the nodes that they stand for. */
export class Outline {
  readonly definitions: Definition[] = [];
  /** What declares each definition: one node, or the signatures of a function and then its body. */
  readonly declarations: Declaration[][] = [];
  /** The definition whose name stands at a node. */
  readonly byKey = new Map<Node, number>();
  /** The definition that a node is the whole of, or the function or class of. */
  readonly byNode = new Map<Node, number>();
  /** Who uses what stands outside every other definition: the component, or else the file. */
  readonly top: number = FILE_LEVEL;
  /** The first line of each run of comments, by its last. */
  readonly #comments = new Map<number, number>();

  constructor(
    private readonly source: Source,
    nodes: Node[],
    comments: Comment[],
    { requiresDefine, component }: Options,
  ) {
    if (component) {
      const name = component.name.slice(0, MAX_NAME_LENGTH);
      const lines = { start_line: 1, name_line: 1, end_line: component.lines };
      this.top = this.definitions.push({ kind: "class", name, qualified_name: name, ...lines }) - 1;
      this.declarations.push([]);
    }
    for (const { start, end } of comments) {
      const line = source.lineAt(start);
      if (!source.startsItsLine({ start, end, line })) continue;
      this.#comments.set(source.lineAt(end - 1), this.#comments.get(line - 1) ?? line);
    }
    for (const node of nodes) {
      const found = this.byNode.has(node) ? undefined : declarationsAt(node, source.text);
      if (!found || (!requiresDefine && isImport(node))) continue;
      if (component && node.type === "ExportDefaultDeclaration") continue;
      for (const declaration of Array.isArray(found) ? found : [found]) this.#add(declaration, node);
    }
  }

  /** The innermost definition that a node lies in, or `FILE_LEVEL`. */
  around(node: Node): number {
    for (let outer = node.parent; outer; outer = outer.parent) {
      const index = this.byNode.get(outer);
      if (index !== undefined) return index;
    }
    return FILE_LEVEL;
  }

  #add(declaration: Declaration, site: Node): void {
    const { kind, node, key, value } = declaration;
    const name = kind === "test" ? declaration.name.slice(0, MAX_NAME_LENGTH) : declaration.name;
    if (!name || name.length > MAX_NAME_LENGTH || name.includes("\n")) return;
    // The second name of `namespace A.B` lies in the first.
    const parentIndex = (kind === "module" ? this.byNode.get(node) : undefined) ?? this.around(site);
    const parent = this.definitions[parentIndex];
    const { start, end } = extentOf(declaration, site);
    const lines = { end_line: this.source.lineAt(end - 1), name_line: this.source.lineAt(key.start) };

    let index = this.#overloaded(declaration, parentIndex);
    if (index === undefined) {
      this.#checkNesting(parentIndex);
      index = this.definitions.length;
      this.declarations.push([]);
      this.definitions.push({
        kind,
        name,
        qualified_name: this.#qualified({ ...declaration, name }, parentIndex),
        start_line: this.#firstLine(start, parent),
        ...lines,
        ...(parent && { parent: parentIndex }),
      });
    } else Object.assign(this.definitions[index] as Definition, lines);

    this.declarations[index]?.push(declaration);
    // A computed key and a test's title are uses of other names.
    if (kind !== "test" && !("computed" in node && node.computed)) this.byKey.set(key, index);
    this.byNode.set(node, index);
    const code = value && unwrapped(value);
    if (code && (isSignature(code) || code.type === "ClassExpression")) this.byNode.set(code, index);
  }

  /** A function's overloads belong to it as its comment does. */
  #overloaded({ kind, name }: Declaration, parent: number): number | undefined {
    const index = this.definitions.length - 1;
    const previous = this.definitions[index];
    const earlier = this.declarations[index]?.at(-1)?.value;
    if (previous?.name !== name || previous.kind !== kind || (previous.parent ?? FILE_LEVEL) !== parent)
      return undefined;
    return earlier && isSignature(earlier) && !("body" in earlier && earlier.body) ? index : undefined;
  }

  #qualified({ kind, name, owner }: Declaration, parentIndex: number): string {
    const parent = this.definitions[parentIndex];
    // The members of `export default { … }` are known by their own names.
    const outer = parent?.kind === "constant" && parent.name === DEFAULT_EXPORT ? undefined : parent?.qualified_name;
    if (kind === "test") return outer ? `${outer} > ${name}` : name;
    const type = owner && dottedName(owner)?.split(".").at(-1);
    return [outer, type === parent?.name ? undefined : type, name].filter(Boolean).join(".");
  }

  /** Takes in the comments directly above, unless they stand above the parent too. */
  #firstLine(start: number, parent: Definition | undefined): number {
    const line = this.source.lineAt(start);
    if (parent && line <= parent.name_line) return line;
    return Math.max(this.#comments.get(line - 1) ?? line, parent?.start_line ?? 1);
  }

  #checkNesting(parent: number | undefined): void {
    for (let depth = 0; parent !== undefined; parent = this.definitions[parent]?.parent) {
      if (++depth > MAX_NESTING) throw new TooComplex(`it nests more than ${MAX_NESTING} definitions`);
    }
  }
}

/** `const cart = require("./cart")` and `const { total } = await import("./cart")`, unless they are exported. */
function isImport(node: Node): boolean {
  if (node.type !== "VariableDeclarator" || !node.init) return false;
  const origin = node.init.type === "MemberExpression" ? node.init.object : node.init;
  return loadedModule(origin) !== undefined && node.parent?.parent?.type !== "ExportNamedDeclaration";
}

/** With the `export`, `const` and decorators that lead up to it. Each name of a pattern gets the whole statement. */
function extentOf({ node }: Declaration, site: Node): { start: number; end: number } {
  const own = site.type === "VariableDeclarator" ? site : node;
  let whole = own;
  if (own.parent?.type === "VariableDeclaration" && own.parent.declarations[0] === own) whole = own.parent;
  if (whole.parent?.type.startsWith("Export")) whole = whole.parent;
  const decorator = "decorators" in own ? own.decorators?.[0] : undefined;
  return { start: Math.min(whole.start, decorator?.start ?? whole.start), end: own.end };
}
