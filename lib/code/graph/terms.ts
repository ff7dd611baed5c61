/** The terms under which a file is stored, and by which a walk asks for files. */

import { isName, isParameter, lastName, parseExpression, startOf } from "../../model/expressions.ts";
import { derives, type Term } from "../../model/graph.ts";
import { artifactId, quickHash } from "../../model/ids.ts";
import { EVERY_NAME, type FileReferences, type Import, type Use } from "../../model/references.ts";
import type { Definition } from "../../model/structure.ts";

/** Two that collide only fetch a file in vain. */
export const TERMS = {
  file: (artifact: string): Term => quickHash(`file ${artifact}`),
  module: (family: string | undefined, key: string): Term => quickHash(`module ${family} ${key}`),
  defines: (name: string): Term => quickHash(`defines ${name}`),
  addsTo: (type: string): Term => quickHash(`adds to ${type}`),
  uses: (name: string): Term => quickHash(`uses ${name}`),
  imports: (family: string | undefined, key: string): Term => quickHash(`imports ${family} ${key}`),
  /** The file imports or exports this name as another. */
  renames: (name: string): Term => quickHash(`renames ${name}`),
  /** The file may write this name in another way. */
  respells: (name: string): Term => quickHash(`respells ${name}`),
  /** The file puts a function into a field of this name, or into a field of this type by its position. */
  fills: (name: string): Term => quickHash(`fills ${name}`),
  /** The file names this type as a base. */
  derivesFrom: (type: string): Term => quickHash(`derives from ${type}`),
  /** The file has an interface with this method, which types implement without saying so. */
  requires: (method: string): Term => quickHash(`requires ${method}`),
  mounts: quickHash("mounts"),
};

/** `/a/b` gives `/a/b`, `a/b` and `b`: the keys by which an import can name that module. */
export function spellingsOf(key: string): string[] {
  const segments = key.split("/").filter(Boolean);
  return [key, ...segments.map((_, index) => segments.slice(index).join("/"))];
}

export function submoduleKey(key: string, name: string): string {
  return key.endsWith("/") ? key + name : `${key}/${name}`;
}

/** Read off the text, since every use of every uploaded file passes through here. */
function lastPart(expression: string): string {
  return expression.slice(expression.lastIndexOf(" ") + 1);
}

/** `Cart.total()`, `Cart::total` and `Cart#total` give `Cart` and `total`. */
export function nameSegments(qualified: string): string[] {
  return qualified
    .replace(/\(\)$/, "")
    .split(/::|->|[.:/\\]|(?<=\w)#/)
    .filter(Boolean);
}

/** `src/cart.py:Cart.total` gives the path and the name. */
export function splitPathAndName(term: string): [path: string, name: string] | undefined {
  const [, path, name] = /^(.+?\.\w+)(?:::?|#)(\D.*)$/s.exec(term) ?? [];
  return path && name ? [path, name] : undefined;
}

/** The word by which a use is found from its target: the path of a link, else the last name. */
export function usedName([, predicate, target]: Use): string {
  if (predicate === "links_to") return splitLink(target)[0];
  return predicate === "mentions" ? (nameSegments(target).at(-1) ?? target) : lastPart(target);
}

export function splitLink(target: string): [path: string, anchor?: string] {
  const at = target.lastIndexOf("#");
  return at < 0 ? [target] : [target.slice(0, at), target.slice(at + 1)];
}

export function hasSubmodules({ lookups = [] }: FileReferences): boolean {
  return lookups.includes("submodules") || lookups.includes("qualified-names");
}

/** The keys of the modules that an import may lead to: in `from a import b`, `b` can be a module too. */
export function importedKeys({ module, name }: Import, references: FileReferences): string[] {
  const mayBeModule = name && name !== EVERY_NAME && hasSubmodules(references);
  return mayBeModule ? [...module, ...module.map((key) => submoduleKey(key, name))] : module;
}

/** As much of a definition as its terms depend on. */
type Named = Pick<Definition, "name" | "qualified_name">;

export function termsOf(path: string, definitions: Named[], references: FileReferences): Term[] {
  const { family, modules = [], imports = [], exports = [], owners = [], uses = [], mounts = [] } = references;
  const used = new Set([
    ...uses.map(usedName),
    ...imports.flatMap(({ name }) => name ?? []),
    ...exports.map(([, expression]) => lastPart(expression)),
  ]);
  const stated = imports.filter(({ line }) => line !== undefined);
  const owning = owners.map(([, type]) => lastPart(type));
  return [
    ...new Set([
      TERMS.file(artifactId(path)),
      ...modules.flatMap(spellingsOf).map((key) => TERMS.module(family, key)),
      ...definitions.map(({ name }) => TERMS.defines(name)),
      ...owning.filter(isName).map(TERMS.addsTo),
      ...[...used].filter(isName).map(TERMS.uses),
      ...stated.flatMap((each) => importedKeys(each, references)).map((key) => TERMS.imports(family, key)),
      ...renamedNames(definitions, references).map(TERMS.renames),
      ...(references.respellings ?? []).map(([, declared]) => TERMS.respells(declared)),
      ...filledNames(definitions, references).map(TERMS.fills),
      ...baseNames(references).map(TERMS.derivesFrom),
      ...requiredMethods(definitions, references).map(TERMS.requires),
      ...(mounts.length > 0 ? [TERMS.mounts] : []),
    ]),
  ];
}

function renamedNames(definitions: Named[], { imports = [], exports = [] }: FileReferences): string[] {
  const imported = imports.flatMap(({ name, alias }) => (name && alias && alias !== name ? [name] : []));
  const exported = exports.flatMap(([as, text]) => {
    const expression = parseExpression(text);
    const name = expression.kind === "definition" ? definitions[expression.index]?.name : lastName(expression);
    return name && name !== as ? [name] : [];
  });
  return [...imported, ...exported];
}

function filledNames(definitions: Named[], { slots = [] }: FileReferences): string[] {
  return slots.flatMap(([, holder, field]) => {
    if (!isParameter(field)) return field;
    const type = startOf(parseExpression(holder));
    return (type.kind === "definition" ? definitions[type.index]?.name : lastName(type)) ?? [];
  });
}

/** The expressions that the file gives as bases. */
function statedBases({ uses = [], implemented = [] }: FileReferences): string[] {
  const declared = uses.filter(([, predicate]) => derives({ predicate }));
  return [...declared.map(([, , target]) => target), ...implemented.map(([, base]) => base)];
}

/** Each base by the name that the file has for it, and by the name under which it was imported. */
function baseNames(references: FileReferences): string[] {
  const names = new Set(statedBases(references).map(lastPart).filter(isName));
  const renamed = (references.imports ?? []).filter(({ alias }) => alias !== undefined && names.has(alias));
  return [...names, ...renamed.flatMap(({ name }) => name ?? [])];
}

/** Where interfaces are structural, a type's methods are declared outside it, and an interface's inside. */
function requiredMethods(definitions: Named[], { lookups, owners = [] }: FileReferences): string[] {
  if (!lookups?.includes("structural-interfaces")) return [];
  const owned = new Set(owners.map(([index]) => index));
  return definitions.flatMap(({ name, qualified_name }, index) =>
    qualified_name === name || owned.has(index) ? [] : name,
  );
}

/** The modules that whoever looks into this file is likely to need next: what it passes on, and its bases. */
export function prefetchTerms(definitionCount: number, references: FileReferences): Term[] {
  const { family, lookups, imports = [], exports = [] } = references;
  const expressions = [...statedBases(references), ...exports.map(([, expression]) => expression)];
  const needed = new Set(expressions.map((text) => lastName(startOf(parseExpression(text)))));
  // Includes are not followed ahead: they lead to hundreds of files, of which a name needs one.
  const transitive = lookups?.includes("transitive-imports") && !lookups.includes("globals");
  const isMostlyImports = imports.length > definitionCount;
  const likely = imports.filter(
    ({ name, alias, exported }) =>
      exported || needed.has(alias ?? name ?? "") || (transitive && (name === EVERY_NAME || (name && isMostlyImports))),
  );
  return [...new Set(likely.flatMap(({ module }) => module).map((key) => TERMS.module(family, key)))];
}
