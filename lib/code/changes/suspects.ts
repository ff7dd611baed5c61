/** The names whose uses an edit may have broken. */
import { printExpression } from "../../model/expressions.ts";
import { DEFAULT_EXPORT, EVERY_NAME, type Import } from "../../model/references.ts";
import type { File, Node } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { TERMS } from "../graph/terms.ts";
import { isConstructor, isMember, isType } from "../graph/values.ts";
import { changesSignature } from "./definitions.ts";
import { type EditedCode, type EditedFile, isGone } from "./edit.ts";

/** The files read in search of one type's direct subtypes. */
const MAX_DERIVING_FILES = 200;

export interface Suspects {
  /** Wherever they are used, each with the name of its type if it is a member. */
  names: Map<string, string | undefined>;
  /** Names that matter in one file and to those who take them from it, such as one that it no longer imports. */
  local: { file: File; name: string }[];
  /** The earlier files that importers may no longer find, or whose default export is suspect. */
  modules: Set<File>;
}

export const boundName = ({ name, alias }: Import): string => alias ?? name ?? "";

/** The fields that a type assigns or declares without a definition. */
export function fieldsOf({ fields, file, index }: Node): string[] {
  const untyped = file.stored.references.untypedFields?.filter(([type]) => type === index) ?? [];
  return [...(fields?.keys() ?? []), ...untyped.map(([, name]) => name)];
}

/** Whether a type that is made from its fields, as a record or a dataclass is, may now need other arguments. */
export function needsOtherFields(code: EditedCode, earlier: Node, later: Node): boolean {
  const { file, children } = later;
  if (file.looksUp("overloads")) {
    // The fields are listed in brackets after the name.
    const { before, after } = code.fateOf(earlier)?.change ?? {};
    const listOf = (signature = ""): string | undefined =>
      /^[^:(]*(\(.*?\))(?:$|\s*(?::|extends|implements))/.exec(signature)?.[1];
    return listOf(before?.signature) !== listOf(after?.signature);
  }
  if (children.some(isConstructor)) return false;
  // Rust has no defaults, where Go and C fill in zeros.
  if (later.kind === "struct") {
    const had = new Set(fieldsOf(earlier));
    return file.looksUp("global-macros") && fieldsOf(later).some((name) => !had.has(name));
  }
  const isRequired = (field: Node): boolean =>
    field.kind === "property" && !code.lineOf(file, field.line).includes("=");
  return file.looksUp("top-level-modules") && children.some((child) => code.added.has(child) && isRequired(child));
}

/** The names under which a file exports a definition, beside its own. */
export function exportedNames(node: Node): string[] {
  return [...node.file.exports].flatMap(([name, expression]) => {
    const named = expression.kind === "definition" ? node.file.node(expression.index) : undefined;
    return named?.label === node.label ? [name] : [];
  });
}

/** A type and those that derive from it, at any distance. */
export function withSubtypes({ loaded, hierarchy }: Resolver, type: Node): Node[] {
  const types = new Set([type]);
  for (const each of types) {
    const { files } = loaded.find({ terms: [TERMS.derivesFrom(each.name)], limit: MAX_DERIVING_FILES });
    const deriving = [each.file, ...files].flatMap(({ definitions }) => definitions.filter(isType));
    for (const other of deriving) if (hierarchy.ancestors(other).has(each)) types.add(other);
  }
  return [...types];
}

/** What the earlier version of a file states and the later does not, going by `keyOf`. */
function lost<Item>(edited: EditedFile, itemsOf: (file: File) => Item[], keyOf: (item: Item) => string): Item[] {
  const kept = new Set(edited.after ? itemsOf(edited.after).map(keyOf) : []);
  return edited.before ? itemsOf(edited.before).filter((item) => !kept.has(keyOf(item))) : [];
}

const moduleOf = (file?: File): string | undefined => file?.stored.references.modules?.[0];

class SuspectSearch {
  readonly found: Suspects = { names: new Map(), local: [], modules: new Set() };

  /** `resolver` is that of the code before the edit. */
  constructor(
    private readonly resolver: Resolver,
    private readonly code: EditedCode,
  ) {}

  run(): Suspects {
    const { code } = this;
    for (const fate of code.fates) {
      const holder = fate.before.parent && code.fateOf(fate.before.parent);
      // The uses of a type that is gone are reported, and not those of each of its members too.
      const followsHolder = fate.change.change === "moved" || (holder !== undefined && !holder.after);
      const hasOtherHead = fate.change.before?.decorators !== fate.change.after?.decorators;
      if (isMember(fate.before) && !fate.before.owner && followsHolder) continue;
      if (isGone(fate) || hasOtherHead || changesSignature(fate.change)) this.#addDefinition(fate.before);
    }
    // A first constructor takes the place of the one that the type had unasked, or inherited.
    for (const { parent, file } of [...code.added].filter(isConstructor)) {
      const types = code.fileThatIs(file.path)?.before?.named(parent?.name ?? "") ?? [];
      for (const type of types.filter(isType)) this.#addConstructions(type);
    }
    for (const file of code.files) this.#addLostOffers(file);
    return this.found;
  }

  #addName(name: string, holder?: Node): void {
    if (!this.found.names.has(name)) this.found.names.set(name, holder?.name);
  }

  #addDefinition(node: Node): void {
    const holder = isMember(node) ? this.resolver.hierarchy.holderOf(node) : undefined;
    this.#addName(node.name, holder);
    for (const name of exportedNames(node)) this.#addExport(node.file, name);
    if (holder && isConstructor(node)) this.#addConstructions(holder);
  }

  #addExport(file: File, name: string): void {
    if (name === DEFAULT_EXPORT) this.found.modules.add(file);
    else this.#addName(name);
  }

  #addConstructions(type: Node): void {
    for (const each of withSubtypes(this.resolver, type)) {
      this.#addDefinition(each);
      this.found.local.push({ file: each.file, name: each.name });
    }
  }

  #addLostOffers(edited: EditedFile): void {
    const { before, after } = edited;
    if (!before) return;
    const isElsewhere = moduleOf(before) !== moduleOf(after);
    if (isElsewhere) this.found.modules.add(before);
    const offered = (file: File): Node[] => file.definitions.filter(({ hidden, isTest }) => !hidden && !isTest);
    for (const node of lost(isElsewhere ? { before } : edited, offered, ({ label }) => label)) {
      if (node.parent === before.root || !this.code.fateOf(node)) this.#addDefinition(node);
    }
    const exportsOf = (file: File): string[] => [...file.exports.keys()];
    for (const name of lost(edited, exportsOf, String)) this.#addExport(before, name);
    const keyOf = (stated: Import): string => `${stated.module} ${stated.name} ${stated.alias} ${stated.exported}`;
    for (const stated of lost(edited, (file) => file.imports, keyOf)) this.#addLostImport(before, stated);
    for (const type of before.definitions.filter(isType)) this.#addLostMembers(type);
  }

  #addLostImport(file: File, stated: Import): void {
    const names = stated.name === EVERY_NAME ? this.#namesIn(file, stated, new Set()) : [boundName(stated)];
    for (const name of names.filter(Boolean)) {
      if (stated.exported) this.#addExport(file, name);
      else this.found.local.push({ file, name });
    }
  }

  /** What importing every name of a module brings. */
  #namesIn(importer: File, { module }: Import, seen: Set<File>): string[] {
    const files = this.resolver.modules.files(module, importer).filter((file) => !seen.has(file));
    for (const file of files) seen.add(file);
    return files.flatMap((file) => [
      ...file.root.children.filter(({ hidden }) => !hidden).map(({ name }) => name),
      ...file.exports.keys(),
      ...file.imports
        .filter(({ exported }) => exported)
        .flatMap((stated) => (stated.name === EVERY_NAME ? this.#namesIn(file, stated, seen) : boundName(stated))),
    ]);
  }

  /** The fields that a type has lost, and what it had from a base that it no longer names. */
  #addLostMembers(type: Node): void {
    const later = this.code.successorOf(type);
    if (!later || later === type) return;
    if (needsOtherFields(this.code, type, later)) this.#addConstructions(type);
    const kept = new Set(fieldsOf(later));
    for (const name of fieldsOf(type)) if (!kept.has(name)) this.#addName(name, type);
    const basesOf = (node: Node): string[] =>
      node.file.basesStatedBy(node).map(({ target, name }) => ("of" in target ? printExpression(target) : name));
    if (basesOf(type).every((base) => basesOf(later).includes(base))) return;
    for (const base of [...this.resolver.hierarchy.ancestors(type).keys()].slice(1)) {
      for (const member of base.children.filter(isMember)) this.#addName(member.name, type);
    }
  }
}

/** `resolver` is that of the code before the edit. */
export function findSuspects(resolver: Resolver, code: EditedCode): Suspects {
  return new SuspectSearch(resolver, code).run();
}
