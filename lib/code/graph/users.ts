import { definitionExpression, type Expression, lastName } from "../../model/expressions.ts";
import type { Term } from "../../model/graph.ts";
import { DEFAULT_EXPORT, type Import } from "../../model/references.ts";
import type { File, Node, StatedUse } from "./nodes.ts";
import type { Resolver } from "./resolver.ts";
import { importedKeys, TERMS } from "./terms.ts";
import { isFunction, isMember, isType } from "./values.ts";

/** The uses and imports that go by any name of a definition. Some of them mean other things of the same name. */
export interface Candidates {
  uses: StatedUse[];
  imports: [importer: File, stated: Import][];
}

/** Gives the files that have a term. Those that also have `near` matter most. */
export type FindFiles = (term: Term, near?: Term) => File[];

/** Follows a definition through every name that imports and exports give it. */
export class UserSearch {
  readonly #found: Candidates = { uses: [], imports: [] };
  readonly #visited = new Set<string>();

  constructor(
    private readonly resolver: Resolver,
    private readonly node: Node,
    private readonly findFiles: FindFiles,
  ) {}

  run(): Candidates {
    const { file, name, kind, parent } = this.node;
    // Within its file, a use may name an overload or a type of the same name and still mean this one.
    for (const same of file.named(name)) this.#inFile(file, definitionExpression(same.index));
    this.#inFile(file, name);
    const isLocal = kind === "function" && parent !== undefined && (isFunction(parent) || parent.isTest);
    if (!isLocal) this.#inOtherFiles(file, name);
    for (const user of this.node.isRespelt ? this.findFiles(TERMS.respells(name)) : []) {
      for (const use of user.usesRespelling(name)) this.#found.uses.push(use);
    }
    return this.#found;
  }

  #isNew(key: string): boolean {
    if (this.#visited.has(key)) return false;
    this.#visited.add(key);
    return true;
  }

  #inFile(file: File, name: string): void {
    if (!this.#isNew(`${name} in ${file.path}`)) return;
    for (const use of file.usesOf(name)) this.#found.uses.push(use);
    for (const [exported, expression] of file.exports) {
      const last = expression.kind === "definition" ? definitionExpression(expression.index) : lastName(expression);
      if (last === name && this.#means(file, expression)) this.#inOtherFiles(file, exported);
    }
    if (isMember(this.node)) return;
    for (const stated of file.imports) if (stated.name === name) this.#throughImport(file, stated);
  }

  #throughImport(file: File, stated: Import): void {
    this.#found.imports.push([file, stated]);
    const { name, alias, exported } = stated;
    if (exported && name === DEFAULT_EXPORT && !alias) this.#inOtherFiles(file, name);
    if (!alias || !this.#means(file, { kind: "name", name: alias })) return;
    this.#inFile(file, alias);
    if (exported || file.looksUp("transitive-imports")) this.#inOtherFiles(file, alias);
  }

  /** The users of what `exporter` offers under a name. */
  #inOtherFiles(exporter: File, name: string): void {
    // A method may be called `default`.
    const isDefault = name === DEFAULT_EXPORT && !(isMember(this.node) && this.node.name === name);
    if (!this.#isNew(`${name} from ${isDefault ? exporter.path : ""}`)) return;
    if (isDefault) {
      for (const [file, stated] of importsOf(this.resolver, exporter, this.findFiles)) {
        if ((stated.name ?? name) === name) this.#throughImport(file, stated);
      }
      return;
    }
    const { parent } = this.node;
    const near = isMember(this.node) && parent ? TERMS.uses(parent.name) : undefined;
    for (const file of this.findFiles(TERMS.uses(name), near)) this.#inFile(file, name);
  }

  #means(file: File, expression: Expression): boolean {
    const { evaluator } = this.resolver;
    const value = evaluator.settle(evaluator.evaluate(file.root, expression, isType(this.node) ? "type" : "value"));
    return value.is === "definition" && value.node === this.node;
  }
}

/** The imports that may lead to a file. */
export function importsOf(resolver: Resolver, file: File, findFiles: FindFiles): Candidates["imports"] {
  const keys = resolver.modules.keysOf(file);
  const importers = new Set(keys.flatMap((key) => findFiles(TERMS.imports(file.family, key))));
  return [...importers].flatMap((importer) =>
    importer.imports
      .filter((stated) => importedKeys(stated, importer.stored.references).some((key) => keys.includes(key)))
      .map((stated): [File, Import] => [importer, stated]),
  );
}
