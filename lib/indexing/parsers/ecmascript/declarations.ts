/** Says which nodes are definitions, and of what. */
import type { CallExpression, Node } from "oxc-parser";
import { DEFAULT_EXPORT } from "../../../model/references.ts";
import type { DefinitionKind } from "../../../model/structure.ts";
import { exportedName, holdsExports, loadedModule } from "./commonjs.ts";
import {
  annotationOf,
  closest,
  dottedName,
  isFunction,
  isSignature,
  keyName,
  type NodeOf,
  namesIn,
  stringOf,
  unwrapped,
  wrapped,
} from "./tree.ts";

export interface Declaration {
  kind: DefinitionKind;
  name: string;
  /** All of it. */
  node: Node;
  /** Where its name stands. */
  key: Node;
  /** The expression that it is set to or, for a declared function or class, the node itself. */
  value?: Node;
  /** What it is a member of, when it stands outside that: `Cart` in `Cart.prototype.total = …`. */
  owner?: Node;
}

const CONSTANT_CASE = /^_*[A-Z][A-Z\d_]+$/;
/** The calls that declare a test or a group of them, in Jest, Vitest, Mocha, Jasmine, Playwright, Node and Deno. */
const TEST_CALL = /^(?:[fx]?(?:describe|it|test)|suite|context|specify|bench|Deno\.test)(?:\.\w+)*$/;
/** Members of those that take a title and a function too, but declare no test. */
const TEST_HOOK = /\.(?:(?:before|after)\w*|step|on|once|route\w*|expose\w+|add\w+)$/;

/** `source` is the file's text, for a test whose title is no plain string. */
export function declarationsAt(node: Node, source: string): Declaration[] | Declaration | undefined {
  switch (node.type) {
    case "FunctionDeclaration":
    case "TSDeclareFunction":
      return { ...nameOrDefault(node), kind: "function", node, value: node };
    case "ClassDeclaration":
      return { ...nameOrDefault(node), kind: "class", node, value: node };
    case "TSInterfaceDeclaration":
      return keyed("interface", node, node.id);
    case "TSTypeAliasDeclaration":
      return keyed("type", node, node.id);
    case "TSEnumDeclaration":
      return keyed("enum", node, node.id);
    case "TSEnumMember":
      return keyed("constant", node, node.id);
    case "TSModuleDeclaration":
      return node.global ? undefined : namespaces(node, node.id);
    case "VariableDeclarator":
      return variables(node);
    case "ExportDefaultDeclaration":
      return node.declaration.type.endsWith("Declaration") || node.declaration.type === "TSDeclareFunction"
        ? undefined
        : exportedValue(node, DEFAULT_EXPORT, node, node.declaration);
    case "TSExportAssignment":
      return exportedValue(node, DEFAULT_EXPORT, node, node.expression);
    case "AssignmentExpression":
      return assigned(node);
    case "ClassExpression":
      return node.id ? keyed("class", node, node.id, node) : undefined;
    case "MethodDefinition":
    case "TSAbstractMethodDefinition":
      return [...node.value.params.flatMap(parameterProperty), ...member(node, node.value)];
    case "PropertyDefinition":
    case "TSAbstractPropertyDefinition":
    case "AccessorProperty":
    case "TSAbstractAccessorProperty":
      return member(node, node.value ?? undefined);
    case "TSMethodSignature":
      return member(node, node);
    case "TSPropertySignature":
      return isInNamedType(node) || annotationOf(node)?.type === "TSFunctionType" ? member(node) : undefined;
    case "Property":
      return node.parent?.type === "ObjectExpression" ? objectMember(node) : undefined;
    case "CallExpression":
      return test(node, source);
    default:
      return undefined;
  }
}

function keyed(kind: DefinitionKind, node: Node, key: Node, value?: Node): Declaration | undefined {
  const name = keyName(key);
  return name === undefined ? undefined : { kind, name, node, key, value };
}

function nameOrDefault(node: Node & { id: NodeOf<"Identifier"> | null }): { name: string; key: Node } {
  return { name: node.id?.name ?? DEFAULT_EXPORT, key: node.id ?? node };
}

/** `namespace A.B {}` declares two. */
function namespaces(node: Node, id: Node): Declaration[] {
  if (id.type === "TSQualifiedName") return [...namespaces(node, id.left), ...namespaces(node, id.right)];
  return [keyed("module", node, id) ?? []].flat();
}

function kindOfCode(value: Node | null | undefined): "function" | "class" | undefined {
  const inner = value && unwrapped(value);
  if (inner?.type === "ClassExpression") return "class";
  return isFunction(inner) ? "function" : undefined;
}

function isInFunction(node: Node): boolean {
  return closest(node, (outer) => isSignature(outer) || outer.type === "StaticBlock") !== undefined;
}

/** A function or class is a definition anywhere; any other variable only at the top of a file or namespace. */
function variables(node: NodeOf<"VariableDeclarator">): Declaration[] | Declaration | undefined {
  const { id, init, parent } = node;
  const codeKind = id.type === "Identifier" ? kindOfCode(init) : undefined;
  if (codeKind) return keyed(codeKind, node, id, init ?? undefined);
  if (parent?.type !== "VariableDeclaration" || !isAtTop(parent)) return undefined;
  return namesIn(id).map((key) => ({
    kind: parent.kind === "const" || CONSTANT_CASE.test(key.name) ? "constant" : "variable",
    name: key.name,
    node: key === id ? node : key,
    key,
    value: (key === id && init) || undefined,
  }));
}

function isAtTop(statement: NodeOf<"VariableDeclaration">): boolean {
  const holder = statement.parent?.type;
  if (holder === "Program" || holder === "TSModuleBlock" || holder === "ExportNamedDeclaration") return true;
  return statement.kind === "var" && holder === "BlockStatement" && !isInFunction(statement);
}

/** What is exported with no declaration of its own. A name or a module that is passed on defines nothing. */
function exportedValue(node: Node, name: string, key: Node, value: Node): Declaration | undefined {
  const inner = unwrapped(value);
  const codeKind = kindOfCode(inner);
  if (codeKind) {
    const own = name === DEFAULT_EXPORT && "id" in inner ? inner.id : undefined;
    return own ? keyed(codeKind, node, own, value) : { kind: codeKind, name, node, key, value };
  }
  const origin = inner.type === "MemberExpression" ? inner.object : inner;
  const isPassedOn = dottedName(inner) ?? loadedModule(origin) ?? inner.type === "AssignmentExpression";
  // TypeScript's output starts with `exports.book = void 0`.
  const isPlaceholder = inner.type === "UnaryExpression" && inner.operator === "void";
  if (isPassedOn || isPlaceholder || holdsExports(inner)) return undefined;
  return { kind: "constant", name, node, key, value };
}

function assigned(node: NodeOf<"AssignmentExpression">): Declaration | undefined {
  const { left, right, operator } = node;
  if (operator !== "=" || left.type !== "MemberExpression") return undefined;
  const exported = exportedName(left);
  if (exported !== undefined) return exportedValue(node, exported, left.property, right);

  const { object } = left;
  const isPrototype = object.type === "MemberExpression" && keyName(object.property, object.computed) === "prototype";
  const owner = isPrototype ? object.object : object;
  const name = keyName(left.property, left.computed);
  if (name === undefined || !isFunction(unwrapped(right)) || !dottedName(owner)) return undefined;
  return isPrototype || owner.type === "Identifier"
    ? { kind: "method", name, node, key: left.property, value: right, owner }
    : undefined;
}

type Member = Node & { key: Node; computed: boolean };

/** An accessor is a property, since that is how it is used. */
function member(node: Member, value?: Node): Declaration[] {
  const dotted = node.computed ? dottedName(node.key) : undefined;
  const name = dotted ? `[${dotted}]` : keyName(node.key, node.computed);
  const isAccessor = "kind" in node && (node.kind === "get" || node.kind === "set");
  const isMethod = value !== undefined && isSignature(unwrapped(value)) && !isAccessor;
  const kind = isMethod ? "method" : kindOfCode(value) === "class" ? "class" : "property";
  return name === undefined ? [] : [{ kind, name, node, key: node.key, value }];
}

/** These come before their constructor, so that the constructor's span keeps the line that they share. */
function parameterProperty(node: Node): Declaration[] {
  if (node.type !== "TSParameterProperty") return [];
  return namesIn(node).map((key) => ({ kind: "property", name: key.name, node, key }));
}

/** The members of an interface or alias are definitions. Of a type written in place, only those that can be called are. */
function isInNamedType(node: Node): boolean {
  const holder = closest(node, ({ type }) => !TYPE_PARTS.has(type))?.type;
  return holder === "TSInterfaceBody" || holder === "TSTypeAliasDeclaration";
}

const TYPE_PARTS: ReadonlySet<string> = new Set([
  "TSTypeLiteral",
  "TSPropertySignature",
  "TSTypeAnnotation",
  "TSIntersectionType",
  "TSUnionType",
  "TSArrayType",
  "TSTypeReference",
  "TSTypeParameterInstantiation",
]);

function objectMember(node: NodeOf<"Property">): Declaration[] | Declaration | undefined {
  const value = unwrapped(node.value);
  if (holdsExports(node.parent)) {
    const name = keyName(node.key, node.computed);
    const isCode = kindOfCode(value) ?? (value.type === "CallExpression" && value.arguments.some(isFunction));
    return isCode && name !== undefined ? exportedValue(node, name, node.key, value) : undefined;
  }
  if (isFunction(value)) return member(node, value);
  // In `const api = { users: { list() {} } }`, the path to the method is `api.users.list`.
  return holdsMethods(value) && isHeldByTopVariable(node) ? member(node, node.value) : undefined;
}

function holdsMethods(node: Node): boolean {
  if (node.type !== "ObjectExpression") return false;
  return node.properties.some(
    (each) => each.type === "Property" && (isFunction(each.value) || holdsMethods(each.value)),
  );
}

function isHeldByTopVariable(property: Node): boolean {
  const holder = property.parent && wrapped(property.parent).parent;
  if (holder?.type === "Property") return isHeldByTopVariable(holder);
  return (
    holder?.type === "VariableDeclarator" && holder.parent?.type === "VariableDeclaration" && isAtTop(holder.parent)
  );
}

function test(node: CallExpression, source: string): Declaration | undefined {
  const [title] = node.arguments;
  if (!title || node.arguments.length < 2 || isFunction(title) || !node.arguments.some(isFunction)) return undefined;
  // `it.each(table)("title", …)`, also with the table as a template.
  const { callee } = node;
  const inner = callee.type === "CallExpression" ? callee.callee : "tag" in callee ? callee.tag : callee;
  const called = dottedName(inner) ?? "";
  if (!TEST_CALL.test(called) || TEST_HOOK.test(called) || called.startsWith("context.")) return undefined;
  const written = source.slice(title.start, title.end);
  const name = stringOf(title) ?? (title.type === "TemplateLiteral" ? written.slice(1, -1) : written);
  return { kind: "test", name: name.replace(/\s+/g, " ").trim(), node, key: title };
}
