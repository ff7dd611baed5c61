/** The methods and types that an edit has left out of step with their interface or base. */
import { lastName } from "../../model/expressions.ts";
import { isStructural } from "../graph/hierarchy.ts";
import type { File, Node, StatedUse } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { fileWithId } from "../graph/roots.ts";
import { TERMS } from "../graph/terms.ts";
import { isConstructor, isMember, isType } from "../graph/values.ts";
import { changesSignature } from "./definitions.ts";
import type { EditedCode, Fate } from "./edit.ts";
import { type Cause, causeOf, type Finding, maybe } from "./finding.ts";
import { isNarrowed, leastOf, mostOf, OF_EVERY_OBJECT, signatureOfNode } from "./fit.ts";
import { withSubtypes } from "./suspects.ts";

/** Before the edit, `type` had or would have needed a `method` in the place of `base`. */
export interface Duty {
  type?: Node;
  method?: Node;
  /** Absent if it is from outside the project, or new. */
  base?: Node;
  /** A member that the edit has added to a base, and that it requires. */
  added?: Node;
  /** Nothing says that the method had a base, but it may have had one from outside the project. */
  isPossible?: boolean;
}

/** Go's `var _ Writer = &Cart{}` asks the compiler whether the type has the interface. */
const ASSERTION = "_";
const MAX_CONSTRUCTING_FILES = 100;

const isRequired = ({ file, index }: Node): boolean => file.stored.references.required?.includes(index) ?? false;

/** Whether it says that it overrides something, so that a compiler refuses it if it does not. */
function claimsToOverride(method: Node): boolean {
  return (
    signatureOfNode(method)?.isOverride === true || (method.implemented !== undefined && method.owner !== undefined)
  );
}

/** The name of the base that the block around a method implements. */
function nameOfBlock({ implemented, file }: Node): string {
  return implemented?.kind === "definition"
    ? file.node(implemented.index).name
    : ((implemented && lastName(implemented)) ?? "");
}

function isReshaped({ before, after, change }: Fate): boolean {
  return isMember(before) && !isConstructor(before) && (after?.name !== before.name || changesSignature(change));
}

function mayOverrideForeign({ hierarchy }: Resolver, fate: Fate): boolean {
  const { before, after } = fate;
  const holder = before.kind === "method" && !before.hidden ? hierarchy.holderOf(before) : undefined;
  if (!holder || claimsToOverride(before) || (after?.name === before.name && !isNarrowed(fate))) return false;
  return before.file.looksUp("structural-interfaces") ? !isStructural(holder) : !hierarchy.isWhollyKnown(holder);
}

/** The same definition as another line of work has it, which may have edited its file too. */
function inGraph({ loaded }: Resolver, node: Node): Node {
  return fileWithId(loaded, node.file.stored.id)?.definitions.find(({ id }) => id === node.id) ?? node;
}

/** `resolver` is that of the code before the edit. */
export function findDuties(resolver: Resolver, code: EditedCode): Duty[] {
  const { hierarchy } = resolver;
  const duty = (method: Node, base?: Node): Duty => ({ type: hierarchy.holderOf(method), method, base });
  const ofMembers = code.fates.filter(isReshaped).flatMap((fate) => {
    const same = inGraph(resolver, fate.before);
    const bases = hierarchy.overridden(same);
    return [
      ...hierarchy.overriders(same).nodes.map((method) => duty(method, same)),
      ...bases.map((base) => duty(same, base)),
      ...(bases.length === 0 && claimsToOverride(same) ? [duty(same)] : []),
      ...(mayOverrideForeign(resolver, fate) ? [{ ...duty(same), isPossible: true }] : []),
    ];
  });
  const ofAdded = [...code.added].filter(isRequired).flatMap((added) => {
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

  check(duty: Duty): Finding[] {
    const [type, method, base = duty.added] = [duty.type, duty.method, duty.base].map(
      (node) => node && this.code.successorOf(node),
    );
    if (duty.type && !type) return [];
    if (duty.isPossible) return type ? this.#assertions(type, duty) : [];
    const finding = this.#describe(duty, method, base);
    if (!finding) return [];
    const isLacking = type !== undefined && base !== undefined && this.#lacks(type, base);
    // Nothing says that a type was meant to have an interface that it merely had the methods of.
    const isBinding = !(base?.parent && isStructural(base.parent)) && (duty.base ?? duty.added) !== undefined;
    const mismatches: Finding[] = [];
    if (method) {
      const hasOtherParameters = finding.reason === "signature" && !method.file.looksUp("overloads");
      const isRefused = claimsToOverride(method) || isLacking || (hasOtherParameters && isTyped(method));
      // A method may well outlive the one that it overrode.
      if (base || isRefused) {
        const certainty = isRefused && isBinding ? "sure" : "maybe";
        mismatches.push({ ...finding, certainty, user: method, file: method.file, line: method.line });
      }
    }
    // A class without a name is known by the line that makes it.
    const unnamed = duty.method?.implemented && !duty.method.owner ? duty.method : undefined;
    if (unnamed?.file.looksUp("overloads") && (!duty.base || (base && isRequired(base)))) {
      mismatches.push(...this.#unnamedClass(unnamed, finding));
    }
    if (type && (isLacking || this.#mayLackForeign(duty, type))) {
      const name = (base ?? duty.method)?.name ?? "";
      const certainty = isBinding && this.#isConcrete(type) ? "sure" : "maybe";
      const detail = `is required of \`${type.name}\`, which lacks it`;
      mismatches.push({ ...finding, name, detail, certainty, user: type, ...this.#placeOfClaim(type, duty, base) });
      // Where no type says what it implements, or only a construction is refused, those are the lines that fail.
      const failsWhenMade = base?.parent && (isStructural(base.parent) || base.parent.kind === "class");
      const cause = {
        ...finding,
        name: type.name,
        detail: `lacks \`${name}\`, which \`${base?.parent?.name}\` requires`,
      };
      if (failsWhenMade) mismatches.push(...this.#constructions(type, cause));
    }
    return mismatches;
  }

  /** Whether a method that is no longer what it was may have been required by an interface from outside the project. */
  #mayLackForeign({ base, added, method }: Duty, type: Node): boolean {
    if (base || added || !method || OF_EVERY_OBJECT.test(method.name)) return false;
    return method.implemented
      ? this.code.successorOf(method)?.name !== method.name
      : !this.resolver.hierarchy.isWhollyKnown(type);
  }

  #usesOf(type: Node): StatedUse[] {
    const { files } = this.resolver.loaded.find({ terms: [TERMS.uses(type.name)], limit: MAX_CONSTRUCTING_FILES });
    const uses = [...new Set([type.file, ...files])].flatMap((file) => file.usesSpelt(type.name));
    return uses.filter((use) => this.resolver.resolveUse(use).nodes.includes(type));
  }

  #constructions(type: Node, cause: Cause & { name: string }): Finding[] {
    const isAssertion = (use: StatedUse): boolean => use.user.name === ASSERTION;
    return this.#usesOf(type)
      .filter((use) => use.predicate === "calls" || isAssertion(use))
      .flatMap(({ user, lines }) =>
        lines.map((line) => ({ ...maybe(cause), name: cause.name, user, file: user.file, line })),
      );
  }

  #unnamedClass(method: Node, cause: Cause & { name: string }): Finding[] {
    const file = this.code.fileThatWas(method.file.path)?.after ?? method.file;
    const base = nameOfBlock(method);
    const lines = file.usesSpelt(base).flatMap((use) => (use.predicate === "calls" ? use.lines : []));
    const line = lines.filter((each) => each <= method.line).sort((a, b) => b - a)[0];
    const problem = maybe({ ...cause, detail: `may require \`${method.name}\` as it was` });
    return line ? [{ ...problem, name: base, file, line, user: file.nodeAround(line) }] : [];
  }

  /** The lines that assert that a type has some interface, which may have needed the method. */
  #assertions(type: Node, { method }: Duty): Finding[] {
    const fate = method && this.code.fateOf(method);
    if (!fate || !type.file.looksUp("structural-interfaces")) return [];
    const cause = { ...causeOf(fate), detail: `may need \`${fate.before.name}\` as it was` };
    const isOnPackageLevel = ({ user }: StatedUse): boolean => user.name === ASSERTION || user.kind === "file";
    return this.#usesOf(type)
      .filter((use) => isOnPackageLevel(use) && use.predicate !== "implements")
      .flatMap(({ user, lines }) =>
        lines.map((line) => ({ ...maybe(cause), name: type.name, user, file: user.file, line })),
      );
  }

  /** What has come between a method and its base, if anything has. */
  #describe(duty: Duty, method?: Node, base?: Node): (Cause & { name: string }) | undefined {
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
    const name = base?.parent?.name ?? (method ? nameOfBlock(method) : "");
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
