/** What one file knows about the value of an expression. */
import type { Node } from "oxc-parser";
import { ELEMENT, INSTANCE, isName, LIST, RESULT, UNKNOWN } from "../../../model/expressions.ts";

export interface Value {
  /** As an expression of lib/model/expressions.ts, for the resolver to go on with. */
  text: string;
  /** For what the file spells out, such as an object or a function: the answer to a step, where it has one. */
  answer?(step: string): Value | undefined;
  /** The steps that `answer` knows, so that they can be stored with a definition. */
  steps?(): string[];
  /** For a union or intersection, its parts. */
  parts?: Value[];
}

/** Gives the value of an expression, and a value of a type. */
export interface Evaluation {
  value(node: Node): Value;
  typed(type: Node): Value;
}

/** Longer chains are not worth resolving, and the stored form has a limit. */
const MAX_TEXT_LENGTH = 300;

/** A union or intersection keeps this many parts, so that one built from others cannot double at each step. */
const MAX_PARTS = 16;

export const UNKNOWN_VALUE: Value = { text: UNKNOWN };
/** A string, a number or another value of the language's own. No file defines the name, so it resolves as foreign. */
export const BUILT_IN: Value = { text: `globalThis ${INSTANCE}` };

/** The step to a function's parameter. */
export function parameterStep(index: number): string {
  return `$${index}`;
}

export function isParameterStep(step: string): boolean {
  return step[0] === "$" && /^\$\d/.test(step);
}

export function isKnown({ text }: Value): boolean {
  return !text.startsWith(UNKNOWN);
}

/** Whether it may be something of the project's. */
export function isTraceable(value: Value): boolean {
  return isKnown(value) && value.text !== BUILT_IN.text;
}

export function saysNothing(value: Value): boolean {
  return !isKnown(value) && !value.answer;
}

/** A member, a call's result, an element or a parameter of a value. */
export function step(value: Value, name: string): Value {
  const answer = value.answer?.(name);
  if (answer) return answer;
  const isMember = isName(name) && !isParameterStep(name);
  if (value === BUILT_IN) return BUILT_IN;
  if (value.text === BUILT_IN.text) return isMember ? BUILT_IN : UNKNOWN_VALUE;
  if (name === "" || name.length > MAX_TEXT_LENGTH || /\s/.test(name)) return UNKNOWN_VALUE;
  if (isKnown(value) && value.text.length + name.length < MAX_TEXT_LENGTH) return { text: `${value.text} ${name}` };
  return isMember ? { text: `${UNKNOWN} ${name}` } : UNKNOWN_VALUE;
}

/** Something of the language's own that holds or gives values of the project. */
function builtIn(answer: Value["answer"]): Value {
  return { text: BUILT_IN.text, answer: (name) => answer?.(name) };
}

const GIVES_ELEMENT = new Set(["at", "find", "findLast", "get", "pop", "shift"]);
const GIVES_LIST = new Set([
  "concat",
  "filter",
  "reverse",
  "slice",
  "sort",
  "splice",
  "toReversed",
  "toSorted",
  "values",
]);

/** An array, a set, or a map or record with such values. */
export function listOf(element: Value): Value {
  const callback = builtIn((name) => (name === parameterStep(0) ? element : undefined));
  const method = (result: Value): Value =>
    builtIn((name) => (name === RESULT ? result : name === parameterStep(0) ? callback : undefined));
  const list: Value = {
    text: isTraceable(element) ? `${element.text} ${LIST}` : BUILT_IN.text,
    answer(name) {
      if (name === ELEMENT) return element;
      if (GIVES_ELEMENT.has(name)) return method(element);
      if (name === "map" || name === "flatMap" || name === "flat") return method(listOf(UNKNOWN_VALUE));
      return method(GIVES_LIST.has(name) ? list : UNKNOWN_VALUE);
    },
  };
  return list;
}

/** A value that is one of several, where `null`, strings and the like are beside the point. */
export function oneOf(values: Value[]): Value {
  const parts = values.filter((value) => value !== BUILT_IN);
  const [first = BUILT_IN] = parts;
  const isOne = parts.length < 2 || (isKnown(first) && parts.every(({ text }) => text === first.text));
  if (isOne) return first;
  const options = parts.flatMap((part) => (!isKnown(part) && !part.steps && part.parts) || part);
  if (options.length > MAX_PARTS) return UNKNOWN_VALUE;
  // Which part it is shows only at run time, but a callback can fit only those that are functions.
  const answer: Value["answer"] = (name) => (isParameterStep(name) ? firstAnswer(options, name) : undefined);
  return { text: UNKNOWN, parts: options, answer };
}

/** A value that is all of several. The resolver can follow one, so a step goes on with the first that has a name. */
export function allOf(values: Value[]): Value {
  const parts = values.filter((value) => value !== BUILT_IN).flatMap((value) => (value.steps && value.parts) || value);
  if (parts.length > MAX_PARTS) parts.splice(MAX_PARTS - 1, parts.length, UNKNOWN_VALUE);
  // It comes last, to answer for the members that no other part has.
  if (values.includes(BUILT_IN)) parts.push(BUILT_IN);
  if (parts.length < 2) return parts[0] ?? BUILT_IN;
  const spelt = parts.filter(({ steps }) => steps);
  const text = parts.find(isTraceable)?.text ?? UNKNOWN;
  if (spelt.length === 0) return { text, parts };
  return {
    text,
    parts,
    answer: (name) => spelt.map((part) => part.answer?.(name)).find(Boolean),
    steps: () => spelt.flatMap((part) => part.steps?.() ?? []),
  };
}

function firstAnswer(values: Value[], name: string): Value | undefined {
  return values.map((value) => step(value, name)).find((answer) => answer !== BUILT_IN && !saysNothing(answer));
}
