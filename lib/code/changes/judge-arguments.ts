/** For a use that still names something of the project: whether it still fits. */
import { signatureOf } from "../graph/hierarchy.ts";
import type { Node, StatedUse } from "../graph/nodes.ts";
import { isFunction, isType } from "../graph/values.ts";
import { changesSignature } from "./definitions.ts";
import type { Fate } from "./edit.ts";
import { type Cause, causeOf, maybe, type Problem, sureIf } from "./finding.ts";
import { breaksCall, gainsParameters, isNarrowed, mayFit, OF_EVERY_OBJECT, signatureOfNode } from "./fit.ts";
import { type Evidence, isWellKnown, type Meaning } from "./meaning.ts";
import { needsOtherFields } from "./suspects.ts";

const STATIC = /\bstatic\s/;

const isConstruction = ({ nodes }: Meaning): boolean => nodes.some(isType);
/** The functions that a use meant: those that it named, or the constructors of the type that it named. */
const meantBy = (meaning?: Meaning): Node[] =>
  meaning && isConstruction(meaning) ? meaning.callees : (meaning?.nodes.filter(isFunction) ?? []);

export function judgeArguments(use: StatedUse, evidence: Evidence): Problem | undefined {
  const { code, now, isNew } = evidence;
  const fates = now.callees.flatMap((node) => code.originOf(node) ?? []);
  if (now.misfit) {
    const problem = judgeMisfit(evidence, fates, now.misfit);
    // Every object has an `equals`, beside which the project's may be one more overload.
    return problem && evidence.file.looksUp("overloads") && OF_EVERY_OBJECT.test(use.name) ? maybe(problem) : problem;
  }
  const twin = editedTwin(use, evidence);
  if (twin && breaksCall(twin, now.call))
    return sureIf(now.isResolved && (now.call !== undefined || isUnnamed(twin)), causeOf(twin));
  if (twin && !isNew && isNarrowed(twin) && gainsParameters(twin)) return maybe(causeOf(twin));
  if (isNew) return undefined;
  const [type] = use.predicate === "calls" && !now.isCounted ? now.nodes.filter(isType) : [];
  const earlier = type && code.predecessorOf(type);
  if (earlier && needsOtherFields(code, earlier, type)) {
    return maybe({ reason: "signature", detail: "has other fields", definition: earlier });
  }
  const doubted =
    brokenAlternative(use, evidence) ??
    brokenVariant(evidence) ??
    fates.find((fate) => mayNoLongerFit(use, evidence, fate));
  return doubted && maybe(causeOf(doubted));
}

/** `fates` are of the functions that the call fails to fit. */
function judgeMisfit({ code, file, now, was, isNew }: Evidence, fates: Fate[], detail: string): Problem | undefined {
  // Another overload, or an inherited constructor, has taken the place of what it meant.
  const replaced = meantBy(was)
    .flatMap((node) => code.fateOf(node) ?? [])
    .find(isUnnamed);
  const cause: Cause = replaced ? causeOf(replaced) : { reason: "signature", detail, definition: now.callees[0] };
  const hasChanged = fates.some(({ change }) => changesSignature(change));
  // What did not fit before is called in some way that is not understood.
  if (was?.misfit) return fates.some(isNarrowed) ? maybe(cause) : undefined;

  const signatures = now.callees.map(signatureOfNode);
  const isDecorated = signatures.some((each) => each?.isDecorated);
  const isUnenforced = signatures.some((each) => each?.isUnenforced);
  const hasOverloads = file.looksUp("overloads");
  const mayInheritOverload = hasOverloads && now.isOpen && !isConstruction(now);
  if (!isNew && was?.kind === "project") {
    const isRedecorated =
      isDecorated && fates.some(({ change }) => change.before?.decorators !== change.after?.decorators);
    return sureIf(now.isResolved && !isUnenforced && !isRedecorated && (hasChanged || !mayInheritOverload), cause);
  }

  // A new call has never been seen to fit, so more can be wrong with our reading of it.
  const isInherited = isConstruction(now) && now.callees.some(({ parent }) => parent !== now.nodes[0]);
  if (isDecorated || isUnenforced || mayInheritOverload || isInherited || !now.isResolved) {
    return hasChanged ? maybe(cause) : undefined;
  }
  // Records and the like have constructors that nobody writes.
  return sureIf(hasChanged || (isWellKnown(file) && !(hasOverloads && isConstruction(now))), cause);
}

function isUnnamed({ before, after }: Fate): boolean {
  return after?.name !== before.name;
}

/** A type may have a static member and another of one name, which the graph does not tell apart. */
function editedTwin({ name }: StatedUse, { code, file, now }: Evidence): Fate | undefined {
  if (now.holder !== "type" || file.looksUp("overloads")) return undefined;
  return code.fatesNamed(name).find((fate) => {
    const { before } = fate.change;
    const twins = before?.parent?.children.filter(({ span }) => span.name === name) ?? [];
    const isOneOfTwo = twins.length === 2 && twins.filter(({ signature }) => STATIC.test(signature)).length === 1;
    const isMeant = fate.before.label === now.nodes[0]?.label && STATIC.test(before?.signature ?? "") === now.isOnType;
    return isOneOfTwo && isMeant;
  });
}

/**
 * What the use meant no longer fits, and something else of that name does: an overload whose types may be wrong, the
 * member of another type in a union, or no constructor at all.
 */
function brokenAlternative({ target }: StatedUse, { code, file, now, was }: Evidence): Fate | undefined {
  const isOfUnion = target.kind === "member" && was !== undefined && was.holder !== "module" && was.nodes.length > 1;
  if (!file.looksUp("overloads") && !isOfUnion && !(isConstruction(now) && !now.isCounted)) return undefined;
  if (meantBy(now).some((node) => code.added.has(node) && mayFit(node, now.call))) return undefined;
  const hasHeir = ({ before }: Fate): boolean =>
    file.looksUp("overloads") &&
    now.callees.some((node) => node.name === before.name && signatureOf(node) === signatureOf(before));
  // Whether a list is passed as one argument or as many is more than the choice among overloads knows.
  const variadic = was?.callees.filter((node) => signatureOfNode(node)?.takesRest) ?? [];
  return [...meantBy(was), ...variadic]
    .flatMap((node) => code.fateOf(node) ?? [])
    .find((fate) => breaksCall(fate, isOfUnion && !file.looksUp("overloads") ? undefined : now.call) && !hasHeir(fate));
}

/** A condition chooses among functions of one name, and the use no longer works with one of them. */
function brokenVariant({ code, file, now, was }: Evidence): Fate | undefined {
  const variants = file.looksUp("overloads") || !was || isConstruction(was) ? [] : was.callees;
  // Decorators and traits make functions of one name that are no alternatives.
  if (variants.length < 2 || variants.some((node) => node.kind !== "function" || signatureOfNode(node)?.isDecorated))
    return undefined;
  return variants.flatMap((node) => code.fateOf(node) ?? []).find((fate) => fate.after && breaksCall(fate, now.call));
}

/** For a function that takes fewer calls than it did, and a use that its parameters do not rule out. */
function mayNoLongerFit({ predicate, name, user }: StatedUse, { now, was }: Evidence, fate: Fate): boolean {
  if (!isNarrowed(fate)) return false;
  // The call passed an argument that was optional, and that now fills a new parameter.
  if (now.isCounted)
    return gainsParameters(fate) && meantBy(was).includes(fate.before) && mayFit(fate.before, now.call);
  const isDeclaration = user === fate.after || (user.kind === "file" && user.file.exports.has(name));
  return predicate === "calls" || !isDeclaration;
}
