/** Whether a call fits the parameters of a function. */
import { NO_NAME, type Parameter, parseSignature, type Signature } from "../../model/signatures.ts";
import { plural } from "../../model/text.ts";
import type { Node } from "../graph/nodes.ts";
import { isFunction } from "../graph/values.ts";
import { changesSignature } from "./definitions.ts";
import type { Fate } from "./edit.ts";

/** The methods that the root of all types has, where there is one. */
export const OF_EVERY_OBJECT = /^(?:toString|equals|hashCode|clone|finalize|ToString|Equals|GetHashCode)$/;

export interface Call {
  count: number;
  /** Of the arguments that are passed by name. */
  names: string[];
  /** It is made on the type, as `Cart.total(cart)` is, so that a method's receiver is among the arguments. */
  isOnType: boolean;
}

/** Undefined where the parser could not tell. */
export function signatureOfNode({ signature, parameters }: Node): Signature | undefined {
  if (signature !== undefined) return parseSignature(signature);
  if (!parameters) return undefined;
  const { least, most } = parameters;
  const takesRest = !Number.isFinite(most);
  const unnamed = Array.from({ length: takesRest ? least : most }, (_, at) => ({
    name: NO_NAME,
    isRequired: at < least,
    byPosition: true,
    byName: false,
  }));
  return { ...parseSignature(""), parameters: unnamed, takesRest };
}

/** What is wrong with the call, if anything. */
export function misfitOf(signature: Signature, { count, names, isOnType }: Call): string | undefined {
  const { parameters, takesRest, takesNamedRest, hasReceiver } = signature;
  const unnamed = count - names.length - Number(isOnType && hasReceiver);
  const positional = parameters.filter(({ byPosition }) => byPosition);
  if (unnamed > positional.length && !takesRest) {
    return `takes ${positional.length > 0 ? `at most ${plural(positional.length, "argument")}` : "no arguments"}`;
  }
  const filled = new Set<Parameter>(positional.slice(0, Math.max(0, unnamed)));
  for (const name of names) {
    const parameter = parameters.find((each) => each.byName && each.name === name);
    if (!parameter && !takesNamedRest) return `has no parameter \`${name}\``;
    if (parameter && filled.has(parameter)) return `gets \`${name}\` twice`;
    if (parameter) filled.add(parameter);
  }
  const lacking = parameters.find((each) => each.isRequired && !filled.has(each));
  if (!lacking) return undefined;
  return `needs ${lacking.name === NO_NAME ? plural(leastOf(signature), "argument") : `\`${lacking.name}\``}`;
}

export function leastOf({ parameters }: Signature): number {
  return parameters.filter(({ isRequired }) => isRequired).length;
}

export function mostOf({ parameters, takesRest }: Signature): number {
  return takesRest ? Number.POSITIVE_INFINITY : parameters.filter(({ byPosition }) => byPosition).length;
}

/** Whether some call that fitted the function may no longer. Without counts, any other list of parameters may do that. */
export function isNarrowed({ before, after, change }: Fate): boolean {
  if (!after || !isFunction(before) || !changesSignature(change)) return false;
  const [earlier, later] = [signatureOfNode(before), signatureOfNode(after)];
  if (earlier && later) return leastOf(later) > leastOf(earlier) || mostOf(later) < mostOf(earlier);
  const listOf = (signature = ""): string | undefined => /\(.*\)/.exec(signature)?.[0];
  return listOf(change.before?.signature) !== listOf(change.after?.signature);
}

export function mayFit(node: Node, call?: Call): boolean {
  const signature = signatureOfNode(node);
  return !call || !signature || misfitOf(signature, call) === undefined;
}

export function gainsParameters({ before, after }: Fate): boolean {
  const count = (node?: Node): number => (node && signatureOfNode(node)?.parameters.length) ?? 0;
  return count(after) > count(before);
}

/** Whether a use that meant the earlier definition would be broken by its fate. `call` is absent if it was not counted. */
export function breaksCall(fate: Fate, call?: Call): boolean {
  const later = fate.after && signatureOfNode(fate.after);
  if (!mayFit(fate.before, call)) return false;
  if (fate.after?.name !== fate.before.name) return true;
  return call && later ? misfitOf(later, call) !== undefined : isNarrowed(fate);
}
