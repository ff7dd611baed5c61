import { TYPE_KINDS } from "../../model/structure.ts";
import type { File, Node, Rule } from "./nodes.ts";

/** What an expression stands for, as far as the files say. `rule` is how the last step got there. */
export type Value =
  /** A definition itself, an instance of it, or its bases. */
  | { is: "definition" | "instance" | "bases"; node: Node; rule: Rule }
  | { is: "module"; keys: string[]; importer: File; rule: Rule }
  /** A list, set or map of the language's own. */
  | { is: "list"; element: Value }
  /** A member of one, such as `get` or `map`. */
  | { is: "list-member"; element: Value; name: string }
  /** A union or an intersection. */
  | { is: "either"; options: Value[] }
  /**
   * Something from outside the project, with its `name`, or an instance of the foreign `type`. Its members are not the
   * project's, whatever their names.
   */
  | { is: "foreign"; name?: string; type?: string }
  /** With `lackedBy`, it is a name that this type or module of the project does not have. */
  | { is: "unknown"; lackedBy?: Node };

export const UNKNOWN_VALUE: Value = { is: "unknown" };
export const FOREIGN_VALUE: Value = { is: "foreign" };

/** One name can be a type, a value and something to call; this says which is meant. A `field` is a value that is no method. */
export type Sense = "type" | "value" | "field" | "callee";

/** Types that say nothing of what a value is. */
const ANY_TYPE = /^(?:[Aa]ny|unknown|object|auto|dynamic|mixed)$/;

export function isType({ kind }: Node): boolean {
  return kind !== "file" && TYPE_KINDS.has(kind);
}

export function isMember({ kind }: Node): boolean {
  return kind === "method" || kind === "property";
}

export function isFunction({ kind }: Node): boolean {
  return kind === "function" || kind === "method";
}

/** Whether it is a constructor that has the name of its type. */
export function isNamedAfterType(node: Node): boolean {
  const isNamedSo = node.parent?.name === node.name || node.label.endsWith(`${node.name}.${node.name}`);
  return node.kind === "method" && isNamedSo && node.file.looksUp("overloads");
}

export function isConstructor(node: Node): boolean {
  const { constructors = [] } = node.file.stored.references;
  return isNamedAfterType(node) || (node.kind === "method" && constructors.includes(node.name));
}

/** A heading, key or page, which code cannot name. */
export function isProse({ kind }: Node): boolean {
  return kind === "section" || kind === "key" || kind === "page";
}

/** The one of several same-named definitions that has the sense asked for. A later one replaces an earlier. */
export function definitionValue(same: Node[], sense: Sense, rule: Rule): Value | undefined {
  const node = same.findLast((each) => hasSense(each, sense)) ?? same.at(-1);
  return node && { is: "definition", node, rule };
}

export function hasSense(node: Node, sense: Sense): boolean {
  if (sense === "type") return isType(node);
  // An enum's variant may take arguments.
  const isField = node.kind === "property" || (node.kind === "constant" && node.parent?.kind !== "enum");
  if ((isField || node.kind === "method") && node.file.looksUp("methods-apart"))
    return (node.kind === "method") === (sense === "callee");
  return node.kind !== "interface" && node.kind !== "type";
}

/** The first answer that is the project's own, or else the first. All are asked for, to save round trips. */
export function best(answers: (Value | undefined)[]): Value | undefined {
  return answers.find((value) => value && value.is !== "foreign" && value.is !== "unknown") ?? answers.find(Boolean);
}

export function either(options: Value[]): Value {
  return options.length > 1 ? { is: "either", options } : (options[0] ?? UNKNOWN_VALUE);
}

export function optionsOf(value: Value): Value[] {
  return value.is === "either" ? value.options : [value];
}

/** What was reached by a guess stays a guess. */
export function withRule(value: Value, rule: Rule): Value {
  return "rule" in value && value.rule !== "global" ? { ...value, rule } : value;
}

export function instanceOf(type: Value): Value {
  if (type.is === "foreign") return ANY_TYPE.test(type.name ?? "") ? UNKNOWN_VALUE : { is: "foreign", type: type.name };
  return "node" in type ? { ...type, is: "instance" } : UNKNOWN_VALUE;
}

export function isEnumConstant({ kind, parent, values }: Node): boolean {
  return kind === "constant" && parent?.kind === "enum" && values === undefined;
}

/** Whether it is a variable, field or alias whose content is known. A function's value is what it returns. */
export function standsForItsValue(node: Node): boolean {
  return (node.values !== undefined && !isFunction(node)) || isEnumConstant(node);
}

export function distinct(values: Value[]): Value[] {
  return values.filter((value, index) => !values.slice(0, index).some((earlier) => isSame(earlier, value)));
}

function isSame(a: Value, b: Value): boolean {
  if (a.is === "list" && b.is === "list") return isSame(a.element, b.element);
  if (a.is === "foreign" && b.is === "foreign") return a.type === b.type;
  return "node" in a && "node" in b && a.node === b.node;
}
