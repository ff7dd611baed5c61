/** The lists, sets and maps that languages bring. Their methods are known by the names that most of them use. */
import { isParameter } from "../../model/expressions.ts";
import { FOREIGN_VALUE, UNKNOWN_VALUE, type Value } from "./values.ts";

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
