import { type Expression, lastName } from "../../model/expressions.ts";
import type { Evaluator } from "./evaluator.ts";
import type { LoadedFiles } from "./loaded-files.ts";
import { Memo } from "./memo.ts";
import { shareModule } from "./modules.ts";
import type { File, Node } from "./nodes.ts";
import { TERMS } from "./terms.ts";
import { isConstructor, isMember, isType, type Value } from "./values.ts";

/** The files read in search of a type's direct subtypes, or of the types that have an interface's method. */
const MAX_DERIVING_FILES = 200;

/** Some definitions, and whether there may be more than were looked for. */
export interface Found {
  nodes: Node[];
  complete: boolean;
}

/** Which types derive from which, and which methods take the place of which. */
export class Hierarchy {
  readonly #ancestors: Memo<Node, Map<Node, number>>;
  readonly #overridden: Memo<Node, Node[]>;
  readonly #overriders: Memo<Node, Found>;

  constructor(
    private readonly loaded: LoadedFiles,
    private readonly evaluator: Evaluator,
  ) {
    this.#ancestors = new Memo(loaded);
    this.#overridden = new Memo(loaded);
    this.#overriders = new Memo(loaded);
  }

  /** The type that a member belongs to. A method of an unnamed class belongs to none. */
  holderOf(member: Node): Node | undefined {
    const { parent } = member;
    if (member.owner) return this.evaluator.ownerOf(member);
    return parent && isType(parent) && !member.implemented ? parent : undefined;
  }

  /** The type itself and all that it says it derives from, each with its distance, nearest first. */
  ancestors(type: Node): Map<Node, number> {
    return this.#ancestors.get(type, () => {
      const distances = new Map([[type, 0]]);
      for (const [each, distance] of distances) {
        for (const base of this.#directBases(each)) if (!distances.has(base)) distances.set(base, distance + 1);
      }
      return distances;
    });
  }

  /** Whether a value of the type `receiver` can be one that has this member. */
  canHave(receiver: Node, member: Node): boolean {
    const holder = this.holderOf(member);
    if (holder && isStructural(receiver)) return holder === receiver || this.satisfies(holder, receiver);
    const types = [holder, ...this.#typesIn([this.evaluator.implementedBy(member)])];
    return types.some((type) => type && this.ancestors(type).has(receiver));
  }

  /** The methods whose place this one takes: the nearest along each line of bases. */
  overridden(method: Node): Node[] {
    if (!isMember(method) || isConstructor(method)) return [];
    return this.#overridden.get(method, () => {
      const holder = this.holderOf(method);
      if (method.file.looksUp("structural-interfaces")) return holder ? this.#required(holder, method.name) : [];
      const implemented = this.evaluator.implementedBy(method);
      const queue = new Set(implemented ? this.#typesIn([implemented]) : holder ? this.#directBases(holder) : []);
      const found: Node[] = [];
      for (const base of queue) {
        const same = replacedBy(method, this.evaluator.declaredIn(base, method.name));
        if (same) found.push(same);
        else for (const next of this.#directBases(base)) queue.add(next);
      }
      return found;
    });
  }

  /** All the methods through which a call can reach this one. */
  allOverridden(method: Node): Set<Node> {
    const all = new Set(this.overridden(method));
    for (const each of all) for (const base of this.overridden(each)) all.add(base);
    all.delete(method);
    return all;
  }

  /** The methods that take this one's place, at any distance. */
  overriders(method: Node): Found {
    const holder = isMember(method) && !isConstructor(method) && !method.hidden ? this.holderOf(method) : undefined;
    const isRequired = method.parent !== undefined && isStructural(method.parent);
    if (!isRequired && (!holder || method.file.looksUp("structural-interfaces"))) return { nodes: [], complete: true };
    return this.#overriders.get(method, () => {
      // The definitions of a rare name come in one round trip, where subtypes take one for each level.
      const rare = this.evaluator.names.definers(method.name);
      const { nodes, complete } = rare
        ? { nodes: rare, complete: true }
        : holder && !isRequired
          ? this.#inSubtypes(holder, method.name)
          : this.#definitions(TERMS.defines(method.name), method.name);
      const overrides = (node: Node): boolean =>
        node.file.family === method.file.family && this.allOverridden(node).has(method);
      return { nodes: nodes.filter(overrides), complete };
    });
  }

  /** The interfaces that a type implements without saying so. */
  interfacesOf(type: Node): Node[] {
    if (!type.file.looksUp("structural-interfaces") || !isType(type) || isStructural(type)) return [];
    const names = [...this.ancestors(type).keys()]
      .flatMap((each) => this.evaluator.addedTo(each))
      .map(({ name }) => name);
    const declaring = [...new Set(names)].flatMap((name) => this.#definitions(TERMS.requires(name), name).nodes);
    const interfaces = new Set(declaring.flatMap(({ parent }) => (parent && isStructural(parent) ? [parent] : [])));
    // An interface may also be made of others alone.
    for (const each of interfaces)
      for (const wider of this.#subtypes(each).nodes) if (isStructural(wider)) interfaces.add(wider);
    return [...interfaces].filter((each) => this.satisfies(type, each));
  }

  /** The types that implement an interface without saying so. */
  implementersOf(type: Node): Found {
    const [method] = isStructural(type) ? this.#methodsOf(type).sort((a, b) => b.name.length - a.name.length) : [];
    if (!method) return { nodes: [], complete: true };
    // The longest name is likely to be the rarest.
    const { nodes, complete } = this.#definitions(TERMS.defines(method.name), method.name);
    const types = new Set(nodes.flatMap((node) => this.holderOf(node) ?? []));
    // A type also has the methods of those that it embeds.
    for (const each of types) for (const outer of this.#subtypes(each).nodes) types.add(outer);
    return { nodes: [...types].filter((each) => !isStructural(each) && this.satisfies(each, type)), complete };
  }

  /** Whether a type has every method that the project declares for an interface. */
  satisfies(type: Node, contract: Node): boolean {
    const required = this.#methodsOf(contract);
    const has = (wanted: Node): boolean => {
      const found = this.evaluator.member({ is: "instance", node: type, rule: "type" }, wanted.name, "callee");
      if (found.is !== "definition" || (wanted.hidden && !shareModule(wanted.file, found.node.file))) return false;
      return signatureOf(found.node) === signatureOf(wanted) && resultOf(found.node) === resultOf(wanted);
    };
    return required.length > 0 && type.file.family === contract.file.family && required.map(has).every(Boolean);
  }

  /** Whether all the methods of an interface are known, since it embeds none from outside the project. */
  isWhollyKnown(contract: Node): boolean {
    const bases = [...this.ancestors(contract).keys()].flatMap((each) => this.evaluator.basesOf(each));
    return bases.every((base) => "node" in base);
  }

  #methodsOf(contract: Node): Node[] {
    return [...this.ancestors(contract).keys()].flatMap(({ children }) => children.filter(isMember));
  }

  /** The methods of that name in the interfaces that a type satisfies. */
  #required(type: Node, name: string): Node[] {
    if (isStructural(type)) return [];
    const declared = this.#definitions(TERMS.requires(name), name).nodes;
    return declared.filter(({ parent }) => parent && isStructural(parent) && this.satisfies(type, parent));
  }

  #directBases(type: Node): Node[] {
    return this.#typesIn(this.evaluator.basesOf(type));
  }

  #typesIn(values: (Value | undefined)[]): Node[] {
    return values.flatMap((value) => {
      if (!value || !("node" in value)) return [];
      return this.evaluator.typeOf(value) ?? value.node;
    });
  }

  /** The definitions of a name in the files of the type's subtypes, at any distance. */
  #inSubtypes(type: Node, name: string): Found {
    const types = new Set([type]);
    const files = new Set<File>();
    let complete = true;
    for (const each of types) {
      const direct = this.#subtypes(each);
      for (const subtype of direct.nodes) types.add(subtype);
      for (const file of direct.files) files.add(file);
      complete &&= direct.complete;
    }
    const added = [...types].flatMap((each) => this.evaluator.declaredIn(each, name));
    return { nodes: [...new Set([...[...files].flatMap((file) => file.named(name)), ...added])], complete };
  }

  /** The types that name this one as a base, and the files that may. */
  #subtypes(type: Node): Found & { files: File[] } {
    const found = this.loaded.find({ terms: [TERMS.derivesFrom(type.name)], limit: MAX_DERIVING_FILES });
    const files = [...new Set([type.file, ...found.files])];
    const isNamed = (base: Expression, file: File): boolean => {
      const name = lastName(base);
      if (name === undefined) return file === type.file;
      return name === type.name || (file.bindings.get(name) ?? []).some((stated) => stated.name === type.name);
    };
    const nodes = files
      .flatMap(({ definitions }) => definitions.filter(isType))
      .filter((node) => node.file.basesStatedBy(node).some(({ target }) => isNamed(target, node.file)))
      .filter((node) => this.#directBases(node).includes(type));
    return { nodes, files, complete: found.complete };
  }

  #definitions(term: number, name: string): Found {
    const { files, complete } = this.loaded.find({ terms: [term], limit: MAX_DERIVING_FILES });
    return { nodes: files.flatMap((file) => file.named(name)), complete };
  }
}

/** Whether it is an interface that types implement without saying so. */
export function isStructural({ kind, file }: Node): boolean {
  return kind === "interface" && file.looksUp("structural-interfaces");
}

/** Which of a base's members of the same name a method takes the place of. */
function replacedBy(method: Node, declared: Node[]): Node | undefined {
  const members = declared.filter(
    (each) => isMember(each) && !each.hidden && (each.kind === "method" || method.kind === "method"),
  );
  if (!method.file.looksUp("overloads")) return members.at(-1);
  const methods = members.filter(({ kind }) => kind === method.kind);
  const own = typeNames(method);
  // A type parameter of the base, which is unknown here, stands for any type.
  const fits = (base: Node): boolean => {
    const names = typeNames(base);
    return !own || !names || (names.length === own.length && names.every((name, at) => !name || name === own[at]));
  };
  return methods.find((base) => signatureOf(base) === signatureOf(method)) ?? methods.find(fits);
}

/** The types of a function's parameters by their own names, which are the same in every file. */
export function signatureOf(node: Node): string | undefined {
  return typeNames(node)?.join();
}

function typeNames({ parameters, file }: Node): string[] | undefined {
  return parameters?.types?.map((type) => typeName(type, file));
}

function resultOf({ values: [value] = [], file }: Node): string {
  return value ? typeName(value, file) : "";
}

function typeName(type: Expression, file: File): string {
  if (type.kind === "definition") return file.node(type.index).name;
  if (type.kind === "list") return `${typeName(type.of, file)}[]`;
  return type.kind === "instance" ? typeName(type.of, file) : (lastName(type) ?? "");
}
