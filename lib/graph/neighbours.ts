import { definitionExpression } from "../model/expressions.ts";
import type { Predicate, Term } from "../model/graph.ts";
import { DEFAULT_EXPORT, type Import, type Use } from "../model/references.ts";
import type { Edge, File, Node } from "./nodes.ts";
import type { Resolver } from "./resolver.ts";
import { isProse } from "./roots.ts";
import { importedKeys, lastPart, nameSegments, TERMS } from "./terms.ts";
import { isMember, isType } from "./values.ts";

/** What a walk looks for. */
export interface Interest {
  predicates: ReadonlySet<Predicate>;
  bounded: boolean;
  /** The files to read in search of a node's users. A name that more files use is a hub, and is cut. */
  maxFiles(node: Node): number;
}

/** The edges of one node at a time. */
export class Neighbours {
  /** The nodes that may have more users than were found. */
  readonly cut = new Set<Node>();

  constructor(
    private readonly resolver: Resolver,
    private readonly interest: Interest,
  ) {}

  outgoing(node: Node): Edge[] {
    const { file } = node;
    const edges = this.#ofUses(file, file.usesBy(node));
    if (node === file.root) edges.push(...this.#ofImports(file, file.imports));
    if (!this.interest.predicates.has("contains")) return edges;
    const added = isType(node) || node.kind === "function" ? this.resolver.evaluator.addedTo(node) : [];
    return edges.concat([...node.children, ...added].map((child) => containment(node, child)));
  }

  incoming(node: Node): Edge[] {
    const hasUsers = [...this.interest.predicates].some((predicate) => predicate !== "contains");
    const users = !hasUsers
      ? []
      : node.definition && !isProse(node)
        ? this.#usersOfCode(node)
        : this.#usersOfFile(node);
    const edges = users.filter(({ object }) => object === node);
    const container =
      this.interest.predicates.has("contains") && (this.resolver.evaluator.ownerOf(node) ?? node.parent);
    return container ? [...edges, containment(container, node)] : edges;
  }

  /** Links, mentions of the path, and imports. */
  #usersOfFile(node: Node): Edge[] {
    const { file } = node;
    const edges = this.#naming(node, file.path);
    if (node !== file.root) return edges;
    const importers = this.interest.predicates.has("imports") ? this.#importers(node, file) : [];
    return edges.concat(
      this.#naming(node, nameSegments(file.path).at(-1) ?? file.path),
      importers.flatMap((importer) =>
        this.#ofImports(importer, importsLike(importer, this.resolver.modules.keysOf(file))),
      ),
    );
  }

  #naming(node: Node, name: string): Edge[] {
    if (!this.interest.predicates.has("links_to") && !this.interest.predicates.has("mentions")) return [];
    const isInProse = ([, predicate]: Use): boolean => predicate === "links_to" || predicate === "mentions";
    const files = this.#find(node, TERMS.uses(name), undefined, this.interest.bounded);
    return files.flatMap((file) => this.#ofUses(file, file.usesOf(name).filter(isInProse)));
  }

  /** Follows the definition through every name that imports and exports give it. */
  #usersOfCode(node: Node): Edge[] {
    const edges = [this.#naming(node, node.file.path)];
    const visited = new Set<string>();
    const near = isMember(node) && node.parent ? TERMS.uses(node.parent.name) : undefined;

    const visit = (file: File, name: string): void => {
      if (visited.has(`${name} ${file.path}`)) return;
      visited.add(`${name} ${file.path}`);
      edges.push(this.#ofUses(file, file.usesOf(name)));
      for (const [exported, expression] of file.exports) {
        if (lastPart(expression) === name && this.#means(file, expression, node)) spread(file, exported);
      }
      if (isMember(node)) return;
      for (const stated of file.imports) if (stated.name === name) follow(file, stated);
    };
    const follow = (file: File, stated: Import): void => {
      edges.push(this.#ofImports(file, [stated]));
      const { name, alias, exported } = stated;
      if (exported && name === DEFAULT_EXPORT && !alias) spread(file, name);
      if (!alias || !this.#means(file, alias, node)) return;
      visit(file, alias);
      if (exported || file.looksUp("transitive-imports")) spread(file, alias);
    };
    const spread = (from: File, name: string): void => {
      const place = name === DEFAULT_EXPORT ? from.path : "";
      if (visited.has(`${name}\n${place}`)) return;
      visited.add(`${name}\n${place}`);
      if (name !== DEFAULT_EXPORT) {
        for (const file of this.#usingFiles(node, name, near)) visit(file, name);
        return;
      }
      const keys = this.resolver.modules.keysOf(from);
      for (const file of this.#importers(node, from)) {
        for (const stated of importsLike(file, keys)) if ((stated.name ?? name) === name) follow(file, stated);
      }
    };

    // Within its file, a use may name an overload or a type of the same name and still mean this one.
    for (const same of node.file.named(node.name)) visit(node.file, definitionExpression(same.index));
    visit(node.file, node.name);
    const isLocal = node.kind === "function" && (node.parent?.kind === "function" || node.parent?.kind === "method");
    if (!isLocal) spread(node.file, node.name);
    return edges.flat();
  }

  /** In a well, its own files are asked for apart, so that the cut of a hub falls outside it. */
  #usingFiles(node: Node, name: string, near?: Term): File[] {
    const inside = this.#find(node, TERMS.uses(name), near, this.interest.bounded);
    if (!this.interest.bounded || isMember(node)) return inside;
    // A file outside the well may still rename the definition for one inside.
    return [
      ...inside,
      ...this.resolver.library.find({ term: TERMS.uses(name), limit: this.interest.maxFiles(node) }).files,
    ];
  }

  #importers(node: Node, file: File): File[] {
    const keys = this.resolver.modules.keysOf(file);
    return [...new Set(keys.flatMap((key) => this.#find(node, TERMS.imports(file.family, key))))];
  }

  #find(node: Node, term: Term, near?: Term, bounded = false): File[] {
    const { files, complete } = this.resolver.library.find({
      term,
      near,
      bounded,
      limit: this.interest.maxFiles(node),
    });
    if (!complete) this.cut.add(node);
    return files;
  }

  #means(file: File, expression: string, node: Node): boolean {
    const { evaluator } = this.resolver;
    const value = evaluator.settle(evaluator.evaluate(file.root, expression, isType(node) ? "type" : "value"));
    return value.is === "definition" && value.node === node;
  }

  #ofUses(file: File, uses: Use[]): Edge[] {
    return uses.flatMap((use) => (this.interest.predicates.has(use[1]) ? this.resolver.edgesOfUse(file, use) : []));
  }

  #ofImports(file: File, imports: Import[]): Edge[] {
    return this.interest.predicates.has("imports")
      ? imports.flatMap((each) => this.resolver.edgesOfImport(file, each))
      : [];
  }
}

function importsLike(file: File, keys: string[]): Import[] {
  return file.imports.filter((each) => importedKeys(each, file.stored.references).some((key) => keys.includes(key)));
}

function containment(subject: Node, object: Node): Edge {
  return { subject, predicate: "contains", object, rule: "nesting", line: object.definition?.name_line ?? 1 };
}
