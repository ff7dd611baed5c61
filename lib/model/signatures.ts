/**
 * A **signature** lists a function's parameters in no language's terms. It is stored as words, separated by spaces:
 *
 *   tax    a parameter that a call must fill      ...   any number of further arguments
 *   tax?   one that it may leave out              **    any further arguments that have names
 *   /      those before cannot be named           *     those after must be named
 *
 * Marks may come first: `&` for a method whose receiver is the first argument when it is called on its type, `@` for
 * a function that a decorator may give other parameters, `^` for a method that says that it overrides another, and `~`
 * where the language lets a call pass anything.
 * So Python's `def total(self, tax, *, rounded=True)` is `& tax * rounded?`.
 */

export const SIGNATURE_MARKS = {
  optional: "?",
  rest: "...",
  namedRest: "**",
  endOfUnnamed: "/",
  startOfNamed: "*",
  receiver: "&",
  decorated: "@",
  override: "^",
  unenforced: "~",
} as const;
/** The name of a parameter that has none, or none that a call could use. */
export const NO_NAME = "_";

export interface Parameter {
  name: string;
  isRequired: boolean;
  byPosition: boolean;
  byName: boolean;
}

export interface Signature {
  parameters: Parameter[];
  takesRest: boolean;
  takesNamedRest: boolean;
  hasReceiver: boolean;
  isDecorated: boolean;
  isOverride: boolean;
  isUnenforced: boolean;
}

export function parseSignature(text: string): Signature {
  const marks = SIGNATURE_MARKS;
  const words = text.split(" ").filter(Boolean);
  const isMark = (word: string): boolean => Object.values<string>(marks).includes(word);
  const firstNamed = words.indexOf(marks.startOfNamed);
  const parameters = words.flatMap((word, at): Parameter[] => {
    if (isMark(word)) return [];
    const isRequired = !word.endsWith(marks.optional);
    const name = isRequired ? word : word.slice(0, -1);
    const byName = name !== NO_NAME && at > words.indexOf(marks.endOfUnnamed);
    return [{ name, isRequired, byName, byPosition: firstNamed < 0 || at < firstNamed }];
  });
  return {
    parameters,
    takesRest: words.includes(marks.rest),
    takesNamedRest: words.includes(marks.namedRest),
    hasReceiver: words.includes(marks.receiver),
    isDecorated: words.includes(marks.decorated),
    isOverride: words.includes(marks.override),
    isUnenforced: words.includes(marks.unenforced),
  };
}

/** An argument that is passed by name is stored as `tax=` and then its expression. */
export function namedArgument(name: string, expression: string): string {
  return `${name}=${expression}`;
}

export function splitArgument(text: string): { name?: string; expression: string } {
  const [, name, expression = text] = /^([\p{L}\p{N}_]+)=(\S.*)$/u.exec(text) ?? [];
  return { name, expression };
}
