import { isInProse, type Predicate } from "../../model/graph.ts";
import type { Found } from "./hierarchy.ts";
import type { Edge, Node, Rule, StatedUse } from "./nodes.ts";
import { edgeOf, type Resolver } from "./resolver.ts";
import { nameSegments, TERMS } from "./terms.ts";
import { type Candidates, type FindFiles, importsOf, UserSearch } from "./users.ts";
import type { UsingFiles } from "./using-files.ts";
import { isConstructor, isProse, isType } from "./values.ts";

/** The edges of one node at a time, of the kinds that are asked for. */
export class Neighbours {
  /** The nodes that may have more neighbours than were found. */
  readonly cut = new Set<Node>();

  constructor(
    private readonly resolver: Resolver,
    private readonly predicates: ReadonlySet<Predicate>,
    private readonly usingFiles: UsingFiles,
  ) {}

  outgoing(node: Node): Edge[] {
    const { file } = node;
    const { evaluator, hierarchy } = this.resolver;
    const uses = this.#wanted(file.usesBy(node));
    const added = (): Node[] => (isType(node) || node.kind === "function" ? evaluator.addedTo(node) : []);
    return [
      ...uses.flatMap((use) => this.resolver.edgesOfUse(use)),
      ...uses.flatMap((use) => this.#dispatchedFrom(use)),
      ...uses.flatMap((use) => this.resolver.slots.fillersOf(use).map((filler) => edgeOf(use, filler, "pointer"))),
      ...this.#ofImports(node === file.root ? file.imports.map((stated) => [file, stated]) : []),
      ...this.#if("overrides", () => hierarchy.overridden(node).map((base) => this.#overriding(node, base))),
      ...this.#if("implements", () => hierarchy.interfacesOf(node).map((base) => this.#implementing(node, base))),
      ...this.#if("contains", () =>
        [...new Set([...node.children, ...added()])].map((child) => containment(node, child)),
      ),
    ];
  }

  incoming(node: Node): Edge[] {
    const { evaluator, hierarchy } = this.resolver;
    const overriders = (): Node[] =>
      this.#noting(node, hierarchy.overriders(node)).filter((each) => hierarchy.overridden(each).includes(node));
    return [
      ...this.#users(node).filter(({ object }) => object === node),
      ...this.#if("overrides", () => overriders().map((each) => this.#overriding(each, node))),
      ...this.#if("implements", () =>
        this.#noting(node, hierarchy.implementersOf(node)).map((each) => this.#implementing(each, node)),
      ),
      ...this.#if("contains", () => {
        const container = evaluator.ownerOf(node) ?? node.parent;
        return container ? [containment(container, node)] : [];
      }),
    ];
  }

  #users(node: Node): Edge[] {
    if ([...this.predicates].every((predicate) => predicate === "contains" || predicate === "overrides")) return [];
    const { file } = node;
    const findFiles = this.#finderFor(node);
    const inDocuments = this.#inDocuments(file.path, findFiles);
    if (node === file.root) {
      return [
        ...inDocuments,
        ...this.#inDocuments(nameSegments(file.path).at(-1) ?? file.path, findFiles),
        ...this.#if("imports", () => this.#ofImports(importsOf(this.resolver, file, findFiles))),
      ];
    }
    if (isProse(node) || node.isTest) return inDocuments;
    const { uses, imports } = new UserSearch(this.resolver, node, findFiles).run();
    return [
      ...inDocuments,
      ...this.#wanted(uses).flatMap((use) => this.resolver.edgesOfUse(use)),
      ...this.#ofImports(imports),
      ...this.#if("calls", () => [
        ...this.#dispatchedTo(node, uses),
        ...this.#throughFields(node, uses, findFiles),
        ...this.#constructions(node, findFiles),
      ]),
    ];
  }

  #finderFor(node: Node): FindFiles {
    return (term, near) => {
      const { files, complete } = this.usingFiles.find(node, term, near);
      if (!complete) this.cut.add(node);
      return files;
    };
  }

  /** The links and mentions that go by a name or a path. */
  #inDocuments(name: string, findFiles: FindFiles): Edge[] {
    if (![...this.predicates].some((predicate) => isInProse({ predicate }))) return [];
    return this.#wanted(findFiles(TERMS.uses(name)).flatMap((file) => file.usesOf(name)))
      .filter(isInProse)
      .flatMap((use) => this.resolver.edgesOfUse(use));
  }

  /** From a call to the methods that override what it names. */
  #dispatchedFrom(use: StatedUse): Edge[] {
    const { hierarchy } = this.resolver;
    const { nodes, receiver } = this.resolver.resolveUse(use);
    if (!receiver) return [];
    return nodes
      .flatMap((method) => this.#noting(method, hierarchy.overriders(method)))
      .filter((overrider) => hierarchy.canHave(receiver, overrider))
      .map((overrider) => edgeOf(use, overrider, "dispatch"));
  }

  /** To a method from the calls that name what it overrides. */
  #dispatchedTo(method: Node, uses: StatedUse[]): Edge[] {
    const { hierarchy } = this.resolver;
    const bases = hierarchy.allOverridden(method);
    if (bases.size === 0) return [];
    return this.#wanted(uses).flatMap((use) => {
      const { nodes, receiver } = this.resolver.resolveUse(use);
      const reaches = receiver && nodes.some((node) => bases.has(node)) && hierarchy.canHave(receiver, method);
      return reaches ? [edgeOf(use, method, "dispatch")] : [];
    });
  }

  /** To a function from the calls of the fields that it is put into. */
  #throughFields(node: Node, uses: StatedUse[], findFiles: FindFiles): Edge[] {
    if (node.kind !== "function") return [];
    const { slots } = this.resolver;
    const mentioning = new Set(uses.filter((use) => use.predicate === "references").map(({ user }) => user.file));
    const filled = [...mentioning].flatMap((file) => slots.filledIn(file)).filter(({ filler }) => filler === node);
    return filled.flatMap((slot) =>
      findFiles(TERMS.uses(slot.field))
        .flatMap((file) => file.usesOf(slot.field))
        .filter((use) => slots.isCalledBy(slot, use))
        .map((use) => edgeOf(use, node, "pointer")),
    );
  }

  /** Constructing a type is a call of the type. Whoever asks after the constructor itself must see those calls too. */
  #constructions(node: Node, findFiles: FindFiles): Edge[] {
    const { hierarchy, overloads } = this.resolver;
    const type = this.usingFiles.isStart(node) && isConstructor(node) ? hierarchy.holderOf(node) : undefined;
    if (!type) return [];
    const calls = new UserSearch(this.resolver, type, findFiles).run().uses.filter((use) => use.predicate === "calls");
    return calls.flatMap((use) => {
      const { nodes, rule } = this.resolver.resolveUse(use);
      const chosen = nodes.includes(type) ? overloads.choose(overloads.of(node), use) : [];
      return chosen.includes(node) ? [edgeOf(use, node, chosen.length > 1 ? "overload" : rule)] : [];
    });
  }

  #overriding(subject: Node, object: Node): Edge {
    return { subject, predicate: "overrides", object, rule: this.#ruleOfDeriving(object.parent), line: subject.line };
  }

  #implementing(subject: Node, object: Node): Edge {
    return { subject, predicate: "implements", object, rule: this.#ruleOfDeriving(object), line: subject.line };
  }

  #ruleOfDeriving(base: Node | undefined): Rule {
    if (!base?.file.looksUp("structural-interfaces")) return "type";
    return this.resolver.hierarchy.isWhollyKnown(base) ? "structure" : "member";
  }

  #ofImports(imports: Candidates["imports"]): Edge[] {
    return this.#if("imports", () => imports.flatMap(([file, stated]) => this.resolver.edgesOfImport(file, stated)));
  }

  #wanted(uses: StatedUse[]): StatedUse[] {
    return uses.filter(({ predicate }) => this.predicates.has(predicate));
  }

  #if(predicate: Predicate, edges: () => Edge[]): Edge[] {
    return this.predicates.has(predicate) ? edges() : [];
  }

  #noting(node: Node, { nodes, complete }: Found): Node[] {
    if (!complete) this.cut.add(node);
    return nodes;
  }
}

function containment(subject: Node, object: Node): Edge {
  return { subject, predicate: "contains", object, rule: "nesting", line: object.line };
}
