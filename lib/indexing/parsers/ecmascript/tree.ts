/** Small questions about oxc's syntax tree, which has the shape of ESTree. */
import { type Node, type Program, visitorKeys } from "oxc-parser";

/** The nodes that have one of these values of `type`. */
export type NodeOf<Type extends Node["type"]> = Node & { type: Type };

const SIGNATURE_TYPES = [
  "FunctionDeclaration",
  "FunctionExpression",
  "ArrowFunctionExpression",
  "TSDeclareFunction",
  "TSEmptyBodyFunctionExpression",
  "TSFunctionType",
  "TSConstructorType",
  "TSMethodSignature",
  "TSCallSignatureDeclaration",
  "TSConstructSignatureDeclaration",
] as const;
const SIGNATURES: ReadonlySet<string> = new Set(SIGNATURE_TYPES);

/** A function, or the type of one. */
export type Signature = Extract<Node, { params: unknown; returnType?: unknown; typeParameters?: unknown }> &
  NodeOf<(typeof SIGNATURE_TYPES)[number]>;

/**
 * Each type of node, with the keys of its children. A node gets this copy of its type's name, which V8 compares by
 * address; the copy that `JSON.parse` made it compares letter by letter.
 */
const NODE_TYPES = new Map(Object.entries(visitorKeys).map((entry) => [entry[0], entry]));

/** Every node, each before its children and with its `parent` set. It does not recurse, since chains can be long. */
export function flatten(program: Program): Node[] {
  const nodes: Node[] = [];
  const pending: Node[] = [program];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    const [type, keys] = NODE_TYPES.get(node.type) ?? [node.type, []];
    node.type = type as never;
    for (let at = keys.length - 1; at >= 0; at--) {
      const held = (node as unknown as Record<string, Node | (Node | null)[] | null>)[keys[at] as string];
      if (!held) continue;
      if (!Array.isArray(held)) {
        held.parent = node;
        pending.push(held);
        continue;
      }
      for (let index = held.length - 1; index >= 0; index--) {
        const child = held[index];
        if (!child) continue;
        child.parent = node;
        pending.push(child);
      }
    }
  }
  return nodes;
}

export function isSignature(node: Node): node is Signature {
  return SIGNATURES.has(node.type);
}

export function isFunction(
  node: Node | null | undefined,
): node is NodeOf<"ArrowFunctionExpression" | "FunctionExpression"> {
  return node?.type === "ArrowFunctionExpression" || node?.type === "FunctionExpression";
}

/** Marks such as `!` and `as T`, which leave the value as it is. */
function isWrapper(node: Node): node is Node & { expression: Node } {
  switch (node.type) {
    case "ChainExpression":
    case "TSNonNullExpression":
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSTypeAssertion":
    case "TSInstantiationExpression":
      return true;
    default:
      return false;
  }
}

/** `f` in `f!` or `f as T`. */
export function unwrapped(node: Node): Node {
  while (isWrapper(node)) node = node.expression;
  return node;
}

/** `f!` or `f as T` for `f`: the node whose parent says what is done with the value. */
export function wrapped(node: Node): Node {
  while (node.parent && isWrapper(node.parent) && node.parent.expression === node) node = node.parent;
  return node;
}

export function closest(node: Node, test: (ancestor: Node) => boolean): Node | undefined {
  let ancestor = node.parent;
  while (ancestor && !test(ancestor)) ancestor = ancestor.parent;
  return ancestor ?? undefined;
}

/** The text of a string, or of a template that holds no code. */
export function stringOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  return node?.type === "TemplateLiteral" && node.quasis.length === 1 ? node.quasis[0]?.value.raw : undefined;
}

/** The name in `a.key`, `a["key"]` or `{ key: 1 }`. A computed key has none unless it is a string. */
export function keyName(key: Node, computed = false): string | undefined {
  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  if (key.type === "Identifier" || key.type === "JSXIdentifier") return computed ? undefined : key.name;
  return stringOf(key);
}

/** `a.b.c` for a chain of plain names, and otherwise nothing. */
export function dottedName(node: Node): string | undefined {
  let members = "";
  for (; node.type === "MemberExpression"; node = node.object) {
    if (node.computed) return undefined;
    members = `.${node.property.name}${members}`;
  }
  return node.type === "Identifier" ? node.name + members : undefined;
}

export function annotationOf(node: Node): Node | undefined {
  const annotation = "typeAnnotation" in node ? node.typeAnnotation : undefined;
  return annotation?.type === "TSTypeAnnotation" ? annotation.typeAnnotation : undefined;
}

/** The parameters that a call fills, which a declaration of `this` is not. */
export function parametersOf({ params }: Signature): Node[] {
  const [first] = params;
  return first?.type === "Identifier" && first.name === "this" ? params.slice(1) : params;
}

/** The names that a pattern declares: `a` and `c` in `{ a, b: [c] }`. */
export function namesIn(pattern: Node | null): NodeOf<"Identifier">[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ObjectPattern":
      return pattern.properties.flatMap(namesIn);
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "Property":
      return namesIn(pattern.value);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    case "TSParameterProperty":
      return namesIn(pattern.parameter);
    default:
      return [];
  }
}

/** A tag such as `<div>`, which stands for a string. */
export function isIntrinsic(tag: Node): boolean {
  return tag.type === "JSXIdentifier" ? /^[a-z]/.test(tag.name) : tag.type !== "JSXMemberExpression";
}

export function isConstAssertion({ typeAnnotation: type }: Node & { typeAnnotation: Node }): boolean {
  return type.type === "TSTypeReference" && dottedName(type.typeName) === "const";
}
