/** Works out what an expression holds, as far as its own file tells. The resolver goes on from there. */
import type { Node } from "oxc-parser";
import { BASE, definitionExpression, ELEMENT, INSTANCE, RESULT } from "../../../model/expressions.ts";
import { loadedModule } from "./commonjs.ts";
import { expectedAt } from "./expectations.ts";
import { moduleAlias } from "./modules.ts";
import type { Outline } from "./outline.ts";
import { customaryResult, globalValue } from "./platform.ts";
import type { Binding, Meaning, Scopes } from "./scopes.ts";
import {
  annotationOf,
  closest,
  dottedName,
  isConstAssertion,
  isFunction,
  isSignature,
  keyName,
  type NodeOf,
  parametersOf,
  type Signature,
  wrapped,
} from "./tree.ts";
import { signatureValue, type TypeContext, valueOfType } from "./types.ts";
import {
  allOf,
  BUILT_IN,
  listOf,
  oneOf,
  parameterStep,
  saysNothing,
  step,
  UNKNOWN_VALUE,
  type Value,
} from "./value.ts";

/** How many nodes deep one question may lead. It keeps a long chain of calls or variables off the stack. */
const MAX_DEPTH = 200;

export class Inference implements TypeContext {
  readonly #known = new Map<Node, Value>();
  readonly #returned = new Map<Node, Node[]>();
  /** The names that stand before an `instanceof`. */
  readonly #tested = new Set<string>();
  #depth = 0;

  constructor(
    nodes: Node[],
    readonly outline: Outline,
    private readonly scopes: Scopes,
    /** The bindings that the file's imports name. */
    private readonly imported: ReadonlySet<Node>,
  ) {
    for (const node of nodes) {
      if (node.type === "BinaryExpression" && node.operator === "instanceof" && node.left.type === "Identifier") {
        this.#tested.add(node.left.name);
      }
      const owner = node.type === "ReturnStatement" && node.argument && closest(node, isSignature);
      if (!owner || !node.argument) continue;
      const returned = this.#returned.get(owner);
      if (returned) returned.push(node.argument);
      else this.#returned.set(owner, [node.argument]);
    }
  }

  readonly value = (node: Node): Value => this.#once(node, () => this.#valueOf(node));

  readonly typed = (type: Node): Value => this.#once(type, () => valueOfType(type, this));

  named(node: Node, meaning: Meaning): Value {
    switch (node.type) {
      case "Identifier":
      case "JSXIdentifier": {
        const binding = this.scopes.find(node.name, node, meaning);
        if (!binding) return globalValue(node.name);
        return this.#narrowed(node, binding) ?? this.#bound(binding);
      }
      case "TSQualifiedName":
        return step(this.named(node.left, meaning === "value" ? "value" : "namespace"), node.right.name);
      case "TSImportType":
        return this.#inModule(node.source.value, node.qualifier);
      // An interface's bases are spelt as expressions.
      case "MemberExpression":
        return step(this.named(node.object, "namespace"), keyName(node.property) ?? "");
      default:
        return this.value(node);
    }
  }

  isTypeParameter(name: Node): boolean {
    const binding = name.type === "Identifier" ? this.scopes.find(name.name, name, "type") : undefined;
    return binding?.key.parent?.type === "TSTypeParameter";
  }

  self(node: Node): Value {
    const holder = closest(node, bindsThis);
    if (!holder) return UNKNOWN_VALUE;
    if (isSignature(holder)) {
      const [first] = holder.params;
      const type = first?.type === "Identifier" && first.name === "this" ? annotationOf(first) : undefined;
      if (type) return this.typed(type);
      if (holder.parent?.type === "Property" && holder.parent.parent) return this.#object(holder.parent.parent);
    }
    const index = this.outline.byNode.get(isSignature(holder) ? holder : (holder.parent ?? holder));
    if (index === undefined) return UNKNOWN_VALUE;
    const owner = this.outline.declarations[index]?.[0]?.owner;
    // A function that uses `this` and is no method is a constructor.
    return step(owner ? this.value(owner) : { text: definitionExpression(index) }, INSTANCE);
  }

  /** What a declared name, or a part of a pattern, holds by its type or else its source. */
  held(node: Node): Value {
    return this.#once(node, () => {
      const type = annotationOf(node);
      return type ? this.typed(type) : this.#heldBySource(node);
    });
  }

  /** A function by its signatures and, where they give no result, by what it returns. */
  callable(overloads: Signature[]): Value {
    const declared = signatureValue(overloads, this);
    const last = overloads.at(-1);
    if (!last || !("body" in last) || !last.body || overloads.some(({ returnType }) => returnType)) return declared;
    const returned = last.body.type === "BlockStatement" ? (this.#returned.get(last) ?? []) : [last.body];
    // A function that returns nothing may be a constructor.
    const isOpaque = returned.length === 0 || ("generator" in last && last.generator);
    const result = (): Value => (isOpaque ? UNKNOWN_VALUE : oneOf(returned.map(this.value)));
    return { ...declared, answer: (name) => (name === RESULT ? result() : declared.answer?.(name)) };
  }

  #valueOf(node: Node): Value {
    switch (node.type) {
      case "Identifier":
      case "JSXIdentifier":
        return node.name === "this" ? this.self(node) : this.named(node, "value");
      case "ThisExpression":
        return this.self(node);
      case "Super":
        return step(this.self(node), BASE);
      case "MemberExpression":
      case "JSXMemberExpression": {
        const name = keyName(node.property, "computed" in node && node.computed);
        return step(this.value(node.object), name === "prototype" ? INSTANCE : (name ?? ELEMENT));
      }
      case "CallExpression":
      case "NewExpression":
        return this.#result(node);
      case "TaggedTemplateExpression":
        return step(this.value(node.tag), RESULT);
      case "ImportExpression":
      case "TSExternalModuleReference":
        return this.#inModule(loadedModule(node));
      case "TSAsExpression":
      case "TSTypeAssertion":
        return isConstAssertion(node) ? this.value(node.expression) : this.typed(node.typeAnnotation);
      case "ChainExpression":
      case "TSNonNullExpression":
      case "TSSatisfiesExpression":
      case "TSInstantiationExpression":
        return this.value(node.expression);
      case "AwaitExpression":
        return this.value(node.argument);
      case "AssignmentExpression":
        return this.value(node.right);
      case "SequenceExpression":
        return this.value(node.expressions.at(-1) ?? node);
      case "ConditionalExpression":
        return oneOf([this.value(node.consequent), this.value(node.alternate)]);
      case "LogicalExpression": {
        // What stands in for a missing value is of the same type.
        const left = node.operator === "&&" ? BUILT_IN : this.value(node.left);
        const right = this.value(node.right);
        return left === BUILT_IN || (saysNothing(left) && right !== BUILT_IN && !right.answer) ? right : left;
      }
      case "ArrayExpression":
        return listOf(
          node.elements[0] ? oneOf(node.elements.flatMap((each) => (each ? this.value(each) : []))) : UNKNOWN_VALUE,
        );
      case "SpreadElement":
        return step(this.value(node.argument), ELEMENT);
      case "ObjectExpression":
        return this.#literal(node);
      case "ArrowFunctionExpression":
      case "FunctionExpression":
      case "ClassExpression": {
        const index = this.outline.byNode.get(node);
        if (index !== undefined) return { text: definitionExpression(index) };
        return isFunction(node) ? this.callable([node]) : UNKNOWN_VALUE;
      }
      case "Literal":
      case "TemplateLiteral":
      case "BinaryExpression":
      case "UnaryExpression":
      case "UpdateExpression":
        return BUILT_IN;
      default:
        return UNKNOWN_VALUE;
    }
  }

  #result(call: NodeOf<"CallExpression" | "NewExpression">): Value {
    const specifier = loadedModule(call);
    if (specifier !== undefined) return this.#inModule(specifier);
    const callee = this.value(call.callee);
    return customaryResult(call, this) ?? (call.callee.type === "ThisExpression" ? callee : step(callee, RESULT));
  }

  #inModule(specifier: string | undefined, path?: Node | null): Value {
    if (specifier === undefined) return UNKNOWN_VALUE;
    if (path?.type === "TSQualifiedName") return step(this.#inModule(specifier, path.left), path.right.name);
    const module = { text: moduleAlias(specifier) };
    return path?.type === "Identifier" ? step(module, path.name) : module;
  }

  /** An object by the definition that holds it, if one does. */
  #object(node: Node): Value {
    const holder = wrapped(node).parent;
    const index = holder && holder.type !== "CallExpression" ? this.outline.byNode.get(holder) : undefined;
    return index === undefined || isFunction(holder) ? this.value(node) : { text: definitionExpression(index) };
  }

  #literal({ properties }: NodeOf<"ObjectExpression">): Value {
    const named = new Map<string, NodeOf<"Property">>();
    for (const property of properties) {
      const name = property.type === "Property" ? keyName(property.key, property.computed) : undefined;
      if (name !== undefined && property.type === "Property") named.set(name, property);
    }
    const own: Value = {
      text: UNKNOWN_VALUE.text,
      steps: () => [...named.keys()],
      answer: (name) => {
        const property = named.get(name);
        const index = property && this.outline.byNode.get(property);
        return index === undefined ? property && this.value(property.value) : { text: definitionExpression(index) };
      },
    };
    // Of two that have a key, the later counts.
    const spread = properties.flatMap((each) => (each.type === "SpreadElement" ? this.value(each.argument) : []));
    return allOf([own, ...spread.reverse()]);
  }

  /** `error` in `if (error instanceof HttpError) error.status`. */
  #narrowed(name: Node, { key, scope, definition }: Binding): Value | undefined {
    if (definition !== undefined || !this.#tested.has(key.name)) return undefined;
    for (let node = name; node.parent && node !== scope; node = node.parent) {
      const type = testedClass(guardOf(node), key.name);
      if (type) return step(this.value(type), INSTANCE);
    }
    return undefined;
  }

  #bound({ key, definition }: Binding): Value {
    if (this.imported.has(key)) return { text: key.name };
    return definition === undefined ? this.held(key) : { text: definitionExpression(definition) };
  }

  #heldBySource(node: Node): Value {
    const { parent } = node;
    if (parent && isSignature(parent)) {
      const index = parametersOf(parent).indexOf(node);
      if (index < 0) return isFunction(parent) ? this.value(parent) : UNKNOWN_VALUE;
      return node.type === "RestElement" ? listOf(UNKNOWN_VALUE) : step(expectedAt(parent, this), parameterStep(index));
    }
    switch (parent?.type) {
      case "VariableDeclarator":
        return this.#heldByVariable(parent);
      case "Property":
        return step(this.held(parent.parent ?? parent), keyName(parent.key, parent.computed) ?? ELEMENT);
      case "AssignmentPattern": {
        const given = this.held(parent);
        const fallback = this.value(parent.right);
        return saysNothing(given) && !fallback.answer && fallback !== BUILT_IN ? fallback : given;
      }
      case "ArrayPattern": {
        // The entries of a map are no list of its values.
        const loop = parent.parent?.parent?.parent;
        return loop?.type === "ForOfStatement" ? UNKNOWN_VALUE : step(this.held(parent), ELEMENT);
      }
      case "RestElement":
        return parent.parent && !isSignature(parent.parent) ? this.held(parent.parent) : this.held(parent);
      case "TSTypeParameter":
        return parent.constraint ? this.typed(parent.constraint) : UNKNOWN_VALUE;
      case "TSImportEqualsDeclaration":
        return this.named(parent.moduleReference, "namespace");
      default:
        return UNKNOWN_VALUE;
    }
  }

  #heldByVariable({ id, init, parent }: NodeOf<"VariableDeclarator">): Value {
    const loop = parent?.parent;
    if (loop?.type === "ForOfStatement" && loop.left === parent) return step(this.value(loop.right), ELEMENT);
    if (loop?.type === "ForInStatement" && loop.left === parent) return BUILT_IN;
    // A variable keeps the type that it starts with, unless that is nothing.
    const isEmpty = !init || (init.type === "Literal" && init.value === null) || dottedName(init) === "undefined";
    if (!isEmpty) return this.value(init);
    const assigned = this.scopes.byKey.get(id)?.assigned;
    return assigned ? oneOf(assigned.map(this.value)) : UNKNOWN_VALUE;
  }

  /** Remembers the answer, and ends the regress of `a = b; b = a`. */
  #once(node: Node, evaluate: () => Value): Value {
    const known = this.#known.get(node);
    if (known) return known;
    if (this.#depth >= MAX_DEPTH) return UNKNOWN_VALUE;
    this.#known.set(node, UNKNOWN_VALUE);
    this.#depth++;
    const value = evaluate();
    this.#depth--;
    this.#known.set(node, value);
    return value;
  }
}

/** An arrow function has the `this` of the code around it, and a method that of its class. */
function bindsThis({ type, parent }: Node): boolean {
  if (type === "ClassBody" || type === "TSInterfaceBody" || type === "FunctionDeclaration") return true;
  return type === "FunctionExpression" && parent?.parent?.type !== "ClassBody";
}

/** The condition that must hold for a node to be run. */
function guardOf(node: Node): Node | undefined {
  const { parent } = node;
  if (parent?.type === "IfStatement" || parent?.type === "ConditionalExpression") {
    return parent.consequent === node ? parent.test : undefined;
  }
  return parent?.type === "LogicalExpression" && parent.operator === "&&" && parent.right === node
    ? parent.left
    : undefined;
}

function testedClass(test: Node | undefined, name: string): Node | undefined {
  if (test?.type === "LogicalExpression" && test.operator === "&&") {
    return testedClass(test.right, name) ?? testedClass(test.left, name);
  }
  const isTest = test?.type === "BinaryExpression" && test.operator === "instanceof" && dottedName(test.left) === name;
  return isTest ? test.right : undefined;
}
