/** Whether an import still leads somewhere, and whether a file may still use what it names. */
import { DEFAULT_EXPORT, EVERY_NAME, type Import } from "../../model/references.ts";
import { shareModule } from "../graph/modules.ts";
import type { File, Node } from "../graph/nodes.ts";
import { isMember } from "../graph/values.ts";
import { isGone } from "./edit.ts";
import { type Cause, causeOf, maybe, NOT_DEFINED, type Problem, sureIf } from "./finding.ts";
import { type Evidence, isWellKnown, type Meaning } from "./meaning.ts";

/** Where a declaration says this, other modules may use it. */
const PUBLIC = /\b(?:pub|public|protected|internal|open|export)\b/;

const definitionIn = (meaning?: Meaning): Node | undefined => meaning?.nodes.find(({ kind }) => kind !== "file");
const moduleIn = (meaning?: Meaning): Node | undefined => meaning?.nodes.findLast(({ kind }) => kind === "file");

/** The name that an import takes, or else the path of its module. */
export function nameOfImport({ name, alias, module }: Import, { was }: Evidence): string {
  if (name === DEFAULT_EXPORT) return alias ?? name;
  return name && name !== EVERY_NAME ? name : (moduleIn(was)?.name ?? module[0]?.slice(1) ?? "");
}

function unexported(definition: Node): Cause {
  return { reason: "removed", detail: isMember(definition) ? "is now private" : "is no longer exported", definition };
}

/** For what is still there, but closed to the file. */
export function judgeAccess({ code, file, now, was }: Evidence): Problem | undefined {
  const node = definitionIn(now);
  if (!node || was?.isBarred) return undefined;
  if (now.isBarred) {
    const cause = was ? unexported(node) : { ...unexported(node), detail: "is private to its file" };
    return sureIf(now.isResolved && (was?.kind === "project" || !isMember(node)), cause);
  }
  const { before, after } = code.originOf(node)?.change ?? {};
  const hasLostMark = before && after && PUBLIC.test(before.signature) && !PUBLIC.test(after.signature);
  // Scripts have their exports apart from the declarations, and an implementation is as public as its trait.
  if (!hasLostMark || node.file.looksUp("declared-globals") || node.implemented || isWithin(file, node.file))
    return undefined;
  // Other languages may make public what does not say otherwise.
  return sureIf(now.isResolved && isWellKnown(file) && node.parent?.kind !== "interface", unexported(node));
}

/** A module sees what is private to itself and to those around it. */
function isWithin(inner: File, outer: File): boolean {
  const [own = "", other = ""] = [inner, outer].map(({ stored }) => stored.references.modules?.[0]);
  return shareModule(inner, outer) || (inner.looksUp("submodules") && own.startsWith(`${other}/`));
}

export function judgeImport(stated: Import, evidence: Evidence): Problem | undefined {
  const { now, was, isNew } = evidence;
  if (now.kind === "project") {
    // A module without a default export stands for itself.
    const hasLostDefault = stated.name === DEFAULT_EXPORT && definitionIn(was) && !definitionIn(now);
    if (!hasLostDefault || now.holderNode?.file.exports.has(DEFAULT_EXPORT)) return judgeAccess(evidence);
  }
  if (was?.kind === "project") return sureIf(was.isResolved && !now.isOpen, causeOfLoss(evidence, was));
  return isNew && !now.isOpen ? judgeNewImport(stated, evidence) : undefined;
}

function causeOfLoss({ code, now, isNew }: Evidence, was: Meaning): Cause {
  const gone = code.goneAmong(was.nodes);
  if (gone) return causeOf(gone);
  const [definition, module] = [definitionIn(was), moduleIn(was)];
  if (definition && now.holder === "module") return unexported(definition);
  const edited = module && code.fileThatWas(module.name);
  // The importing file has moved, or a manifest has changed.
  if (!edited) return { reason: isNew ? "moved" : "removed", detail: "cannot be found from here" };
  return edited.after
    ? { reason: "moved", detail: `is now ${edited.after.path}`, definition: definition ?? module }
    : { reason: "removed", detail: "was removed", definition: definition ?? module };
}

function judgeNewImport(stated: Import, { code, file, now }: Evidence): Problem | undefined {
  const gone = code.fatesNamed(stated.name ?? "").find(isGone);
  if (now.kind === "missing") return sureIf(isWellKnown(file), gone ? causeOf(gone) : NOT_DEFINED);
  if (now.kind !== "foreign" || !namesOwnCode(stated, file)) return undefined;
  // A file that is generated or ignored is not indexed.
  return gone
    ? sureIf(true, causeOf(gone))
    : maybe({ ...NOT_DEFINED, detail: "is imported from a file that is not there" });
}

/** Whether an import spells the path of one file of code within the project, as `./cart` does. */
function namesOwnCode({ module }: Import, file: File): boolean {
  const top = /^[^/]*\//.exec(file.path)?.[0];
  const isOwn = (key: string): boolean => (top ? key.startsWith(`/${top}`) : /^\/(?!std$)[^/]+$/.test(key));
  return !file.looksUp("qualified-names") && module.every((key) => isOwn(key) && !/\.\w+$|\*/.test(key));
}
