/** The methods and types that an edit has left out of step with their interface or base. */
import { isStructural } from "../graph/hierarchy.ts";
import type { File, Node } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { fileWithId } from "../graph/roots.ts";
import { isConstructor, isMember, isType } from "../graph/values.ts";
import { changesSignature } from "./definitions.ts";
import type { EditedCode, Fate } from "./edit.ts";
import { leastOf, mostOf, signatureOfNode } from "./fit.ts";
import { causeOf, type Finding, type PlacedFinding } from "./judge.ts";
import { withSubtypes } from "./suspects.ts";

/** Before the edit, `type` had or would have needed a `method` in the place of `base`. */
export interface Duty {
  type?: Node;
  method?: Node;
  /** Absent if it is from outside the project, or new. */
  base?: Node;
  /** A member that the edit has added to a base, and that it requires. */
  added?: Node;
}

const isRequired = ({ file, index }: Node): boolean => file.stored.references.required?.includes(index) ?? false;

/** Whether it says that it overrides something, so that a compiler refuses it if it does not. */
function claimsToOverride(method: Node): boolean {
  return (
    signatureOfNode(method)?.isOverride === true || (method.implemented !== undefined && method.owner !== undefined)
  );
}

function isReshaped({ before, after, change }: Fate): boolean {
  return isMember(before) && !isConstructor(before) && (after?.name !== before.name || changesSignature(change));
}

/** The same definition as another line of work has it, which may have edited its file too. */
function inGraph({ loaded }: Resolver, node: Node): Node {
  return fileWithId(loaded, node.file.stored.id)?.definitions.find(({ id }) => id === node.id) ?? node;
}

/** `resolver` is that of the code before the edit. */
export function findDuties(resolver: Resolver, code: EditedCode): Duty[] {
  const { hierarchy } = resolver;
  const duty = (method: Node, base?: Node): Duty => ({ type: hierarchy.holderOf(method), method, base });
  const ofMembers = code.fates.filter(isReshaped).flatMap(({ before }) => {
    const same = inGraph(resolver, before);
    const bases = hierarchy.overridden(same);
    return [
      ...hierarchy.overriders(same).nodes.map((method) => duty(method, same)),
      ...bases.map((base) => duty(same, base)),
      ...(bases.length === 0 && claimsToOverride(same) ? [duty(same)] : []),
    ];
  });
  const ofAdded = code.added.filter(isRequired).flatMap((added) => {
    const holders = code.fileThatIs(added.file.path)?.before?.named(added.parent?.name ?? "") ?? [];
    return holders
      .filter(isType)
      .map((holder) => inGraph(resolver, holder))
      .flatMap((holder) =>
        isStructural(holder) ? hierarchy.implementersOf(holder).nodes : withSubtypes(resolver, holder).slice(1),
      )
      .map((type) => ({ type, added }));
  });
  return [...ofMembers, ...ofAdded];
}

/** Whether every call that fits the base fits the method too. Undefined if that cannot be told. */
function acceptsCallsOf(method: Node, base: Node): boolean | undefined {
  const [own, wanted] = [signatureOfNode(method), signatureOfNode(base)];
  if (!own || !wanted || own.isDecorated || wanted.isDecorated) return undefined;
  // There a function may ignore arguments, and require those that the base only allows.
  if (method.file.looksUp("structural-types")) return leastOf(own) <= mostOf(wanted);
  return leastOf(own) <= leastOf(wanted) && mostOf(own) >= mostOf(wanted);
}

export class DutyCheck {
  /** `resolver` is that of the code after the edit. */
  constructor(
    private readonly resolver: Resolver,
    private readonly code: EditedCode,
  ) {}

  check(duty: Duty): PlacedFinding[] {
    const [type, method, base = duty.added] = [duty.type, duty.method, duty.base].map(
      (node) => node && this.code.successorOf(node),
    );
    if (duty.type && !type) return [];
    const finding = this.#describe(duty, method, base);
    if (!finding) return [];
    const isLacking = type !== undefined && base !== undefined && this.#lacks(type, base);
    // Nothing says that a type was meant to have an interface that it merely had the methods of.
    const isBinding = !(base?.parent && isStructural(base.parent)) && (duty.base ?? duty.added) !== undefined;
    const mismatches: PlacedFinding[] = [];
    if (method) {
      const hasOtherParameters = finding.reason === "signature" && !method.file.looksUp("overloads");
      const isRefused = claimsToOverride(method) || isLacking || (hasOtherParameters && isTyped(method));
      // A method may well outlive the one that it overrode.
      if (base || isRefused) {
        const certainty = isRefused && isBinding ? "sure" : "maybe";
        mismatches.push({ ...finding, certainty, user: method, file: method.file, line: method.line });
      }
    }
    const hasLostForeign = !duty.base && !duty.added && duty.method?.implemented !== undefined;
    if (type && (isLacking || (hasLostForeign && method?.name !== duty.method?.name))) {
      const name = (base ?? duty.method)?.name ?? "";
      const certainty = isBinding && this.#isConcrete(type) ? "sure" : "maybe";
      const detail = `is required of \`${type.name}\`, which lacks it`;
      mismatches.push({ ...finding, name, detail, certainty, user: type, ...this.#placeOfClaim(type, duty, base) });
    }
    return mismatches;
  }

  /** What has come between a method and its base, if anything has. */
  #describe(duty: Duty, method?: Node, base?: Node): Omit<Finding, "certainty"> | undefined {
    const { code } = this;
    const { method: earlier, base: earlierBase, added } = duty;
    if (!earlier) return added && { name: added.name, reason: "signature", detail: "is new", definition: added };
    const { name } = earlier;
    const own = code.fateOf(earlier);
    if (!method) return base || !earlierBase ? own && { name, ...causeOf(own) } : undefined;
    if (!base && this.resolver.hierarchy.overridden(method).length > 0) return undefined;
    const ofBase = earlierBase && code.fateOf(earlierBase);
    if (ofBase && ofBase.after?.name !== name && method.name !== base?.name) {
      return { name, ...causeOf(ofBase), detail: `overrides what ${causeOf(ofBase).detail}` };
    }
    const definition = earlierBase ?? earlier;
    const label = base ? `\`${base.label}\`` : "what it overrode";
    if (method.name !== (base?.name ?? name))
      return { name, reason: "renamed", detail: `no longer overrides ${label}`, definition };
    const matched = !earlierBase || acceptsCallsOf(earlier, earlierBase) !== false;
    return matched && !this.#matches(method, base, earlier)
      ? { name, reason: "signature", detail: `no longer matches ${label}`, definition }
      : undefined;
  }

  #matches(method: Node, base: Node | undefined, earlier: Node): boolean {
    if (!base) return method.parameters?.most === earlier.parameters?.most;
    if (method.file.looksUp("overloads")) return this.resolver.hierarchy.allOverridden(method).has(base);
    return acceptsCallsOf(method, base) !== false;
  }

  /** Whether a type has nothing for a member that its base requires. */
  #lacks(type: Node, base: Node): boolean {
    const { hierarchy, evaluator } = this.resolver;
    const isStated = base.parent !== undefined && hierarchy.ancestors(type).has(base.parent);
    if (!isRequired(base) || type.kind === "interface" || type.kind === "trait") return false;
    if (!isStated && !(base.parent && isStructural(base.parent))) return false;
    const supplies = (member: Node): boolean =>
      !isRequired(member) &&
      (!member.file.looksUp("overloads") || hierarchy.allOverridden(member).has(base) || member.parent !== type);
    const lineage = [...hierarchy.ancestors(type).keys()];
    const declared = lineage.flatMap((each) => evaluator.declaredIn(each, base.name));
    return !declared.some(supplies) && !lineage.some((each) => each !== base.parent && each.fields?.has(base.name));
  }

  /** Whether nothing suggests that it leaves members to its own subtypes, or has them from outside the project. */
  #isConcrete(type: Node): boolean {
    const { hierarchy, evaluator } = this.resolver;
    const extended = [...hierarchy.ancestors(type).keys()].flatMap((each) =>
      each.file.basesStatedBy(each).filter(({ predicate }) => predicate === "extends" && each.kind === "class"),
    );
    const hasForeignBase = extended.some(
      ({ user, target, name }) => name !== "ABC" && !("node" in evaluator.evaluate(user.parent ?? user, target)),
    );
    return !hasForeignBase && !type.children.some(isRequired) && withSubtypes(this.resolver, type).length === 1;
  }

  /** The line on which a type is said to implement the base: its own, or that of an `impl` block. */
  #placeOfClaim(type: Node, { method }: Duty, base?: Node): { file: File; line: number } {
    const block =
      method?.implemented && method.owner ? (this.code.fileThatWas(method.file.path)?.after ?? method.file) : undefined;
    const name =
      base?.parent?.name ?? (method?.implemented && "name" in method.implemented ? method.implemented.name : "");
    const claims = (block ?? type.file).usesSpelt(name).filter(({ predicate }) => predicate === "implements");
    const lines = claims.filter(({ user }) => block !== undefined || user === type).flatMap((use) => use.lines);
    const before = lines.filter((line) => !block || line <= (method?.line ?? 0));
    if (before.length === 0 || (!block && type.kind === "class")) return { file: type.file, line: type.line };
    return { file: block ?? type.file, line: Math.max(...before) };
  }
}

/** Whether its language has a compiler or a checker that holds an override to its base. */
function isTyped(method: Node): boolean {
  return !signatureOfNode(method)?.isUnenforced;
}
