/** What a use or an import means on one side of an edit. Both sides are read alike, and then compared. */
import { EVERY_NAME, type Import } from "../../model/references.ts";
import type { Signature } from "../../model/signatures.ts";
import { shareModule } from "../graph/modules.ts";
import { confidenceOf, type File, type Node, type StatedUse } from "../graph/nodes.ts";
import type { Resolution, Resolver } from "../graph/resolver.ts";
import { isConstructor, isFunction, isMember, isNamedAfterType, isType } from "../graph/values.ts";
import type { EditedCode } from "./edit.ts";
import { type Call, misfitOf, signatureOfNode } from "./fit.ts";
import type { Statement } from "./sites.ts";
import { exportedNames, fieldsOf } from "./suspects.ts";

/** Bases from outside the project that give a type no members. */
const EMPTY_BASE = /^(?:object|Object|ABC|Generic|Protocol)$/;
/** With one of these, a type or module answers to any name. */
const CATCH_ALL = ["__getattr__", "__getattribute__", "method_missing", "__call", "__get", "noSuchMethod", "deref"];

export interface Meaning {
  kind: Resolution["meaning"];
  /** What it names. Unless `kind` is `project`, these are guesses. */
  nodes: Node[];
  isResolved: boolean;
  /** For a member: what it is taken from, and which type or module of the project that is. */
  holder?: "type" | "module" | "foreign" | "unknown";
  holderNode?: Node;
  /** The member is taken from the type itself, and not from an instance. */
  isOnType?: boolean;
  /** It may come from somewhere that cannot be seen: a foreign base, a foreign wildcard, or a catch-all. */
  isOpen: boolean;
  /** For a plain name: the file imports it. */
  isImported: boolean;
  /** Where it names nothing of the project: what has that name elsewhere in it. Absent if too much does. */
  definers?: Node[];
  /** What it names is private to another file. */
  isBarred: boolean;
  /** The functions or constructors that a call may run. */
  callees: Node[];
  call?: Call;
  /** Why the call fits none of them. */
  misfit?: string;
  /** The arguments were held against the parameters of every one. */
  isCounted: boolean;
  /** Not all that it depends on could be read. */
  isPartial: boolean;
}

/** All that is known of one place. */
export interface Evidence {
  code: EditedCode;
  file: File;
  now: Meaning;
  /** Absent if nothing stood in its place. */
  was?: Meaning;
  /** The edit wrote it, or changed its arguments. */
  isNew: boolean;
  /** It is of another line of work, and the edit has never seen it. */
  isMerge: boolean;
}

/** Whether its parser knows the names that its language provides, and so can tell that one is nowhere defined. */
export const isWellKnown = (file: File): boolean => file.stored.references.builtins !== undefined;

const NOTHING = {
  isOpen: false,
  isImported: false,
  isBarred: false,
  callees: [],
  isCounted: false,
  isPartial: false,
};

/** Gives the definition that takes the place of one from another version of its file, if any does. */
export type Latest = (node: Node) => Node | undefined;

export class MeaningReader {
  constructor(
    private readonly resolver: Resolver,
    /** The earlier names of the definitions that the edit has changed. */
    private readonly edited: ReadonlySet<string>,
    private readonly latest: Latest = (node) => node,
  ) {}

  read({ file, use, stated }: Statement): Meaning {
    const { loaded } = this.resolver;
    const misses = loaded.misses;
    const meaning = use ? this.#readUse(use) : this.#readImport(file, stated);
    return { ...meaning, isPartial: loaded.misses > misses };
  }

  #resolved({ meaning, nodes, rule }: Resolution): Pick<Meaning, "kind" | "nodes" | "isResolved"> {
    const latest = nodes.flatMap((node) => this.latest(node) ?? []);
    const kind = meaning === "project" && latest.length === 0 && nodes.length > 0 ? "missing" : meaning;
    // Which overload is meant may be a guess, but not that one is.
    return { kind, nodes: latest, isResolved: confidenceOf(rule) === "resolved" || rule === "overload" };
  }

  #readImport(file: File, stated: Import): Meaning {
    const resolved = this.#resolved(this.resolver.resolveImport(file, stated));
    const modules = this.resolver.modules.files(stated.module, file);
    const taken = resolved.nodes.find(({ kind }) => kind !== "file");
    if (!taken && modules.length === 1 && importsOnlyLocally(modules[0], stated.name)) resolved.kind = "missing";
    return {
      ...NOTHING,
      ...resolved,
      holder: modules.length > 0 ? "module" : "foreign",
      holderNode: modules[0]?.root,
      isOpen: resolved.kind !== "project" && modules.some((module) => this.#isOpenModule(module)),
      isBarred: taken !== undefined && isBarred(taken, file, modules.includes(taken.file) ? stated.name : undefined),
    };
  }

  #readUse(use: StatedUse): Meaning {
    const { user, target, name } = use;
    const meaning: Meaning = { ...NOTHING, ...this.#resolved(this.resolver.resolveUse(use)) };
    const isOnType = target.kind === "member" && this.#readHolder(use, meaning);
    meaning.isOnType = isOnType;
    if (target.kind === "name") {
      const bindings = user.file.bindings.get(name) ?? [];
      meaning.isImported = bindings.length > 0;
      // Two functions may each import another thing under one name.
      meaning.isResolved &&= bindings.every((each) => each.name === bindings[0]?.name);
      meaning.isOpen = meaning.kind !== "project" && this.#hasForeignWildcard(user.file, user.file.imports);
      meaning.isOpen ||=
        user.file.looksUp("implicit-self") && this.#typesAround(user).some((type) => this.#isOpen(type));
    }
    const { argumentCount: count, argumentNames: names = [] } = use;
    if (use.predicate === "calls" && count !== undefined) meaning.call = { count, names, isOnType };
    if (meaning.kind !== "project") return { ...meaning, definers: this.#definersOf(use, meaning) };

    const [first] = meaning.nodes;
    meaning.isBarred = target.kind === "member" && first !== undefined && isBarred(first, user.file);
    meaning.callees = [...new Set(meaning.nodes.flatMap((node) => this.#calleesOf(node, use)))];
    const signatures = meaning.callees.map(signatureOfNode).filter((each): each is Signature => each !== undefined);
    const { call } = meaning;
    if (!call || signatures.length === 0 || signatures.length < meaning.callees.length) return meaning;
    const isConstruction = first !== undefined && isType(first);
    const misfits = signatures.map((each) => misfitOf(each, isConstruction ? { ...call, isOnType: false } : call));
    meaning.isCounted = true;
    if (misfits.every(Boolean)) meaning.misfit = misfits.length > 1 ? "has no overload that fits" : misfits[0];
    return meaning;
  }

  #definersOf({ user, name, target }: StatedUse, { isImported, holder }: Meaning): Node[] | undefined {
    const { file } = user;
    const isOfLibrary = holder === "foreign" && !this.edited.has(name);
    if (isImported || isOfLibrary || file.stored.references.builtins?.includes(name)) return [];
    const definers = this.resolver.evaluator.names.definers(name);
    const isAlike = (node: Node): boolean =>
      node.file.family === file.family && (target.kind === "member" ? isMember(node) : node.parent === node.file.root);
    return definers?.filter(isAlike);
  }

  /** Notes what a member is taken from, and says whether that is a type itself and not an instance. */
  #readHolder({ user, target, name }: StatedUse, meaning: Meaning): boolean {
    const { evaluator, hierarchy, modules } = this.resolver;
    const taken = "of" in target ? evaluator.evaluate(user, target.of) : undefined;
    const files = taken?.is === "module" ? modules.files(taken.keys, taken.importer) : [];
    if (files.length > 0) {
      const isOpen = meaning.kind !== "project" && files.some((file) => this.#isOpenModule(file));
      Object.assign(meaning, { holder: "module", holderNode: files[0]?.root, isOpen });
      return false;
    }
    const settled = taken && evaluator.settle(taken);
    const content = settled && evaluator.contentOf(settled);
    // A type that is declared as a list has methods of its own too.
    const value = content?.is === "list" && settled?.is === "instance" && isType(settled.node) ? settled : content;
    if (!value || !("node" in value)) {
      meaning.holder = value?.is === "foreign" || value?.is === "list" ? "foreign" : "unknown";
      return false;
    }
    const { node } = value;
    const hasMembers =
      isType(node) || node.kind === "module" || (value.is === "definition" && node.children.length > 0);
    Object.assign(meaning, { holder: hasMembers ? "type" : "unknown", holderNode: node, isOpen: this.#isOpen(node) });
    const lineage = [...hierarchy.ancestors(node).keys()].flatMap((each) => this.latest(each) ?? []);
    const isDefined = meaning.kind === "project" && meaning.nodes.some((each) => each.name === name);
    if (!isDefined && lineage.some((each) => fieldsOf(each).includes(name))) {
      Object.assign(meaning, { kind: "project", nodes: [], isResolved: value.rule !== "global" });
    }
    return value.is === "definition" && isType(node);
  }

  /** A function with all its alternatives, or the constructors of a type. */
  #calleesOf(node: Node, { predicate }: StatedUse): Node[] {
    const { overloads, evaluator, hierarchy } = this.resolver;
    if (isFunction(node)) {
      const alternatives = node.file.named(node.name).filter((each) => each.label === node.label && isFunction(each));
      // Without overloads the last one counts, though a condition may choose an earlier one.
      return [...new Set([node, ...overloads.of(node), ...alternatives])];
    }
    if (!isType(node) || predicate !== "calls") return [];
    if (node.file.looksUp("overloads")) return evaluator.declaredIn(node, node.name).filter(isNamedAfterType);
    const declared = [...hierarchy.ancestors(node).keys()].map(({ children }) => children.filter(isConstructor));
    return declared.find(({ length }) => length > 0) ?? [];
  }

  #typesAround(place: Node | undefined): Node[] {
    if (!place) return [];
    const { evaluator } = this.resolver;
    const implemented = evaluator.implementedBy(place);
    const type = isType(place)
      ? place
      : implemented && "node" in implemented
        ? implemented.node
        : evaluator.ownerOf(place);
    // A class without a name, on a foreign base, has members that nothing here lists.
    return [...(type ? [type] : implemented ? [place.file.root] : []), ...this.#typesAround(place.parent)];
  }

  #isOpen(type: Node): boolean {
    if (type.kind === "file") return true;
    const { hierarchy, evaluator } = this.resolver;
    return [...hierarchy.ancestors(type).keys()].some((each) => {
      const isForeign = ({ target, name }: StatedUse): boolean =>
        !EMPTY_BASE.test(name) &&
        !(
          "node" in evaluator.settle(evaluator.evaluate(each.parent ?? each, target, "type")) ||
          "node" in evaluator.settle(evaluator.evaluate(each.parent ?? each, target))
        );
      const bases = each.file.basesStatedBy(each).filter(({ predicate }) => predicate === "extends");
      return each.file.stored.partial || bases.some(isForeign) || hasCatchAll(each);
    });
  }

  #isOpenModule(file: File): boolean {
    const passedOn = file.imports.filter(({ exported }) => exported || file.looksUp("transitive-imports"));
    return file.stored.partial || hasCatchAll(file.root) || this.#hasForeignWildcard(file, passedOn);
  }

  #hasForeignWildcard(file: File, imports: Import[], seen = new Set([file])): boolean {
    return imports.some(({ name, line, module }) => {
      if (name !== EVERY_NAME || line === undefined) return false;
      const files = this.resolver.modules.files(module, file);
      if (files.length === 0) return this.resolver.evaluator.names.typeAt(module, file) === undefined;
      const unseen = files.filter((each) => !seen.has(each) && each.looksUp("transitive-imports"));
      for (const each of unseen) seen.add(each);
      return unseen.some((each) => this.#hasForeignWildcard(each, each.imports, seen));
    });
  }
}

/** What a function imports for itself is no name of its module. */
function importsOnlyLocally(module?: File, name = ""): boolean {
  const bindings = module?.bindings.get(name) ?? [];
  return bindings.length > 0 && bindings.every(({ line }) => line && module && isFunction(module.nodeAround(line)));
}

function hasCatchAll({ file, label, kind }: Node): boolean {
  const prefix = kind === "file" ? "" : `${label}.`;
  return CATCH_ALL.some((name) => file.named(name).some((each) => each.label === prefix + name));
}

/** Whether a file may not use a definition. `importedAs` is the name by which it asks the definition's own file. */
function isBarred(node: Node, user: File, importedAs?: string): boolean {
  if (!node.hidden || node.file.path === user.path) return false;
  if (node.file.looksUp("structural-interfaces")) return !shareModule(node.file, user);
  if (isMember(node)) return !node.file.looksUp("reopened-types");
  const offered = exportedNames(node);
  return importedAs === undefined ? offered.length === 0 : !offered.includes(importedAs);
}
