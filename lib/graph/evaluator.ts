import { BASE, definitionIndex, INSTANCE, RESULT, UNKNOWN } from "../model/expressions.ts";
import { DEFAULT_EXPORT, type Use } from "../model/references.ts";
import type { Library } from "./library.ts";
import { Memo } from "./memo.ts";
import { type Modules, moduleRequest } from "./modules.ts";
import { Names } from "./names.ts";
import type { File, Node } from "./nodes.ts";
import { lastPart, TERMS } from "./terms.ts";
import {
  best,
  definitionValue,
  FOREIGN_VALUE,
  isType,
  type Sense,
  UNKNOWN_VALUE,
  type Value,
  withRule,
} from "./values.ts";

/** How many declarations deep, and how many in all, one question may lead. They end cycles and hostile files. */
const MAX_DEPTH = 24;
const MAX_STEPS = 1000;

/** Works out what the expressions of lib/model/references.ts stand for. */
export class Evaluator {
  readonly names: Names;
  #depth = 0;
  #steps = 0;
  readonly #bases: Memo<Node, Value[]>;

  constructor(
    private readonly library: Library,
    private readonly modules: Modules,
  ) {
    this.#bases = new Memo(library);
    this.names = new Names(library, modules, this);
  }

  /** `place` is the definition or file in which the expression stands. */
  evaluate(place: Node, expression: string, sense: Sense = "value"): Value {
    return this.#guarded(() => {
      const parts = expression.split(" ");
      const senseAt = (index: number): Sense => {
        if (index === parts.length - 1) return sense;
        return parts[index + 1] === INSTANCE ? "type" : "value";
      };
      let value = this.#start(place, parts[0] ?? UNKNOWN, senseAt(0));
      for (let index = 1; index < parts.length; index++) {
        value = this.#step(value, parts[index] ?? UNKNOWN, senseAt(index));
      }
      return value;
    });
  }

  member(holder: Value, name: string, sense: Sense): Value {
    if (holder.is === "module") return this.names.inModule(holder.keys, holder.importer, name, sense);
    if (holder.is === "foreign") return { is: "foreign", name };
    if (holder.is === "unknown") return holder;
    const found = this.#findMember(holder, name, sense) ?? UNKNOWN_VALUE;
    const isInferred = holder.is !== "definition" || (!isType(holder.node) && holder.node.value !== undefined);
    return withRule(found, isInferred && holder.rule !== "global" ? "type" : holder.rule);
  }

  /** A module that is used as a value stands for its default export. */
  settle(value: Value): Value {
    if (value.is !== "module") return value;
    const { keys, importer } = value;
    if (this.modules.files(keys, importer).length === 0) return { is: "foreign", name: keys[0]?.split("/").at(-1) };
    return this.names.exported(keys, importer, DEFAULT_EXPORT, "value") ?? value;
  }

  /** The type that a member declared outside it belongs to. */
  ownerOf(node: Node): Node | undefined {
    const owner = node.owner && this.evaluate(node.file.root, node.owner, "type");
    return owner && "node" in owner ? owner.node : undefined;
  }

  /** The members that are declared outside a type, in its own file or any other. */
  addedTo(type: Node, name?: string): Node[] {
    const elsewhere = this.library.find(moduleRequest(TERMS.addsTo(type.name))).files;
    const files = [...new Set([type.file, ...elsewhere])];
    return files
      .flatMap((file) => (name === undefined ? file.definitions : file.named(name)))
      .filter((node) => node.owner && (node.file === type.file || lastPart(node.owner) === type.name))
      .filter((node) => this.ownerOf(node) === type);
  }

  #start(place: Node, start: string, sense: Sense): Value {
    if (start === UNKNOWN) return UNKNOWN_VALUE;
    const index = definitionIndex(start);
    if (index !== undefined) {
      const node = place.file.definitions[index];
      return node ? { is: "definition", node, rule: "scope" } : UNKNOWN_VALUE;
    }
    if (place.file.looksUp("implicit-self")) {
      for (let around: Node | undefined = place; around; around = around.parent) {
        const type = isType(around) || around.kind === "module" ? around : this.ownerOf(around);
        const found = type && this.#findMember({ is: "instance", node: type, rule: "self" }, start, sense);
        if (found && "node" in found) return withRule(found, type.kind === "module" ? "scope" : "self");
      }
    }
    return this.names.inFile(place.file, start, sense);
  }

  #step(value: Value, step: string, sense: Sense): Value {
    if (step === INSTANCE) return this.#instance(this.settle(value));
    if (step === RESULT) return this.#result(this.settle(value));
    if (step === BASE) return "node" in value ? { ...value, is: "bases" } : UNKNOWN_VALUE;
    return this.member(value, step, sense);
  }

  #instance(type: Value): Value {
    if (type.is === "foreign")
      return /^(any|unknown|object|auto|dynamic|mixed)$/i.test(type.name ?? "") ? UNKNOWN_VALUE : FOREIGN_VALUE;
    return "node" in type ? { ...type, is: "instance" } : UNKNOWN_VALUE;
  }

  #result(callee: Value): Value {
    // By custom a capital starts the name of a type; what a foreign function returns could be anything.
    if (callee.is === "foreign") return /^\p{Lu}/u.test(callee.name ?? "") ? FOREIGN_VALUE : UNKNOWN_VALUE;
    if (callee.is === "bases") return callee;
    if (callee.is !== "definition") return UNKNOWN_VALUE;
    const { node, rule } = callee;
    if (isType(node) || node.value === undefined) return { is: "instance", node, rule };
    const held = this.#held(node);
    const isCallable = node.kind === "function" || node.kind === "method";
    const result = isCallable ? held : this.#guarded(() => this.#result(this.settle(held)));
    return rule === "global" ? withRule(result, rule) : result;
  }

  #held(node: Node): Value {
    return node.value === undefined ? UNKNOWN_VALUE : this.evaluate(node.parent ?? node, node.value);
  }

  /** Undefined when the type and all its bases are known, and lack the member. */
  #findMember(holder: Value, name: string, sense: Sense): Value | undefined {
    if (!("node" in holder)) return holder.is === "module" ? this.member(holder, name, sense) : holder;
    const { node } = holder;
    return this.#guarded(() => {
      const own = holder.is === "bases" ? undefined : this.#ownMember(node, name, sense);
      if (own) return own;
      const standsForItsValue = node.value !== undefined && node.kind !== "function" && node.kind !== "method";
      const sources = standsForItsValue ? [this.#held(node)] : this.#basesOf(node);
      return best(sources.map((source) => this.#findMember(source, name, sense)));
    });
  }

  #ownMember(type: Node, name: string, sense: Sense): Value | undefined {
    // What a function defines in its body is a member of nothing, unless it is in an object that it returns.
    const isCode = type.kind === "function" || type.kind === "method";
    const children = type.childrenNamed(name).filter(({ kind }) => !isCode || kind === "method");
    const field = type.fields?.get(name);
    const declared = definitionValue(children.length > 0 ? children : this.addedTo(type, name), sense, "type");
    if (declared) return declared;
    return field ? this.evaluate(type, field) : definitionValue(this.#inOtherParts(type, name), sense, "type");
  }

  /** The members that a type or module gets where it is opened again. */
  #inOtherParts({ file, kind, label }: Node, name: string): Node[] {
    if (!file.looksUp("reopened-types")) return [];
    // Where module keys are namespaces, they are part of a type's name.
    const namespace = (of: File): string | undefined =>
      kind !== "module" && file.looksUp("qualified-names") ? of.stored.references.modules?.[0] : undefined;
    return this.names
      .definers(name)
      .filter((node) => node.label === `${label}.${name}` && node.file.family === file.family)
      .filter((node) => namespace(node.file) === namespace(file));
  }

  #basesOf(type: Node): Value[] {
    const baseOf = ([, predicate, target]: Use): Value =>
      this.settle(this.evaluate(type.parent ?? type, target, baseSense(type, predicate)));
    return this.#bases.get(type, () =>
      type.file
        .usesBy(type)
        .filter(([, predicate]) => predicate === "extends" || predicate === "implements")
        .map(baseOf)
        .filter((base) => !("node" in base) || base.node !== type),
    );
  }

  #guarded<Result extends Value | undefined>(work: () => Result): Result | Value {
    if (this.#depth === 0) this.#steps = 0;
    if (this.#depth >= MAX_DEPTH || this.#steps++ >= MAX_STEPS) return UNKNOWN_VALUE;
    this.#depth++;
    const result = work();
    this.#depth--;
    return result;
  }
}

/** A class extends a value; anything else that has a base names a type. */
export function baseSense(subject: Node, predicate: string): Sense {
  return predicate === "extends" && subject.kind === "class" ? "value" : "type";
}
