/** Decides, from what a use meant before an edit and what it means now, whether the edit broke it. */
import type { DanglingReason } from "../../model/changes.ts";
import { lastName } from "../../model/expressions.ts";
import { EVERY_NAME, type Import } from "../../model/references.ts";
import { signatureOf } from "../graph/hierarchy.ts";
import { shareModule } from "../graph/modules.ts";
import type { File, Node, StatedUse } from "../graph/nodes.ts";
import { isFunction, isMember, isType } from "../graph/values.ts";
import { changesSignature } from "./definitions.ts";
import { type EditedCode, type Fate, isGone } from "./edit.ts";
import { misfitOf, signatureOfNode, takesFewerCalls } from "./fit.ts";
import type { Meaning } from "./meaning.ts";
import type { Site } from "./sites.ts";
import { boundName } from "./suspects.ts";

/** `remote` is a use of the same name, on a value of unknown type, in a file that shows no tie to the definition. */
export type Certainty = "sure" | "maybe" | "remote";

export interface Finding {
  name: string;
  reason: DanglingReason;
  certainty: Certainty;
  /** What is wrong, in names alone. */
  detail: string;
  /** What the use meant. */
  definition?: Node;
}

export interface PlacedFinding extends Finding {
  file: File;
  line: number;
  user: Node;
}

type Cause = Pick<Finding, "reason" | "detail" | "definition">;

const NOT_DEFINED: Cause = { reason: "removed", detail: "is not defined" };
/** Where a declaration says this, other modules may use it. */
const PUBLIC = /\b(?:pub|public|protected|internal|open|export)\b/;

const sureIf = (isSure: boolean): Certainty => (isSure ? "sure" : "maybe");

/** Why a definition that is gone can no longer be used. */
export function causeOf({ before, after }: Fate): Cause {
  if (!after) return { reason: "removed", detail: "was removed", definition: before };
  if (after.name !== before.name) return { reason: "renamed", detail: `is now \`${after.name}\``, definition: before };
  return { reason: "moved", detail: `is now in ${after.file.path}`, definition: before };
}

/** Whether some call that fitted the function may no longer. Without counts, any other list of parameters may do that. */
export function isNarrowed({ before, after, change }: Fate): boolean {
  if (!after || !isFunction(before) || !changesSignature(change)) return false;
  const [earlier, later] = [signatureOfNode(before), signatureOfNode(after)];
  if (earlier && later) return takesFewerCalls(earlier, later);
  const listOf = (signature = ""): string | undefined => /\(.*\)/.exec(signature)?.[0];
  return listOf(change.before?.signature) !== listOf(change.after?.signature);
}

export class Judge {
  /** The imports that are broken, by file and by the name that each binds. */
  readonly #brokenImports = new Map<string, Finding>();

  /**
   * With `isMerge`, the uses are of another line of work. The edit never saw them, so that a type which only they know
   * is no reason for doubt.
   */
  constructor(
    private readonly code: EditedCode,
    private readonly isMerge = false,
  ) {}

  /** A file's imports must be judged before its uses. */
  judge(site: Site, now: Meaning, was?: Meaning): Finding | undefined {
    const { file, use, stated } = site.now;
    const finding = use ? this.#judgeUse(site, use, now, was) : this.#judgeImport(site, stated, now, was);
    if (!finding) return undefined;
    if (stated) this.#brokenImports.set(`${file.path} ${boundName(stated)}`, finding);
    // A syntax error may hide a definition that is still there.
    const defining = finding.definition && this.code.fileThatWas(finding.definition.file.path)?.after;
    const isDoubtful = finding.reason === "removed" && (defining ?? file).stored.partial;
    return isDoubtful && finding.certainty === "sure" ? { ...finding, certainty: "maybe" } : finding;
  }

  #goneAmong(nodes: Node[] = []): Fate | undefined {
    return nodes.flatMap((node) => this.code.fateOf(node) ?? []).find(isGone);
  }

  #judgeImport({ now: { file }, isNew }: Site, stated: Import, now: Meaning, was?: Meaning): Finding | undefined {
    const taken = stated.name === EVERY_NAME ? undefined : stated.name;
    const definition = was?.nodes.find(({ kind }) => kind !== "file");
    if (now.kind === "project") {
      const barring = taken && this.#barring(file, now, was);
      if (barring) return { name: taken, ...barring };
      // A module without a default export stands for itself.
      const hasLostValue = definition && !now.nodes.some(({ kind }) => kind !== "file") && now.nodes.length === 1;
      if (!hasLostValue || now.holderNode !== now.nodes[0]) return undefined;
    }
    if (was?.kind !== "project") {
      if (!isNew || now.isOpen) return undefined;
      const gone = this.code.fatesNamed(taken ?? "").find(isGone);
      const name = taken ?? stated.module[0]?.slice(1) ?? "";
      if (now.kind === "missing") return { name, ...(gone ? causeOf(gone) : NOT_DEFINED), certainty: "sure" };
      if (!namesOwnCode(stated, file)) return undefined;
      // A file that is generated or ignored is not indexed.
      const detail = "is imported from a file that is not there";
      return gone
        ? { name, ...causeOf(gone), certainty: "sure" }
        : { name, ...NOT_DEFINED, detail, certainty: "maybe" };
    }
    const certainty = sureIf(was.isResolved && !now.isOpen);
    const gone = this.#goneAmong(was.nodes);
    const module = was.nodes.findLast(({ kind }) => kind === "file");
    const name = (definition && (stated.alias && taken === "default" ? stated.alias : taken)) ?? taken ?? module?.name;
    if (name === undefined) return undefined;
    if (gone) return { name, ...causeOf(gone), certainty };
    if (now.holder === "module" && definition) return { name, ...this.#unexported(definition), certainty };
    const edited = module && this.code.fileThatWas(module.name);
    if (!edited) return { name, reason: isNew ? "moved" : "removed", detail: "cannot be found from here", certainty };
    const path = edited.after?.path;
    const cause: Cause = path
      ? { reason: "moved", detail: `is now ${path}` }
      : { reason: "removed", detail: "was removed" };
    return { name, ...cause, definition: definition ?? module, certainty };
  }

  #unexported(definition: Node): Cause {
    return { reason: "removed", detail: isMember(definition) ? "is now private" : "is no longer exported", definition };
  }

  /** For what is still there, but closed to the file. */
  #barring(file: File, now: Meaning, was?: Meaning): Omit<Finding, "name"> | undefined {
    const node = now.nodes.find(({ kind }) => kind !== "file");
    if (!node || was?.isBarred) return undefined;
    const { before, after } = this.code.originOf(node)?.change ?? {};
    if (now.isBarred) {
      const cause = was ? this.#unexported(node) : { ...this.#unexported(node), detail: "is private to its file" };
      return { ...cause, certainty: sureIf(now.isResolved && (was?.kind === "project" || !isMember(node))) };
    }
    const isClosed = before && after && PUBLIC.test(before.signature) && !PUBLIC.test(after.signature);
    const [own = "", other = ""] = [node.file, file].map(({ stored }) => stored.references.modules?.[0]);
    // A module sees what is private to those around it.
    const isInside = shareModule(node.file, file) || (file.looksUp("submodules") && other.startsWith(`${own}/`));
    if (!isClosed || isInside || node.file.looksUp("declared-globals") || node.implemented) return undefined;
    // Some languages make public what does not say otherwise.
    const isMeasured = file.stored.references.builtins !== undefined && node.parent?.kind !== "interface";
    return { ...this.#unexported(node), certainty: sureIf(now.isResolved && isMeasured) };
  }

  #judgeUse(site: Site, use: StatedUse, now: Meaning, was?: Meaning): Finding | undefined {
    const { name, user, target } = use;
    const start = target.kind === "member" && target.of.kind === "name" ? target.of : target;
    const brokenImport = start.kind === "name" && this.#brokenImports.get(`${user.file.path} ${start.name}`);
    if (brokenImport && start === target) return { ...brokenImport, name };
    if (brokenImport && was?.holder === "module") {
      const gone = this.#goneAmong(was.nodes);
      return { ...brokenImport, ...(gone && causeOf(gone)), name };
    }
    let cause: Omit<Finding, "name"> | undefined;
    if (now.kind === "project") cause = this.#barring(user.file, now, was) ?? this.#misfitting(site, use, now, was);
    else if (was?.kind === "project") cause = this.#lost(site, use, now, was);
    else cause = this.#neverResolved(site, use, now, was);
    return cause && { ...cause, name };
  }

  /** For a use that still names something of the project. */
  #misfitting({ isNew }: Site, use: StatedUse, now: Meaning, was?: Meaning): Omit<Finding, "name"> | undefined {
    const fates = now.callees.flatMap((node) => this.code.originOf(node) ?? []);
    const narrowed = fates.find(isNarrowed);
    // Another overload, or an inherited constructor, has taken its place.
    const gone = this.#goneAmong(was?.nodes.some(isType) ? was.callees : was?.nodes.filter(isFunction));
    const isReplaced = gone !== undefined && gone.after?.name !== gone.before.name;
    const definition = now.callees[0] ?? gone?.before;
    if (now.misfit) {
      const certainty = this.#certaintyOfMisfit(isNew, use, now, was, fates);
      const cause: Cause = isReplaced ? causeOf(gone) : { reason: "signature", detail: now.misfit, definition };
      return certainty && { ...cause, certainty };
    }
    if (isNew) return undefined;
    const hasOverloads = use.user.file.looksUp("overloads");
    const isOverride = now.callees.some((node) => sameTypes(node, gone?.before));
    if (isReplaced && (hasOverloads || !now.isCounted) && !isOverride && use.predicate === "calls") {
      return { ...causeOf(gone), certainty: "maybe" };
    }
    if (now.isCounted) {
      // By count another overload fits, but its types may not.
      const meant = hasOverloads ? was?.nodes.flatMap((node) => (isType(node) ? was.callees : node)) : [];
      const lost = meant?.flatMap((node) => this.code.fateOf(node) ?? []).find((fate) => breaksCall(fate, now));
      return lost
        ? { reason: "signature", detail: "takes other arguments", definition, certainty: "maybe" }
        : undefined;
    }
    const isExport = use.predicate === "references" && use.user.kind === "file" && use.user.file.exports.size > 0;
    if (!narrowed || use.user === narrowed.after || (isExport && use.user.file.exports.has(use.name))) return undefined;
    return { reason: "signature", detail: "takes other arguments", definition, certainty: "maybe" };
  }

  #certaintyOfMisfit(
    isNew: boolean,
    { user }: StatedUse,
    now: Meaning,
    was: Meaning | undefined,
    fates: Fate[],
  ): Certainty | undefined {
    const signatures = now.callees.map(signatureOfNode);
    const isDecorated = signatures.some((each) => each?.isDecorated);
    const isUnenforced = signatures.some((each) => each?.isUnenforced);
    const hasChanged = fates.some(({ change }) => changesSignature(change));
    if (was?.misfit && !isNew) return fates.some(isNarrowed) ? "maybe" : undefined;
    // A base from outside the project may have an overload that fits.
    const mayInherit = now.isOpen && user.file.looksUp("overloads") && !now.nodes.some(isType);
    if (!isNew && was?.kind === "project") {
      const isRedecorated =
        isDecorated && fates.some(({ change }) => change.before?.decorators !== change.after?.decorators);
      return sureIf(now.isResolved && !isUnenforced && !isRedecorated && (hasChanged || !mayInherit));
    }
    const isInherited = now.nodes.some(isType) && now.callees.some(({ parent }) => parent !== now.nodes[0]);
    if (isDecorated || isUnenforced || mayInherit || isInherited || was?.misfit)
      return hasChanged ? "maybe" : undefined;
    // Not every language's parser sees all constructors and defaults.
    const isAllSeen =
      user.file.stored.references.builtins !== undefined && !(user.file.looksUp("overloads") && now.nodes.some(isType));
    return now.isResolved || hasChanged ? sureIf(now.isResolved && (isAllSeen || hasChanged)) : undefined;
  }

  /** For a use that named something of the project, and no longer does. */
  #lost({ isNew }: Site, use: StatedUse, now: Meaning, was: Meaning): Omit<Finding, "name"> | undefined {
    const { user, name, target } = use;
    const gone = this.#goneAmong(was.nodes);
    const [definition = was.holderNode] = was.nodes;
    const cause: Cause = gone ? causeOf(gone) : { reason: "removed", detail: "is no longer there", definition };
    if (target.kind !== "member") {
      if (now.isImported && now.kind !== "missing") return undefined;
      const isBuiltIn = user.file.stored.references.builtins?.includes(name);
      if (isBuiltIn && !user.file.looksUp("declared-globals"))
        return gone && isNew ? undefined : gone && { ...cause, certainty: "maybe" };
      const detail = gone || !was.isImported ? cause.detail : "is no longer imported";
      return { ...cause, detail, certainty: sureIf(was.isResolved && !now.isOpen && !isBuiltIn) };
    }
    if (now.holder === "foreign" && !this.isMerge) return undefined;
    if (now.holder === "unknown" || now.holder === "foreign") {
      const holder = was.holderNode && this.code.fateOf(was.holderNode);
      if (!gone || (holder && isGone(holder))) return undefined;
      return { ...cause, certainty: sureIf(this.isMerge && was.isResolved) };
    }
    const isSameHolder = was.holderNode && this.code.successorOf(was.holderNode)?.label === now.holderNode?.label;
    if (!gone && !isSameHolder && now.holder === "type" && now.kind !== "missing") return undefined;
    const mayBeElsewhere =
      now.isOpen ||
      now.kind === "unknown" ||
      (now.nodes.length > 0 && (isNew || now.nodes.some((node) => this.code.added.includes(node)))) ||
      // Each type has some members unasked, and a foreign trait may have a default.
      gone?.before.implemented !== undefined ||
      user.file.stored.references.commonplace?.includes(name);
    const isTied = now.holder === "module" || Boolean(isSameHolder) || (gone !== undefined && !isNew);
    return { ...cause, certainty: sureIf(was.isResolved && isTied && !mayBeElsewhere) };
  }

  /** For a use that names nothing of the project on either side. */
  #neverResolved({ isNew }: Site, use: StatedUse, now: Meaning, was?: Meaning): Omit<Finding, "name"> | undefined {
    const { user, name, target, predicate } = use;
    const { builtins, commonplace } = user.file.stored.references;
    const fates = this.code.fatesNamed(name).filter(({ before }) => before.file.family === user.file.family);
    if (target.kind !== "member") {
      if (now.isImported || now.isOpen || builtins?.includes(name)) return undefined;
      const gone = fates.find((fate) => isGone(fate) && !isMember(fate.before));
      // Scripts share their globals, and a browser has more of them than any list.
      const isClosed = builtins !== undefined && !user.file.looksUp("declared-globals");
      if (was?.isImported && builtins)
        return {
          ...NOT_DEFINED,
          detail: "is no longer imported",
          certainty: sureIf((isClosed && predicate === "calls") || (isClosed && !user.file.looksUp("qualified-names"))),
        };
      if (gone && (isNew || predicate === "calls"))
        return { ...causeOf(gone), certainty: sureIf(isNew && builtins !== undefined) };
      if (!isNew || was || predicate !== "calls" || !builtins) return undefined;
      return { ...NOT_DEFINED, certainty: sureIf(isClosed || now.isDefinedElsewhere) };
    }
    if (now.holder === "foreign") return undefined;
    const gone = fates.find(isGone);
    if (isNew && !was && now.kind === "missing" && !now.isOpen && now.holder !== "unknown") {
      const cause = gone ? causeOf(gone) : NOT_DEFINED;
      if (now.holder === "module") return { ...cause, certainty: "sure" };
      const isKnownName = now.nodes.length > 0 || commonplace?.includes(name) || builtins?.includes(name);
      if (predicate === "calls" && !isKnownName)
        return {
          ...cause,
          certainty: sureIf(gone !== undefined || (builtins !== undefined && !now.isDefinedElsewhere)),
        };
    }
    if (now.holder === "module" || (now.kind === "foreign" && !was?.nodes.length)) return undefined;
    const fate = fates.find((each) => isMember(each.before) && breaksCall(each, now));
    if (!fate) return undefined;
    const cause: Cause = isGone(fate)
      ? causeOf(fate)
      : { reason: "signature", detail: "takes other arguments", definition: fate.before };
    const isAmbiguous = now.isDefinedElsewhere || commonplace?.includes(name);
    return { ...cause, certainty: isAmbiguous && !sees(user.file, fate.before) ? "remote" : "maybe" };
  }
}

/** Whether a use that meant the earlier definition would be broken by its fate. */
function breaksCall(fate: Fate, { call }: Meaning): boolean {
  const misfits = (node?: Node): boolean => {
    const signature = node && signatureOfNode(node);
    return signature !== undefined && call !== undefined && misfitOf(signature, call) !== undefined;
  };
  if (misfits(fate.before)) return false;
  if (fate.after?.name !== fate.before.name) return true;
  return call && signatureOfNode(fate.after) ? misfits(fate.after) : isNarrowed(fate);
}

function sameTypes(one: Node, other?: Node): boolean {
  return other !== undefined && one.name === other.name && signatureOf(one) === signatureOf(other);
}

/** Whether a file names the type that has a member, or shares or imports its module. */
function sees(file: File, member: Node): boolean {
  const holder = (member.owner && lastName(member.owner)) ?? member.parent?.name ?? "";
  const keys = member.file.stored.references.modules ?? [];
  const isImported = file.imports.some(({ module }) => module.some((key) => keys.some((own) => own.endsWith(key))));
  return isImported || shareModule(file, member.file) || file.bindings.has(holder) || file.usesOf(holder).length > 0;
}

/** Whether an import spells a path within the project, as `./cart` does. */
function namesOwnCode({ module }: Import, file: File): boolean {
  const top = /^[^/]*\//.exec(file.path)?.[0];
  const isOwn = (key: string): boolean => (top ? key.startsWith(`/${top}`) : /^\/[^/]+$/.test(key));
  // What has an extension is a style, an image or data.
  return !file.looksUp("qualified-names") && module.every((key) => isOwn(key) && !/\.\w+$/.test(key));
}
