/** The lists, maps and wrappers that languages bring. They are known by the names that most languages use. */
import { isParameter } from "../../model/expressions.ts";
import { FOREIGN_VALUE, UNKNOWN_VALUE, type Value } from "./values.ts";

/** Types from outside that have the members of the type they are given, and names of type parameters. */
export const PASSES_MEMBERS_ON = new RegExp(
  `^(?:${[
    "Promise|Awaited|Partial|Required|Readonly|Pick|Omit|NonNullable|ReturnType|InstanceType|Extract|Exclude",
    "Optional|Union|Annotated|Type|Self|\\w*Mock\\w*|Proxy",
    "Box|Rc|Arc|Pin|Cow|\\w*Ref(?:Mut)?|\\w*Guard|\\w+_ptr",
    "[A-Z]\\d?|T[A-Z]\\w*",
  ].join("|")})$`,
);

const GIVES_ELEMENT =
  /^(?:get|at|pop|shift|find|findLast|first|last|next|peek|poll|remove|getFirst|getLast|single|__enter__|__aenter__)$/i;
const GIVES_LIST =
  /^(?:filter|where|slice|concat|sort|sorted|toSorted|reverse|toReversed|values|iter|iter_mut|iterator|stream|copy|toList)$/i;

/** In `items.map((item) => …)`, the first parameter of the first argument is an element. */
const CALLBACK_PARAMETER = "$0$0";

export function listMember(list: Value & { is: "list" | "list-member" }, name: string): Value {
  const { element } = list;
  if (list.is === "list") return { is: "list-member", element, name };
  if (name === CALLBACK_PARAMETER && list.name !== "reduce") return element;
  return isParameter(name) ? UNKNOWN_VALUE : FOREIGN_VALUE;
}

export function listResult({ element, name }: Value & { is: "list-member" }): Value {
  if (GIVES_ELEMENT.test(name)) return element;
  return GIVES_LIST.test(name) ? { is: "list", element } : UNKNOWN_VALUE;
}
