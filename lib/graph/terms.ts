/** The terms under which a file is stored, and by which a walk asks for files. */

import { isName } from "../model/expressions.ts";
import type { Term } from "../model/graph.ts";
import { artifactId, quickHash } from "../model/ids.ts";
import { EVERY_NAME, type FileReferences, type Import, type Use } from "../model/references.ts";

/** Two that collide only fetch a file in vain. */
export const TERMS = {
  file: (artifact: string): Term => quickHash(`file ${artifact}`),
  module: (family: string | undefined, key: string): Term => quickHash(`module ${family} ${key}`),
  defines: (name: string): Term => quickHash(`defines ${name}`),
  addsTo: (type: string): Term => quickHash(`adds to ${type}`),
  uses: (name: string): Term => quickHash(`uses ${name}`),
  imports: (family: string | undefined, key: string): Term => quickHash(`imports ${family} ${key}`),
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

export function lastPart(expression: string): string {
  return expression.slice(expression.lastIndexOf(" ") + 1);
}

/** `Cart.total()`, `Cart::total` and `Cart#total` give `Cart` and `total`. */
export function nameSegments(qualified: string): string[] {
  return qualified
    .replace(/\(\)$/, "")
    .split(/::|->|[.:/\\]|(?<=\w)#/)
    .filter(Boolean);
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

export function termsOf(path: string, definitions: { name: string }[], references: FileReferences): Term[] {
  const { family, modules = [], imports = [], exports = [], owners = [], uses = [], mounts = [] } = references;
  const used = new Set([
    ...uses.map(usedName),
    ...imports.flatMap(({ name }) => name ?? []),
    ...exports.map(([, expression]) => lastPart(expression)),
  ]);
  const stated = imports.filter(({ line }) => line !== undefined);
  return [
    ...new Set([
      TERMS.file(artifactId(path)),
      ...modules.flatMap(spellingsOf).map((key) => TERMS.module(family, key)),
      ...definitions.map(({ name }) => TERMS.defines(name)),
      ...owners
        .map(([, type]) => lastPart(type))
        .filter(isName)
        .map(TERMS.addsTo),
      ...[...used].filter(isName).map(TERMS.uses),
      ...stated.flatMap((each) => importedKeys(each, references)).map((key) => TERMS.imports(family, key)),
      ...(mounts.length > 0 ? [TERMS.mounts] : []),
    ]),
  ];
}

/** The modules that whoever looks into this file is likely to need next: what it passes on, and its bases. */
export function onwardTerms(definitionCount: number, references: FileReferences): Term[] {
  const { family, lookups, imports = [], exports = [], uses = [] } = references;
  const bases = uses.filter(([, predicate]) => predicate === "extends").map(([, , target]) => target);
  const needed = new Set([...bases, ...exports.map(([, expression]) => expression)].map((it) => it.split(" ")[0]));
  const transitive = lookups?.includes("transitive-imports");
  const isMostlyImports = imports.length > definitionCount;
  const onward = imports.filter(
    ({ name, alias, exported }) =>
      exported || needed.has(alias ?? name ?? "") || (transitive && (name === EVERY_NAME || (name && isMostlyImports))),
  );
  return [...new Set(onward.flatMap(({ module }) => module).map((key) => TERMS.module(family, key)))];
}
