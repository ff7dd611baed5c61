/**
 * Decides whether an expression that ends in the target's word means the target. It says "other" only on evidence:
 * a line that is wrongly listed costs a glance, and one that is wrongly left out breaks a rename.
 */

import { type Expression, lastName, startOf } from "../../model/expressions.ts";
import { EVERY_NAME, type Import } from "../../model/references.ts";
import { confidenceOf, type File, type Node } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { PASSES_MEMBERS_ON } from "../graph/standard-types.ts";
import { nameSegments } from "../graph/terms.ts";
import { isFunction, isMember, isType, type Sense, type Value } from "../graph/values.ts";
import { isOnlyType, type Target } from "./target.ts";

/**
 * - `target`: by scope, import or type.
 * - `unknown`: the files do not say, or the name is missing from its module or type, as after half a rename.
 * - `outside`: something that is not this project's, though another project may publish it.
 * - `other`: something else of this project's.
 */
export type Meaning = "target" | "unknown" | "outside" | "other";

/** The keys of `./cart` and of `@/cart`. Those of npm's and Go's packages start with a folder that no project has. */
const KEY_OF_PATH = /^\/(?!node_modules\/|go\.mod\/)/;
const KEY_OF_ALIAS = /^\/node_modules\/(?:[~#$]|@\/)/;
const KEY_OF_SCOPED_PACKAGE = /^\/node_modules\/(@[^/]+(?:\/[^/]+)?)/;

/** How many variables that only pass a value on are looked through. */
const MAX_HOPS = 3;

export class Meanings {
  constructor(
    private readonly resolver: Resolver,
    private readonly target: Target,
  ) {}

  ofDefinition(node: Node): Meaning {
    if (this.target.is(node)) return "target";
    return this.#isRelated(node) || this.#holdsTarget(node, MAX_HOPS) ? "unknown" : "other";
  }

  ofImport(file: File, stated: Import): Meaning {
    const { evaluator } = this.resolver;
    const value = evaluator.names.imported(stated, file, "value");
    const known = this.#ofValue(value);
    if (known) return known;
    if (value.is === "unknown") return "unknown";
    const { isUndefined, qualifier } = this.target;
    if (evaluator.settle(value).is !== "foreign") return isUndefined ? "unknown" : "other";
    const isAskedFor = isUndefined && (!qualifier || stated.module.flatMap(nameSegments).includes(qualifier));
    return isAskedFor || this.#mayBeOwnModule(stated, file) ? "unknown" : "outside";
  }

  ofExpression(place: Node, expression: Expression, sense: Sense): Meaning {
    const value = this.resolver.evaluator.evaluate(place, expression, sense);
    if (expression.kind === "member" && expression.of.kind !== "within")
      return this.#ofMember(place, expression, value, sense);
    return this.#ofValue(value) ?? this.#ofName(place.file, lastName(expression) ?? "");
  }

  /** A name that is neither imported nor defined where it is used: one of the language's own, or a broken use. */
  isUnbound(place: Node, name: string): boolean {
    const { evaluator } = this.resolver;
    const value = evaluator.settle(evaluator.evaluate(place, { kind: "name", name }));
    return value.is === "foreign" && !place.file.bindings.has(name);
  }

  /** Undefined unless the value is a definition or a module that the word can be said to name. */
  #ofValue(raw: Value): Meaning | undefined {
    const { evaluator, modules } = this.resolver;
    if (raw.is === "module" && modules.files(raw.keys, raw.importer).some(({ root }) => this.target.is(root))) {
      return "target";
    }
    const value = evaluator.settle(raw);
    if (value.is !== "definition") return undefined;
    if (confidenceOf(value.rule) === "by_name") return "unknown";
    // A field or an export may hold a definition of another name. That says nothing of what it is itself.
    return this.target.is(value.node) || value.node.name === this.target.word
      ? this.ofDefinition(value.node)
      : undefined;
  }

  #ofName(file: File, name: string): Meaning {
    const imports = (file.bindings.get(name) ?? []).map((stated) => this.ofImport(file, stated));
    const [first] = imports;
    if (first) return imports.find((meaning) => meaning !== "outside" && meaning !== "other") ?? first;
    // A name that neither the file nor its language provides gets there in a way that is not known.
    const isUnaccounted = file.stored.references.builtins?.includes(name) === false && this.#sharesFamily(file);
    return this.target.isUndefined || this.#seesUnnamedModules(file) || isUnaccounted ? "unknown" : "outside";
  }

  #sharesFamily({ family }: File): boolean {
    return this.target.inCode.some((root) => root.file.family === family);
  }

  #ofMember(place: Node, { of, name }: Expression & { kind: "member" }, value: Value, sense: Sense): Meaning {
    const { evaluator, modules } = this.resolver;
    const raw = evaluator.evaluate(place, of);
    const holder = evaluator.contentOf(evaluator.settle(raw));
    const known = this.#ofValue(value);
    if (holder.is === "either" && known !== "target") {
      const meanings = holder.options.map((option) => this.#ofValue(evaluator.member(option, name, "value")));
      return meanings.every((meaning) => meaning === "other") ? "other" : "unknown";
    }
    // `tools.load` is a member of its own, even where it holds the function `load`.
    if (known === "target" && isAtTop(value) && raw.is !== "module") return "unknown";
    if (known === "other" && this.#passesThroughUnion(place, of)) return "unknown";
    if (known) return known;
    // `$this->copy` is a property, even one that nothing declares.
    const isRead = sense === "value" && holder.is === "instance" && place.file.looksUp("methods-apart");
    if (isRead && !this.target.isUndefined && this.target.inCode.every(isFunction)) return "other";
    if (raw.is === "module" && modules.files(raw.keys, raw.importer).length > 0) {
      return value.is === "unknown" || this.target.isUndefined ? "unknown" : "other";
    }
    if (holder.is === "list") return this.#mayBeAdded(place.file) ? "unknown" : "other";
    if (holder.is === "foreign") return this.#ofForeignMember(place.file, of, holder);
    return holder.is === "instance" && !this.target.mayBeMember ? "other" : "unknown";
  }

  /** The evaluator follows only one of a union's types to a member. */
  #passesThroughUnion(place: Node, expression: Expression): boolean {
    if (!("of" in expression)) return false;
    const { evaluator } = this.resolver;
    const holder = evaluator.contentOf(evaluator.settle(evaluator.evaluate(place, expression.of)));
    return holder.is === "either" || this.#passesThroughUnion(place, expression.of);
  }

  #ofForeignMember(file: File, of: Expression, holder: Value & { is: "foreign" }): Meaning {
    const imports = file.bindings.get(lastName(startOf(of)) ?? "") ?? [];
    if (imports.some((stated) => this.#mayBeOwnModule(stated, file))) return "unknown";
    const { isUndefined, mayBeMember, qualifier } = this.target;
    if (isUndefined && qualifier !== undefined && [lastName(of), holder.name, holder.type].includes(qualifier)) {
      return "unknown";
    }
    if (holder.name !== undefined && imports.length > 0 && isNameChain(of)) return "outside";
    const isOpaque = holder.type === undefined ? !isNameChain(of) : this.#mayHaveTarget(holder.type);
    const mayBeOurs = imports.length === 0 && isNameChain(of) && this.#seesUnnamedModules(file);
    return (mayBeMember && isOpaque) || mayBeOurs || this.#mayBeAdded(file) ? "unknown" : "outside";
  }

  /** A value of a type from outside may be of ours that derives from it, as a caught `Error` is. */
  #mayHaveTarget(foreignType: string): boolean {
    const { evaluator, hierarchy } = this.resolver;
    const holders = this.target.inCode.filter(isMember).flatMap((member) => hierarchy.holderOf(member) ?? []);
    const types = holders.flatMap((holder) => [...hierarchy.ancestors(holder).keys()]);
    const bases = types.flatMap((type) => evaluator.basesOf(type));
    return (
      PASSES_MEMBERS_ON.test(foreignType) || bases.some((base) => base.is === "foreign" && base.name === foreignType)
    );
  }

  /**
   * An import that leads to no file is a package's, unless it is spelt as this project's own: by a path, by an alias
   * such as `@/cart` that only a bundler knows, or with the name of the target's file.
   */
  #mayBeOwnModule({ module: keys }: Import, importer: File): boolean {
    if (this.resolver.modules.files(keys, importer).length > 0) return false;
    // Where every module is named from the top, as Java's are, a leading slash is no sign of a path.
    if (keys.every((key) => KEY_OF_PATH.test(key)) && !importer.looksUp("qualified-names")) return true;
    if (keys.some((key) => KEY_OF_ALIAS.test(key))) return true;
    if (keys.some((key) => this.#isUndeclaredPackage(key))) return true;
    // `import static ferry.SignalsKt.horn` starts in the target's package.
    const packages = this.target.inCode.flatMap(({ file }) => file.stored.references.modules ?? []);
    if (keys.some((key) => packages.includes(key.slice(0, key.lastIndexOf("/"))))) return true;
    const last = new Set(keys.map((key) => key.slice(key.lastIndexOf("/") + 1)));
    return packages.some((own) => last.has(own.slice(own.lastIndexOf("/") + 1)));
  }

  /** `@shop/cart` is some tool's alias, if the project lists its dependencies and that is none of them. */
  #isUndeclaredPackage(key: string): boolean {
    const name = KEY_OF_SCOPED_PACKAGE.exec(key)?.[1];
    const isListed = (each: string): boolean => this.resolver.evaluator.names.definers(each)?.length !== 0;
    return name !== undefined && !isListed(name) && (isListed("dependencies") || isListed("devDependencies"));
  }

  /** Whether a name can reach this file from the target's without an import that names it. */
  #seesUnnamedModules(file: File): boolean {
    const roots = this.target.inCode.filter((root) => root.file.family === file.family);
    if (roots.length === 0) return false;
    const isScript = (each: File): boolean => each.imports.length === 0 && each.exports.size === 0;
    const hasLooseScopes = file.looksUp("globals") || file.looksUp("implicit-self") || file.looksUp("qualified-names");
    return (
      hasLooseScopes || file.bindings.has(EVERY_NAME) || (isScript(file) && roots.some((root) => isScript(root.file)))
    );
  }

  /** Whether the project may add the target to something from outside: as an extension method, or to `window`. */
  #mayBeAdded(file: File): boolean {
    if (file.looksUp("declared-globals")) return this.target.isGlobal;
    return (
      file.looksUp("extension-methods") && (this.target.isUndefined || this.target.inCode.some(({ owner }) => owner))
    );
  }

  /** Whether renaming the target may have to rename this definition too, as when one takes the other's place. */
  #isRelated(node: Node): boolean {
    // `declare module "./cart" { interface Cart { … } }` adds to another file's interface.
    if (node.kind === "interface" && node.parent?.kind === "module" && node.file.looksUp("declared-globals")) {
      return this.target.inCode.some((root) => root.file.family === node.file.family && isType(root));
    }
    // A type and a value may share a name.
    if (!isMember(node)) return this.target.inCode.some((root) => root.file === node.file && root.label === node.label);
    const { hierarchy } = this.resolver;
    const members = this.target.inCode.filter((root) => isMember(root) && root.file.family === node.file.family);
    if (members.length === 0) return false;
    // The member of an object that has no type of its own may be there to satisfy any.
    const holder = hierarchy.holderOf(node);
    if (!holder) return true;
    const bases = this.#declarationsOf(node);
    const sharesBase = (root: Node): boolean => this.#declarationsOf(root).some((base) => bases.includes(base));
    return members.some((root) => sharesBase(root) || this.#mayStandFor(hierarchy.holderOf(root), holder));
  }

  /** Whether a value of one type has all the members of another, and so may be what a `T extends Other` holds. */
  #mayStandFor(type: Node | undefined, other: Node): boolean {
    if (!type || !isOnlyType(other) || !other.file.looksUp("structural-types")) return false;
    const { evaluator, hierarchy } = this.resolver;
    const wanted = [...hierarchy.ancestors(other).keys()].flatMap(({ children }) => children);
    const instance: Value = { is: "instance", node: type, rule: "type" };
    return wanted.every(({ name }) => evaluator.member(instance, name, "value").is === "definition");
  }

  /** A member, and the members of its name in the types that its own derives from or satisfies. */
  #declarationsOf(member: Node): Node[] {
    const { evaluator, hierarchy } = this.resolver;
    const holder = hierarchy.holderOf(member);
    const types = holder ? [...hierarchy.ancestors(holder).keys()] : [];
    return [
      member,
      ...hierarchy.allOverridden(member),
      ...types.flatMap((type) => evaluator.declaredIn(type, member.name)),
    ];
  }

  /** `const load = store.load` is the target under its own name. */
  #holdsTarget(node: Node, hops: number): boolean {
    if (hops === 0 || isFunction(node)) return false;
    const { evaluator } = this.resolver;
    return (node.values ?? []).some((expression) => {
      if (
        expression.kind === "member" &&
        expression.name === this.target.word &&
        startOf(expression).kind === "unknown"
      ) {
        return true;
      }
      const value = evaluator.settle(evaluator.evaluate(node.parent ?? node, expression));
      return value.is === "definition" && (this.target.is(value.node) || this.#holdsTarget(value.node, hops - 1));
    });
  }
}

function isAtTop(value: Value): boolean {
  return value.is === "definition" && value.node.parent?.kind === "file" && !isMember(value.node) && !value.node.owner;
}

/** `os.path`, but not `open().file`. */
function isNameChain(expression: Expression): boolean {
  return expression.kind === "name" || (expression.kind === "member" && isNameChain(expression.of));
}
