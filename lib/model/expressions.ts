/**
 * An **expression** says how a file arrives at a value, in no language's terms. It is stored as text: a start and then
 * steps, separated by spaces.
 *
 *   Start   cart   a name that the file does not define      Step   total   the member of that name
 *           #3     definition 3 of the same file                    ()      the result of calling it
 *           ?      a value of unknown type                          :       an instance of this type
 *                                                                   ^       its base types
 *                                                                   []      a list, set or map of such values
 *                                                                   [0]     an element of this list
 *                                                                   ~       the next name is a member of this value
 *                                                                           if it has one, and else a plain name
 *
 * So `this.cart().total` inside class 3 is `#3 : cart () total`, and a value of type `Item[]` is `Item : []`.
 */

export const UNKNOWN = "?";
export const RESULT = "()";
export const INSTANCE = ":";
export const BASE = "^";
export const LIST = "[]";
export const ELEMENT = "[0]";
export const WITHIN = "~";

const MARKS = { result: RESULT, instance: INSTANCE, base: BASE, list: LIST, element: ELEMENT, within: WITHIN };
export type Step = keyof typeof MARKS;
const STEPS = new Map(Object.entries(MARKS).map(([step, mark]) => [mark, step as Step]));

export type Expression =
  | { kind: "name"; name: string }
  | { kind: "definition"; index: number }
  | { kind: "unknown" }
  | { kind: "member"; of: Expression; name: string }
  | { kind: Step; of: Expression };

export const UNKNOWN_EXPRESSION: Expression = { kind: "unknown" };

export function parseExpression(text: string): Expression {
  const [start = UNKNOWN, ...steps] = text.split(" ");
  let expression = parseStart(start);
  for (const part of steps) {
    const kind = STEPS.get(part);
    expression = kind ? { kind, of: expression } : { kind: "member", of: expression, name: part };
  }
  return expression;
}

function parseStart(start: string): Expression {
  const index = definitionIndex(start);
  if (index !== undefined) return { kind: "definition", index };
  return isName(start) ? { kind: "name", name: start } : UNKNOWN_EXPRESSION;
}

export function printExpression(expression: Expression): string {
  switch (expression.kind) {
    case "name":
      return expression.name;
    case "definition":
      return definitionExpression(expression.index);
    case "unknown":
      return UNKNOWN;
    case "member":
      return `${printExpression(expression.of)} ${expression.name}`;
    default:
      return `${printExpression(expression.of)} ${MARKS[expression.kind]}`;
  }
}

/** The name that an expression ends in, if it ends in one. */
export function lastName(expression: Expression): string | undefined {
  return "name" in expression ? expression.name : undefined;
}

export function startOf(expression: Expression): Expression {
  return "of" in expression ? startOf(expression.of) : expression;
}

/** The text of the expression that stands for a definition of the same file. */
export function definitionExpression(index: number): string {
  return `#${index}`;
}

/** The definition that the text of a start names, if it names one. */
export function definitionIndex(start: string): number | undefined {
  return start[0] === "#" && /^#\d+$/.test(start) ? Number(start.slice(1)) : undefined;
}

/** Whether a part of an expression's text is a name and not a mark. */
export function isName(part: string): boolean {
  return part !== UNKNOWN && !STEPS.has(part) && definitionIndex(part) === undefined;
}

/** Whether a member's name stands for a parameter, as `FileReferences.fields` has them. */
export function isParameter(name: string): boolean {
  return name[0] === "$" && /^(?:\$\d+)+$/.test(name);
}
