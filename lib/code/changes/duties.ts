/** The ties between methods and their bases that an edit may have cut. */
import { isStructural } from "../graph/hierarchy.ts";
import type { Node } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { fileWithId } from "../graph/roots.ts";
import { isConstructor, isMember, isType } from "../graph/values.ts";
import { changesSignature } from "./definitions.ts";
import type { EditedCode, Fate } from "./edit.ts";
import { isNarrowed, signatureOfNode } from "./fit.ts";
import { withSubtypes } from "./suspects.ts";

/** The nodes are those from before the edit. `type` is absent for an object or a class without a name. */
export type Duty =
  /** `method` took the place of `base`, which is absent if it is from outside the project. */
  | { kind: "override"; type?: Node; method: Node; base?: Node }
  /** Nothing says that `method` had a base, but it may have had one from outside the project. */
  | { kind: "possible"; type?: Node; method: Node }
  /** The edit gave a base the required member `added`. `method` is another of that base's, in a block that implements it. */
  | { kind: "added"; type?: Node; method?: Node; added: Node };

export function isRequired({ file, index }: Node): boolean {
  return file.stored.references.required?.includes(index) ?? false;
}

/** Whether it says that it overrides something, so that a compiler refuses it if it does not. */
export function claimsToOverride(method: Node): boolean {
  const isInImplBlock = method.implemented !== undefined && method.owner !== undefined;
  return isInImplBlock || signatureOfNode(method)?.isOverride === true;
}

function isReshaped({ before, after, change }: Fate): boolean {
  return isMember(before) && !isConstructor(before) && (after?.name !== before.name || changesSignature(change));
}

function mayOverrideForeign({ hierarchy, evaluator }: Resolver, fate: Fate): boolean {
  const { before, after } = fate;
  const isStillCallable = after?.name === before.name && !isNarrowed(fate);
  if (before.kind !== "method" || before.hidden || claimsToOverride(before) || isStillCallable) return false;
  const holder = hierarchy.holderOf(before);
  if (!holder) return evaluator.implementedBy(before)?.is === "foreign";
  return before.file.looksUp("structural-interfaces") ? !isStructural(holder) : !hierarchy.isWhollyKnown(holder);
}

/** The same definition as another line of work has it, which may have edited its file too. */
function inGraph({ loaded }: Resolver, node: Node): Node {
  return fileWithId(loaded, node.file.stored.id)?.definitions.find(({ id }) => id === node.id) ?? node;
}

function dutiesOfReshaped(resolver: Resolver, fate: Fate): Duty[] {
  const { hierarchy } = resolver;
  const member = inGraph(resolver, fate.before);
  const override = (method: Node, base?: Node): Duty => ({
    kind: "override",
    type: hierarchy.holderOf(method),
    method,
    base,
  });
  const bases = hierarchy.overridden(member);
  const duties = [
    ...hierarchy.overriders(member).nodes.map((method) => override(method, member)),
    ...bases.map((base) => override(member, base)),
  ];
  if (bases.length === 0 && claimsToOverride(member)) duties.push(override(member));
  if (mayOverrideForeign(resolver, fate))
    duties.push({ kind: "possible", type: hierarchy.holderOf(member), method: member });
  return duties;
}

function dutiesOfAdded(resolver: Resolver, added: Node, base: Node): Duty[] {
  const { hierarchy } = resolver;
  if (isStructural(base)) return hierarchy.implementersOf(base).nodes.map((type) => ({ kind: "added", type, added }));
  // A block that implements the base may stand anywhere, and is found by a method that it has had to supply.
  const supplied = base.children.find(isRequired);
  const inBlocks = supplied ? hierarchy.overriders(supplied).nodes.filter(({ implemented }) => implemented) : [];
  const ofBlocks = inBlocks.map((method): Duty => ({ kind: "added", type: hierarchy.holderOf(method), method, added }));
  const others = withSubtypes(resolver, base).filter(
    (type) => type !== base && !ofBlocks.some((duty) => duty.type === type),
  );
  return [...ofBlocks, ...others.map((type): Duty => ({ kind: "added", type, added }))];
}

/** `resolver` is that of the code before the edit. */
export function findDuties(resolver: Resolver, code: EditedCode): Duty[] {
  const ofAdded = [...code.added].filter(isRequired).flatMap((added) => {
    const base = added.parent && code.predecessorOf(added.parent);
    return base && isType(base) ? dutiesOfAdded(resolver, added, inGraph(resolver, base)) : [];
  });
  return [...code.fates.filter(isReshaped).flatMap((fate) => dutiesOfReshaped(resolver, fate)), ...ofAdded];
}
