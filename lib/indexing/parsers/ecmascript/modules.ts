/** What a file imports and exports, by either system of modules. */
import type { Node } from "oxc-parser";
import { DEFAULT_EXPORT, EVERY_NAME, type Import, MAX_REFERENCE_LENGTH } from "../../../model/references.ts";
import type { Source } from "../code/source.ts";
import { exportedName, holdsExports, loadedModule } from "./commonjs.ts";
import { locate } from "./module-keys.ts";
import { globbedModules } from "./tooling.ts";
import { keyName, type NodeOf, wrapped } from "./tree.ts";

/** The name that a module gets where the file gives it none, as in `require("./cart").total`. No variable has it. */
export function moduleAlias(specifier: string): string {
  return `"${specifier.replace(/\s/g, "_").slice(-200)}"`;
}

export class Modules {
  readonly imports: Import[] = [];
  /** The declared names that stand for an import. */
  readonly bound = new Set<Node>();
  /** Each exported name, with the expression, declaration or declared name that it stands for. */
  readonly exports: [name: string, node: Node][] = [];
  /** The statements that declare what they export. A file with no `export` is a script, and hides nothing. */
  readonly statements = new Set<Node>();

  constructor(
    nodes: Node[],
    private readonly source: Source,
    private readonly path: string,
  ) {
    for (const node of nodes) {
      this.#readImport(node);
      this.#readExport(node);
      for (const module of globbedModules(node, path)) this.imports.push({ module, line: source.lineAt(node.start) });
    }
  }

  #readImport(node: Node): void {
    switch (node.type) {
      case "ImportDeclaration":
        if (node.specifiers.length === 0) this.#add(node.source.value, node.source, {});
        for (const specifier of node.specifiers) {
          const name = specifier.type === "ImportSpecifier" ? specifier.imported : undefined;
          const taken = specifier.type === "ImportDefaultSpecifier" ? DEFAULT_EXPORT : name && keyName(name);
          this.#bind(node.source.value, specifier.local, taken, name);
        }
        break;
      case "TSImportType":
        this.#add(node.source.value, node, { alias: moduleAlias(node.source.value) });
        break;
      case "CallExpression":
      case "ImportExpression":
      case "TSExternalModuleReference": {
        const specifier = loadedModule(node);
        if (specifier !== undefined) this.#readLoad(node, specifier);
        break;
      }
    }
  }

  /** At the top of a file, `const { total } = require("./cart")` is an import. Elsewhere the module is a value. */
  #readLoad(load: Node, specifier: string): void {
    const node = wrapped(load.parent?.type === "AwaitExpression" ? load.parent : load);
    const { parent } = node;
    const member = parent?.type === "MemberExpression" ? keyName(parent.property, parent.computed) : undefined;
    const holder = member === undefined ? parent : parent?.parent;
    const isAtTop = holder?.type === "VariableDeclarator" && holder.parent?.parent?.type === "Program";
    const id = isAtTop || holder?.type === "TSImportEqualsDeclaration" ? holder.id : undefined;
    if (id?.type === "Identifier") {
      this.#bind(specifier, id, member);
      return;
    }
    const properties = id?.type === "ObjectPattern" && member === undefined ? id.properties : [];
    const plain = properties.filter((each) => each.type === "Property" && each.value.type === "Identifier");
    for (const { key, value } of plain as NodeOf<"Property">[]) {
      this.#bind(specifier, value as NodeOf<"Identifier">, keyName(key), key);
    }
    if (plain.length > 0 && plain.length === properties.length) return;

    this.#add(specifier, load, { alias: moduleAlias(specifier) });
    const isWhole = parent?.type === "AssignmentExpression" && exportedName(parent.left) === DEFAULT_EXPORT;
    if (isWhole) this.#add(specifier, load, { name: DEFAULT_EXPORT, exported: true });
    if (isWhole || (parent?.type === "SpreadElement" && holdsExports(parent.parent))) {
      this.#add(specifier, load, { name: EVERY_NAME, exported: true });
    }
  }

  #readExport(node: Node): void {
    if (node.type.startsWith("Export") && node.parent?.type === "Program") this.statements.add(node);
    switch (node.type) {
      case "ExportAllDeclaration": {
        const taken = node.exported ? { alias: keyName(node.exported) } : { name: EVERY_NAME };
        this.#add(node.source.value, node.exported ?? node.source, { ...taken, exported: true });
        break;
      }
      case "ExportNamedDeclaration":
        for (const { local, exported } of node.specifiers) {
          const [name, alias = ""] = [keyName(local), keyName(exported)];
          if (node.source) this.#add(node.source.value, local, { name, alias, exported: true });
          else if (node.parent?.type === "Program") this.exports.push([alias, local]);
        }
        break;
      case "ExportDefaultDeclaration":
        if (node.parent?.type === "Program") this.exports.push([DEFAULT_EXPORT, node.declaration]);
        break;
      case "TSExportAssignment":
        if (node.parent?.type === "Program") this.exports.push([DEFAULT_EXPORT, node.expression]);
        break;
      case "AssignmentExpression": {
        const name = exportedName(node.left);
        const isPassedOn = name === DEFAULT_EXPORT && loadedModule(node.right) !== undefined;
        if (name !== undefined && !isPassedOn) this.exports.push([name, node.right]);
        break;
      }
      case "Property":
        if (holdsExports(node.parent)) this.exports.push([keyName(node.key, node.computed) ?? "", node.value]);
        break;
    }
  }

  #bind(specifier: string, local: NodeOf<"Identifier">, name: string | undefined, place: Node = local): void {
    this.bound.add(local);
    this.#add(specifier, place, { name, alias: local.name });
  }

  #add(specifier: string, place: Node, { name, alias, exported }: Partial<Import>): void {
    const module = locate(specifier, this.path);
    if ([...module, name, alias].some((text) => text === "" || (text?.length ?? 0) > MAX_REFERENCE_LENGTH)) return;
    this.imports.push({
      module,
      ...(name && { name }),
      ...(alias && alias !== name && { alias }),
      ...(exported && { exported }),
      line: this.source.lineAt(place.start),
    });
  }
}
