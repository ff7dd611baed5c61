import type { Expression } from "../../model/expressions.ts";
import type { Evaluator } from "./evaluator.ts";
import { type Hierarchy, signatureOf } from "./hierarchy.ts";
import type { Node, StatedUse } from "./nodes.ts";
import { isFunction, isNamedAfterType, isType, type Value } from "./values.ts";

/** The types that literals have, as most languages spell them. A number converts to those after it. */
const NUMBERS = [
  /^(?:char|character)$/i,
  /^(?:int|integer|int32|short|byte)$/i,
  /^(?:long|int64)$/i,
  /^float$/i,
  /^double$/i,
];
const PLAIN_TYPES = [...NUMBERS, /^string$/i, /^(?:bool|boolean)$/i];
/** The foreign types that a plain value is an instance of too. */
const ABOVE_PLAIN = /^(?:number|charsequence|comparable|serializable|string_view|size_t|decimal|anyval|anyref)$/i;

/** How well an argument fits a parameter: a higher number is closer. `undefined` is "perhaps". */
type Fit = number | undefined;
const NO_FIT = 0;
const FITS_ANYTHING = 1;
const SAME_TYPE = 100;

interface Candidate {
  node: Node;
  types: Expression[];
  fits: Fit[];
}

/** Whether a function can be called with so many arguments, as far as is known. */
export function takesArguments({ parameters }: Node, count: number | undefined): boolean {
  return !parameters || count === undefined || (parameters.least <= count && count <= parameters.most);
}

/** Chooses among the functions of one name by the arguments of a call. */
export class Overloads {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly hierarchy: Hierarchy,
  ) {}

  /** A function with its overloads: those beside it, and those that its type inherits and does not override. */
  of(node: Node): Node[] {
    const { file, kind } = node;
    if (hasRivals(node)) {
      const rivals = file.named(node.name).filter((each) => each.kind === kind && each.label === node.label);
      // A type's own method comes before those of its traits.
      return orAll(rivals, ({ implemented }) => !implemented);
    }
    if (!isFunction(node) || !file.looksUp("overloads")) return [node];
    const holder = this.hierarchy.holderOf(node);
    if (!holder) {
      const beside = node.parent?.childrenNamed(node.name) ?? [];
      return beside.filter((each) => each.kind === kind && each.label === node.label);
    }
    const types = isNamedAfterType(node) ? [holder] : [...this.hierarchy.ancestors(holder).keys()];
    const all = types.flatMap((type) => this.evaluator.declaredIn(type, node.name)).filter(isFunction);
    const replaced = new Set(all.length > 1 ? all.flatMap((each) => [...this.hierarchy.allOverridden(each)]) : []);
    const isRepeated = (each: Node, at: number): boolean =>
      all.slice(0, at).some((near) => this.#isFromOtherType(near, each) && signatureOf(near) === signatureOf(each));
    const distinct = all.filter((each, at) => !replaced.has(each) && !isRepeated(each, at));
    return distinct.length > 0 ? distinct : [node];
  }

  /** The overloads that a call may mean, where its name leads to `node`. */
  calledBy(use: StatedUse, node: Node): Node[] {
    const { argumentCount: count } = use;
    const type = isFunction(node) && node.file.looksUp("overloaded-types") ? this.#typeCalledOn(use, node) : undefined;
    const declared = type ? this.evaluator.declaredIn(type, node.name) : [];
    if (count === undefined || !declared.some(({ isExtension }) => isExtension)) return this.choose(this.of(node), use);
    // An extension method that is called as a plain one is one of the class that it stands in, and takes one more argument.
    const inside = orAll(declared, ({ parent }) => parent?.label === type?.label);
    return orAll(inside, (each) => takesArguments(each, each.isExtension ? count - 1 : count));
  }

  /** Undefined for a call on a value. */
  #typeCalledOn({ user, target }: StatedUse, method: Node): Node | undefined {
    if (target.kind !== "member") return method.parent;
    const holder = this.evaluator.evaluate(user, target.of);
    return holder.is === "definition" && isType(holder.node) ? holder.node : undefined;
  }

  #isFromOtherType(a: Node, b: Node): boolean {
    return this.hierarchy.holderOf(a)?.label !== this.hierarchy.holderOf(b)?.label;
  }

  /** Those that the call may mean. It never rules out all, since a default or a conversion may be out of sight. */
  choose(functions: Node[], { user, argumentCount, argumentValues }: StatedUse): Node[] {
    const counted = orAll(
      functions,
      (node) => takesArguments(node, argumentCount) || mayHaveDefaults(node, argumentCount),
    );
    if (counted.length < 2 || !argumentValues) return counted;
    const passed = argumentValues.map((argument) => this.#valueOf(user, argument));
    const candidates = counted.map((node): Candidate => {
      const types = node.parameters?.types ?? [];
      const fits = passed.map((argument, at) => {
        const type = types[Math.min(at, types.length - 1)];
        return type && this.#fit(argument, this.#valueOf(node, type));
      });
      return { node, types, fits };
    });
    const possible = orAll(candidates, ({ fits }) => !fits.includes(NO_FIT));
    return possible.filter((each) => !possible.some((other) => isCloser(other, each))).map(({ node }) => node);
  }

  #valueOf(place: Node, expression: Expression): Value {
    return this.evaluator.contentOf(this.evaluator.settle(this.evaluator.evaluate(place, expression)));
  }

  #fit(argument: Value, parameter: Value): Fit {
    if (parameter.is === "unknown" || (parameter.is === "foreign" && parameter.type === "Object")) return FITS_ANYTHING;
    // A literal of any kind is stated so.
    if (argument.is === "list" && argument.element.is === "unknown") return undefined;
    if (argument.is === "list" && parameter.is === "list") return this.#fit(argument.element, parameter.element);
    if (argument.is === "instance") {
      if (parameter.is === "instance") {
        const distance = this.hierarchy.ancestors(argument.node).get(parameter.node);
        return distance === undefined ? NO_FIT : SAME_TYPE - distance;
      }
      return plainness(parameter) >= 0 || this.hierarchy.isWhollyKnown(argument.node) ? NO_FIT : undefined;
    }
    if (argument.is === "list") return parameter.is === "instance" || plainness(parameter) >= 0 ? NO_FIT : undefined;
    if (argument.is !== "foreign" || argument.type === undefined) return undefined;
    if (parameter.is === "instance") return NO_FIT;
    if (parameter.is === "foreign") return foreignFit(argument, parameter);
    return plainness(argument) >= 0 ? NO_FIT : undefined;
  }
}

/** `Task` and `Task<T>` are different types, and two macros of one name stand in different branches of an `#if`. */
function hasRivals(node: Node): boolean {
  if (isFunction(node)) return node.file.looksUp("rival-definitions");
  return node.kind === "macro" || (isType(node) && node.file.looksUp("overloaded-types"));
}

/** In C++, the defaults of a method that is defined outside its class stand in the class. */
function mayHaveDefaults({ owner, parameters, file }: Node, count = 0): boolean {
  return owner !== undefined && !file.looksUp("extension-methods") && count < (parameters?.least ?? 0);
}

function orAll<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}

/** The value's place in `PLAIN_TYPES`, or -1. */
function plainness(value: Value): number {
  return value.is === "foreign" ? PLAIN_TYPES.findIndex((pattern) => pattern.test(value.type ?? "")) : -1;
}

function foreignFit(argument: Value & { is: "foreign" }, parameter: Value & { is: "foreign" }): Fit {
  if (argument.type === parameter.type) return SAME_TYPE;
  const [from, to] = [plainness(argument), plainness(parameter)];
  if (from < 0) return to < 0 ? undefined : NO_FIT;
  if (to < 0) return ABOVE_PLAIN.test(parameter.type ?? "") ? FITS_ANYTHING + 1 : NO_FIT;
  const converts = from === to || (from < to && to < NUMBERS.length);
  return converts ? SAME_TYPE - 1 - (to - from) : NO_FIT;
}

/** Whether a compiler is sure to prefer `a`: it fits every argument at least as well as `b`, and one better. */
function isCloser(a: Candidate, b: Candidate): boolean {
  const comparisons = a.fits.map((fit, at) => {
    const other = b.fits[at];
    if (fit !== undefined && other !== undefined) return fit - other;
    if (fit === SAME_TYPE) return 1;
    // Two parameters of the same type fit equally well, whatever the argument is.
    return JSON.stringify(a.types[at]) === JSON.stringify(b.types[at]) ? 0 : -1;
  });
  if (comparisons.some((difference) => difference < 0)) return false;
  const isFixed = ({ node }: Candidate): boolean => Number.isFinite(node.parameters?.most);
  return comparisons.some((difference) => difference > 0) || (isFixed(a) && !isFixed(b));
}
