/** The methods and types that an edit has left out of step with their interface or base. */
import { lastName } from "../../model/expressions.ts";
import { isStructural } from "../graph/hierarchy.ts";
import type { File, Node, StatedUse } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { TERMS } from "../graph/terms.ts";
import { claimsToOverride, type Duty, isRequired } from "./duties.ts";
import type { EditedCode } from "./edit.ts";
import { type Cause, causeOf, type Finding, maybe, type Problem, sureIf } from "./finding.ts";
import { leastOf, mostOf, OF_EVERY_OBJECT, signatureOfNode } from "./fit.ts";
import { withSubtypes } from "./suspects.ts";

/** Go's `var _ Writer = &Cart{}` asks the compiler whether the type has the interface. */
const ASSERTION = "_";
const MAX_CONSTRUCTING_FILES = 100;

type Override = Duty & { kind: "override" };

const findingAt = (file: File, line: number, name: string, problem: Problem): Finding => ({
  ...problem,
  ...{ name, file, line, user: file.nodeAround(line) },
});

const isOfStructural = ({ parent }: Node): boolean => parent !== undefined && isStructural(parent);

/** The name of the base that the block around a method implements. */
function nameOfBlock({ implemented, file }: Node): string {
  if (implemented?.kind === "definition") return file.node(implemented.index).name;
  return (implemented && lastName(implemented)) ?? "";
}

/** Whether every call that fits the base fits the method too. True where that cannot be told. */
function acceptsCallsOf(method: Node, base: Node): boolean {
  const [own, wanted] = [signatureOfNode(method), signatureOfNode(base)];
  if (!own || !wanted || own.isDecorated || wanted.isDecorated) return true;
  // There a function may ignore arguments, and require those that the base only allows.
  if (method.file.looksUp("structural-types")) return leastOf(own) <= mostOf(wanted);
  return leastOf(own) <= leastOf(wanted) && mostOf(own) >= mostOf(wanted);
}

export class DutyJudge {
  /** `resolver` is that of the code after the edit. */
  constructor(
    private readonly resolver: Resolver,
    private readonly code: EditedCode,
  ) {}

  judge(duty: Duty): Finding[] {
    const type = duty.type && this.code.successorOf(duty.type);
    if (duty.type && !type) return [];
    if (duty.kind === "possible") return this.#judgePossible(duty.method, type);
    if (duty.kind === "override") return this.#judgeOverride(duty, type);
    const cause: Cause = { reason: "signature", detail: "is new", definition: duty.added };
    return this.#lacks(duty, type, duty.added) ? this.#lacking(duty, type, duty.added, cause) : [];
  }

  #judgeOverride(duty: Override, type?: Node): Finding[] {
    const [method, base] = [duty.method, duty.base].map((node) => node && this.code.successorOf(node));
    const cause = this.#causeOfRift(duty, method, base);
    if (!cause) return [];
    const isLacking = base !== undefined && this.#lacks(duty, type, base);
    const ofType = isLacking || this.#mayLackForeign(duty, type) ? this.#lacking(duty, type, base, cause) : [];
    if (!method) return ofType;
    // Where there are overloads, other parameters only make one more.
    const isIncompatible =
      cause.reason === "signature" && !method.file.looksUp("overloads") && !signatureOfNode(method)?.isUnenforced;
    const isRefused = claimsToOverride(method) || isLacking || isIncompatible;
    // A method may well outlive the one that it overrode.
    if (!base && !isRefused) return ofType;
    // Nothing says that a type was meant to have an interface that it merely had the methods of.
    const isBinding = duty.base !== undefined && !isOfStructural(duty.base);
    return [
      { ...findingAt(method.file, method.line, duty.method.name, sureIf(isRefused && isBinding, cause)), user: method },
      ...ofType,
    ];
  }

  /** What has come between a method and its base, if anything has. `method` and `base` are what became of the two. */
  #causeOfRift({ method: earlier, base: earlierBase }: Override, method?: Node, base?: Node): Cause | undefined {
    const { name } = earlier;
    const own = this.code.fateOf(earlier);
    if (!method) return own && (base || !earlierBase) ? causeOf(own) : undefined;
    if (!base && this.resolver.hierarchy.overridden(method).length > 0) return undefined;
    const ofBase = earlierBase && this.code.fateOf(earlierBase);
    if (ofBase && ofBase.after?.name !== name && method.name !== base?.name) {
      return { ...causeOf(ofBase), detail: `overrides what ${causeOf(ofBase).detail}` };
    }
    const definition = earlierBase ?? earlier;
    const label = base ? `\`${base.label}\`` : "its base";
    if (method.name !== (base?.name ?? name))
      return { reason: "renamed", detail: `no longer overrides ${label}`, definition };
    const matched = !earlierBase || acceptsCallsOf(earlier, earlierBase);
    if (!matched || this.#matches(method, base, earlier)) return undefined;
    return { reason: "signature", detail: `no longer matches ${label}`, definition };
  }

  #matches(method: Node, base: Node | undefined, earlier: Node): boolean {
    if (!base) return method.parameters?.most === earlier.parameters?.most;
    if (method.file.looksUp("overloads")) return this.resolver.hierarchy.allOverridden(method).has(base);
    return acceptsCallsOf(method, base);
  }

  /** Whether a type, or else the block around the duty's method, has nothing for a member that its base requires. */
  #lacks({ method }: Duty, type: Node | undefined, base: Node): boolean {
    const { hierarchy, evaluator } = this.resolver;
    if (!isRequired(base) || type?.kind === "interface" || type?.kind === "trait") return false;
    const supplies = (member: Node): boolean =>
      !isRequired(member) &&
      (!member.file.looksUp("overloads") ||
        hierarchy.allOverridden(member).has(base) ||
        (type !== undefined && member.parent !== type));
    if (!type) {
      const block = method?.implemented && method.parent && this.code.successorOf(method.parent);
      const later = block?.kind === "file" ? this.#fileOf(block).root : block;
      return later !== undefined && !later.childrenNamed(base.name).some(supplies);
    }
    const lineage = [...hierarchy.ancestors(type).keys()];
    const isBound = method?.implemented || isOfStructural(base) || lineage.some((each) => each === base.parent);
    const hasField = lineage.some((each) => each !== base.parent && each.fields?.has(base.name));
    return (
      Boolean(isBound) && !hasField && !lineage.flatMap((each) => evaluator.declaredIn(each, base.name)).some(supplies)
    );
  }

  /** Whether a method that is no longer what it was may have been required by an interface from outside the project. */
  #mayLackForeign({ base, method }: Override, type?: Node): boolean {
    if (base) return false;
    if (method.implemented) return !method.owner || this.code.successorOf(method)?.name !== method.name;
    return type !== undefined && !OF_EVERY_OBJECT.test(method.name) && !this.resolver.hierarchy.isWhollyKnown(type);
  }

  /** The lines that fail because a member is lacking. `base` is absent if it is from outside the project. */
  #lacking({ method }: Duty, type: Node | undefined, base: Node | undefined, cause: Cause): Finding[] {
    const name = (base ?? method)?.name ?? "";
    const isSure = type !== undefined && base !== undefined && !isOfStructural(base) && this.#isConcrete(type);
    const detail = `${base ? "is" : "may be"} required of ${type ? `\`${type.name}\`` : "an object"}, which lacks it`;
    const place = method?.implemented ? this.#startOfBlock(method) : type;
    const stated = place ? [findingAt(place.file, place.line, name, sureIf(isSure, { ...cause, detail }))] : [];
    // Where no type says what it implements, or only a construction is refused, those are the lines that fail.
    if (!type || !base || !(isOfStructural(base) || base.parent?.kind === "class")) return stated;
    const problem = maybe({ ...cause, detail: `lacks \`${name}\`, which \`${base.parent?.name}\` requires` });
    return [
      ...stated,
      ...this.#atUsesOf(type, problem, ({ predicate, user }) => predicate === "calls" || user.name === ASSERTION),
    ];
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

  #fileOf({ file }: Node): File {
    return this.code.fileThatWas(file.path)?.after ?? file;
  }

  /** The nearest line above a method that names what its block implements: an `impl`, or the `new` of an unnamed class. */
  #startOfBlock(earlier: Node): { file: File; line: number } {
    const file = this.#fileOf(earlier);
    const { line } = this.code.successorOf(earlier) ?? earlier;
    const naming = file.usesSpelt(nameOfBlock(earlier)).filter(({ predicate }) => predicate !== "references");
    const above = naming.flatMap(({ lines }) => lines).filter((each) => each <= line);
    return { file, line: above.length > 0 ? above.reduce((a, b) => Math.max(a, b)) : line };
  }

  /** The lines that claim an interface from outside the project, which may have needed the method as it was. */
  #judgePossible(method: Node, type?: Node): Finding[] {
    const fate = this.code.fateOf(method);
    if (!fate) return [];
    const problem = maybe({ ...causeOf(fate), detail: `may need \`${method.name}\` as it was` });
    if (type?.file.looksUp("structural-interfaces")) {
      return this.#atUsesOf(type, problem, ({ user }) => user.name === ASSERTION || user.kind === "file");
    }
    // Elsewhere a method says so if it overrides one, or nothing holds it to its base.
    if (!method.file.looksUp("structural-types")) return [];
    const isForeignInterface = ({ predicate, target }: StatedUse): boolean =>
      predicate === "implements" &&
      this.resolver.evaluator.settle(this.resolver.evaluator.evaluate(method.file.root, target, "type")).is ===
        "foreign";
    const earlier = method.parent;
    if (type && !earlier?.file.basesStatedBy(earlier).some(isForeignInterface)) return [];
    const { after } = fate;
    const ofMethod =
      after &&
      findingAt(after.file, after.line, method.name, { ...problem, detail: "may no longer match its interface" });
    const isStillThere = after?.name === method.name;
    const ofType = type && !isStillThere ? findingAt(type.file, type.line, type.name, problem) : undefined;
    return [ofType ?? ofMethod ?? []].flat();
  }

  #atUsesOf(type: Node, problem: Problem, isWanted: (use: StatedUse) => boolean): Finding[] {
    const { files } = this.resolver.loaded.find({ terms: [TERMS.uses(type.name)], limit: MAX_CONSTRUCTING_FILES });
    return [...new Set([type.file, ...files])]
      .flatMap((file) => file.usesSpelt(type.name))
      .filter((use) => isWanted(use) && this.resolver.resolveUse(use).nodes.includes(type))
      .flatMap(({ user, lines }) => lines.map((line) => findingAt(user.file, line, type.name, problem)));
  }
}
