/** The places to check: the uses of suspect names, and the uses that an edit adds. */
import type { Term } from "../../model/graph.ts";
import { DEFAULT_EXPORT, EVERY_NAME, type Import } from "../../model/references.ts";
import type { File, StatedUse } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { TERMS } from "../graph/terms.ts";
import type { EditedCode } from "./edit.ts";
import { boundName, type Suspects } from "./suspects.ts";

export const MAX_NAMES = 500;
export const FILES_PER_NAME = 500;

/** A use or an import, in some version of a file. */
export type Statement = { file: File; use: StatedUse; stated?: never } | { file: File; stated: Import; use?: never };

export interface Site {
  /** As it stands now. */
  now: Statement;
  line: number;
  /** What stood in its place before the edit. */
  was?: Statement;
  /** The edit wrote it, or changed its arguments. */
  isNew: boolean;
}

export interface Candidates {
  /** The names to check in each file. */
  names: Map<File, Set<string>>;
  /** The files of which every import is checked. */
  importers: Set<File>;
  /** The names that more files use than were read. */
  cut: string[];
}

/** Finds the files that use the suspects, under any name that imports give them. */
export function findCandidates({ loaded, modules }: Resolver, code: EditedCode, suspects: Suspects): Candidates {
  const found: Candidates = { names: new Map(), importers: new Set(), cut: [] };
  const families = new Set(code.files.map(({ before }) => before?.family));
  const names = new Map(suspects.names);

  function filesWith(name: string, ...terms: Term[]): File[] {
    const { files, complete } = loaded.find({ terms, limit: FILES_PER_NAME });
    if (!complete) found.cut.push(name);
    return files.filter(({ family }) => family && families.has(family));
  }
  function check(file: File, name: string): void {
    const checked = found.names.get(file) ?? new Set();
    if (checked.has(name)) return;
    found.names.set(file, checked.add(name));
    for (const { name: taken, alias, exported } of file.imports) {
      if (taken !== name || !alias) continue;
      check(file, alias);
      if (exported && !names.has(alias)) names.set(alias, undefined);
    }
  }
  const importTerms = (file: File): Term[] => modules.keysOf(file).map((key) => TERMS.imports(file.family, key));

  for (const module of suspects.modules) {
    for (const file of importTerms(module).flatMap((term) => filesWith(module.path, term))) {
      found.importers.add(file);
      const keys = modules.keysOf(module);
      for (const stated of file.imports.filter((each) => each.module.some((key) => keys.includes(key)))) {
        if ((stated.name ?? DEFAULT_EXPORT) !== DEFAULT_EXPORT) continue;
        check(file, boundName(stated));
        if (stated.exported && stated.alias) names.set(stated.alias, undefined);
      }
    }
  }
  for (const { file, name } of suspects.local) {
    const { after: later } = code.fileThatWas(file.path) ?? { after: file };
    if (later) check(later, name);
    if (!file.looksUp("transitive-imports") || later?.bindings.has(name)) continue;
    for (const term of importTerms(file)) for (const user of filesWith(name, TERMS.uses(name), term)) check(user, name);
  }
  let count = 0;
  for (const [name, holder] of names) {
    if (count++ >= MAX_NAMES) {
      found.cut.push(name);
      continue;
    }
    // Of a member with a common name, the users that also name its type matter most.
    const near = holder ? filesWith(name, TERMS.uses(name), TERMS.uses(holder)) : [];
    for (const file of [...near, ...filesWith(name, TERMS.uses(name))]) check(file, name);
    // A use of a definition in the same file is stored without its name.
    for (const { after } of code.files) if (after) check(after, name);
  }
  return found;
}

const isCode = ({ predicate }: StatedUse): boolean => predicate !== "links_to" && predicate !== "mentions";
const usesIn = (file: File): StatedUse[] => [file.root, ...file.definitions].flatMap((node) => file.usesBy(node));
const statedImports = (file: File): Import[] => file.imports.filter(({ line }) => line !== undefined);

interface WrittenUse {
  use: StatedUse;
  line: number;
  /** Of its line. */
  text: string;
  /** What the definition around it is called after the edit. */
  user?: string;
}

const argumentsOf = ({ use }: WrittenUse): string => `${use.argumentCount} ${use.argumentNames ?? ""}`;
/** How a use is told to be an earlier one, the closest likeness first. By the first three it is unchanged. */
const LIKENESSES: ((written: WrittenUse) => string)[] = [
  (each) => `${each.text} ${argumentsOf(each)} ${each.user} ${each.use.text}`,
  (each) => `${each.text} ${argumentsOf(each)} ${each.user}`,
  (each) => `${each.text} ${argumentsOf(each)}`,
  (each) => each.text,
  (each) => `${each.user} ${each.use.text}`,
  (each) => `${each.user}`,
];
const UNCHANGED_LIKENESSES = 3;

function usesOfEdited(code: EditedCode, file: File, earlier?: File): Site[] {
  const writtenIn = (of: File): WrittenUse[] =>
    usesIn(of)
      .filter(isCode)
      .flatMap((use) => {
        const user = (of === file ? use.user : code.successorOf(use.user))?.label;
        return use.lines.map((line) => ({ use, line, text: code.lineOf(of, line), user }));
      });
  const old = earlier ? writtenIn(earlier).reverse() : [];
  const finders = LIKENESSES.map((likeness) => {
    const keyOf = (each: WrittenUse): string => `${each.use.name} ${each.use.predicate} ${likeness(each)}`;
    let byKey: Map<string, StatedUse> | undefined;
    return (written: WrittenUse): StatedUse | undefined => {
      byKey ??= new Map(old.map((each) => [keyOf(each), each.use]));
      return byKey.get(keyOf(written));
    };
  });
  return writtenIn(file).map((written): Site => {
    const { use, line } = written;
    const closest = finders.findIndex((find) => find(written));
    const was = finders[closest]?.(written);
    const isNew = closest < 0 || closest >= UNCHANGED_LIKENESSES;
    return { now: { file, use }, line, was: was && earlier && { file: earlier, use: was }, isNew };
  });
}

function importsOfEdited(code: EditedCode, file: File, earlier?: File): Site[] {
  const keyOf = ({ module, name, alias }: Import): string => `${module} ${name} ${alias}`;
  const oldImports = new Map((earlier ? statedImports(earlier) : []).map((stated) => [keyOf(stated), stated]));
  // A file that has moved has the same line for another module.
  const oldLines = new Map([...oldImports.values()].map((each) => [lineKey(earlier ?? file, each), each]));
  function lineKey(of: File, { line = 0, name, alias }: Import): string {
    return `${code.lineOf(of, line)} ${name} ${alias}`;
  }
  return statedImports(file).map((stated): Site => {
    const kept = oldImports.get(keyOf(stated));
    const was = kept ?? (earlier?.path === file.path ? undefined : oldLines.get(lineKey(file, stated)));
    const line = stated.line ?? 1;
    return { now: { file, stated }, line, was: was && earlier && { file: earlier, stated: was }, isNew: !kept };
  });
}

/** Every import and use of an edited file, each with what it was. */
export function sitesOfEdited(code: EditedCode, file: File, earlier?: File): Site[] {
  return [...importsOfEdited(code, file, earlier), ...usesOfEdited(code, file, earlier)];
}

/** A site in a file that the edit did not touch is its own counterpart. */
export function unchangedSite(statement: Statement, line: number): Site {
  return { now: statement, line, was: statement, isNew: false };
}

function hasName({ use, stated }: Statement, names?: Set<string>): boolean {
  return (
    names !== undefined && (use ? names.has(use.name) : names.has(stated.name ?? "") || names.has(boundName(stated)))
  );
}

/** Within each file the imports come first, since a use is broken if the import of its name is. */
export function sitesToCheck(code: EditedCode, { names, importers }: Candidates): Site[] {
  const byPath = new Map([...names].map(([file, checked]) => [file.path, checked]));
  const importerPaths = new Set([...importers].map(({ path }) => path));
  const isSuspect = ({ now }: Site): boolean =>
    hasName(now, byPath.get(now.file.path)) ||
    (now.stated !== undefined && (importerPaths.has(now.file.path) || now.stated.name === EVERY_NAME));

  const edited = code.files.flatMap(({ before, after }) => (after ? sitesOfEdited(code, after, before) : []));
  const others = [...new Set([...names.keys(), ...importers])].filter(({ path }) => !code.fileThatIs(path));
  const unchanged = others.flatMap((file) => [
    ...statedImports(file).map((stated) => unchangedSite({ file, stated }, stated.line ?? 1)),
    ...[...(names.get(file) ?? [])]
      .flatMap((name) => file.usesSpelt(name).filter(isCode))
      .flatMap((use) => use.lines.map((line) => unchangedSite({ file, use }, line))),
  ]);
  return [...edited.filter((site) => site.isNew || isSuspect(site)), ...unchanged.filter(isSuspect)];
}
