/** Which declaration a name means at each place of a file. */
import type { Node } from "oxc-parser";
import type { DefinitionKind } from "../../../model/structure.ts";
import type { Outline } from "./outline.ts";
import { closest, isSignature, type NodeOf, namesIn } from "./tree.ts";

/** One name can be a value, a type and a namespace at once. */
export type Meaning = "value" | "type" | "namespace";

export interface Binding {
  /** The name where it is declared. Its ancestors tell what it holds. */
  key: NodeOf<"Identifier">;
  /** The node in which the name can be used. */
  scope: Node;
  /** The meaning that it has first of all, and then any others. */
  meanings: readonly Meaning[];
  /** Absent from a parameter, a local variable and an import. */
  definition?: number;
  /** What is assigned to it after its declaration. */
  assigned?: Node[];
}

const VALUE: readonly Meaning[] = ["value"];
const TYPE: readonly Meaning[] = ["type"];
const ANY: readonly Meaning[] = ["value", "type", "namespace"];
const MEANINGS: Partial<Record<DefinitionKind, readonly Meaning[]>> = {
  interface: TYPE,
  type: TYPE,
  class: ["value", "type"],
  enum: ANY,
  module: ["namespace", "value"],
};

const BLOCKS: ReadonlySet<string> = new Set([
  "Program",
  "BlockStatement",
  "StaticBlock",
  "TSModuleBlock",
  "SwitchStatement",
  "ForStatement",
  "ForInStatement",
  "ForOfStatement",
]);

export class Scopes {
  readonly bindings: Binding[] = [];
  /** The binding that a name declares. */
  readonly byKey = new Map<Node, Binding>();
  readonly #names = new Map<Node, Map<string, Binding[]>>();

  constructor(
    nodes: Node[],
    private readonly outline: Outline,
  ) {
    for (const node of nodes) this.#declare(node);
    for (const node of nodes) {
      if (node.type !== "AssignmentExpression" || node.left.type !== "Identifier") continue;
      const binding = this.find(node.left.name, node, "value");
      if (!binding) continue;
      binding.assigned ??= [];
      binding.assigned.push(node.right);
    }
  }

  /** Nothing for a global. */
  find(name: string, from: Node, meaning: Meaning): Binding | undefined {
    for (let outer: Node | null | undefined = from; outer; outer = outer.parent) {
      const same = this.#names.get(outer)?.get(name);
      const binding =
        same?.findLast(({ meanings }) => meanings[0] === meaning) ??
        same?.findLast(({ meanings }) => meanings.includes(meaning));
      if (binding) return binding;
    }
    return undefined;
  }

  declares(scope: Node, name: string): boolean {
    return this.#names.get(scope)?.has(name) ?? false;
  }

  #declare(node: Node): void {
    if (isSignature(node)) for (const parameter of node.params) this.#bind(parameter, node, VALUE);
    switch (node.type) {
      case "FunctionDeclaration":
      case "TSDeclareFunction":
      case "ClassDeclaration":
      case "TSInterfaceDeclaration":
      case "TSTypeAliasDeclaration":
      case "TSEnumDeclaration":
        this.#bind(node.id, blockAround(node), VALUE);
        break;
      case "TSModuleDeclaration": {
        let id: Node = node.id;
        while (id.type === "TSQualifiedName") id = id.left;
        if (!node.global) this.#bind(id, blockAround(node), VALUE);
        break;
      }
      case "FunctionExpression":
      case "ClassExpression":
        this.#bind(node.id, node, VALUE, this.outline.byNode.get(node));
        break;
      case "VariableDeclaration": {
        const scope = node.kind === "var" ? functionAround(node) : blockAround(node);
        for (const { id } of node.declarations) this.#bind(id, scope, VALUE);
        break;
      }
      case "ImportSpecifier":
      case "ImportDefaultSpecifier":
      case "ImportNamespaceSpecifier":
        this.#bind(node.local, blockAround(node), ANY);
        break;
      case "TSImportEqualsDeclaration":
        this.#bind(node.id, blockAround(node), ANY);
        break;
      case "CatchClause":
        this.#bind(node.param, node, VALUE);
        break;
      case "TSEnumMember":
        this.#bind(node.id, node.parent, VALUE);
        break;
      case "TSMappedType":
        this.#bind(node.key, node, TYPE);
        break;
      case "TSTypeParameter": {
        const isInferred = node.parent?.type === "TSInferType";
        const scope = isInferred ? closest(node, ({ type }) => type === "TSConditionalType") : node.parent?.parent;
        this.#bind(node.name, scope, TYPE);
        break;
      }
    }
  }

  #bind(pattern: Node | null, scope: Node | null | undefined, local: readonly Meaning[], given?: number): void {
    if (!scope) return;
    for (const key of namesIn(pattern)) {
      // In its constructor, a parameter that also declares a property stands for that property.
      const definition = given ?? this.outline.byKey.get(key);
      const kind = definition === undefined ? undefined : this.outline.definitions[definition]?.kind;
      const binding: Binding = { key, scope, meanings: (kind && MEANINGS[kind]) ?? local, definition };
      const names = this.#names.get(scope) ?? new Map<string, Binding[]>();
      this.#names.set(scope, names);
      const same = names.get(key.name);
      if (same) same.push(binding);
      else names.set(key.name, [binding]);
      this.bindings.push(binding);
      this.byKey.set(key, binding);
    }
  }
}

/** What `declare global { … }` holds is seen by the whole file. */
function blockAround(node: Node): Node | undefined {
  return closest(node, (outer) => BLOCKS.has(outer.type) && !isGlobalBlock(outer));
}

function functionAround(node: Node): Node | undefined {
  const holdsVar = ({ type }: Node): boolean =>
    type === "Program" || type === "TSModuleBlock" || type === "StaticBlock";
  return closest(node, (outer) => isSignature(outer) || (holdsVar(outer) && !isGlobalBlock(outer)));
}

function isGlobalBlock({ parent }: Node): boolean {
  return parent?.type === "TSModuleDeclaration" && parent.global;
}
