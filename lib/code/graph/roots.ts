import type { FileLookup } from "../../model/graph.ts";
import { artifactId, isArtifactId, isSpanId, splitSpanId } from "../../model/ids.ts";
import { ALL_FILES, type LoadedFiles, type LookupResult } from "./loaded-files.ts";
import type { File, Node } from "./nodes.ts";
import { nameSegments, splitPathAndName, TERMS } from "./terms.ts";
import { isProse } from "./values.ts";

/** The files read in search of a term's definitions. */
const MAX_DEFINING_FILES = 100;
/** One file has the id, and any other has a term that collides with it. */
const MAX_FILES_OF_ID = 4;

export interface Roots {
  nodes: Node[];
  /** False when more files define the name than were read. */
  complete: boolean;
}

export interface RootOptions {
  /** The term, read as a path, where that differs. */
  path?: string;
  /** The term, read as a path with lines. */
  lines?: { path: string; first: number; last: number };
  /** If any of these files defines the name, the others are left out. */
  prefers?(path: string): boolean;
}

export function fileWithId(loaded: LoadedFiles, id: string): File | undefined {
  return loaded.find({ terms: [TERMS.file(id)], limit: MAX_FILES_OF_ID }).files.find(({ root }) => root.id === id);
}

/** Whether the segments end the node's path and qualified name: `cart.Cart.total` for `Cart.total` in `src/cart.py`. */
export function endsWithSegments(node: Node, segments: string[]): boolean {
  const { path, stored } = node.file;
  const tail = `/${segments.join("/")}`;
  const qualified = nameSegments(node.label).join("/");
  const places = [nameSegments(path).join("/"), ...(stored.references.modules ?? [])];
  return places.some((place) => `/${place}/${qualified}`.endsWith(tail));
}

/** The nodes that a term names: by a definition's or file's id, a path with or without lines, a qualified name or a name. */
export function findRoots(loaded: LoadedFiles, term: string, options: RootOptions = {}): Roots {
  // An accent can be a character of its own or part of its letter, and people cannot see which.
  const others = (["NFC", "NFD"] as const)
    .filter((form) => term.normalize(form) !== term)
    .map((form) => rootsAsSpelt(loaded, term.normalize(form), { ...options, path: options.path?.normalize(form) }));
  const asTyped = rootsAsSpelt(loaded, term, options);
  return [asTyped, ...others].find(({ nodes }) => nodes.length > 0) ?? asTyped;
}

function rootsAsSpelt(loaded: LoadedFiles, term: string, options: RootOptions): Roots {
  const { path = term, lines, prefers } = options;
  const file = fileWithId(loaded, isSpanId(term) ? splitSpanId(term)[0] : isArtifactId(term) ? term : artifactId(path));
  if (isSpanId(term)) return { nodes: file?.definitions.filter(({ id }) => id === term) ?? [], complete: true };
  if (file) return { nodes: [file.root], complete: true };

  const around = lines && fileWithId(loaded, artifactId(lines.path))?.nodeAround(lines.first, lines.last);
  if (around) return { nodes: [around], complete: true };

  const [holderPath, nameInFile] = splitPathAndName(path) ?? [];
  const holder = holderPath && fileWithId(loaded, artifactId(holderPath));
  if (holder && nameInFile) return { nodes: namedIn(holder, nameInFile), complete: true };

  const defining = (name: string): Roots => {
    const { files, complete } = definingFiles(loaded, name, prefers);
    return { nodes: files.flatMap((found) => found.named(name)), complete };
  };
  const whole = defining(term);
  const qualified = qualifiedRoots(loaded, nameSegments(term), defining);
  // A heading may hold any punctuation, so `Guide > Install` is matched as it is written.
  const heading = term.includes(" > ") ? defining(term.slice(term.lastIndexOf(" > ") + 3)).nodes : [];
  const sections = heading.filter(({ label }) => ` > ${label}`.endsWith(` > ${term}`));
  const named = [whole.nodes, sections, qualified.nodes];
  // A heading or a test is often titled after the code that it is about.
  const code = named.map((nodes) => nodes.filter((node) => !isProse(node) && !node.isTest));
  const nodes = [...code, ...named].find(({ length }) => length > 0) ?? [];
  const isExact = (node: Node): number => Number(node.label === term);
  return { nodes: nodes.toSorted((a, b) => isExact(b) - isExact(a)), complete: whole.complete && qualified.complete };
}

/** The definitions with exactly this qualified name, or else those whose own ends in it. */
function namedIn(file: File, name: string): Node[] {
  const exact = file.definitions.filter(({ label }) => label === name);
  const tail = `/${nameSegments(name).join("/")}`;
  const ending = file.definitions.filter(
    (node) => node.name === name || `/${nameSegments(node.label).join("/")}`.endsWith(tail),
  );
  const isCode = (node: Node): boolean => !isProse(node) && !node.isTest;
  return [exact.filter(isCode), ending.filter(isCode), exact].find(({ length }) => length > 0) ?? ending;
}

function qualifiedRoots(loaded: LoadedFiles, segments: string[], defining: (name: string) => Roots): Roots {
  const [name, holder] = segments.toReversed();
  if (name === undefined) return { nodes: [], complete: true };
  const byName = defining(name);
  if (holder === undefined) return byName;
  // `Cart.close` is rare even if `close` is not. Its file defines `Cart`, adds to it, or is called so.
  const lookups = [TERMS.defines(holder), TERMS.addsTo(holder)].map((term) =>
    loaded.find({ terms: [TERMS.defines(name), term], limit: MAX_DEFINING_FILES }),
  );
  const isNamedInTerm = (path: string): boolean => nameSegments(path).some((segment) => segments.includes(segment));
  const listed = byName.complete ? [] : loaded.list(everyDefiner(name)).filter(({ path }) => isNamedInTerm(path));
  const inPath = listed.filter(({ path }) => segments.slice(0, -1).some((segment) => path.includes(`${segment}.`)));
  const files = [
    ...lookups.flatMap((found) => found.files),
    ...loaded.load([...inPath, ...listed].slice(0, MAX_DEFINING_FILES)),
  ];
  const nodes = new Set([...byName.nodes, ...files.flatMap((file) => file.named(name))]);
  return {
    nodes: [...nodes].filter((node) => endsWithSegments(node, segments)),
    complete: lookups.every(({ complete }) => complete),
  };
}

function everyDefiner(name: string): FileLookup {
  return { terms: [TERMS.defines(name)], limit: ALL_FILES, contentUpTo: 0 };
}

function definingFiles(loaded: LoadedFiles, name: string, prefers: RootOptions["prefers"]): LookupResult {
  const anywhere = loaded.find({ terms: [TERMS.defines(name)], limit: MAX_DEFINING_FILES });
  const preferred = prefers ? loaded.list(everyDefiner(name)).filter(({ path }) => prefers(path)) : [];
  if (preferred.length === 0) return anywhere;
  return {
    files: loaded.load(preferred.slice(0, MAX_DEFINING_FILES)),
    complete: preferred.length <= MAX_DEFINING_FILES,
  };
}
