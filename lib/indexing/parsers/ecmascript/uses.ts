/** Finds each place where a file uses a name, and says how. */
import type { Node } from "oxc-parser";
import { definitionExpression, definitionIndex, INSTANCE, isName, RESULT } from "../../../model/expressions.ts";
import {
  AS_VALUE,
  FILE_LEVEL,
  MAX_ARGUMENTS,
  MAX_REFERENCE_LENGTH,
  type Use,
  type UsePredicate,
} from "../../../model/references.ts";
import type { Source } from "../code/source.ts";
import { loadedModule } from "./commonjs.ts";
import { expectedAt } from "./expectations.ts";
import type { Inference } from "./inference.ts";
import { type Modules, moduleAlias } from "./modules.ts";
import type { Outline } from "./outline.ts";
import type { Meaning, Scopes } from "./scopes.ts";
import { closest, dottedName, isIntrinsic, keyName, type NodeOf, wrapped } from "./tree.ts";
import { isKnown, isParameterStep, isTraceable, step, type Value } from "./value.ts";

const MAKES_LAZY_COMPONENT = /lazy|dynamic|loadable|AsyncComponent/i;

/** All that has been read of one file. */
export interface Script {
  source: Source;
  nodes: Node[];
  outline: Outline;
  scopes: Scopes;
  modules: Modules;
  inference: Inference;
}

/** One for each line of each target. */
export function readUses(script: Script): Use[] {
  const reader = new UseReader(script);
  for (const node of script.nodes) reader.read(node);
  return [...reader.uses.values()];
}

class UseReader {
  readonly uses = new Map<string, Use>();

  constructor(private readonly script: Script) {}

  read(node: Node): void {
    const { inference, outline } = this.script;
    switch (node.type) {
      case "Identifier":
        this.#readName(node);
        break;
      case "JSXIdentifier":
        if (isComponentName(node)) this.#readName(node);
        break;
      case "MemberExpression":
      case "JSXMemberExpression": {
        const name = keyName(node.property, "computed" in node && node.computed);
        if (name === undefined || outline.byKey.has(node.property)) break;
        const meaning = meaningAt(node);
        const value = meaning === "value" ? inference.value(node) : inference.named(node, meaning);
        this.#use(node, node.property, name, value, meaning);
        break;
      }
      case "TSQualifiedName": {
        if (outline.byKey.has(node.right) || isImportQualifier(node)) break;
        const meaning = meaningAt(node);
        this.#use(node, node.right, node.right.name, inference.named(node, meaning), meaning);
        break;
      }
      case "TSImportType": {
        const key = node.qualifier?.type === "TSQualifiedName" ? node.qualifier.right : node.qualifier;
        if (key) this.#use(node, key, key.name, inference.named(node, "type"), meaningAt(node));
        break;
      }
      case "TSIndexedAccessType": {
        const key = node.indexType.type === "TSLiteralType" ? node.indexType.literal : undefined;
        if (key) this.#readKey(key, keyName(key), inference.typed(node.objectType));
        break;
      }
      case "ObjectPattern":
      case "ObjectExpression":
        this.#readKeys(node);
        break;
      case "ImportExpression":
        this.#readLazyImport(node);
        break;
      case "JSXAttribute":
        this.#readKey(node.name, keyName(node.name), expectedAt(node, inference));
        break;
      case "Super":
        this.#readSuperCall(node);
        break;
      case "NewExpression":
        // `new this()` calls the class.
        if (node.callee.type === "ThisExpression") {
          this.#add("calls", inference.self(node).text.replace(` ${INSTANCE}`, ""), node.callee);
        }
        break;
    }
  }

  #readName(node: NodeOf<"Identifier" | "JSXIdentifier">): void {
    const { outline, scopes, modules, inference } = this.script;
    const defined = outline.byKey.get(node);
    if (defined !== undefined) {
      // A definition has the line of one name. Those of its overloads count as uses.
      if (outline.declarations[defined]?.at(-1)?.key !== node)
        this.#add("references", definitionExpression(defined), node);
      return;
    }
    if (scopes.byKey.has(node) || !isLookedUp(node)) return;
    const meaning = meaningAt(node);
    // `export { Cart }` passes on a type as well as a value.
    const isAny = node.parent?.type === "ExportSpecifier" || node.parent?.type === "ExportDefaultDeclaration";
    const binding = scopes.find(node.name, node, meaning);
    const type = isAny ? scopes.find(node.name, node, "type") : undefined;
    if (type?.definition !== undefined) this.#add("references", definitionExpression(type.definition), node);
    if (type && !binding) return;

    // After `const { total } = cart`, a call of `total` is one of the member, wherever that line stands.
    if (binding?.definition !== undefined && binding.key.parent?.type === "Property" && useKindOf(node)) {
      const member = inference.held(binding.key);
      if (isTraceable(member)) this.#use(node, node, node.name, member, meaning);
    }

    const isLocal = binding && binding.definition === undefined && !modules.bound.has(binding.key);
    // A local variable is no definition, but a call of it is a call of what it holds.
    if (isLocal && !useKindOf(node) && !isTakenFromModule(binding.key)) return;
    this.#use(node, node, node.name, inference.named(node, meaning), meaning);
  }

  /** `super(…)` calls the base class. */
  #readSuperCall(node: Node): void {
    const kind = node.parent?.type === "CallExpression" ? useKindOf(node) : undefined;
    const around = kind && closest(node, ({ type }) => type === "ClassDeclaration" || type === "ClassExpression");
    const base =
      around && "superClass" in around && around.superClass && this.script.inference.value(around.superClass);
    if (base && isTraceable(base)) this.#add("calls", base.text, node, kind?.count);
  }

  /** `() => import("./Legend")` hands the module's default export to whatever takes the function. */
  #readLazyImport(node: NodeOf<"ImportExpression">): void {
    const specifier = loadedModule(node);
    const { parent } = wrapped(node.parent?.type === "AwaitExpression" ? node.parent : node);
    const isReturned = parent?.type === "ReturnStatement" || parent?.type === "ArrowFunctionExpression";
    if (specifier === undefined || !isReturned) return;
    const taker = closest(node, ({ type }) => type === "CallExpression");
    const rendersIt = taker?.type === "CallExpression" && MAKES_LAZY_COMPONENT.test(dottedName(taker.callee) ?? "");
    this.#add(rendersIt ? "calls" : "references", moduleAlias(specifier), node, rendersIt ? undefined : AS_VALUE);
  }

  /** The keys of `const { total } = cart`, and of an object whose type its place gives. */
  #readKeys(node: NodeOf<"ObjectPattern" | "ObjectExpression">): void {
    const { inference, modules } = this.script;
    const holder = node.type === "ObjectPattern" ? inference.held(node) : expectedAt(node, inference);
    // What a chain of calls takes, as in `expect(x).toEqual({ … })`, is seldom the project's.
    if (node.type === "ObjectExpression" && holder.text.includes(`${RESULT} `) && holder.text.includes(" $")) return;
    for (const property of node.properties) {
      if (property.type !== "Property" || modules.bound.has(property.value)) continue;
      this.#readKey(property.key, keyName(property.key, property.computed), holder);
    }
  }

  #readKey(key: Node, name: string | undefined, holder: Value): void {
    const member = name === undefined ? undefined : step(holder, name);
    if (member && isTraceable(member) && this.#isCalled(member, name))
      this.#add("references", member.text, key, AS_VALUE);
  }

  /** `node` is the whole path, and `key` its last name. */
  #use(node: Node, key: Node, name: string, value: Value, meaning: Meaning): void {
    const kind = useKindOf(node);
    if (!kind) {
      // A member of an unknown value could be anything; only a call of one is worth a guess.
      if (!isTraceable(value) || !this.#isCalled(value, name)) return;
      this.#add("references", value.text, key, meaning === "value" ? AS_VALUE : undefined);
    } else if (isTraceable(value) || (kind.predicate === "calls" && !isKnown(value))) {
      this.#add(kind.predicate, value.text, key, kind.count);
    }
  }

  /** Whether the value is what has this name, and not merely what that holds. */
  #isCalled({ text }: Value, name: string | undefined): boolean {
    const index = definitionIndex(text);
    if (index !== undefined) return this.script.outline.definitions[index]?.name === name;
    return text === name || text.endsWith(` ${name}`);
  }

  #add(predicate: UsePredicate, target: string, key: Node, count?: number): void {
    const last = target.slice(target.lastIndexOf(" ") + 1);
    const namesSomething = isName(last) ? !isParameterStep(last) : definitionIndex(last) !== undefined;
    if (!namesSomething || target.length > MAX_REFERENCE_LENGTH) return;
    const user = this.#userOf(key);
    const line = this.script.source.lineAt(key.start);
    const identity = `${user} ${predicate} ${target} ${line} ${predicate === "calls" ? count : ""}`;
    if (this.uses.has(identity)) return;
    this.uses.set(
      identity,
      count === undefined ? [user, predicate, target, line] : [user, predicate, target, line, count],
    );
  }

  /** The `it` that declares a test is used by the code around the test. */
  #userOf(key: Node): number {
    const { outline } = this.script;
    const user = outline.around(key);
    if (user === FILE_LEVEL) return outline.top;
    const definition = outline.definitions[user];
    const isBeforeTitle = definition?.kind === "test" && key.start < (outline.declarations[user]?.[0]?.key.start ?? 0);
    return isBeforeTitle ? (definition.parent ?? FILE_LEVEL) : user;
  }
}

interface UseKind {
  predicate: UsePredicate;
  /** A call's number of arguments. */
  count?: number;
}

/** What is done with a name or path, if it is more than a reference. */
function useKindOf(path: Node): UseKind | undefined {
  const node = wrapped(path);
  const { parent } = node;
  switch (parent?.type) {
    case "CallExpression":
    case "NewExpression": {
      if (parent.callee !== node || loadedModule(parent) !== undefined || isIndirectCall(node, true)) return undefined;
      const { length } = parent.arguments;
      const isCounted = length <= MAX_ARGUMENTS && parent.arguments.every(({ type }) => type !== "SpreadElement");
      return { predicate: "calls", count: isCounted ? length : undefined };
    }
    case "MemberExpression":
      return parent.object === node && isIndirectCall(parent, false) ? { predicate: "calls" } : undefined;
    // TypeScript's output calls `(0, cart_1.total)()`.
    case "SequenceExpression":
      return parent.expressions.at(-1) === node ? useKindOf(parent) : undefined;
    case "TaggedTemplateExpression":
    case "JSXOpeningElement":
    case "Decorator":
      return { predicate: "calls" };
    case "ClassDeclaration":
    case "ClassExpression":
    case "TSInterfaceHeritage":
      return { predicate: "extends" };
    case "TSClassImplements":
      return { predicate: "implements" };
    default:
      return undefined;
  }
}

/**
 * Whether a callee such as `fn.call` or `fn.apply` calls `fn`. It may also be a method of that name, and the first
 * argument tells: a function gets a `this` there, which is seldom written as a string or a number.
 */
function isIndirectCall(callee: Node, forCertain: boolean): boolean {
  if (callee.type !== "MemberExpression" || callee.computed) return false;
  const call = wrapped(callee).parent;
  const isInvoker = callee.property.name === "call" || callee.property.name === "apply";
  if (!isInvoker || call?.type !== "CallExpression" || call.callee !== wrapped(callee)) return false;
  const [first] = call.arguments;
  if (!first) return !forCertain;
  const isNothing = (first.type === "Literal" && first.value === null) || dottedName(first) === "undefined";
  if (isNothing || first.type === "ThisExpression") return true;
  return !forCertain && first.type !== "Literal" && first.type !== "TemplateLiteral";
}

/** False for a name that is no variable or type: a key, a member, a label. */
function isLookedUp(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if ("key" in parent && parent.key === node) return "computed" in parent && parent.computed;
  if ("property" in parent && parent.property === node) return "computed" in parent && parent.computed;
  if ("label" in parent && parent.label === node) return false;
  switch (parent.type) {
    case "TSQualifiedName":
      return parent.left === node && !isImportQualifier(parent);
    case "ExportSpecifier":
      return parent.local === node && parent.parent?.type === "ExportNamedDeclaration" && !parent.parent.source;
    case "ImportSpecifier":
    case "ExportAllDeclaration":
    case "MetaProperty":
    case "TSImportType":
    case "TSIndexSignature":
    case "TSModuleDeclaration":
    case "TSNamespaceExportDeclaration":
      return false;
    default:
      return true;
  }
}

/** Whether a name or path is read as a value, a type, or what a type is looked up in. */
function meaningAt(node: Node): Meaning {
  let path = node;
  while (path.parent?.type === "TSQualifiedName" || path.parent?.type === "MemberExpression") path = path.parent;
  const holder = path.parent?.type;
  const isType = holder === "TSTypeReference" || holder === "TSInterfaceHeritage" || holder === "TSClassImplements";
  if (holder === "TSImportEqualsDeclaration" || (isType && path !== node)) return "namespace";
  return isType || (node.type === "TSImportType" && holder !== "TSTypeQuery") ? "type" : "value";
}

function isImportQualifier(node: Node): boolean {
  return closest(node, ({ type }) => type !== "TSQualifiedName")?.type === "TSImportType";
}

function isComponentName(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "JSXMemberExpression") return parent.object === node;
  return (parent?.type === "JSXOpeningElement" || parent?.type === "JSXClosingElement") && !isIntrinsic(node);
}

/** `total` in `const { total } = await import("./cart")` is as good as imported, wherever that stands. */
function isTakenFromModule(key: Node): boolean {
  const holder = key.parent?.parent?.parent;
  return holder?.type === "VariableDeclarator" && holder.init !== null && loadedModule(holder.init) !== undefined;
}
