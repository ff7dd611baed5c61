import { type Expression, isParameter, lastName, RESULT } from "../../model/expressions.ts";
import { DEFAULT_EXPORT } from "../../model/references.ts";
import { type LoadedFiles, moduleLookup } from "./loaded-files.ts";
import { Memo } from "./memo.ts";
import type { Modules } from "./modules.ts";
import { Names } from "./names.ts";
import type { File, Node, StatedUse } from "./nodes.ts";
import { listMember, listResult } from "./standard-types.ts";
import { TERMS } from "./terms.ts";
import {
  best,
  definitionValue,
  distinct,
  either,
  hasSense,
  instanceOf,
  isEnumConstant,
  isFunction,
  isNamedAfterType,
  isType,
  optionsOf,
  type Sense,
  standsForItsValue,
  UNKNOWN_VALUE,
  type Value,
  withRule,
} from "./values.ts";

/** How many declarations deep, and how many in all, one question may lead. They end cycles and hostile files. */
const MAX_DEPTH = 24;
const MAX_STEPS = 1000;

/** Works out what the expressions of lib/model/expressions.ts stand for. */
export class Evaluator {
  readonly names: Names;
  #depth = 0;
  #steps = 0;
  readonly #bases: Memo<Node, Value[]>;
  readonly #owners: Memo<Node, Node | undefined>;

  constructor(
    private readonly loaded: LoadedFiles,
    private readonly modules: Modules,
  ) {
    this.#bases = new Memo(loaded);
    this.#owners = new Memo(loaded);
    this.names = new Names(loaded, modules, this);
  }

  /** `place` is the definition or file in which the expression stands. */
  evaluate(place: Node, expression: Expression, sense: Sense = "value"): Value {
    return this.#guarded(() => this.#evaluate(place, expression, sense));
  }

  member(holder: Value, name: string, sense: Sense): Value {
    if (holder.is === "unknown") return UNKNOWN_VALUE;
    const found = this.#findMember(holder, name, sense);
    if (!("node" in holder)) return found ?? UNKNOWN_VALUE;
    const isInferred = holder.is !== "definition" || (!isType(holder.node) && holder.node.values !== undefined);
    const lacking: Value = { is: "unknown", lackedBy: this.typeOf(holder) };
    return withRule(found ?? lacking, isInferred && holder.rule !== "global" ? "type" : holder.rule);
  }

  /** A module that is used as a value stands for its default export. */
  settle(value: Value): Value {
    if (value.is !== "module") return value;
    const { keys, importer } = value;
    if (this.modules.files(keys, importer).length === 0) return { is: "foreign", name: keys[0]?.split("/").at(-1) };
    return this.names.exported(keys, importer, DEFAULT_EXPORT, "value") ?? value;
  }

  /** What a variable, field or alias holds, through any others. Any other value is itself. */
  contentOf(value: Value): Value {
    if (!("node" in value) || value.is === "bases" || !standsForItsValue(value.node)) return value;
    const { node } = value;
    return this.#guarded(() => this.contentOf(this.settle(this.#held(node))));
  }

  /** The type of the project that a value is, or is an instance of. */
  typeOf(value: Value): Node | undefined {
    const content = this.contentOf(value);
    return "node" in content && isType(content.node) ? content.node : undefined;
  }

  /** The type that a member declared outside it belongs to. */
  ownerOf(node: Node): Node | undefined {
    const { owner, parent, file } = node;
    if (!owner) return undefined;
    return this.#owners.get(node, () => {
      const value = this.evaluate(parent ?? file.root, owner, "type");
      return "node" in value ? value.node : undefined;
    });
  }

  /** The members that are declared outside a type, in its own file or any other. */
  addedTo(type: Node, name?: string): Node[] {
    const elsewhere = this.loaded.find(moduleLookup(TERMS.addsTo(type.name))).files;
    return [...new Set([type.file, ...elsewhere])]
      .flatMap((file) => (name === undefined ? file.definitions : file.named(name)))
      .filter((node) => node.owner && (node.file === type.file || lastName(node.owner) === type.name))
      .filter((node) => this.ownerOf(node) === type);
  }

  /** The members of that name which a type declares itself, wherever it does so. */
  declaredIn(type: Node, name: string): Node[] {
    // What a function defines in its body is a member of nothing, unless it is in an object that it returns.
    const children = type.childrenNamed(name).filter(({ kind }) => !isFunction(type) || kind === "method");
    const isOverloaded = type.file.looksUp("overloads") && children.some(isFunction);
    if (children.length > 0 && !isOverloaded) return children;
    const declared = [...children, ...this.addedTo(type, name)];
    const isFound = declared.length > 0 || type.fields?.has(name);
    // An expression does not say whether it means `Maybe` or `Maybe<T>`.
    const hasNamesake =
      type.file.looksUp("overloaded-types") && (type.parent?.childrenNamed(type.name).length ?? 0) > 1;
    const isWhole = isFound && !type.isPartial && !hasNamesake;
    return [...new Set([...declared, ...(isWhole ? [] : this.#inOtherParts(type, name))])];
  }

  /** What a type says that it extends or implements. */
  basesOf(type: Node): Value[] {
    const baseOf = ({ predicate, target }: StatedUse): Value =>
      this.settle(this.evaluate(type.parent ?? type, target, baseSense(type, predicate)));
    return this.#bases.get(type, () =>
      type.file
        .basesStatedBy(type)
        .map(baseOf)
        .filter((base) => !("node" in base) || base.node !== type),
    );
  }

  /** The base that the block around a method implements: an `impl`, or a class without a name. */
  implementedBy({ implemented, parent, file }: Node): Value | undefined {
    return implemented && this.settle(this.evaluate(parent ?? file.root, implemented, "type"));
  }

  #evaluate(place: Node, expression: Expression, sense: Sense): Value {
    switch (expression.kind) {
      case "unknown":
        return UNKNOWN_VALUE;
      case "name":
        return this.#respelt(place.file, expression.name, (name) => this.#evaluateName(place, name, sense));
      case "definition": {
        const node = place.file.definitions[expression.index];
        return node ? { is: "definition", node, rule: "scope" } : UNKNOWN_VALUE;
      }
      case "member":
        return this.#evaluateMember(place, expression, sense);
      case "within":
        return this.#evaluate(place, expression.of, "value");
      case "instance":
        return instanceOf(this.settle(this.#evaluate(place, expression.of, "type")));
      case "result":
        return this.#result(this.settle(this.#evaluate(place, expression.of, "callee")));
      case "base": {
        const derived = this.#evaluate(place, expression.of, "value");
        return "node" in derived ? { ...derived, is: "bases" } : UNKNOWN_VALUE;
      }
      case "list":
        return { is: "list", element: this.#evaluate(place, expression.of, "value") };
      case "element":
        return this.#element(this.contentOf(this.#evaluate(place, expression.of, "value")));
    }
  }

  #evaluateName(place: Node, name: string, sense: Sense): Value {
    const value = this.#onSelf(place, name, sense) ?? this.names.inFile(place.file, name, sense);
    if (sense !== "callee" || value.is !== "definition" || value.node.kind !== "property") return value;
    // `new Color()` beside the property `Color Color`.
    const type = this.#evaluateName(place, name, "type");
    return type.is === "definition" && (type.node.kind === "class" || type.node.kind === "struct") ? type : value;
  }

  /** What a name means as it is written, or else under another spelling. A getter comes before the field behind it. */
  #respelt(user: File, written: string, find: (name: string) => Value): Value {
    const value = find(written);
    const isField = value.is === "definition" && value.node.kind === "property" && !value.node.isRespelt;
    if (value.is === "definition" && !isField) return value;
    const others = user.declaredNames(written).map(find);
    return others.find((other) => other.is === "definition" && other.node.isRespelt) ?? value;
  }

  #evaluateMember(place: Node, { of, name }: Expression & { kind: "member" }, sense: Sense): Value {
    if (!isParameter(name) || of.kind !== "member" || !isParameter(of.name)) {
      const holder = this.#evaluate(place, of, "value");
      const isField = sense === "value" && holder.is === "instance" && place.file.looksUp("methods-apart");
      const member = this.#respelt(place.file, name, (each) => this.member(holder, each, isField ? "field" : sense));
      return of.kind === "within" && member.is !== "definition"
        ? this.#evaluate(place, { kind: "name", name }, sense)
        : member;
    }
    // A parameter of a callback, whose type is either written in place or has a name.
    const callee = this.settle(this.#evaluate(place, of.of, "value"));
    const inPlace = this.member(callee, of.name + name, sense);
    return inPlace.is === "unknown" ? this.member(this.member(callee, of.name, "value"), name, sense) : inPlace;
  }

  /** A name that needs no `this`, among the members of the types around the place. */
  #onSelf(place: Node, name: string, sense: Sense): Value | undefined {
    if (!place.file.looksUp("implicit-self")) return undefined;
    for (const self of this.#selves(place)) {
      const found = this.#findMember(self, name, sense);
      if (!found || found.is === "foreign" || found.is === "unknown") continue;
      // A property may be named after its type.
      if (sense === "type" && !("node" in found && (isType(found.node) || found.node.kind === "module"))) continue;
      return withRule(found, "node" in self && self.node.kind === "module" ? "scope" : "self");
    }
    return undefined;
  }

  /** What is seen without `this` from a place, nearest first. For `Table::Rep::size`, that is `Rep` and then `Table`. */
  *#selves(place: Node): Generator<Value> {
    const selfIn = (node: Node): Value => ({ is: "instance", node, rule: "self" });
    for (let around: Node | undefined = place; around; around = around.parent) {
      if (isType(around) || around.kind === "module") yield selfIn(around);
      const owner = this.ownerOf(around);
      const self = owner ? selfIn(owner) : this.implementedBy(around);
      if (self) yield self;
      const outer = owner && (owner.parent && isType(owner.parent) ? owner.parent : this.ownerOf(owner));
      if (outer) yield selfIn(outer);
    }
  }

  #element(list: Value): Value {
    if (list.is === "either") return either(list.options.map((option) => this.#element(this.contentOf(option))));
    return list.is === "list" ? list.element : UNKNOWN_VALUE;
  }

  #result(callee: Value): Value {
    if (callee.is === "foreign") {
      // By custom a capital starts the name of a type; what a foreign function returns could be anything.
      return /^\p{Lu}/u.test(callee.name ?? "") ? { is: "foreign", type: callee.name } : UNKNOWN_VALUE;
    }
    if (callee.is === "list-member") return listResult(callee);
    if (callee.is === "either") return either(callee.options.map((option) => this.#result(this.settle(option))));
    if (callee.is === "instance") return this.#findMember(callee, RESULT, "value") ?? UNKNOWN_VALUE;
    if (callee.is !== "definition") return callee.is === "bases" ? callee : UNKNOWN_VALUE;
    const { node, rule } = callee;
    const declared = node.fields?.get(RESULT);
    if (declared && node.kind !== "class") return this.evaluate(node, declared);
    if (isType(node) || node.values === undefined) return { is: "instance", node, rule };
    const result = isFunction(node)
      ? this.#returned(node)
      : this.#guarded(() => this.#result(this.settle(this.#held(node))));
    return rule === "global" ? withRule(result, rule) : result;
  }

  /** An expression does not say which overload it calls, so the result is known only if all agree. */
  #returned(node: Node): Value {
    const overloads = node.file.looksUp("overloads") ? node.parent?.childrenNamed(node.name) : undefined;
    const [result, ...others] = distinct((overloads ?? [node]).filter(isFunction).map((each) => this.#held(each)));
    return result && others.length === 0 ? result : UNKNOWN_VALUE;
  }

  #held(node: Node): Value {
    const { parent, values = [] } = node;
    if (isEnumConstant(node) && parent) return { is: "instance", node: parent, rule: "type" };
    return either(values.map((value) => this.evaluate(parent ?? node, value)));
  }

  /** Undefined when the type and all its bases are known, and lack the member. */
  #findMember(holder: Value, name: string, sense: Sense): Value | undefined {
    switch (holder.is) {
      case "module":
        return this.names.inModule(holder.keys, holder.importer, name, sense);
      case "foreign":
        return isParameter(name) || name === RESULT ? UNKNOWN_VALUE : { is: "foreign", name };
      case "unknown":
        return UNKNOWN_VALUE;
      case "list":
      case "list-member":
        return listMember(holder, name);
      case "either":
        return this.#findInEach(holder.options, name, sense);
    }
    const { node } = holder;
    return this.#guarded(() => {
      const own = holder.is === "bases" ? undefined : this.#ownMember(node, name, sense);
      return own ?? this.#findInAny(standsForItsValue(node) ? [this.#held(node)] : this.basesOf(node), name, sense);
    });
  }

  #findInAny(holders: Value[], name: string, sense: Sense): Value | undefined {
    return best(holders.map((holder) => this.#findMember(holder, name, sense)));
  }

  /** In a union, each option may have a member of its own. */
  #findInEach(options: Value[], name: string, sense: Sense): Value | undefined {
    const found = options.map((option) => this.#findMember(option, name, sense));
    const members = distinct(
      found.filter((value): value is Value => value?.is === "definition" || value?.is === "either"),
    );
    return members.length > 0 ? either(members.flatMap(optionsOf)) : best(found);
  }

  #ownMember(type: Node, name: string, sense: Sense): Value | undefined {
    // The methods of an unnamed class are reached through the type of the variable that holds it.
    const isHidden = (node: Node): boolean => node.implemented !== undefined && standsForItsValue(type) && !node.owner;
    const declared = this.declaredIn(type, name).filter((node) => !isNamedAfterType(node) && !isHidden(node));
    const field = type.fields?.get(name);
    const fitting = declared.filter((node) => hasSense(node, sense));
    // Where methods are apart, a field does not hide an inherited method, nor a method a field.
    const isApart =
      type.file.looksUp("methods-apart") && (field !== undefined || sense === "callee" || sense === "field");
    const candidates = isApart ? declared.filter((node) => fitting.includes(node) || isType(node)) : declared;
    const member = definitionValue(candidates, sense, "type");
    return member ?? (field && !(isApart && sense === "callee") ? this.evaluate(type, field) : undefined);
  }

  /** The members that a type or module gets where it is opened again. */
  #inOtherParts({ file, kind, label }: Node, name: string): Node[] {
    if (!file.looksUp("reopened-types")) return [];
    // Where module keys are namespaces, they are part of a type's name.
    const namespace = (of: File): string | undefined =>
      kind !== "module" && file.looksUp("qualified-names") ? of.stored.references.modules?.[0] : undefined;
    return (this.names.definers(name) ?? [])
      .filter((node) => node.label === `${label}.${name}` && node.file.family === file.family)
      .filter((node) => namespace(node.file) === namespace(file) || file.looksUp("globals"));
  }

  #guarded<Result extends Value | undefined>(work: () => Result): Result | Value {
    if (this.#depth === 0) this.#steps = 0;
    if (this.#depth >= MAX_DEPTH || this.#steps++ >= MAX_STEPS) return UNKNOWN_VALUE;
    this.#depth++;
    try {
      return work();
    } finally {
      this.#depth--;
    }
  }
}

/** A class extends a value; anything else that has a base names a type. */
export function baseSense(subject: Node, predicate: string): Sense {
  return predicate === "extends" && subject.kind === "class" ? "value" : "type";
}
