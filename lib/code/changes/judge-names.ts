/** For a use that names nothing of the project: whether that is the edit's doing. */
import { lastName } from "../../model/expressions.ts";
import { shareModule } from "../graph/modules.ts";
import type { File, Node, StatedUse } from "../graph/nodes.ts";
import { isMember, isType } from "../graph/values.ts";
import { type Fate, isGone } from "./edit.ts";
import { type Cause, causeOf, maybe, NOT_DEFINED, type Problem, sureIf } from "./finding.ts";
import { breaksCall } from "./fit.ts";
import { type Evidence, isWellKnown, type Meaning } from "./meaning.ts";

const NO_LONGER_IMPORTED = "is no longer imported";

const isBuiltIn = (name: string, file: File): boolean => file.stored.references.builtins?.includes(name) ?? false;
const isCommonplace = (name: string, file: File): boolean =>
  file.stored.references.commonplace?.includes(name) ?? false;
/** Scripts share their globals, and a browser has more of them than any list. */
const hasNoOtherNames = (file: File): boolean => isWellKnown(file) && !file.looksUp("declared-globals");

/** The use named something of the project before the edit. */
export function judgeLost(use: StatedUse, evidence: Evidence, was: Meaning): Problem | undefined {
  const { code, file, now, isNew } = evidence;
  const gone = code.goneAmong(was.nodes);
  const [definition = was.holderNode] = was.nodes;
  const cause: Cause = gone ? causeOf(gone) : { reason: "removed", detail: "is no longer there", definition };
  if (use.target.kind === "member") return judgeLostMember(use, evidence, was, cause);
  if (now.isImported && now.kind !== "missing") return undefined;
  if (isBuiltIn(use.name, file)) return gone && !isNew ? maybe(cause) : undefined;
  const detail = !gone && was.isImported ? NO_LONGER_IMPORTED : cause.detail;
  return sureIf(was.isResolved && !now.isOpen, { ...cause, detail });
}

function judgeLostMember({ name }: StatedUse, evidence: Evidence, was: Meaning, cause: Cause): Problem | undefined {
  const { code, file, now, isNew, isMerge } = evidence;
  const gone = code.goneAmong(was.nodes);
  if (now.holder === "foreign" && !isMerge) return undefined;
  if (now.holder === "unknown" || now.holder === "foreign") {
    // Where the type itself is gone, the line that names it is reported.
    const hasLostHolder = was.holderNode && code.goneAmong([was.holderNode]);
    // In a merge the type may be known to the other side alone, which is no reason for doubt.
    return gone && !hasLostHolder ? sureIf(isMerge && was.isResolved, cause) : undefined;
  }
  const isSameHolder =
    was.holderNode !== undefined && code.successorOf(was.holderNode)?.label === now.holderNode?.label;
  if (!gone && !isSameHolder && now.holder === "type" && now.kind !== "missing") return undefined;
  const mayBeInSubtype = now.nodes.some((node) => isNew || code.added.has(node));
  // Each type has some members unasked, and a foreign trait may have a default.
  const mayBeProvided = isCommonplace(name, file) || gone?.before.implemented !== undefined;
  const mayBeElsewhere = now.isOpen || now.kind === "unknown" || mayBeInSubtype || mayBeProvided;
  const isTied = now.holder === "module" || isSameHolder || (gone !== undefined && !isNew);
  return sureIf(was.isResolved && isTied && !mayBeElsewhere, cause);
}

/** The use named nothing of the project before the edit either, or is new. */
export function judgeUnresolved(use: StatedUse, evidence: Evidence): Problem | undefined {
  const { code, file } = evidence;
  const fates = code.fatesNamed(use.name).filter(({ before }) => before.file.family === file.family);
  if (use.target.kind !== "member") return judgeUnboundName(use, evidence, fates);
  return judgeNewMember(use, evidence, fates) ?? judgeByName(use, evidence, fates);
}

function judgeUnboundName(
  { name, predicate, user }: StatedUse,
  { file, now, was, isNew }: Evidence,
  fates: Fate[],
): Problem | undefined {
  if (now.isImported || now.isOpen || isBuiltIn(name, file)) return undefined;
  const isCall = predicate === "calls";
  if (was?.isImported && isWellKnown(file)) {
    // A language that needs no import for a qualified name has more types at hand than its list of calls has.
    const isNeeded = isCall || !file.looksUp("qualified-names");
    return sureIf(hasNoOtherNames(file) && isNeeded, { ...NOT_DEFINED, detail: NO_LONGER_IMPORTED });
  }
  const gone = fates.find((fate) => isGone(fate) && !isMember(fate.before));
  if (gone && (isNew || isCall)) return sureIf(isNew && isCall && isWellKnown(file), causeOf(gone));
  // In the body of its class, a member may go by its name alone.
  const body = bodyAround(user);
  const sibling = fates.find((fate) => isGone(fate) && isType(body) && fate.before.parent?.id === body.id);
  if (sibling) return maybe(causeOf(sibling));
  if (!isNew || was || !isCall || !isWellKnown(file)) return undefined;
  // Some frameworks add the imports when they build.
  const mayImportUnasked = file.imports.length === 0 || file.path.endsWith(".vue");
  const isElsewhere = now.definers === undefined || now.definers.length > 0;
  return sureIf(
    hasNoOtherNames(file) || (isElsewhere && !mayImportUnasked),
    isElsewhere ? { ...NOT_DEFINED, detail: "is not imported" } : NOT_DEFINED,
  );
}

/** What the assignments around a use are made in. */
function bodyAround(node: Node): Node {
  return node.parent && ["property", "variable", "constant"].includes(node.kind) ? bodyAround(node.parent) : node;
}

/** A new use of a member that its type or module lacks. */
function judgeNewMember(
  { name, predicate }: StatedUse,
  { file, now, was, isNew }: Evidence,
  fates: Fate[],
): Problem | undefined {
  if (!isNew || was || now.kind !== "missing" || now.isOpen) return undefined;
  const gone = fates.find(isGone);
  const cause = gone ? causeOf(gone) : NOT_DEFINED;
  if (now.holder === "module") return sureIf(isWellKnown(file), cause);
  const isKnownName =
    now.nodes.length > 0 || isCommonplace(name, file) || isBuiltIn(name, file) || /^__\w+__$/.test(name);
  if (now.holder !== "type" || predicate !== "calls" || isKnownName) return undefined;
  // Where macros and traits from outside give any type members, nothing lists them all.
  const isClosed = isWellKnown(file) && !file.looksUp("global-macros");
  return sureIf(gone !== undefined || (isClosed && now.definers?.length === 0), cause);
}

/** A member of a value whose type is not known has the name of one that the edit took away or reshaped. */
function judgeByName({ name, target }: StatedUse, { file, now, was }: Evidence, fates: Fate[]): Problem | undefined {
  const fate = fates.find((each) => isMember(each.before) && breaksCall(each, now.call));
  if (!fate || now.holder === "module") return undefined;
  const isAmbiguous = isCommonplace(name, file) || (now.definers?.some((node) => node !== fate.after) ?? true);
  if (now.kind === "foreign" && !was?.nodes.length) {
    // A type with a foreign base has every member, so that what follows `self.cart` may only seem foreign.
    const isChained =
      "of" in target && target.of.kind === "member" && "of" in target.of && target.of.of.kind === "instance";
    if (!isChained || isAmbiguous) return undefined;
  }
  return problemByName(causeOf(fate), isAmbiguous && !sees(file, fate.before));
}

export function problemByName(cause: Cause, isRemote: boolean): Problem {
  return { ...cause, certainty: isRemote ? "remote" : "maybe" };
}

/** Whether a file names the type that has a member, or shares or imports its module. */
export function sees(file: File, member: Node): boolean {
  const holder = (member.owner && lastName(member.owner)) ?? member.parent?.name ?? "";
  const keys = member.file.stored.references.modules ?? [];
  const isImported = file.imports.some(({ module }) => module.some((key) => keys.some((own) => own.endsWith(key))));
  return isImported || shareModule(file, member.file) || file.bindings.has(holder) || file.usesOf(holder).length > 0;
}
